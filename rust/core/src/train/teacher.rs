//! Training games. At each turn the generator finds the network's best turn, whatever is then played.

use super::recipe::SLOPPY;
use super::targets::{LOSING_SCORE, Labeller, Step, shares};
use super::{Example, Recipe};
use crate::board::action::Turn;
use crate::bots::{Bot, Caches};
use crate::eval::{Clock, Evaluation, Evaluator, UNIT, WIN, Weights};
use crate::narrowed;
use crate::platform::rng::Rng;
use crate::platform::threads::{Stop, Stopped};
use crate::rules::{GameState, Variant};
use crate::search::SeenBoards;
use crate::search::packed::PackedTurn;
use crate::search::request::{Candidate, Request, Wanted};
use crate::search::tactics::winning_turn;
use crate::selfplay::{StoredGame, Unplayable};

// These were chosen by matches between networks that had trained for equal times.
/// The lines that the generator follows, and the turns of its that are checked and chosen among.
const WIDTH: usize = 2;
const CONSIDERED: usize = 4;
/// Up to so much, divided by the seats, is added to each one's score at random, so that games differ.
const NOISE: u64 = 400;
/// A turn that scores so much less than the best still counts as good.
const TOLERANCE: i32 = 60;
/// The share of the games that may be cut short. Each turn in which a seat's share is above
/// `DECIDED_SHARE` does that with the chance `STOP_CHANCE`.
const STOPPED_GAMES: f64 = 0.8;
const DECIDED_SHARE: f32 = 0.86;
const STOP_CHANCE: f64 = 0.4;
/// The examples of potentials that a round gives. Each turn gives one at least.
const POTENTIALS_A_ROUND: usize = 4;
/// The share of the examples of potentials that are taken before a turn's first action.
const TURN_STARTS: f64 = 0.07;
const STALLED_ROUNDS: u16 = 7;
static BLOCKING: Evaluation = Evaluation::Hand(Weights { own: 0, rival: 100 });
static RACING: Evaluation = Evaluation::Hand(Weights { own: 150, rival: 50 });

/// A turn that the network did not choose.
enum OffPolicyTurn {
    /// One that varies the game. What follows it says nothing of the boards before it.
    Detour(Turn),
    /// One that a stored game has.
    Stored(Turn),
    /// That of an opponent which the network is to beat. It counts as the best turn.
    Opposing(Turn),
}

pub struct Teacher<'a> {
    /// The network as it stands.
    evaluation: &'a Evaluation,
    caches: &'a mut Caches,
    labeller: Labeller,
}

/// The turn that `evaluation` likes best at a brief look.
fn glance<const N: usize, V: Variant>(
    game: &GameState<N, V>,
    evaluation: &Evaluation,
    Caches { generator, gradients, .. }: &mut Caches,
) -> Option<Turn> {
    winning_turn(game.position(), gradients).or_else(|| {
        generator
            .start(Request { is_glance: true, ..Request::of_width(game.position().mover(), 4) });
        let best = generator.next(game, &Evaluator::new(game, evaluation), gradients, Wanted::BEST);
        best.map(|best| best.turn.unpacked(game.position()))
    })
}

