//! Policy targets: how much a bot likes each legal action, for a network to learn from.

use arrayvec::ArrayVec;

use super::{Bot, Caches, quick};
use crate::board::action::Action;
use crate::eval::{Distances, Evaluator, UNIT, WIN, Weights};
use crate::platform::rng::Rng;
use crate::rules::{GameState, Position, RelativeSeat, Variant};
use crate::search::SeenBoards;
use crate::search::greedy::Objective;
use crate::search::request::{Request, Wanted};
use crate::search::tactics::{REPETITION, winning_turn};

/// A weight for each slot. The largest is 255.
pub type Target = ArrayVec<u8, { Action::SLOTS }>;

/// The lines that are followed to finish the turn after each action.
const WIDTH: usize = 3;
/// An action whose best turn scores so much less has 1/e of the weight.
const TEMPERATURE: f32 = UNIT as f32 / 4.0;

pub(crate) fn scaled<const N: usize, V: Variant>(
    position: &Position<N, V>,
    weights: impl Iterator<Item = (Action, f32)> + Clone,
) -> Target {
    let most = weights.clone().fold(0.0, |most, (_, weight)| weight.max(most));
    let mut target: Target = std::iter::repeat_n(0, position.slots()).collect();
    for (action, weight) in weights {
        target[usize::from(action.slot())] = (weight / most * 255.0).round() as u8;
    }
    target
}

pub(crate) fn even<const N: usize, V: Variant>(
    position: &Position<N, V>,
    actions: impl IntoIterator<Item = Action, IntoIter: Clone>,
) -> Target {
    scaled(position, actions.into_iter().map(|action| (action, 1.0)))
}

/// The target of `bot`, which means to play `planned`. It draws on no game's random numbers.
#[inline(never)]
pub(crate) fn of<const N: usize, V: Variant>(
    bot: &Bot,
    game: &GameState<N, V>,
    seen: &SeenBoards,
    planned: Action,
    caches: &mut Caches,
) -> Target {
    let position = game.position();
    match bot {
        Bot::Random => even(position, game.choices()),
        Bot::Quick { .. } => {
            let ties = quick::ties(position, seen, &mut caches.gradients);
            let is_tied = planned.ride().is_none() && !ties.is_empty();
            if is_tied { even(position, ties.iter()) } else { even(position, [planned]) }
        }
        Bot::Greedy => {
            let scores = scored(game, caches, |action, caches| raced(game, action, seen, caches));
            let best = scores.iter().map(|&(_, score)| score).max();
            even(position, scores.iter().filter(|pair| Some(pair.1) == best).map(|pair| pair.0))
        }
        Bot::Search(options) => {
            let evaluator = Evaluator::new(game, &options.evaluation);
            let scores =
                scored(game, caches, |action, caches| judged(game, action, &evaluator, caches));
            let best = scores.iter().fold(-WIN, |best, &(_, score)| best.max(score));
            let liking = |score: i32| libm::expf((score - best) as f32 / TEMPERATURE);
            // The search has looked deeper than these scores, so its own choice gets half.
            let total: f32 = scores.iter().map(|&(_, score)| liking(score)).sum();
            let bonus = |action| if action == planned { total } else { 0.0 };
            scaled(
                position,
                scores.iter().map(|&(action, score)| (action, liking(score) + bonus(action))),
            )
        }
        Bot::Amateur(_) | Bot::Sprint(_) | Bot::AlphaBeta(_) => even(position, [planned]),
    }
}

/// Each legal action with `score`, unless it leads to a win on the board in this turn.
fn scored<const N: usize, V: Variant>(
    game: &GameState<N, V>,
    caches: &mut Caches,
    score: impl Fn(Action, &mut Caches) -> i32,
) -> Vec<(Action, i32)> {
    let position = game.position();
    let worth = |action| {
        let board = position.acted(action);
        let can_win = !board.is_closed_by(action)
            && !board.is_won()
            && winning_turn(&board, &mut caches.gradients).is_some();
        match board.winner() {
            Some(winner) if winner != position.mover() => (action, -2 * REPETITION),
            None if !can_win => (action, score(action, caches)),
            _ => (action, WIN),
        }
    };
    game.choices().map(worth).collect()
}

/// `greedy`'s score for the best turn that goes on with `action`.
fn raced<const N: usize, V: Variant>(
    game: &GameState<N, V>,
    action: Action,
    seen: &SeenBoards,
    caches: &mut Caches,
) -> i32 {
    let (position, board) = (game.position(), game.position().acted(action));
    let price = Weights::CONTROLLER
        * i32::from(
            position.controllers_of(RelativeSeat::MOVER)
                - board.controllers_of(RelativeSeat::MOVER),
        );
    if board.is_closed_by(action) {
        let score = Weights::RACER.score(Distances::of(&board, position.mover()));
        return score - price - if seen.contains(&board) { REPETITION } else { 0 };
    }
    let (objective, rng) =
        (Objective::new(RelativeSeat::MOVER, Weights::RACER), &mut Rng::new(0, 0));
    objective.best_turn(&board, i32::MAX, seen.view(), rng, &mut caches.gradients).score - price
}

/// The evaluation of the best turn that a brief look finds after `action`.
fn judged<const N: usize, V: Variant>(
    game: &GameState<N, V>,
    action: Action,
    evaluator: &Evaluator,
    Caches { generator, gradients, .. }: &mut Caches,
) -> i32 {
    let (seat, board) = (game.position().mover(), game.position().acted(action));
    if board.is_closed_by(action) {
        return evaluator.score(game, &board, seat, gradients);
    }
    generator.start(Request::of_width(seat, WIDTH));
    let best = generator.next(&game.at(*board), evaluator, gradients, Wanted::BEST);
    best.map_or(-WIN, |turn| turn.score)
}
