//! From a score to a chance: the share of a win that a seat can expect, where a draw or an
//! unfinished game is shared equally.

use super::UNIT;
use crate::rules::Standoff;

/// A logistic fit of results on scores.
#[derive(Clone, Copy)]
pub(super) struct Fit {
    players: u8,
    slope: f32,
    /// The score of an even game, and so of a draw.
    pub even: i32,
}

const fn fit(players: u8, slope: f32, even: i32) -> Fit {
    Fit { players, slope, even }
}

// `benches/calibration.py` measures these, on games in which no bot gives up.
// A slope that it cannot tell from 0 stands as 0.02, so that a better score is a better chance.
const HAND_MADE: [Fit; 5] =
    [fit(2, 0.56, 60), fit(3, 0.23, 127), fit(4, 0.24, 46), fit(5, 0.16, 146), fit(6, 0.02, -190)];
const LEARNED: [Fit; 5] = [
    fit(2, 0.31, -153),
    fit(3, 1.07, -198),
    fit(4, 0.96, -297),
    fit(5, 0.80, -338),
    fit(6, 0.69, -388),
];
const HAND_MADE_NEAREST: [Fit; 5] =
    [fit(2, 0.62, -41), fit(3, 0.02, 15), fit(4, 0.11, 116), fit(5, 0.02, -127), fit(6, 0.02, 186)];
const LEARNED_NEAREST: [Fit; 5] = [
    fit(2, 0.80, -234),
    fit(3, 0.54, -176),
    fit(4, 0.34, -343),
    fit(5, 0.35, -331),
    fit(6, 0.22, -431),
];

impl Fit {
    pub fn of(players: usize, learned: bool, standoff: Standoff) -> Fit {
        let fits = match (learned, standoff) {
            (false, Standoff::Nearest { .. }) => HAND_MADE_NEAREST,
            (true, Standoff::Nearest { .. }) => LEARNED_NEAREST,
            (false, _) => HAND_MADE,
            (true, _) => LEARNED,
        };
        fits[players - 2]
    }

    pub fn chance(self, score: i32) -> f32 {
        let odds_against = f32::from(self.players - 1);
        1.0 / (1.0 + odds_against * (self.slope * (self.even - score) as f32 / UNIT as f32).exp())
    }
}
