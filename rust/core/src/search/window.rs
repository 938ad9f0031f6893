//! The window of alpha-beta, and how it changes from a node to the next.

use crate::eval::{DECIDED, WIN};

/// Scores strictly between `alpha` and `beta` are exact; the others are bounds.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    pub const FULL: Window = Window { alpha: -WIN - 1, beta: WIN + 1 };

    /// As the other side sees it if `sign` is -1.
    pub fn signed(self, sign: i32) -> Window {
        if sign == 1 { self } else { Window { alpha: -self.beta, beta: -self.alpha } }
    }
}

/// A board is worth a weighted mean of its static score and its searched one. The two err in
/// different ways: the best of thousands of turns is often one that the network overrates.
#[derive(Clone, Copy)]
pub(super) struct Blend {
    pub estimate: i32,
    /// That of the static score, in hundredths.
    pub weight: i32,
}

impl Blend {
    /// A win or a loss stays as it is.
    pub fn of(self, searched: i32) -> i32 {
        if searched.abs() > DECIDED {
            return searched;
        }
        (searched * (100 - self.weight) + self.estimate * self.weight).div_euclid(100)
    }

    /// The least searched score whose blend is at least `wanted`.
    fn least_for(self, wanted: i32) -> i32 {
        if wanted.abs() > DECIDED {
            return wanted;
        }
        let least = -(self.estimate * self.weight - 100 * wanted).div_euclid(100 - self.weight);
        least.clamp(-DECIDED, DECIDED + 1)
    }

    /// The window in which to search, for the blend to be exact in `wanted`.
    pub fn window(self, wanted: Window) -> Window {
        let alpha = self.least_for(wanted.alpha + 1) - 1;
        Window { alpha, beta: self.least_for(wanted.beta).max(alpha + 1) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCORES: [i32; 12] =
        [-WIN, -DECIDED - 1, -14_500, -301, -300, -1, 0, 1, 77, 14_500, DECIDED + 1, WIN];

    #[test]
    fn a_searched_score_lies_in_its_window_as_its_blend_does_in_the_one_wanted() {
        for (estimate, weight) in [(0, 0), (-14_500, 12), (-33, 28), (250, 28), (14_500, 28)] {
            let blend = Blend { estimate, weight };
            for alpha in SCORES {
                let window = blend.window(Window { alpha, beta: alpha + 1 });
                for searched in (-1000..1000).chain(SCORES) {
                    assert_eq!(searched <= window.alpha, blend.of(searched) <= alpha);
                    assert_eq!(searched >= window.beta, blend.of(searched) > alpha);
                }
            }
        }
    }
}
