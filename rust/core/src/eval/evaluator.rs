//! The static evaluation: a board's score without looking ahead.

use std::sync::Arc;

use super::calibration::{Chances, Fit, HAND_MADE};
use super::features::{self, View};
use super::layer::{Accumulator, Layer};
use super::network::Unusable;
use super::{Clock, DECIDED, Distances, HAND, Network, Race, Racing, WIN, Weights, hand, shipped};
use crate::board::action::Action;
use crate::distance::GradientCache;
use crate::platform::cpu::fast;
use crate::rules::{
    Afterstate, Choices, GameState, MAX_PLAYERS, Position, RelativeSeat, Seat, Variant,
};

const DISTANCE_ALONE: Weights = Weights { own: 500, rival: 0 };
/// No static score is further from 0.
const SURE: i32 = DECIDED / 2;

/// What a search judges boards by.
#[derive(Clone, Debug, PartialEq)]
pub enum Evaluation {
    Hand(Weights),
    /// Whichever plays the game best: a shipped network, or the hand-made evaluation.
    Shipped,
    /// The network that is shipped for the rulebook's game, whatever the house rules.
    Rulebook,
    Network(Arc<Network>),
}

impl Evaluation {
    /// Whether it can judge the game at `position`. Nothing else may be asked of it if it cannot.
    pub fn check<const N: usize, V: Variant>(
        &self,
        position: &Position<N, V>,
    ) -> Result<(), Unusable> {
        match self {
            Evaluation::Network(network) => network.check_for(position),
            _ => Ok(()),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Scores {
    /// If the turn ends here.
    pub end: i32,
    /// What the mover can still make of the turn. Only a network can tell that from `end`.
    pub promise: i32,
}

#[derive(Clone, Copy)]
pub(crate) struct Evaluator<'a> {
    /// By seat. Without them, the evaluation is the hand-made one with `weights`.
    layers: [Option<(&'a Layer, &'static View)>; MAX_PLAYERS],
    weights: Weights,
    racing: Racing,
    sees_clock: bool,
    /// Whether `hand::rider_bonus` must stand in for what a network has not learned.
    guesses_at_riders: bool,
    /// A seat that leaves its riders alone.
    unriding: Option<Seat>,
    fit: Fit,
    players: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new<const N: usize, V: Variant>(
        game: &GameState<N, V>,
        evaluation: &'a Evaluation,
    ) -> Evaluator<'a> {
        let (position, players) = (game.position(), game.players());
        let (network, weights) = match evaluation {
            Evaluation::Hand(weights) => (None, *weights),
            // The distance table tells a lone seat the whole truth.
            _ if players == 1 => (None, HAND),
            Evaluation::Shipped => (shipped::best_for(position), HAND),
            Evaluation::Rulebook => (Some(shipped::of_the_rulebook(position)), HAND),
            Evaluation::Network(network) => (Some(&**network), HAND),
        };
        let mut layers = [None; MAX_PLAYERS];
        for seat in position.seats() {
            let view = View::of(position.target(seat));
            layers[seat.index()] = network.map(|network| (network.layer(view.frame.kind), view));
        }
        let fit = network.map_or(&HAND_MADE, Network::calibration).fit(players, game.standoff());
        let guesses_at_riders =
            position.is_advanced() && !network.is_some_and(|network| network.scope().is_advanced());
        Evaluator {
            layers,
            weights,
            racing: Racing::NONE,
            sees_clock: players > 1,
            guesses_at_riders,
            unriding: None,
            fit,
            players,
        }
    }

    pub fn with(self, racing: Racing) -> Evaluator<'a> {
        Evaluator { racing, ..self }
    }

