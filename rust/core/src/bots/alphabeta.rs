//! `alphabeta`: every turn against every reply, scored on the distance table alone. It is the
//! baseline for `search`, and with no weight on its own distance it is `blocker`.

use std::cmp::Reverse;

use crate::board::action::Turn;
use crate::distance::GradientCache;
use crate::eval::{Race, Weights};
use crate::platform::rng::Rng;
use crate::platform::threads::{Stop, Stopped};
use crate::rules::{GameState, RelativeSeat, Variant};
use crate::search::greedy::{BestTurn, Objective};
use crate::search::tactics::{LOST, REPETITION, winning_turn};
use crate::search::turns::{TurnEnd, all_turns};
use crate::search::{Seen, SeenBoards, Variety};

pub(super) fn turn<const N: usize, V: Variant>(
    game: &GameState<N, V>,
    weights: Weights,
    seen: &SeenBoards,
    rng: &mut Rng,
    gradients: &mut GradientCache,
    stop: &Stop,
) -> Result<Turn, Stopped> {
    let position = game.position();
    if let Some(win) = winning_turn(position, gradients) {
        return Ok(win);
    }
    let mut turns = all_turns(position);
    turns.sort_by_cached_key(|end| {
        let race = Race::of(&end.board, RelativeSeat::MOVER, gradients);
        (Reverse(weights.score(race.distances())), rng.draw())
    });
    let (mover, variety) = (position.mover(), Variety::below(weights.own + 1, game, rng));
    let against = Weights { own: -weights.own, rival: -weights.rival };
    let reply = Objective::new(position.left_by(&[]).handed_on().relative(mover), against);
    let mut best = BestTurn { score: 2 * LOST, rotations: Turn::new() };
    for TurnEnd { board, rotations } in turns {
        stop.check()?;
        let next = board.handed_on();
        let spent = position.controllers(mover).saturating_sub(next.controllers(mover));
        let price = Weights::CONTROLLER * i32::from(spent)
            + variety.handicap(&board)
            + if seen.contains(&board) { REPETITION } else { 0 };
        let score = if board.is_won() {
            LOST - 1
        } else if position.players() == 1 {
            -i32::from(board.distance(mover)) * weights.own - price
        } else if winning_turn(&next, gradients).is_some() {
            LOST
        } else {
            -reply.best_turn(&next, -(best.score + price), Seen::default(), rng, gradients).score
                - price
        };
        if score > best.score {
            best = BestTurn { score, rotations };
        }
    }
    Ok(position.completed(best.rotations))
}
