//! `sprint`: the most strength for the least time. It follows the network through the turn, and only
//! where several turns come close does it look at the reply to each. Most turns of a game come after
//! it is as good as decided, and those it plays along the network's first choices alone.

use arrayvec::ArrayVec;

use super::Caches;
use crate::board::action::Turn;
use crate::eval::{Clock, Evaluation, Evaluator, UNIT, WIN};
use crate::platform::rng::Rng;
use crate::rules::{GameState, Variant};
use crate::search::packed::PackedTurn;
use crate::search::request::{Candidate, Request, Wanted};
use crate::search::tactics::winning_turn;
use crate::search::{SeenBoards, Variety};

/// It checks so many turns at most.
const MOST_TRIED: usize = 48;
const REPETITION: i32 = UNIT;
/// Only a turn that lets the next seat win scores less.
const LOSING: i32 = -WIN / 2;
/// A seat whose turns all let the next seat win looks at so many more lines.
const IN_DANGER: usize = 4;
// These were chosen by matches at equal time. What ends in `A_LINE` is multiplied by the width.
/// The generator's margin and budget while it finds out whether the game is open.
const FIRST_MARGIN: i32 = 40;
const FIRST_BUDGET: usize = 10;
/// A turn that scores up to so much less than the best is a contender. So many more are kept than
/// the width.
const CLOSE: i32 = 90;
const CLOSE_A_LINE: i32 = 15;
const CONTENDERS: usize = 3;
/// The generator's margin and budget for a reply.
const REPLY_MARGIN: i32 = 40;
const REPLY_BUDGET: usize = 4;
const REPLY_BUDGET_A_LINE: usize = 3;
/// A contender is worth the mean of its own score and so many times what the reply leaves.
const REPLY_WEIGHT: i32 = 3;

type Contenders = ArrayVec<Candidate, MOST_TRIED>;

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
        caches: &mut Caches,
    ) -> Turn {
        if let Some(win) = winning_turn(game.position(), &mut caches.gradients) {
            return win;
        }
        let evaluator = Evaluator::new(game, &self.evaluation);
        let variety = Variety::new(game, &evaluator, rng);
        let turn = match self.contenders(game, seen, &evaluator, variety, caches)[..] {
            [] => PackedTurn::PASS,
            [only] => only.turn,
            ref several => self.best_after_replies(game, several, &evaluator, caches),
        };
        turn.unpacked(game.position())
    }

    /// The best turn, and then those that come close to it.
    fn contenders<const N: usize, V: Variant>(
        &self,
        game: &GameState<N, V>,
        seen: &SeenBoards,
        evaluator: &Evaluator,
        variety: Variety,
        Caches { generator, gradients, .. }: &mut Caches,
    ) -> Contenders {
        let (position, seat) = (game.position(), game.position().mover());
        // Under `nearest`, a seat that leads has every reason to repeat itself.
        let minds_repeats = !Clock::runs_under(game.standoff());
        let mut request = Request::new(seat, FIRST_MARGIN, FIRST_BUDGET);
        generator.start(request);
        let mut found = generator.next(game, evaluator, gradients, Wanted::BEST);
        let (mut tried, mut best) = (Contenders::new(), -2 * WIN);
        let (mut close, mut most) = (0, 1);
        if found.is_some_and(|first| first.score.abs() <= self.sure) {
            request = Request::of_width(seat, self.width);
            // Among more seats, one reply says too little.
            if game.players() == 2 {
                (close, most) = (CLOSE + CLOSE_A_LINE * self.width as i32, CONTENDERS + self.width);
            }
        }
        while let Some(Candidate { mut score, turn }) = found {
            let board = turn.board(position);
            score -= variety.handicap(&board);
            if minds_repeats && seen.contains(&board) {
                score -= REPETITION;
            }
            let loses = board.is_won() || winning_turn(&board.handed_on(), gradients).is_some();
            if loses && game.players() > 1 {
                score -= WIN;
            }
            tried.push(Candidate { score, turn });
            best = best.max(score);
            if tried.is_full() {
                break;
            }
            if best < LOSING {
                request = Request::of_width(seat, IN_DANGER * self.width);
            }
            generator.widen(request);
            let floor = if tried.len() < most { best - close } else { best };
            found = generator.next(game, evaluator, gradients, Wanted { floor, ..Wanted::BEST });
        }
        tried.sort_unstable_by(|a, b| b.cmp(a));
        tried.retain(|candidate| candidate.score >= best - close);
        tried.truncate(if best < LOSING { 1 } else { most });
        tried
    }

    fn best_after_replies<const N: usize, V: Variant>(
        &self,
        game: &GameState<N, V>,
        contenders: &[Candidate],
        evaluator: &Evaluator,
        Caches { generator, gradients, .. }: &mut Caches,
    ) -> PackedTurn {
        let budget = REPLY_BUDGET + REPLY_BUDGET_A_LINE * self.width;
        let mut best = Candidate { score: -(1 + REPLY_WEIGHT) * WIN, turn: contenders[0].turn };
        for &Candidate { score, turn } in contenders {
            // The turn cap is no result, so there is nothing to play for in it.
            let next = game.uncapped().after_turn(&turn.board(game.position()));
            let mut left = score;
            if !next.is_over() {
                generator.start(Request::new(next.position().mover(), REPLY_MARGIN, budget));
                // A reply of this score is enough to put the turn behind the best.
                let wanted = Wanted { enough: (score - best.score) / REPLY_WEIGHT, ..Wanted::BEST };
                left = generator
                    .next(&next, evaluator, gradients, wanted)
                    .map_or(score, |it| -it.score);
            }
            if score + REPLY_WEIGHT * left > best.score {
                best = Candidate { score: score + REPLY_WEIGHT * left, turn };
            }
        }
        best.turn
    }
}
