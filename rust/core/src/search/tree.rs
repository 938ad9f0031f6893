//! Two seats: alpha-beta over whole turns. The evaluation is always the root seat's, and the
//! opponent plays what is worst for it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use super::effort::{self, Effort};
use super::generator::Generator;
use super::packed::PackedTurn;
use super::request::{Candidate, Request, Wanted};
use super::snapshot::Snapshots;
use super::tactics::winning_turn;
use super::transposition::{self, LOWER_BOUND, TranspositionTable, UPPER_BOUND};
use super::window::{Blend, Window};
use super::{MAX_DEPTH, Seen, Variety};
use crate::board::action::Turn;
use crate::distance::GradientCache;
use crate::eval::{DECIDED, Evaluator, UNIT, WIN};
use crate::platform::threads::Stop;
use crate::rules::{Afterstate, GameState, Seat, Variant};

/// A generator's work is worth a snapshot once it has evaluated so many more boards.
const SNAPSHOT_BOARDS: usize = 4;
/// The further turns that get their chance while every turn tried loses.
const SPARE_TURNS: usize = 4;
/// What it costs the root seat to leave a board that it has left before.
const REPETITION: i32 = UNIT;

/// The score of the same win or loss, if it comes so many turns later. The table counts those
/// turns from an entry's own position, so that the entry holds for any root.
fn later_by(score: i32, turns: i32) -> i32 {
    let is_result = score.abs() > DECIDED && score.abs() <= WIN;
    if is_result { score - score.signum() * turns } else { score }
}

/// One thread's lasting memory.
#[derive(Default)]
pub(super) struct Worker {
    pub gradients: GradientCache,
    generators: Vec<Generator>,
}

impl Worker {
    /// The generator for the turns so far from the root, and the cache that it needs.
    pub fn at(&mut self, ply: usize) -> (&mut Generator, &mut GradientCache) {
        if self.generators.len() <= ply {
            self.generators.resize_with(ply + 1, Generator::default);
        }
        (&mut self.generators[ply], &mut self.gradients)
    }
}

pub(super) struct LimitReached;

pub(super) struct Tree<'a> {
    pub worker: &'a mut Worker,
    pub table: &'a TranspositionTable,
    pub snapshots: &'a Snapshots,
    pub evaluator: Evaluator<'a>,
    pub seen: Seen<'a>,
    pub variety: Variety,
    pub stop: &'a Stop<'a>,
    /// Whether another thread has found the result.
    pub is_needless: &'a AtomicBool,
    pub deadline: Option<Instant>,
    pub root: Seat,
    pub root_turn: u64,
    /// How many turns stand at the root. The rest of the tree is as wide in proportion.
    pub breadth: usize,
    pub nodes: u64,
    pub node_limit: u64,
    /// By ply, the last turn to cause a cut-off. It often causes the next one too.
    pub killers: [PackedTurn; MAX_DEPTH as usize + 2],
}

/// A turn: the board that it leaves, and the mover's static score there.
pub(super) struct Step<const N: usize, V: Variant> {
    pub board: Afterstate<N, V>,
    pub estimate: i32,
}

/// The window and the best turn so far at one node, as its mover sees them.
struct Node {
    window: Window,
    best: Candidate,
    tried: usize,
}

