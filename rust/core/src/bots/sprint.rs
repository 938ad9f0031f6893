//! `sprint`: the most strength for the least time. It looks at no reply, and follows the network
//! through the turn. Most turns of a game come after it is as good as decided, and those it plays
//! along the network's first choices alone.

use super::Caches;
use crate::board::action::Turn;
use crate::eval::{Clock, Evaluation, Evaluator, UNIT};
use crate::platform::rng::Rng;
use crate::rules::{GameState, Variant};
use crate::search::beam::{Candidate, Request, best_first};
use crate::search::tactics::winning_turn;
use crate::search::{SeenBoards, Variety};

/// The best turns that are checked and chosen among.
const CONSIDERED: usize = 6;
const REPETITION: i32 = UNIT;
/// A seat whose turns all let the next seat win looks so much wider.
const IN_DANGER: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct Sprint {
    /// How many beginnings of a turn it follows up while the game is open.
    pub width: usize,
    /// With a score further from 0 than this, the game counts as decided.
    pub sure: i32,
    pub evaluation: Evaluation,
}

impl Sprint {
    #[inline(never)]
    pub(super) fn turn<const N: usize, V: Variant>(
        &self,
        game: &GameState<N, V>,
        seen: &SeenBoards,
        rng: &mut Rng,
        Caches { beam, gradients, found, .. }: &mut Caches,
    ) -> Turn {
        let position = game.position();
        if let Some(win) = winning_turn(position, gradients) {
            return win;
        }
        let evaluator = Evaluator::new(game, &self.evaluation);
        let variety = Variety::new(game, &evaluator, rng);
        // Under `nearest`, a seat that leads has every reason to repeat itself.
        let minds_repeats = !Clock::runs_under(game.standoff());
        let mut best = None;
        for width in [1, self.width, IN_DANGER * self.width] {
            found.clear();
            beam.grow(game, Request::full(position.mover(), width), &evaluator, gradients, found);
            let considered = best_first(found, CONSIDERED.max(width));
            if width < self.width && found[0].score.abs() <= self.sure {
                continue;
            }
            found.truncate(considered);
            for Candidate { score, turn } in found.iter_mut() {
                let board = turn.board(position);
                let is_repeated = minds_repeats && seen.contains(&board);
                *score -= variety.handicap(&board) + REPETITION * i32::from(is_repeated);
            }
            best_first(found, considered);
            let is_safe = |candidate: &&Candidate| {
                let board = candidate.turn.board(position);
                let is_alone = game.players() == 1;
                is_alone || !board.is_won() && winning_turn(&board.handed_on(), gradients).is_none()
            };
            best = found.iter().find(is_safe).copied();
            if best.is_some() {
                break;
            }
        }
        best.unwrap_or(found[0]).turn.unpacked(position)
    }
}
