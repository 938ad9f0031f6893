//! From a score to a chance.

use super::UNIT;

/// A logistic fit of results on scores.
#[derive(Clone, Copy)]
pub(super) struct Fit {
    slope: f32,
    offset: f32,
}

const fn fit(slope: f32, offset: f32) -> Fit {
    Fit { slope, offset }
}

// For two to six players. `benches/calibration.py` measures them.
const HAND_MADE: [Fit; 5] =
    [fit(0.52, -0.17), fit(0.06, -0.73), fit(0.02, -1.10), fit(0.05, -1.38), fit(0.03, -1.60)];
const LEARNED: [Fit; 5] =
    [fit(1.79, 1.21), fit(0.54, -0.27), fit(0.19, -0.87), fit(0.67, -0.52), fit(0.32, -1.17)];

impl Fit {
    pub fn of(players: usize, learned: bool) -> Fit {
        (if learned { LEARNED } else { HAND_MADE })[players - 2]
    }

    pub fn chance(self, score: i32) -> f32 {
        1.0 / (1.0 + (-self.slope * score as f32 / UNIT as f32 - self.offset).exp())
    }
}
