//! The race as one seat sees it: its own distance and that of its nearest rival.

use crate::action::Actions;
use crate::distance::{Slope, Slopes};
use crate::position::Position;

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
    pub(crate) fn score(self, own: i32, rival: i32) -> i32 {
        self.rival * rival - self.own * own
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Race {
    pub own: Slope,
    /// The slope of the least distance among the other seats; flat and 0 if there are none.
    pub rival: Slope,
}

impl Race {
    /// For the seat at `index` in the order of play.
    #[inline(always)]
    pub fn of<const N: usize>(position: &Position<N>, index: usize, slopes: &mut Slopes) -> Race {
        let own = slopes.get(position.routers[index], position.target_at(index));
        if N == 2 {
            let other = 1 - index;
            return Race {
                own,
                rival: slopes.get(position.routers[other], position.target_at(other)),
            };
        }
        let mut distances = [0; N];
        let others = || (0..position.players()).filter(|&i| i != index);
        for i in others() {
            distances[i] = slopes.distance(position.routers[i], position.target_at(i));
        }
        let distance = others().map(|i| distances[i]).min().unwrap_or(0);
        let (mut closer, mut farther) =
            (Actions::NONE, (!Actions::NONE).when(position.players() > 1));
        for i in others().filter(|&i| distances[i] <= distance + 1) {
            let slope = slopes.get(position.routers[i], position.target_at(i));
            if slope.distance == distance {
                (closer, farther) = (closer | slope.closer, farther & slope.farther);
            } else {
                farther = farther & !slope.closer;
            }
        }
        Race { own, rival: Slope { distance, closer, farther } }
    }

    /// The actions that change the two distances by these steps, each -1, 0 or 1.
    #[inline(always)]
    pub fn changing(&self, own: i32, rival: i32) -> Actions {
        self.own.changing(own) & self.rival.changing(rival)
    }

    /// The actions that bring a rival home.
    #[inline(always)]
    pub fn losing(&self) -> Actions {
        self.rival.closer.when(self.rival.distance == 1)
    }
}