impl Tree<'_> {
    pub fn check_limits(&self) -> Result<(), LimitReached> {
        let late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        let is_spent = late || self.nodes >= self.node_limit;
        if is_spent || self.is_needless.load(Relaxed) || self.stop.check().is_err() {
            Err(LimitReached)
        } else {
            Ok(())
        }
    }

    /// 1 if the root seat is to move in `game`, and otherwise -1.
    fn sign<const N: usize, V: Variant>(&self, game: &GameState<N, V>) -> i32 {
        if game.position().mover() == self.root { 1 } else { -1 }
    }

    /// The mover's static score for ending the turn in `game` on `board`.
    pub fn estimate<const N: usize, V: Variant>(
        &mut self,
        game: &GameState<N, V>,
        board: &Afterstate<N, V>,
    ) -> i32 {
        self.nodes += 1;
        let gradients = &mut self.worker.gradients;
        self.evaluator.score(game, board, self.root, gradients) * self.sign(game)
    }

    /// What the mover pays for leaving `board`.
    pub fn price<const N: usize, V: Variant>(
        &self,
        game: &GameState<N, V>,
        board: &Afterstate<N, V>,
    ) -> i32 {
        let is_repeated = self.sign(game) == 1 && self.seen.contains(board);
        let handicap =
            if board.turn() == self.root_turn { self.variety.handicap(board) } else { 0 };
        handicap + if is_repeated { REPETITION } else { 0 }
    }

    /// The root seat's score if the turn in `before` is `step`, `depth` more turns ahead.
    pub fn score<const N: usize, V: Variant>(
        &mut self,
        before: &GameState<N, V>,
        Step { board, estimate }: &Step<N, V>,
        depth: u32,
        window: Window,
    ) -> Result<i32, LimitReached> {
        let (game, ply) = (before.after_turn(board), (board.turn() - self.root_turn) as i32);
        if let Some(outcome) = game.outcome() {
            return Ok(match outcome.sign_for(self.root) {
                0 => self.evaluator.draw_score(),
                sign => i32::from(sign) * (WIN - ply),
            });
        }
        let (sign, gradients) = (self.sign(&game), &mut self.worker.gradients);
        // Alone, a win in the next turn says less than the distance does.
        if game.players() > 1 && winning_turn(game.position(), gradients).is_some() {
            return Ok(sign * (WIN - ply - 1));
        }
        // The turn that can end the game by the standoff rule is always searched.
        let is_last = game.players() == 2 && game.clock() == Some(1);
        let depth = depth.max(is_last.into());
        // From here on, scores are those of the seat to move.
        let (estimate, window) = (estimate * self.sign(before) * sign, window.signed(sign));
        if depth == 0 || effort::is_futile(estimate, depth, window) && !is_last {
            return Ok(sign * estimate);
        }
        let is_blended = self.evaluator.is_learned() && !is_last;
        let weight = if is_blended { effort::static_weight(depth) } else { 0 };
        let blend = Blend { estimate, weight };
        let window @ Window { alpha, beta } = blend.window(window);
        let entry = self.table.get(&game);
        if let Some(entry) = entry.filter(|entry| u32::from(entry.depth) >= depth) {
            let score = later_by(i32::from(entry.score), ply);
            let (lower, upper) = (entry.bounds & LOWER_BOUND != 0, entry.bounds & UPPER_BOUND != 0);
            if (lower || score <= alpha) && (upper || score >= beta) {
                return Ok(sign * blend.of(score));
            }
        }
        let best = Candidate { score: Window::FULL.alpha, turn: PackedTurn::PASS };
        let mut node = Node { window, best, tried: 0 };
        self.search(&game, depth, entry.map(|entry| entry.turn()), &mut node)?;
        let Candidate { score, turn } = node.best;
        if score >= beta {
            self.killers[ply as usize] = turn;
        }
        let bounds = u8::from(score > alpha) * LOWER_BOUND + u8::from(score < beta) * UPPER_BOUND;
        self.table.put(&game, Candidate { score: later_by(score, -ply), turn }, depth, bounds);
        Ok(sign * blend.of(score))
    }

    fn search<const N: usize, V: Variant>(
        &mut self,
        game: &GameState<N, V>,
        depth: u32,
        remembered: Option<PackedTurn>,
        node: &mut Node,
    ) -> Result<(), LimitReached> {
        let (position, beta) = (game.position(), node.window.beta);
        let ply = (position.turn() - self.root_turn) as usize;
        let killer = self.killers[ply - 1];
        let known = [remembered, Some(killer).filter(|&turn| Some(turn) != remembered)];
        for turn in known.into_iter().flatten() {
            if let Some(board) = turn.played(position) {
                let step = Step { board, estimate: self.estimate(game, &board) };
                self.attempt(game, &step, turn, depth, node)?;
                if node.best.score >= beta {
                    return Ok(());
                }
            }
        }
        self.check_limits()?;
        let Effort { margin, budget, turns, below_alpha, above_beta } =
            Effort::at(depth, self.breadth);
        let (key, (generator, _)) = (transposition::key(game), self.worker.at(ply));
        generator.start(Request::new(self.root, margin, budget));
        if let Some(snapshot) = self.snapshots.get(key) {
            generator.restore(&snapshot);
        }
        let restored = generator.evaluated;
        for rank in 0..turns + SPARE_TURNS {
            if node.best.score >= beta || rank >= turns && depth > 1 && node.best.score > -DECIDED {
                break;
            }
            // Near the end of the standoff clock, a static score says too little for a floor.
            let floor = match game.clock() {
                Some(1 | 2) if rank == 0 => i32::MIN,
                _ => node.window.alpha.max(node.best.score) - below_alpha,
            };
            let wanted = Wanted { floor, enough: beta + above_beta };
            let (generator, gradients) = self.worker.at(ply);
            let evaluated = generator.evaluated;
            let found = generator.next(game, &self.evaluator, gradients, wanted);
            self.nodes += (generator.evaluated - evaluated) as u64;
            let Some(Candidate { score: estimate, turn }) = found else {
                node.best.score = node.best.score.max(generator.upper_bound().min(floor));
                break;
            };
            if !known.contains(&Some(turn)) {
                let step = Step { board: turn.board(position), estimate };
                self.attempt(game, &step, turn, depth, node)?;
            }
        }
        let (generator, _) = self.worker.at(ply);
        if generator.evaluated >= restored + SNAPSHOT_BOARDS {
            self.snapshots.put(key, generator.snapshot());
        }
        Ok(())
    }

    fn attempt<const N: usize, V: Variant>(
        &mut self,
        game: &GameState<N, V>,
        step: &Step<N, V>,
        turn: PackedTurn,
        depth: u32,
        node: &mut Node,
    ) -> Result<(), LimitReached> {
        let window = Window { alpha: node.window.alpha.max(node.best.score), ..node.window };
        let score = self.probe(game, step, depth - 1, node.tried, window)?;
        node.tried += 1;
        if score > node.best.score {
            node.best = Candidate { score, turn };
        }
        Ok(())
    }

    /// The mover's score for the `rank`th turn at a node. Later turns must first show, in a
    /// shallower search and then in a null window, that they beat alpha.
    pub fn probe<const N: usize, V: Variant>(
        &mut self,
        game: &GameState<N, V>,
        step: &Step<N, V>,
        depth: u32,
        rank: usize,
        window @ Window { alpha, beta }: Window,
    ) -> Result<i32, LimitReached> {
        let (sign, price) = (self.sign(game), self.price(game, &step.board));
        let is_root = step.board.turn() == self.root_turn;
        let mut score = |depth, Window { alpha, beta }| {
            let window = Window { alpha: alpha + price, beta: beta + price }.signed(sign);
            let score = sign * self.score(game, step, depth, window)?;
            Ok(if score.abs() > DECIDED { score } else { score - price })
        };
        let just_above = |alpha| Window { alpha, beta: alpha + 1 };
        if rank > 0 {
            for shallow in 1..depth {
                let bar = alpha - effort::reduction(depth - shallow, rank, is_root);
                let found = score(shallow, just_above(bar))?;
                if found <= bar {
                    return Ok(if found < -DECIDED { found } else { found + alpha - bar });
                }
            }
        }
        if rank > 0 && depth > 0 && beta > alpha + 1 {
            let narrow = score(depth, just_above(alpha))?;
            if narrow <= alpha || narrow >= beta {
                return Ok(narrow);
            }
        }
        score(depth, window)
    }

    /// The turns that the table expects from `game` on.
    pub fn principal_variation<const N: usize, V: Variant>(
        &mut self,
        mut game: GameState<N, V>,
        depth: u32,
    ) -> Vec<Turn> {
        let mut turns = Vec::new();
        while !game.is_over() {
            let position = game.position();
            let remembered = self.table.get(&game).filter(|_| turns.len() < depth as usize);
            let legal = remembered.map(|e| e.turn()).filter(|turn| turn.played(position).is_some());
            let win = winning_turn(position, &mut self.worker.gradients);
            let Some(turn) = win.or(legal.map(|turn| turn.unpacked(position))) else { break };
            game = game.after_turn(&position.left_by(&turn));
            turns.push(turn);
        }
        turns
    }
}
