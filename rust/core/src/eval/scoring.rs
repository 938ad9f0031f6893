//! The static evaluation: a board's score without looking ahead.

use super::chief::{self, Chief};
use super::features::{self, Features, View};
use super::heads::{self, Head};
use super::layer::Layer;
use super::policy::Policy;
use super::{Accumulators, Clock, DECIDED, Distances, Evaluator, Race, Racing, Weights, hand};
use crate::board::action::Action;
use crate::distance::GradientCache;
use crate::platform::cpu::fast;
use crate::rules::{Afterstate, GameState, House, RelativeSeat, Seat, Variant};

/// No static score is further from 0.
const SURE: i32 = DECIDED / 2;

#[derive(Clone, Copy)]
pub(crate) struct Scores {
    /// The score if the turn ends here.
    pub end: i32,
    /// That of the best turn that the mover can still make.
    pub potential: i32,
}

impl<'a> Evaluator<'a> {
    /// The score for `seat` if the turn in `game` ends on `board`.
    #[inline(never)]
    pub fn score<const N: usize, V: Variant>(
        &self,
        game: &GameState<N, V>,
        board: &Afterstate<N, V>,
        seat: Seat,
        gradients: &mut GradientCache,
    ) -> i32 {
        fast!({
            let turn = self.of_turn(game, seat);
            let (own, mut rival) = (gradients.distance(board.placing(turn.relative)), None);
            for other in board.relative_seats().filter(|&other| other != turn.relative) {
                let distance = gradients.distance(board.placing(other));
                rival = Some(rival.map_or(distance, |least| distance.min(least)));
            }
            turn.end_score(board, Distances { own, rival: rival.unwrap_or(0) })
        })
    }

    /// What gives `seat` its scores for the boards of the turn in `game`.
    #[inline(always)]
    pub fn of_turn<const N: usize, V: Variant>(
        &'a self,
        game: &'a GameState<N, V>,
        seat: Seat,
    ) -> TurnEvaluator<'a, N, V> {
        // Of two seats, a network judges only the mover. The other's score is the opposite.
        let mover = game.position().mover();
        let is_opposite = game.players() == 2 && self.is_learned() && seat != mover;
        let seat = if is_opposite { mover } else { seat };
        let (relative, network) = (game.position().relative(seat), self.layers[seat.index()]);
        let chief = if self.sees_chief { Chief::of(game.position(), relative) } else { None };
        TurnEvaluator { evaluator: self, game, seat, relative, is_opposite, chief, network }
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
}

/// Scores the boards of one turn for one seat.
pub(crate) struct TurnEvaluator<'a, const N: usize, V: Variant> {
    evaluator: &'a Evaluator<'a>,
    game: &'a GameState<N, V>,
    seat: Seat,
    relative: RelativeSeat,
    /// Whether the scores are wanted for the opponent of `seat`.
    is_opposite: bool,
    chief: Option<Chief>,
    network: Option<(&'a Layer, &'static View)>,
}