impl<'a> Teacher<'a> {
    /// `guidance` is how much of a board's worth comes from the race alone.
    pub fn new(evaluation: &'a Evaluation, guidance: f32, caches: &'a mut Caches) -> Teacher<'a> {
        caches.gradients.enlarge();
        let (accumulators, examples) = Default::default();
        Teacher { evaluation, caches, labeller: Labeller { guidance, accumulators, examples } }
    }

    /// The examples of all its games.
    pub fn examples(self) -> Vec<Example> {
        self.labeller.examples
    }

    /// Plays one game of `recipe`.
    pub fn play(&mut self, recipe: &Recipe, rng: &mut Rng, stop: &Stop) -> Result<(), Stopped> {
        let start = recipe.game(STALLED_ROUNDS, rng);
        crate::distance::prepare(start.position(), stop)?;
        let (opener, opening) = recipe.opening(start.players(), rng);
        // Some seats only race and some only block, so that the network has met both.
        let stand_in = |_| match rng.below(100) {
            0..3 => Some(&BLOCKING),
            3..5 => Some(&RACING),
            _ => None,
        };
        let stand_ins: Vec<_> = start.position().seats().map(stand_in).collect();
        let own_seat = rng.below(start.players() as u64) as usize;
        // Without the clock, only a slip brings a result.
        let slips = if Clock::runs_under(start.standoff()) { 0.01 } else { 0.03 };
        let may_stop = rng.chance(STOPPED_GAMES);
        narrowed!(start, |start| self.learn_from(
            start,
            may_stop,
            rng,
            |game, seen, rng, caches| {
                let mover = game.position().mover().index();
                let is_detour = game.turns_played() < opening || rng.chance(slips);
                let mut play = |bot: &Bot| bot.turn(&game.resized(), seen, rng, caches, stop).ok();
                if is_detour {
                    let bot = if game.turns_played() < opening { opener } else { &SLOPPY };
                    return Some(OffPolicyTurn::Detour(play(bot)?.turn));
                }
                match &recipe.opponent {
                    Some(_) if mover == own_seat => None,
                    Some(bot) => Some(OffPolicyTurn::Opposing(play(bot)?.turn)),
                    None => glance(game, stand_ins[mover]?, caches).map(OffPolicyTurn::Detour),
                }
            }
        ));
        stop.check()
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
            .learn_from(start, false, rng, |_, _, _, _| turns.next().map(OffPolicyTurn::Stored)));
        Ok(())
    }

    /// Plays a game, in which `dictate` may give any turn. With `may_stop`, the game is cut short
    /// soon after it is as good as decided, since the turns after that teach little.
    fn learn_from<const N: usize, V: Variant>(
        &mut self,
        mut game: GameState<N, V>,
        may_stop: bool,
        rng: &mut Rng,
        mut dictate: impl FnMut(
            &GameState<N, V>,
            &SeenBoards,
            &mut Rng,
            &mut Caches,
        ) -> Option<OffPolicyTurn>,
    ) {
        let evaluator = &Evaluator::new(&game, self.evaluation);
        let (mut seen, mut steps, mut found) = (SeenBoards::default(), Vec::new(), Vec::new());
        while !game.is_over() {
            let position = *game.position();
            self.rank(&game, evaluator, &mut found);
            let Candidate { score: best_score, turn: best_turn } = found[0];
            let Caches { generator, gradients, .. } = &mut *self.caches;
            // A turn that wins has no prefixes, since the generator was not asked.
            let potentials = (POTENTIALS_A_ROUND / game.players()).max(1);
            for _ in 0..if best_score < WIN { potentials } else { 0 } {
                let is_start = rng.chance(TURN_STARTS);
                let prefix = if is_start { PackedTurn::PASS } else { generator.any_prefix(rng) };
                self.labeller.add_potential(&game, prefix, evaluator, gradients);
            }
            let mut best =
                shares(&game, &best_turn.board(&position), best_score, evaluator, gradients);
            let (turn, follows) = match dictate(&game, &seen, rng, self.caches) {
                Some(OffPolicyTurn::Detour(turn)) => (turn, false),
                Some(OffPolicyTurn::Stored(turn)) => (turn, true),
                Some(OffPolicyTurn::Opposing(turn)) => {
                    let (board, gradients) = (position.left_by(&turn), &mut self.caches.gradients);
                    let score = evaluator.score(&game, &board, position.mover(), gradients);
                    best = shares(&game, &board, score, evaluator, gradients);
                    (turn, true)
                }
                None => {
                    let chosen = explore(&game, &seen, &found, rng);
                    (chosen.turn.unpacked(&position), chosen.score + TOLERANCE >= best_score)
                }
            };
            steps.push(Step { before: game, board: position.left_by(&turn), best, follows });
            turn.into_iter().for_each(|action| seen.play(&mut game, action));
            let is_decided = best.iter().any(|&share| share > DECIDED_SHARE);
            if may_stop && is_decided && rng.chance(STOP_CHANCE) {
                break;
            }
        }
        self.labeller.add_returns(&steps, evaluator, &mut self.caches.gradients, rng);
    }

    /// Leaves the mover's few best turns in `found`, best first, with what one turn can decide.
    fn rank<const N: usize, V: Variant>(
        &mut self,
        game: &GameState<N, V>,
        evaluator: &Evaluator,
        found: &mut Vec<Candidate>,
    ) {
        let (position, Caches { generator, gradients, .. }) = (game.position(), &mut *self.caches);
        found.clear();
        if let Some(win) = winning_turn(position, gradients) {
            return found.push(Candidate { score: WIN, turn: PackedTurn::of(&win) });
        }
        generator.start(Request::of_width(position.mover(), WIDTH));
        let mut is_safe = false;
        // A seat that is about to lose looks harder.
        while found.len() < if is_safe { CONSIDERED } else { 16 * CONSIDERED } {
            let Some(mut candidate) = generator.next(game, evaluator, gradients, Wanted::BEST)
            else {
                break;
            };
            let board = candidate.turn.board(position);
            if !board.is_won() && winning_turn(&board.handed_on(), gradients).is_some() {
                candidate.score = candidate.score.min(LOSING_SCORE);
                generator.widen(Request::of_width(position.mover(), 4 * WIDTH));
            }
            is_safe |= candidate.score > LOSING_SCORE;
            found.push(candidate);
        }
        found.sort_unstable_by(|a, b| b.cmp(a));
    }
}

/// One of the best turns, with some noise so that the games differ.
fn explore<const N: usize, V: Variant>(
    game: &GameState<N, V>,
    seen: &SeenBoards,
    found: &[Candidate],
    rng: &mut Rng,
) -> Candidate {
    let (may_repeat, noise) = (Clock::runs_under(game.standoff()), NOISE / game.players() as u64);
    let liking = |candidate: &&Candidate| {
        let repeats = !may_repeat && seen.contains(&candidate.turn.board(game.position()));
        candidate.score + rng.below(noise + 1) as i32 - if repeats { UNIT } else { 0 }
    };
    *found.iter().max_by_key(liking).unwrap_or(&found[0])
}
