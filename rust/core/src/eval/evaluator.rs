//! Which static evaluation a search uses in a game, and what its scores stand for.

use std::sync::Arc;

use super::calibration::{Chances, Fit, HAND_MADE};
use super::features::View;
use super::layer::Layer;
use super::network::Unusable;
use super::{DECIDED, HAND, Network, Racing, WIN, Weights, hand, shipped};
use crate::board::action::Action;
use crate::rules::{Choices, GameState, House, MAX_PLAYERS, Position, Seat, Variant};

const DISTANCE_ALONE: Weights = Weights { own: 500, rival: 0 };

/// What a search judges boards by.
#[derive(Clone, Debug, PartialEq)]
pub enum Evaluation {
    Hand(Weights),
    /// The network that is shipped for the game's set-up.
    Shipped,
    /// The same network, which is not told of any house rules.
    Rulebook,
    /// The shipped network that the levels were rated with, even where there is a stronger one.
    Ladder,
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
pub(crate) struct Evaluator<'a> {
    /// By seat. Without them, the evaluation is the hand-made one with `weights`.
    pub(super) layers: [Option<(&'a Layer, &'static View)>; MAX_PLAYERS],
    pub(super) weights: Weights,
    pub(super) racing: Racing,
    /// The house rules that a network is told of.
    pub(super) house: House,
    pub(super) sees_clock: bool,
    pub(super) sees_chief: bool,
    /// Whether `hand::rider_bonus` must stand in for what a network has not learned.
    pub(super) guesses_at_riders: bool,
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
            Evaluation::Shipped => (Some(shipped::network_for(position, position.house())), HAND),
            Evaluation::Rulebook => (Some(shipped::network_for(position, House::RULEBOOK)), HAND),
            Evaluation::Ladder => (Some(shipped::network_for_ladder(position)), HAND),
            Evaluation::Network(network) => (Some(&**network), HAND),
        };
        let mut layers = [None; MAX_PLAYERS];
        for seat in position.seats() {
            let view = View::of(position.target(seat));
            layers[seat.index()] = network.map(|network| (network.layer(view.frame.kind), view));
        }
        let fit = network.map_or(&HAND_MADE, Network::calibration).fit(players, game.standoff());
        let guesses_at_riders = position.is_advanced()
            && !network.is_some_and(|network| network.scope().knows_riders());
        Evaluator {
            layers,
            weights,
            racing: Racing::NONE,
            house: if matches!(evaluation, Evaluation::Rulebook) {
                House::RULEBOOK
            } else {
                position.house()
            },
            sees_clock: players > 1,
            sees_chief: network.is_some_and(Network::knows_chief),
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

    /// What a draw is worth. Alone, it is a failure.
    pub fn draw_score(&self) -> i32 {
        if self.players == 1 { -WIN } else { 0 }
    }

    /// By how much a search of `depth` turns overrates a game that is not decided.
    pub fn bias(&self, depth: u32) -> i32 {
        let is_biased = !self.is_learned() && self.players == 2 && depth % 2 == 1;
        if is_biased { hand::last_turn_bias(self.weights) } else { 0 }
    }

    /// What a searched `score` stands for.
    pub fn chances(&self, score: i32) -> Chances {
        let alone = if score < -DECIDED { -WIN } else { WIN };
        self.fit.chances(if self.players == 1 { alone } else { score }, self.players)
    }
}
