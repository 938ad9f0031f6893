//! The static evaluation: a hand-made score for the race, corrected by a network.

use super::calibration::Fit;
use super::network::{Accumulator, Network, View};
use super::{DECIDED, Distances, Race, Racing, WIN, Weights, clock};
use crate::board::action::Action;
use crate::distance::GradientCache;
use crate::rules::{Afterstate, GameState, MAX_PLAYERS, RelativeSeat, Seat, Standoff};

/// The weights of the evaluation that the networks were trained to correct.
pub const PRIOR: Weights = Weights { own: 90, rival: 70 };
/// The weights that do best without a network, by `benches/strength.py weights`.
pub const HAND: Weights = Weights { own: 90, rival: 110 };
const DISTANCE_ALONE: Weights = Weights { own: 500, rival: 0 };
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

/// The hand-made evaluation, corrected by a network for seats that head for a corner.
#[derive(Clone, Copy)]
pub(crate) struct Evaluator<'a> {
    weights: Weights,
    racing: Racing,
    network: &'a Network,
    views: [Option<&'static View>; MAX_PLAYERS],
    /// By seat. A lone seat has none: the distance table tells it the whole truth.
    fits: [Option<Fit>; MAX_PLAYERS],
}

impl<'a> Evaluator<'a> {
    /// Without `learned`, the network is left out.
    pub fn new<const N: usize>(
        game: &GameState<N>,
        weights: Weights,
        learned: bool,
        network: &'a Network,
    ) -> Evaluator<'a> {
        let (mut views, mut fits) = ([None; MAX_PLAYERS], [None; MAX_PLAYERS]);
        for seat in game.position().seats().filter(|_| game.players() > 1) {
            let view = View::of(game.position().target(seat)).filter(|_| learned);
            views[seat.index()] = view;
            fits[seat.index()] = Some(Fit::of(game.players(), view.is_some(), game.standoff()));
        }
        Evaluator { weights, racing: Racing::NONE, network, views, fits }
    }

    pub fn with(self, racing: Racing) -> Evaluator<'a> {
        Evaluator { racing, ..self }
    }

    /// An evaluator for which a seat's own distance is all that counts.
    pub fn of_distance(self) -> Evaluator<'a> {
        let (views, fits) = ([None; MAX_PLAYERS], [None; MAX_PLAYERS]);
        Evaluator { weights: DISTANCE_ALONE, racing: Racing::NONE, views, fits, ..self }
    }

    /// How the mover races in the `overdue`th round past its patience, if it does.
    pub fn racing<const N: usize>(
        &self,
        game: &GameState<N>,
        overdue: u64,
        gradients: &mut GradientCache,
    ) -> Option<Racing> {
        let (mover, board) = (game.position().mover(), game.position().left_by(&[]));
        let mut score = |seat| self.score(game, &board, seat, gradients);
        let lead = score(mover) - board.rivals(mover).map(score).max().unwrap_or(0);
        Racing::new(overdue, lead, Distances::of(&board, mover).rival)
    }

    /// The score for `seat` if the turn in `game` ends on `board`.
    #[inline(always)]
    pub fn score<const N: usize>(
        &self,
        game: &GameState<N>,
        board: &Afterstate<N>,
        seat: Seat,
        gradients: &mut GradientCache,
    ) -> i32 {
        self.incremental(game, board, seat, gradients).score(Action::END, board)
    }

    #[inline(always)]
    pub fn incremental<const N: usize>(
        &'a self,
        game: &'a GameState<N>,
        board: &Afterstate<N>,
        seat: Seat,
        gradients: &mut GradientCache,
    ) -> IncrementalEvaluator<'a, N> {
        let (relative, mut learned) = (board.relative(seat), None);
        let race = Race::of(board, relative, gradients);
        if let Some(view) = self.views[seat.index()] {
            learned = Some(Accumulator::new(self.network, view, board, relative));
        }
        let is_contest = matches!(game.standoff(), Standoff::Nearest { .. });
        let clock = game.standoff().turns(game.players());
        let clock = clock.filter(|_| is_contest && self.fits[seat.index()].is_some());
        IncrementalEvaluator { evaluator: self, game, seat, relative, race, learned, clock }
    }

    /// What a draw is worth to `seat`. Alone, it is a failure.
    pub fn draw_score(&self, seat: Seat) -> i32 {
        self.fits[seat.index()].map_or(-WIN, |fit| fit.even)
    }

    /// The share of a win that `seat` can expect from a searched `score`.
    pub fn chance(&self, seat: Seat, score: i32) -> f32 {
        match self.fits[seat.index()] {
            Some(fit) if score.abs() <= DECIDED => fit.chance(score),
            _ => f32::from(score >= -DECIDED),
        }
    }
}

/// What one seat needs to score a board, and every board one action away.
pub(crate) struct IncrementalEvaluator<'a, const N: usize> {
    evaluator: &'a Evaluator<'a>,
    game: &'a GameState<N>,
    seat: Seat,
    relative: RelativeSeat,
    race: Race,
    learned: Option<Accumulator<'a>>,
    /// The turns on a full standoff clock, if it can give a rival the game.
    clock: Option<u32>,
}

impl<const N: usize> IncrementalEvaluator<'_, N> {
    /// The score of `board`, which `action` leaves; after `end` it is the evaluator's own board.
    #[inline(always)]
    pub fn score(&self, action: Action, board: &Afterstate<N>) -> i32 {
        let (&Evaluator { weights, racing, .. }, distances) =
            (self.evaluator, self.race.after(action));
        let mut score = hand_made(weights, board, self.relative, distances);
        if let Some(learned) = &self.learned {
            score += learned.score(action, board, self.relative, distances);
        }
        score = match self.clock {
            Some(turns) => score + clock::bonus(self.game, board, self.seat, turns),
            None => racing.blended(score, distances.own, weights),
        };
        score.clamp(-DECIDED / 2, DECIDED / 2)
    }
}
