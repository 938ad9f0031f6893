//! From a search's score to the chances of a win, a draw and a loss.

use bytemuck::{Pod, Zeroable};

use super::{Clock, DECIDED, UNIT};
use crate::rules::{MAX_PLAYERS, Standoff};

/// One seat's chances. A game that nobody wins counts as a draw.
#[derive(Clone, Copy, Debug)]
pub struct Chances {
    pub win: f32,
    pub draw: f32,
    pub loss: f32,
    /// The share of a win that the seat can expect, where the seats share a draw.
    pub share: f32,
}

/// A fit has one slope for scores within so many `UNIT`s of 0, and others beyond.
const KNEE: f32 = 1.5;

/// An ordered logistic fit: the log odds of a win, and those of a win or a draw, rise with the score.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Fit {
    /// For each `UNIT` of score.
    pub slope: f32,
    /// The two log odds at a score of 0.
    pub win: f32,
    pub no_loss: f32,
    /// The slopes of a game that is lost, and of one that is won, unless something unusual happens.
    pub outer_slopes: [f32; 2],
}

pub(crate) fn logistic(log_odds: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-log_odds))
}

impl Fit {
    /// What a network's score means in training, where nothing counts as a draw.
    pub(crate) fn plain(players: usize) -> Fit {
        let even = -libm::logf(players.max(2) as f32 - 1.0);
        fit(1.0, even, even)
    }

    /// The parts of `score`, in `UNIT`s, that each of the three slopes applies to, the inner first.
    pub(crate) fn parts(score: i32) -> [f32; 3] {
        let units = score as f32 / UNIT as f32;
        [units.clamp(-KNEE, KNEE), (units + KNEE).min(0.0), (units - KNEE).max(0.0)]
    }

    pub fn chances(self, score: i32, players: usize) -> Chances {
        let ([inner, low, high], [below, above]) = (Fit::parts(score), self.outer_slopes);
        let chance = |at_zero: f32| match score.abs() {
            0..=DECIDED => logistic(self.slope * inner + below * low + above * high + at_zero),
            _ => f32::from(score > 0),
        };
        let (win, no_loss) = (chance(self.win), chance(self.no_loss));
        let draw = no_loss - win;
        Chances { win, draw, loss: 1.0 - no_loss, share: win + draw / players as f32 }
    }
}

/// The fits for two to six players: without the rule `nearest`, and with it. Where the slope is 0,
/// none has been made.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Calibration(pub [[Fit; MAX_PLAYERS - 1]; 2]);

impl Calibration {
    pub(super) fn fit(&self, players: usize, standoff: Standoff) -> Fit {
        let fit = self.0[usize::from(Clock::runs_under(standoff))][players.max(2) - 2];
        if fit.slope > 0.0 { fit } else { Fit::plain(players) }
    }

    pub(super) fn is_sound(&self) -> bool {
        self.0.as_flattened().iter().all(
            |&Fit { slope, win, no_loss, outer_slopes: [below, above] }| {
                [slope, win, no_loss, below, above].iter().all(|number| number.abs() < 1e3)
                    && win <= no_loss
            },
        )
    }
}

/// With one slope throughout.
pub(super) const fn fit(slope: f32, win: f32, no_loss: f32) -> Fit {
    Fit { slope, win, no_loss, outer_slopes: [slope; 2] }
}

/// `benches/calibration.py hand` measures these.
pub(super) const HAND_MADE: Calibration = Calibration([
    [
        Fit { slope: 0.02, win: -6.49, no_loss: 6.54, outer_slopes: [0.41, 0.87] },
        Fit { slope: 0.02, win: -3.00, no_loss: 2.30, outer_slopes: [1.37, 0.54] },
        Fit { slope: 0.02, win: -3.36, no_loss: 2.21, outer_slopes: [0.97, 0.46] },
        Fit { slope: 0.13, win: -4.65, no_loss: 3.37, outer_slopes: [1.06, 0.99] },
        Fit { slope: 0.04, win: -6.34, no_loss: 5.92, outer_slopes: [0.75, 1.00] },
    ],
    [
        Fit { slope: 1.10, win: 0.35, no_loss: 0.35, outer_slopes: [1.38, 1.66] },
        Fit { slope: 0.11, win: -0.66, no_loss: -0.66, outer_slopes: [0.35, 0.02] },
        Fit { slope: 0.24, win: -0.97, no_loss: -0.97, outer_slopes: [0.37, 0.02] },
        Fit { slope: 0.31, win: -1.19, no_loss: -1.19, outer_slopes: [0.22, 0.02] },
        Fit { slope: 0.31, win: -1.32, no_loss: -1.32, outer_slopes: [0.44, 0.02] },
    ],
]);
