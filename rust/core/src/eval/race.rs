//! The race as one seat sees it: its own distance and that of its nearest rival.

use crate::board::action::{Action, Actions};
use crate::distance::{Gradient, GradientCache};
use crate::rules::{Position, RelativeSeat, Seat, Variant};

/// What a step of a seat's own, and one of its nearest rival's, is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Weights {
    pub own: i32,
    pub rival: i32,
}

impl Weights {
    /// The score of `quick` and `greedy`, doubled so that a controller's price is whole.
    pub const RACER: Weights = Weights { own: 6, rival: 2 };
    /// A controller must buy three points of that score: a whole step of the seat's own.
    pub(crate) const CONTROLLER: i32 = 5;

    #[inline(always)]
    pub(crate) const fn score(self, distances: Distances) -> i32 {
        self.rival * distances.rival - self.own * distances.own
    }
}

/// A seat's own distance and the least of its rivals', or what an action adds to the two.
#[derive(Clone, Copy)]
pub struct Distances {
    pub own: i32,
    pub rival: i32,
}

impl Distances {
    pub fn of<const N: usize, V: Variant>(position: &Position<N, V>, seat: Seat) -> Distances {
        let rival = position.rivals(seat).map(|rival| position.distance(rival)).min();
        Distances { own: position.distance(seat).into(), rival: rival.unwrap_or(0).into() }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Race {
    pub own: Gradient,
    /// The gradient of the least distance among the other seats; flat and 0 if there are none.
    pub rival: Gradient,
}

impl Race {
    #[inline(always)]
    pub fn of<const N: usize, V: Variant>(
        position: &Position<N, V>,
        seat: RelativeSeat,
        gradients: &mut GradientCache,
    ) -> Race {
        let own = gradients.get(position.placing(seat));
        if N == 2 {
            return Race { own, rival: gradients.get(position.placing(seat.opponent())) };
        }
        let mut distances = [0; N];
        let others = || position.relative_seats().filter(|&other| other != seat);
        for other in others() {
            distances[other.index()] = gradients.distance(position.placing(other));
        }
        let distance = others().map(|other| distances[other.index()]).min().unwrap_or(0);
        let (mut closer, mut farther) =
            (Actions::NONE, (!Actions::NONE).when(position.players() > 1));
        for other in others().filter(|&other| distances[other.index()] <= distance + 1) {
            let gradient = gradients.get(position.placing(other));
            if gradient.distance == distance {
                (closer, farther) = (closer | gradient.closer, farther & gradient.farther);
            } else {
                farther = farther & !gradient.closer;
            }
        }
        Race { own, rival: Gradient { distance, closer, farther } }
    }

    #[inline(always)]
    pub fn distances(&self) -> Distances {
        Distances { own: self.own.distance, rival: self.rival.distance }
    }

    #[inline(always)]
    pub fn after(&self, action: Action) -> Distances {
        Distances { own: self.own.after(action), rival: self.rival.after(action) }
    }

    /// The actions that change the two distances by these steps, each -1, 0 or 1.
    #[inline(always)]
    pub fn changing(&self, steps: Distances) -> Actions {
        self.own.changing(steps.own) & self.rival.changing(steps.rival)
    }

    /// Those of `actions` with the best score under [`Weights::RACER`], for which a step of the
    /// seat's own outweighs anything that happens to the rival.
    #[inline(always)]
    pub fn best_of(&self, actions: Actions) -> Actions {
        const { assert!(Weights::RACER.own > 2 * Weights::RACER.rival) };
        let wishes = [self.own.closer, !self.own.farther, self.rival.farther, !self.rival.closer];
        wishes.into_iter().fold(actions, |left, wish| {
            std::hint::select_unpredictable((left & wish).is_empty(), left, left & wish)
        })
    }

    /// The actions that bring a rival home.
    #[inline(always)]
    pub fn losing(&self) -> Actions {
        self.rival.closer.when(self.rival.distance == 1)
    }
}
