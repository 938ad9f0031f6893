//! Training games. At each turn the network's beam finds its best turn, whatever is then played.

use super::recipe::SLOPPY;
use super::targets::Step;
use super::{Example, Recipe};
use crate::board::action::Turn;
use crate::bots::{Bot, Caches};
use crate::eval::{Clock, Evaluation, Evaluator, UNIT, WIN, Weights};
use crate::narrowed;
use crate::platform::rng::Rng;
use crate::platform::threads::{Stop, Stopped};
use crate::rules::{GameState, Variant};
use crate::search::beam::{Candidate, PackedTurn, Request, best_first};
use crate::search::tactics::winning_turn;
use crate::search::{SearchOptions, SeenBoards};
use crate::selfplay::{StoredGame, Unplayable};

// These were chosen by matches between networks that had trained for equal times.
const WIDTH: usize = 3;
/// The beam's turns that are checked and chosen among.
const CONSIDERED: usize = 6;
/// Up to so much is added to each one's score at random, so that the games differ.
const NOISE: u64 = 160;
/// A turn that scores so much less than the best still counts as good.
const TOLERANCE: i32 = 70;
const PROMISES_A_TURN: usize = 2;
const STALLED_ROUNDS: u16 = 7;
/// The score of a turn after which the next seat wins.
pub(super) const FATAL: i32 = -WIN + 1;

pub struct Teacher<'a> {
    /// The network as it stands.
    pub evaluation: &'a Evaluation,
    /// The share of a board's worth, for each round, that comes from the race alone. It starts the
    /// learning, since aimless games never end. A little of it makes a seat prefer a quick win.
    pub guidance: f32,
    pub caches: &'a mut Caches,
    pub examples: Vec<Example>,
}

impl Teacher<'_> {
    /// Plays one game of `recipe`.
    pub fn play(&mut self, recipe: &Recipe, rng: &mut Rng, stop: &Stop) -> Result<(), Stopped> {
        let start = recipe.game(STALLED_ROUNDS, rng);
        crate::distance::prepare(start.position(), stop)?;
        let (opener, opening) = recipe.opening(start.players(), rng);
        // Some seats only race and some only block, so that the network has met both.
        let blocking = Evaluation::Hand(Weights { own: 0, rival: 100 });
        let blocker = SearchOptions {
            time: None,
            depth: 1,
            evaluation: blocking,
            ..SearchOptions::default()
        };
        let stand_in = |_| match rng.below(100) {
            0..4 => Some(Bot::Search(blocker.clone())),
            4..6 => Some(Bot::Greedy),
            _ => None,
        };
        let stand_ins: Vec<_> = start.position().seats().map(stand_in).collect();
        // Without the clock, only a slip brings a result.
        let slips = if Clock::runs_under(start.standoff()) { 0.01 } else { 0.03 };
        narrowed!(start, |start| self.learn_from(start, rng, |game, seen, rng, caches| {
            let stand_in = stand_ins[game.position().mover().index()].as_ref();
            let bot = match game.turns_played() < opening {
                true => opener,
                false => {
                    if rng.chance(slips) {
                        &SLOPPY
                    } else {
                        stand_in?
                    }
                }
            };
            Some((bot.turn(&game.resized(), seen, rng, caches, &Stop::never()).ok()?.turn, false))
        }));
        Ok(())
    }

    /// Learns from a stored game.
    pub fn study(&mut self, game: &StoredGame, rng: &mut Rng) -> Result<(), Unplayable> {
        let (mut turns, mut turn) = (Vec::new(), Turn::new());
        game.replay(|before, action, after| {
            turn.push(action);
            if after.position().turn() != before.position().turn() || after.is_over() {
                turns.push(turn.take());
            }
        })?;
        let mut turns = turns.into_iter();
        narrowed!(game.start, |start| self
            .learn_from(start, rng, |_, _, _, _| Some((turns.next()?, true))));
        Ok(())
    }

    /// Plays a game to its end. `dictated` may give a turn, and whether it is to be taken for good.
    fn learn_from<const N: usize, V: Variant>(
        &mut self,
        mut game: GameState<N, V>,
        rng: &mut Rng,
        mut dictated: impl FnMut(
            &GameState<N, V>,
            &SeenBoards,
            &mut Rng,
            &mut Caches,
        ) -> Option<(Turn, bool)>,
    ) {
        let evaluator = &Evaluator::new(&game, self.evaluation);
        let (mut seen, mut steps, mut found) = (SeenBoards::default(), Vec::new(), Vec::new());
        while !game.is_over() {
            let position = *game.position();
            self.rank(&game, evaluator, &mut found);
            let Candidate { score: best_score, turn: best_turn } = found[0];
            let best = self.shares(&game, &best_turn.board(&position), best_score, evaluator);
            for _ in 0..PROMISES_A_TURN {
                let turn = found[rng.below(found.len() as u64) as usize].turn;
                self.add_promise(&game, turn, evaluator, rng);
            }
            let (turn, follows) = dictated(&game, &seen, rng, self.caches).unwrap_or_else(|| {
                let may_repeat = Clock::runs_under(game.standoff());
                let liking = |candidate: &&Candidate| {
                    let repeats = !may_repeat && seen.contains(&candidate.turn.board(&position));
                    candidate.score + rng.below(NOISE + 1) as i32 - UNIT * i32::from(repeats)
                };
                let chosen = found.iter().max_by_key(liking).unwrap_or(&found[0]);
                (chosen.turn.unpacked(&position), chosen.score + TOLERANCE >= best_score)
            });
            steps.push(Step { before: game, board: position.left_by(&turn), best, follows });
            turn.into_iter().for_each(|action| seen.play(&mut game, action));
        }
        self.add_returns(&steps, evaluator, rng);
    }

    /// Leaves the mover's few best turns in `found`, best first, with what one turn can decide.
    fn rank<const N: usize, V: Variant>(
        &mut self,
        game: &GameState<N, V>,
        evaluator: &Evaluator,
        found: &mut Vec<Candidate>,
    ) {
        let (position, Caches { beam, gradients, .. }) = (game.position(), &mut *self.caches);
        found.clear();
        if let Some(win) = winning_turn(position, gradients) {
            return found.push(Candidate { score: WIN, turn: PackedTurn::of(&win) });
        }
        // A seat that is about to lose looks harder.
        for (width, considered) in [(WIDTH, CONSIDERED), (4 * WIDTH, 8 * CONSIDERED)] {
            found.clear();
            beam.grow(game, Request::full(position.mover(), width), evaluator, gradients, found);
            let kept = best_first(found, considered);
            found.truncate(kept);
            for candidate in found.iter_mut() {
                let board = candidate.turn.board(position);
                if !board.is_won() && winning_turn(&board.handed_on(), gradients).is_some() {
                    candidate.score = candidate.score.min(FATAL);
                }
            }
            best_first(found, kept);
            if found[0].score > FATAL {
                break;
            }
        }
    }
}
