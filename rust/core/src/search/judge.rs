//! How good a board is for a seat, in 256ths of the unit in which the networks learn.

use super::Settings;
use super::net::{Accumulator, Net, View};
use crate::action::Action;
use crate::bots::Weights;
use crate::bots::race::Race;
use crate::distance::Slopes;
use crate::position::{MAX_PLAYERS, Position};

pub const UNIT: i32 = 256;
pub(super) const WIN: i32 = 30_000;
/// Values beyond this are wins or losses that the search has seen to the end.
pub(super) const DECIDED: i32 = WIN - 1_000;

/// The weights of the evaluation that the networks were trained to correct.
pub const PRIOR: Weights = Weights { own: 90, rival: 70 };
/// The weights that do best without a network, by `benches/strength.py weights`.
pub const HAND: Weights = Weights { own: 90, rival: 110 };
/// A guess: about a step and a half. The networks learn their own correction.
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

/// The haste that each round past a seat's patience adds, and that each point of its lead removes.
const HASTE_A_ROUND: i32 = 128;
const CALM_A_POINT: i32 = 48;
/// In an even standoff the two seats' values differ by less than this.
const NOISE: i32 = 64;

/// The hand-made evaluation, corrected by a network for seats that head for a corner.
///
/// Two good players come to a standoff in which each holds a router of the other, and whoever lets
/// go is worse off. So in a long game `haste` blends in a value that counts the seat's own progress
/// and nothing else. A seat that leads can wait, so it is the one behind that takes the risk.
#[derive(Clone, Copy)]
pub(super) struct Judge<'a> {
    weights: Weights,
    /// From 0 to `UNIT`.
    haste: i32,
    /// The distance that haste takes for an even game.
    even: i32,
    net: &'a Net,
    views: [Option<&'static View>; MAX_PLAYERS],
}

impl<'a> Judge<'a> {
    pub fn new<const N: usize>(
        position: &Position<N>,
        &Settings { weights, learned, .. }: &Settings,
        net: &'a Net,
    ) -> Judge<'a> {
        let learned = |seat| learned && position.players() > 1 && seat < position.players();
        let views =
            std::array::from_fn(|seat| learned(seat).then(|| View::of(position.target(seat)))?);
        Judge { weights, haste: 0, even: 0, net, views }
    }

    /// A judge for whom a seat's own distance is all that counts.
    pub fn of_distance(self) -> Judge<'a> {
        let weights = Weights { own: 500, rival: 0 };
        Judge { weights, haste: 0, views: [None; MAX_PLAYERS], ..self }
    }

    /// Sets the mover's haste, `overdue` rounds after its patience ended.
    pub fn hurry<const N: usize>(
        &mut self,
        position: &Position<N>,
        overdue: usize,
        slopes: &mut Slopes,
    ) {
        let rivals = || (0..position.players()).filter(|&seat| seat != position.mover());
        let mut value = |seat| self.look(position, seat, slopes).value(Action::END, position);
        let lead = value(position.mover()) - rivals().map(value).max().unwrap_or(0);
        let haste = HASTE_A_ROUND * overdue.min(1000) as i32 - CALM_A_POINT * (lead - NOISE).max(0);
        self.haste = haste.clamp(0, UNIT);
        self.even = rivals().map(|seat| position.distance(seat)).min().unwrap_or(0).into();
    }

    /// Looks at `board` for `seat`.
    #[inline(always)]
    pub fn look<const N: usize>(
        &self,
        board: &Position<N>,
        seat: usize,
        slopes: &mut Slopes,
    ) -> Look<'a> {
        let (index, mut learned) = (board.wait(seat), None);
        let race = Race::of(board, index, slopes);
        if let Some(view) = self.views[seat] {
            learned = Some(Accumulator::new(self.net, view, board, index));
        }
        Look { weights: self.weights, haste: self.haste, even: self.even, index, race, learned }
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

/// What one seat needs to value a board, and every board one action away.
pub(super) struct Look<'a> {
    weights: Weights,
    haste: i32,
    even: i32,
    index: usize,
    race: Race,
    learned: Option<Accumulator<'a>>,
}

impl Look<'_> {
    /// The value of `board`, which `action` leaves; after `end` it is the board looked at.
    #[inline(always)]
    pub fn value<const N: usize>(&self, action: Action, board: &Position<N>) -> i32 {
        let distances = (self.race.own.after(action), self.race.rival.after(action));
        let mut value = hand_made(self.weights, board, self.index, distances);
        if let Some(learned) = &self.learned {
            value += learned.value(action, board, self.index, distances);
        }
        let racing = (self.even - distances.0) * (self.weights.own + self.weights.rival);
        value += (racing - value) * self.haste / UNIT;
        value.clamp(-DECIDED / 2, DECIDED / 2)
    }
}

/// Logistic fits of results on values, for two to six players: hand-made, then learned.
/// `benches/calibration.py` measures them.
const CALIBRATION: [[(f32, f32); 5]; 2] = [
    [(0.52, -0.17), (0.06, -0.73), (0.02, -1.10), (0.05, -1.38), (0.03, -1.60)],
    [(1.79, 1.21), (0.54, -0.27), (0.19, -0.87), (0.67, -0.52), (0.32, -1.17)],
];

impl<const N: usize> Position<N> {
    /// The controllers of the seat at `index`, and the most that another has.
    #[inline(always)]
    pub(super) fn controllers_against(&self, index: usize) -> (i32, i32) {
        let others = self.controllers & !(3 << (2 * index));
        let most = if others & 0xaaa != 0 { 2 } else { i32::from(others != 0) };
        ((self.controllers >> (2 * index) & 3) as i32, most)
    }
}
