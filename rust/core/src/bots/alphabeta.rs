//! `alphabeta`: every turn against every reply, scored on the distance table alone. It is the
//! baseline for `search`, and with no weight on its own distance it is `blocker`.

use std::cmp::Reverse;

use super::Past;
use super::greedy::Aim;
use super::race::{Race, Weights};
use super::tactics::{LOST, STALE, all_turns, winning_turn};
use crate::action::Turn;
use crate::distance::Slopes;
use crate::position::Position;
use crate::rng::Rng;
use crate::threads::{Stop, Stopped};

pub(super) fn turn<const N: usize>(
    position: &Position<N>,
    weights: Weights,
    past: &Past,
    rng: &mut Rng,
    slopes: &mut Slopes,
    stop: &Stop,
) -> Result<Turn, Stopped> {
    if let Some(win) = winning_turn(position, slopes) {
        return Ok(win);
    }
    let mut turns = all_turns(position);
    turns.sort_by_cached_key(|(board, _)| {
        let race = Race::of(board, 0, slopes);
        (Reverse(weights.score(race.own.distance, race.rival.distance)), rng.below(1 << 31))
    });
    let against = Weights { own: -weights.own, rival: -weights.rival };
    let (reply, no_past) = (Aim::new(position.players() - 1, against), Past::default());
    let mut best = (2 * LOST, Turn::new());
    for (board, turn) in turns {
        stop.check()?;
        let spent = (position.controllers - board.controllers) as i32;
        let price = Weights::CONTROLLER * spent + if past.has(&board) { STALE } else { 0 };
        let next = board.handed_on();
        let score = if board.is_won() {
            LOST - 1
        } else if position.players() == 1 {
            -i32::from(board.distance(0)) * weights.own - price
        } else if winning_turn(&next, slopes).is_some() {
            LOST
        } else {
            -reply.best_turn(&next, -(best.0 + price), &no_past, rng, slopes).0 - price
        };
        if score > best.0 {
            best = (score, turn);
        }
    }
    Ok(position.completed(best.1))
}
