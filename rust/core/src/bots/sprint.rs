//! `sprint`: the most strength for the least time. It looks at no reply, and follows the network
//! through the turn. Most turns of a game come after it is as good as decided, and those it plays
//! along the network's first choices alone.

use super::Caches;
use crate::board::action::Turn;
use crate::distance::GradientCache;
use crate::eval::{Clock, DECIDED, Evaluation, Evaluator, UNIT, WIN};
use crate::platform::rng::Rng;
use crate::rules::{Afterstate, GameState, Variant};
use crate::search::generator::{Candidate, Request, Wanted};
use crate::search::packed::PackedTurn;
use crate::search::tactics::winning_turn;
use crate::search::{SeenBoards, Variety};

/// It checks so many turns at most.
const MOST_TRIED: usize = 48;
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
        Caches { generator, gradients, .. }: &mut Caches,
    ) -> Turn {
        let position = game.position();
        if let Some(win) = winning_turn(position, gradients) {
            return win;
        }
        let evaluator = Evaluator::new(game, &self.evaluation);
        let variety = Variety::new(game, &evaluator, rng);
        // Under `nearest`, a seat that leads has every reason to repeat itself.
        let minds_repeats = !Clock::runs_under(game.standoff());
        let is_safe = |board: &Afterstate<N, V>, gradients: &mut GradientCache| {
            let is_alone = game.players() == 1;
            is_alone || !board.is_won() && winning_turn(&board.handed_on(), gradients).is_none()
        };
        let mut best = Candidate { score: i32::MIN, turn: PackedTurn::PASS };
        let mut request = Request::of_width(position.mover(), 1);
        generator.start(request);
        let mut found = generator.next(game, &evaluator, gradients, Wanted::BEST);
        if found.is_some_and(|first| first.score.abs() <= self.sure) {
            request = Request::of_width(position.mover(), self.width);
        }
        for rank in 1.. {
            let Some(Candidate { mut score, turn }) = found else { break };
            let board = turn.board(position);
            score -= variety.handicap(&board);
            if minds_repeats && seen.contains(&board) {
                score -= REPETITION;
            }
            if !is_safe(&board, gradients) {
                score -= WIN;
            }
            best = best.max(Candidate { score, turn });
            if rank == MOST_TRIED {
                break;
            }
            if best.score < -DECIDED / 2 {
                request = Request::of_width(position.mover(), IN_DANGER * self.width);
            }
            generator.widen(request);
            let wanted = Wanted { floor: best.score, ..Wanted::BEST };
            found = generator.next(game, &evaluator, gradients, wanted);
        }
        best.turn.unpacked(position)
    }
}
