//! A network's heads: the rows of weights that turn its hidden layer into a score.
//!
//! Which head applies depends on the actions that the mover has left. With none left, it scores a
//! turn that ends here. With some left, it scores the best turn that can still be made, which is
//! the board's potential. The weights are the sum of two rows: one for the situation on the board,
//! and one for the house rules.

use super::Clock;
use super::features::{COUNTERS, Features, HELD, OWN_DISTANCE, RIVAL_DISTANCE, ROWS, departures};
use crate::rules::{House, MAX_ACTIONS};

/// From no action left to a whole turn.
pub const STAGES: usize = MAX_ACTIONS as usize + 1;
/// Each stage has a head for a game with no clock, for a seat that leads, and for one that does not.
pub const HEADS: usize = 3 * STAGES;
/// Four bands of the seat's own distance, four of its rival's, and who has a router held.
pub const SITUATIONS: usize = 4 * 4 * 4;
/// How many values `goal`, `majority`, `safe` and `actions` take.
pub const RULE_VALUES: [usize; 4] = [4, 3, 2, 4];
pub const MIXES: usize = 4 * 3 * 2 * 4;

// The heads' rows follow those of the features.
pub const SITUATION_ROWS: usize = ROWS;
pub const MIX_ROWS: usize = SITUATION_ROWS + SITUATIONS * HEADS;
/// One last row holds a bias for each head.
pub const BIASES: usize = MIX_ROWS + MIXES * STAGES;
pub const ALL_ROWS: usize = BIASES + 1;

#[derive(Clone, Copy)]
pub struct Head {
    pub number: usize,
    pub rows: [u16; 2],
}

#[inline(always)]
pub fn number(clock: Option<Clock>, actions_left: u64) -> usize {
    let group = clock.map_or(0, |clock| if clock.lead > 0 { 1 } else { 2 });
    STAGES * group + actions_left as usize
}

/// The number of a mix of house rules. The rulebook's is 0.
#[inline(always)]
pub fn mix(house: House) -> usize {
    let digits = departures(house).into_iter().zip(RULE_VALUES);
    digits.fold(0, |mix, (value, values)| mix * values + value)
}

#[inline(always)]
pub fn situation(features: &Features) -> usize {
    let counter =
        |place: usize, first: usize| usize::from(features[COUNTERS.start + place]) - first;
    let band = |distance: usize| (distance / 5).min(3);
    let (own, rival, held) =
        (counter(0, OWN_DISTANCE), counter(1, RIVAL_DISTANCE), counter(2, HELD));
    16 * band(own) + 4 * band(rival) + 2 * usize::from(held / 4 > 0) + usize::from(held % 4 > 0)
}

impl Head {
    #[inline(always)]
    pub fn new(number: usize, situation: usize, mix: usize) -> Head {
        let by_situation = SITUATION_ROWS + HEADS * situation + number;
        let by_mix = MIX_ROWS + STAGES * mix + number % STAGES;
        Head { number, rows: [by_situation as u16, by_mix as u16] }
    }
}
