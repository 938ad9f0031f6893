//! The static evaluation: a hand-made score for the race, corrected by a network.

use super::calibration::Fit;
use super::network::{Accumulator, Network, View};
use super::{DECIDED, Distances, Race, UNIT, Weights};
use crate::board::action::Action;
use crate::distance::GradientCache;
use crate::rules::{Afterstate, MAX_PLAYERS, Position, RelativeSeat, Seat};

/// The weights of the evaluation that the networks were trained to correct.
pub const PRIOR: Weights = Weights { own: 90, rival: 70 };
/// The weights that do best without a network, by `benches/strength.py weights`.
pub const HAND: Weights = Weights { own: 90, rival: 110 };
/// A guess: about a step and a half. The networks learn their own correction.
const CONTROLLER: i32 = 130;
/// Half of the standard crossing. Two seats at this distance score 0.
const MIDWAY: i32 = 12;

/// The hand-made evaluation of `board` for `seat`.
#[inline(always)]
pub fn hand_made<const N: usize>(
    weights: Weights,
    board: &Afterstate<N>,
    seat: RelativeSeat,
    Distances { own, rival }: Distances,
) -> i32 {
    let (held, most) = (board.controllers_of(seat), board.most_controllers_against(seat));
    let tempo =
        if seat == RelativeSeat::MOVER { -1 } else { i32::from(seat == RelativeSeat::NEXT) };
    weights.score(Distances { own: own - MIDWAY, rival: rival - MIDWAY })
        + CONTROLLER * (i32::from(held) - i32::from(most))
        + tempo * (weights.own + weights.rival)
}

/// The racing share that each round past a seat's patience adds, and each point of its lead removes.
const RACING_A_ROUND: i32 = 128;
const CALM_A_POINT: i32 = 48;
/// In an even standoff the two seats' scores differ by less than this.
const NOISE: i32 = 64;
const MOST_OVERDUE: u64 = 1000;

/// How a seat gives up a hold: it blends in a score that counts its own distance and nothing else.
#[derive(Clone, Copy, Default)]
struct Racing {
    /// That score's share, from 0 to `UNIT`.
    share: i32,
    /// The distance that scores 0.
    even: i32,
}

/// The hand-made evaluation, corrected by a network for seats that head for a corner.
#[derive(Clone, Copy)]
pub(crate) struct Evaluator<'a> {
    weights: Weights,
    racing: Racing,
    network: &'a Network,
    views: [Option<&'static View>; MAX_PLAYERS],
}

impl<'a> Evaluator<'a> {
    /// Without `learned`, the network is left out.
    pub fn new<const N: usize>(
        position: &Position<N>,
        weights: Weights,
        learned: bool,
        network: &'a Network,
    ) -> Evaluator<'a> {
        let mut views = [None; MAX_PLAYERS];
        for seat in position.seats().filter(|_| learned && position.players() > 1) {
            views[seat.index()] = View::of(position.target(seat));
        }
        Evaluator { weights, racing: Racing::default(), network, views }
    }

    /// An evaluator for which a seat's own distance is all that counts.
    pub fn of_distance(self) -> Evaluator<'a> {
        let weights = Weights { own: 500, rival: 0 };
        Evaluator { weights, racing: Racing::default(), views: [None; MAX_PLAYERS], ..self }
    }

    /// Makes the mover race, `overdue` rounds after its patience ended. A seat that leads can wait,
    /// so it is the one behind that lets go.
    pub fn give_up<const N: usize>(
        &mut self,
        position: &Position<N>,
        overdue: u64,
        gradients: &mut GradientCache,
    ) {
        let (mover, board) = (position.mover(), position.left_by(&[]));
        let mut score = |seat| self.score(&board, seat, gradients);
        let lead = score(mover) - position.rivals(mover).map(score).max().unwrap_or(0);
        let share = RACING_A_ROUND * overdue.min(MOST_OVERDUE) as i32
            - CALM_A_POINT * (lead - NOISE).max(0);
        self.racing =
            Racing { share: share.clamp(0, UNIT), even: Distances::of(position, mover).rival };
    }

    #[inline(always)]
    pub fn score<const N: usize>(
        &self,
        board: &Afterstate<N>,
        seat: Seat,
        gradients: &mut GradientCache,
    ) -> i32 {
        self.incremental(board, seat, gradients).score(Action::END, board)
    }

    #[inline(always)]
    pub fn incremental<const N: usize>(
        &self,
        board: &Afterstate<N>,
        seat: Seat,
        gradients: &mut GradientCache,
    ) -> IncrementalEvaluator<'a> {
        let (view, seat, mut learned) = (self.views[seat.index()], board.relative(seat), None);
        let race = Race::of(board, seat, gradients);
        if let Some(view) = view {
            learned = Some(Accumulator::new(self.network, view, board, seat));
        }
        IncrementalEvaluator { weights: self.weights, racing: self.racing, seat, race, learned }
    }

    /// The share of games that `seat` goes on to win from a searched `score`.
    pub fn chance(&self, seat: Seat, players: usize, score: i32) -> f32 {
        if score.abs() > DECIDED || players == 1 {
            return f32::from(score > 0 || players == 1);
        }
        Fit::of(players, self.views[seat.index()].is_some()).chance(score)
    }
}

/// What one seat needs to score a board, and every board one action away.
pub(crate) struct IncrementalEvaluator<'a> {
    weights: Weights,
    racing: Racing,
    seat: RelativeSeat,
    race: Race,
    learned: Option<Accumulator<'a>>,
}

impl IncrementalEvaluator<'_> {
    /// The score of `board`, which `action` leaves; after `end` it is the evaluator's own board.
    #[inline(always)]
    pub fn score<const N: usize>(&self, action: Action, board: &Afterstate<N>) -> i32 {
        let distances = self.race.after(action);
        let mut score = hand_made(self.weights, board, self.seat, distances);
        if let Some(learned) = &self.learned {
            score += learned.score(action, board, self.seat, distances);
        }
        let racing = (self.racing.even - distances.own) * (self.weights.own + self.weights.rival);
        score += (racing - score) * self.racing.share / UNIT;
        score.clamp(-DECIDED / 2, DECIDED / 2)
    }
}