impl<const N: usize, V: Variant> TurnEvaluator<'_, N, V> {
    #[inline(always)]
    pub fn race(&self, board: &Afterstate<N, V>, gradients: &mut GradientCache) -> Race {
        Race::of(board, self.relative, gradients)
    }

    #[inline(always)]
    fn clock(&self, board: &Afterstate<N, V>) -> Option<Clock> {
        if self.evaluator.sees_clock { Clock::of(self.game, board, self.seat) } else { None }
    }

    #[inline(always)]
    fn house(&self) -> House {
        if V::HAS_HOUSE { self.evaluator.house } else { House::RULEBOOK }
    }

    /// The seat that a network judges. Of two that is the mover, and as a constant it keeps the
    /// board in registers.
    #[inline(always)]
    fn judged(&self) -> RelativeSeat {
        if N == 2 { RelativeSeat::MOVER } else { self.relative }
    }

    #[inline(always)]
    fn features(
        &self,
        view: &View,
        board: &Afterstate<N, V>,
        distances: Distances,
        clock: Option<Clock>,
    ) -> Features {
        let mut features = view.features(board, self.judged(), distances, clock, self.house());
        if let Some(chief) = self.chief {
            chief.add_to(&mut features, view, board, self.judged());
        }
        features
    }

    /// The score if the turn ends on `board`. It needs no accumulator.
    #[inline(always)]
    fn end_score(&self, board: &Afterstate<N, V>, distances: Distances) -> i32 {
        let clock = self.clock(board);
        let Some((layer, view)) = self.network else {
            return self.hand_made(board, distances, clock).end;
        };
        let features = self.features(view, board, distances, clock);
        let (situation, mix) = (heads::situation(&features), heads::mix(self.house()));
        let (head, mut total) = (Head::new(heads::number(clock, 0), situation, mix), 0i32);
        for block in layer.blocks.iter() {
            total = total
                .wrapping_add(block.total(&block.sum(chief::in_use(&features, self.chief)), head));
        }
        self.finished([layer.score(total, head); 2], board, distances, clock).end
    }

    /// The scores of a first board. Its accumulator is left in slot 0.
    #[inline(always)]
    pub fn first(
        &self,
        board: &Afterstate<N, V>,
        distances: Distances,
        accumulators: &mut Accumulators,
    ) -> Scores {
        let clock = self.clock(board);
        let Some((layer, view)) = self.network else {
            return self.hand_made(board, distances, clock);
        };
        accumulators.refresh(layer, 0, &self.features(view, board, distances, clock), self.chief);
        self.finished(self.learned(layer, accumulators, 0, board, clock), board, distances, clock)
    }

    /// Puts the accumulator of `board` in `slot`, without a score.
    #[inline(always)]
    pub fn refresh(
        &self,
        board: &Afterstate<N, V>,
        distances: Distances,
        (accumulators, slot): (&mut Accumulators, usize),
    ) {
        if let Some((layer, view)) = self.network {
            let features = self.features(view, board, distances, self.clock(board));
            accumulators.refresh(layer, slot, &features, self.chief);
        }
    }

    /// The scores of `board`, which `action` makes of the board whose race is `race` and whose
    /// accumulator is in the first of `slots`. Its own is left in the second.
    #[inline(always)]
    pub fn next(
        &self,
        action: Action,
        board: &Afterstate<N, V>,
        race: &Race,
        slots: [usize; 2],
        accumulators: &mut Accumulators,
    ) -> Scores {
        // A ride, like `end`, moves no router.
        let action = if V::HAS_RIDERS { action.min(Action::END) } else { action };
        let (distances, clock) = (race.after(action), self.clock(board));
        let Some((layer, view)) = self.network else {
            return self.hand_made(board, distances, clock);
        };
        let counters = features::counters(board, self.judged(), distances, clock);
        accumulators.update(
            (layer, view),
            slots,
            action,
            (board, self.judged(), self.chief),
            counters,
        );
        let scores = self.learned(layer, accumulators, slots[1], board, clock);
        self.finished(scores, board, distances, clock)
    }

    /// A policy serves only the mover, and only while the network alone gives the scores.
    #[inline(always)]
    fn policy(&self) -> Option<(&Policy, &View)> {
        let (layer, view) = self.network?;
        let serves = self.relative == RelativeSeat::MOVER && self.evaluator.racing.is_none();
        Some((layer.policy.as_ref().filter(|_| serves)?, view))
    }

    #[inline(always)]
    pub fn has_policy(&self) -> bool {
        self.policy().is_some()
    }

    /// Calls `found` with each action that the mover considers on `board` after its `last`, and
    /// with that action's logit. With no policy, all logits are 0.
    #[inline(always)]
    pub fn logits(
        &self,
        (board, race): (&Afterstate<N, V>, &Race),
        last: Option<Action>,
        (accumulators, slot): (&Accumulators, usize),
        mut found: impl FnMut(Action, i32),
    ) {
        let actions = self.evaluator.choices(board, last);
        if let Some((policy, view)) = self.policy() {
            policy.logits((view, accumulators.features(slot)), (board, race), actions, found);
        } else {
            for action in actions {
                found(action, 0);
            }
        }
    }

    #[inline(always)]
    fn learned(
        &self,
        layer: &Layer,
        accumulators: &Accumulators,
        slot: usize,
        board: &Afterstate<N, V>,
        clock: Option<Clock>,
    ) -> [i32; 2] {
        let situation = heads::situation(accumulators.features(slot));
        let head =
            |left| Head::new(heads::number(clock, left), situation, heads::mix(self.house()));
        let end = accumulators.score(layer, slot, head(0));
        match board.actions_left() {
            0 => [end, end],
            left => [end, accumulators.score(layer, slot, head(left))],
        }
    }

    #[inline(always)]
    fn hand_made(
        &self,
        board: &Afterstate<N, V>,
        distances: Distances,
        clock: Option<Clock>,
    ) -> Scores {
        let score = hand::score(self.evaluator.weights, board, self.relative, distances)
            + clock.map_or(0, hand::clock_bonus);
        // Most actions gain a step for the mover, or cost a rival half of one.
        let Weights { own, rival } = self.evaluator.weights;
        let gain = board.actions_left() as i32 * own.max(rival / 2) * 3 / 4;
        let potential =
            if self.relative == RelativeSeat::MOVER { score + gain } else { score - gain };
        self.finished([score, potential], board, distances, clock)
    }

    /// The scores with all that goes for any evaluation.
    #[inline(always)]
    fn finished(
        &self,
        [mut end, mut potential]: [i32; 2],
        board: &Afterstate<N, V>,
        distances: Distances,
        clock: Option<Clock>,
    ) -> Scores {
        let &Evaluator { weights, racing, guesses_at_riders, .. } = self.evaluator;
        if V::HAS_RIDERS && guesses_at_riders {
            let bonus = hand::rider_bonus(board, self.seat);
            (end, potential) = (end + bonus, potential + bonus);
        }
        if let Some(Clock { left: 0, lead, .. }) = clock {
            end = lead * SURE;
        }
        let mut distance = distances.own;
        if self.is_opposite {
            (end, potential, distance) = (-end, -potential, distances.rival);
        }
        // Only the mover can still shorten its distance.
        let is_mover = self.relative == RelativeSeat::MOVER && !self.is_opposite;
        let actions_left = if is_mover { board.actions_left() as i32 } else { 0 };
        let blended =
            |score, left| racing.blended(score, distance, left, weights).clamp(-SURE, SURE);
        Scores { end: blended(end, 0), potential: blended(potential, actions_left) }
    }
}
