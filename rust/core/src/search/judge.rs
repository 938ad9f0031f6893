//! How good a board is for a seat, in 256ths of the log-odds that it wins.

use super::net::{Net, View};
use crate::bots::Weights;
use crate::position::{MAX_PLAYERS, Position};

pub const UNIT: i32 = 256;
pub(super) const WIN: i32 = 30_000;
/// Values beyond this are wins or losses that the search has seen to the end.
pub(super) const DECIDED: i32 = WIN - 1_000;

/// The ratio is the best found by `benches/strength.py weights`; the scale makes it log-odds.
pub const HAND_WEIGHTS: Weights = Weights { own: 90, rival: 70 };
const CONTROLLER: i32 = 130;

/// The hand-made evaluation, for the seat at `index` on a board that seat 0 has just left.
#[inline(always)]
pub fn hand_made<const N: usize>(
    weights: Weights,
    board: &Position<N>,
    index: usize,
    (own, rival): (i32, i32),
) -> i32 {
    let (held, most) = board.controllers_against(index);
    let tempo = if index == 0 { -1 } else { i32::from(index == 1) };
    weights.score(own - 12, rival - 12)
        + CONTROLLER * (held - most)
        + tempo * (weights.own + weights.rival)
}

/// The hand-made evaluation, corrected by a network for seats that head for a corner.
#[derive(Clone, Copy)]
pub(super) struct Judge<'a> {
    weights: Weights,
    net: &'a Net,
    views: [Option<&'static View>; MAX_PLAYERS],
}

impl<'a> Judge<'a> {
    pub fn new<const N: usize>(
        position: &Position<N>,
        weights: Weights,
        net: &'a Net,
        learned: bool,
    ) -> Judge<'a> {
        let learned = |seat| learned && position.players() > 1 && seat < position.players();
        let views = std::array::from_fn(|seat| learned(seat).then(|| View::of(position.target(seat)))?);
        Judge { weights, net, views }
    }

    pub fn view(&self, seat: usize) -> Option<&'static View> {
        self.views[seat]
    }

    /// `view` is that of the seat at `index`.
    #[inline(always)]
    pub fn value<const N: usize>(
        &self,
        view: Option<&View>,
        board: &Position<N>,
        index: usize,
        distances: (i32, i32),
    ) -> i32 {
        let mut value = hand_made(self.weights, board, index, distances);
        if let Some(view) = view {
            value += self.net.value(view, board, index, distances);
        }
        value.clamp(-DECIDED / 2, DECIDED / 2)
    }

    /// The share of games that `seat` goes on to win from a searched `value`.
    pub fn chance(&self, seat: usize, players: usize, value: i32) -> f32 {
        if value.abs() > DECIDED || players == 1 {
            return f32::from(value > 0 || players == 1);
        }
        let (slope, offset) = CALIBRATION[usize::from(self.views[seat].is_some())][players - 2];
        1.0 / (1.0 + (-slope * value as f32 / UNIT as f32 - offset).exp())
    }
}

/// Logistic fits of results on values, for two to six players: hand-made, then learned.
/// `benches/calibration.py` measures them.
const CALIBRATION: [[(f32, f32); 5]; 2] = [[(1.0, 0.0); 5], [(1.0, 0.0); 5]];

impl<const N: usize> Position<N> {
    /// The controllers of the seat at `index`, and the most that another has.
    #[inline(always)]
    pub(super) fn controllers_against(&self, index: usize) -> (i32, i32) {
        let others = self.controllers & !(3 << (2 * index));
        let most = if others & 0xaaa != 0 { 2 } else { i32::from(others != 0) };
        ((self.controllers >> (2 * index) & 3) as i32, most)
    }
}