    pub fn unriding(self, unriding: Option<Seat>) -> Evaluator<'a> {
        Evaluator { unriding, ..self }
    }

    /// The actions but `end` that the mover considers, after its `last` one of this turn.
    #[inline(always)]
    pub fn choices<const N: usize, V: Variant>(
        &self,
        position: &Position<N, V>,
        last: Option<Action>,
    ) -> Choices<V> {
        if V::HAS_RIDERS && self.unriding != Some(position.mover()) {
            position.purposeful(last)
        } else {
            Choices::of(position.legal_actions().rotations())
        }
    }

    pub fn allows<const N: usize, V: Variant>(
        &self,
        position: &Position<N, V>,
        turn: &[Action],
    ) -> bool {
        self.unriding != Some(position.mover()) || turn.iter().all(|action| action.ride().is_none())
    }

    /// An evaluator for which a seat's own distance is all that counts.
    pub fn of_distance(self) -> Evaluator<'a> {
        let (layers, racing) = ([None; MAX_PLAYERS], Racing::NONE);
        Evaluator { layers, weights: DISTANCE_ALONE, racing, sees_clock: false, ..self }
    }

    pub fn is_learned(&self) -> bool {
        self.layers[0].is_some()
    }

    /// How the mover races in the `overdue`th round past its patience, if it does.
    pub fn racing<const N: usize, V: Variant>(
        &self,
        game: &GameState<N, V>,
        overdue: u64,
        gradients: &mut GradientCache,
    ) -> Option<Racing> {
        let (mover, board) = (game.position().mover(), game.position().left_by(&[]));
        let mut score = |seat| self.score(game, &board, seat, gradients);
        let lead = score(mover) - board.rivals(mover).map(score).max().unwrap_or(0);
        Racing::overdue(overdue, lead, Distances::of(&board, mover).rival)
    }

    /// The score for `seat` if the turn in `game` ends on `board`.
    #[inline(never)]
    pub fn score<const N: usize, V: Variant>(
        &self,
        game: &GameState<N, V>,
        board: &Afterstate<N, V>,
        seat: Seat,
        gradients: &mut GradientCache,
    ) -> i32 {
        fast!(self.incremental(game, board, seat, gradients).scores(Action::END, board).end)
    }

    #[inline(always)]
    pub fn incremental<const N: usize, V: Variant>(
        &'a self,
        game: &'a GameState<N, V>,
        board: &Afterstate<N, V>,
        seat: Seat,
        gradients: &mut GradientCache,
    ) -> IncrementalEvaluator<'a, N, V> {
        // Of two seats, a network judges only the mover. The other's score is the opposite.
        let is_opposite = game.players() == 2 && self.is_learned() && seat != board.mover();
        let seat = if is_opposite { board.mover() } else { seat };
        let (relative, mut learned) = (board.relative(seat), None);
        let race = Race::of(board, relative, gradients);
        if let Some((layer, view)) = self.layers[seat.index()] {
            learned = Some(Accumulator::new(layer.rows(), view, board, relative));
        }
        IncrementalEvaluator { evaluator: self, game, seat, relative, is_opposite, race, learned }
    }

    /// What a draw is worth. Alone, it is a failure.
    pub fn draw_score(&self) -> i32 {
        if self.players == 1 { -WIN } else { 0 }
    }

    /// What a searched `score` stands for.
    pub fn chances(&self, score: i32) -> Chances {
        let alone = if score < -DECIDED { -WIN } else { WIN };
        self.fit.chances(if self.players == 1 { alone } else { score }, self.players)
    }
}

/// What one seat needs to score a board, and every board one action away.
pub(crate) struct IncrementalEvaluator<'a, const N: usize, V: Variant> {
    evaluator: &'a Evaluator<'a>,
    game: &'a GameState<N, V>,
    seat: Seat,
    relative: RelativeSeat,
    /// Whether the scores are wanted for the opponent of `seat`.
    is_opposite: bool,
    race: Race,
    learned: Option<Accumulator<'a>>,
}

impl<const N: usize, V: Variant> IncrementalEvaluator<'_, N, V> {
    /// The scores of `board`, which `action` leaves; after `end` it is the evaluator's own board.
    /// A ride, like `end`, moves no router.
    #[inline(always)]
    pub fn scores(&self, action: Action, board: &Afterstate<N, V>) -> Scores {
        let &Evaluator { weights, racing, sees_clock, .. } = self.evaluator;
        let action = if V::HAS_RIDERS { action.min(Action::END) } else { action };
        let (seat, distances) = (self.relative, self.race.after(action));
        let clock = if sees_clock { Clock::of(self.game, board, self.seat) } else { None };
        let [mut end, mut promise] = if let Some(learned) = &self.learned {
            // That is so already. As a constant, it keeps the board in registers.
            let seat = if N == 2 { RelativeSeat::MOVER } else { seat };
            let heads = [features::head(clock, 0), features::head(clock, board.actions_left())];
            let counters = features::counters(board, seat, distances, clock);
            learned.scores(action, board, seat, counters, heads)
        } else {
            [hand::score(weights, board, seat, distances) + clock.map_or(0, hand::clock_bonus); 2]
        };
        if V::HAS_RIDERS && self.evaluator.guesses_at_riders {
            let bonus = hand::rider_bonus(board, self.seat);
            (end, promise) = (end + bonus, promise + bonus);
        }
        if let Some(Clock { left: 0, lead, .. }) = clock {
            end = lead * SURE;
        }
        let mut distance = distances.own;
        if self.is_opposite {
            (end, promise, distance) = (-end, -promise, distances.rival);
        }
        let finished = |score| racing.blended(score, distance, weights).clamp(-SURE, SURE);
        Scores { end: finished(end), promise: finished(promise) }
    }
}
