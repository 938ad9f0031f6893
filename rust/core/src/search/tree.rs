//! Two seats: alpha-beta over whole turns. The evaluation is always the root seat's, and the
//! opponent plays what is worst for it.

use std::time::Instant;

use super::beam::{Beam, Candidate, PackedTurn, Request, best_first};
use super::table::{LOWER_BOUND, Table, UPPER_BOUND};
use super::tactics::winning_turn;
use super::{MAX_DEPTH, Seen};
use crate::board::action::Turn;
use crate::distance::GradientCache;
use crate::eval::{DECIDED, Evaluator, WIN};
use crate::platform::cpu::fast;
use crate::platform::threads::Stop;
use crate::rules::{Afterstate, GameState, Seat};

// A node's beam width and its number of turns are shares of the root's breadth. The shares were
// tuned by matches at equal numbers of nodes.
const LEAST_WIDTH: usize = 2;
const BREADTH_TO_WIDTH: usize = 12;
const BREADTH_TO_LEAF_WIDTH: usize = 16;
const BREADTH_TO_TURNS: usize = 6;
/// The further turns that get their chance while every turn tried loses.
const SPARE_TURNS: usize = 4;
// Late move reductions: from this rank and this depth on, a turn is first searched less deep.
const LATE_RANK: usize = 3;
const REDUCED_FROM_DEPTH: u32 = 3;
const REDUCTION: u32 = 2;

/// One thread's lasting memory.
pub(super) struct Worker {
    pub table: Table,
    pub gradients: GradientCache,
    pub beam: Beam,
}

pub(super) struct LimitReached;

pub(super) struct Tree<'a> {
    pub worker: &'a mut Worker,
    pub evaluator: Evaluator<'a>,
    pub seen: Seen<'a>,
    pub stop: &'a Stop<'a>,
    pub deadline: Option<Instant>,
    pub root: Seat,
    pub root_turn: u64,
    /// How many turns stand at the root. The rest of the tree is as wide in proportion.
    pub breadth: usize,
    pub nodes: u64,
    pub node_limit: u64,
    /// By ply, the last turn to cause a cut-off. It often causes the next one too.
    pub killers: [PackedTurn; MAX_DEPTH as usize + 2],
    pub stack: Vec<Candidate>,
}

/// Scores strictly between `alpha` and `beta` are exact; the others are bounds.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    pub const FULL: Window = Window { alpha: -WIN - 1, beta: WIN + 1 };

    /// As the other side sees it if `sign` is -1.
    fn signed(self, sign: i32) -> Window {
        if sign == 1 { self } else { Window { alpha: -self.beta, beta: -self.alpha } }
    }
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
        if late || self.nodes >= self.node_limit || self.stop.check().is_err() {
            Err(LimitReached)
        } else {
            Ok(())
        }
    }

    /// 1 if the root seat is to move in `game`, and otherwise -1.
    fn sign<const N: usize>(&self, game: &GameState<N>) -> i32 {
        if game.position().mover() == self.root { 1 } else { -1 }
    }

    /// The root seat's score if the turn in `before` ends on `board`, `depth` more turns ahead.
    pub fn score<const N: usize>(
        &mut self,
        before: &GameState<N>,
        board: &Afterstate<N>,
        depth: u32,
        window: Window,
    ) -> Result<i32, LimitReached> {
        let (game, ply) = (before.after_turn(board), (board.turn() - self.root_turn) as i32);
        if let Some(outcome) = game.outcome() {
            return Ok(match outcome.sign_for(self.root) {
                0 => self.evaluator.draw_score(self.root),
                sign => i32::from(sign) * (WIN - ply),
            });
        }
        let (sign, gradients) = (self.sign(&game), &mut self.worker.gradients);
        // Alone, a win in the next turn says less than the distance does.
        if game.players() > 1 && winning_turn(game.position(), gradients).is_some() {
            return Ok(sign * (WIN - ply - 1));
        }
        // The turn that can end the game by the standoff rule is always searched.
        let depth = depth.max((game.players() == 2 && game.clock() == Some(1)).into());
        if depth == 0 {
            self.nodes += 1;
            return Ok(fast!(self.evaluator.score(before, board, self.root, gradients)));
        }
        let window @ Window { alpha, beta } = window.signed(sign);
        let entry = self.worker.table.get(&game);
        if let Some(entry) = entry.filter(|entry| u32::from(entry.depth) >= depth) {
            let score = i32::from(entry.score);
            let (lower, upper) = (entry.bounds & LOWER_BOUND != 0, entry.bounds & UPPER_BOUND != 0);
            if (lower || score <= alpha) && (upper || score >= beta) {
                return Ok(sign * score);
            }
        }
        let best = Candidate { score: Window::FULL.alpha, turn: PackedTurn::PASS };
        let mut node = Node { window, best, tried: 0 };
        let base = self.stack.len();
        let searched = self.search(&game, depth, entry.map(|entry| entry.turn()), &mut node);
        self.stack.truncate(base);
        searched?;
        let Candidate { score, turn } = node.best;
        if score >= beta {
            self.killers[ply as usize] = turn;
        }
        let bounds = u8::from(score > alpha) * LOWER_BOUND + u8::from(score < beta) * UPPER_BOUND;
        self.worker.table.put(&game, node.best, depth, bounds);
        Ok(sign * score)
    }

    fn search<const N: usize>(
        &mut self,
        game: &GameState<N>,
        depth: u32,
        remembered: Option<PackedTurn>,
        node: &mut Node,
    ) -> Result<(), LimitReached> {
        let (position, beta) = (game.position(), node.window.beta);
        let killer = self.killers[(position.turn() - self.root_turn - 1) as usize];
        let known = [remembered, Some(killer).filter(|&turn| Some(turn) != remembered)];
        for turn in known.into_iter().flatten() {
            if let Some(board) = turn.played(position) {
                self.attempt(game, &board, turn, depth, node)?;
                if node.best.score >= beta {
                    return Ok(());
                }
            }
        }
        self.check_limits()?;
        let (share, turns, enough) = match depth {
            1 => (BREADTH_TO_LEAF_WIDTH, 1, beta),
            _ => (BREADTH_TO_WIDTH, LEAST_WIDTH + self.breadth / BREADTH_TO_TURNS, i32::MAX),
        };
        let request =
            Request { seat: self.root, width: LEAST_WIDTH + self.breadth / share, enough };
        let (base, Worker { beam, gradients, .. }) = (self.stack.len(), &mut *self.worker);
        beam.grow(game, request, &self.evaluator, gradients, &mut self.stack);
        self.nodes += (self.stack.len() - base) as u64;
        let ranked = best_first(&mut self.stack[base..], turns + SPARE_TURNS);
        for rank in 0..ranked {
            let turn = self.stack[base + rank].turn;
            if node.best.score >= beta || rank >= turns && node.best.score > -DECIDED {
                break;
            }
            if !known.contains(&Some(turn)) {
                self.attempt(game, &turn.board(position), turn, depth, node)?;
            }
        }
        Ok(())
    }

    fn attempt<const N: usize>(
        &mut self,
        game: &GameState<N>,
        board: &Afterstate<N>,
        turn: PackedTurn,
        depth: u32,
        node: &mut Node,
    ) -> Result<(), LimitReached> {
        let score = if self.sign(game) == 1 && self.seen.contains(board) {
            -DECIDED
        } else {
            let window = Window { alpha: node.window.alpha.max(node.best.score), ..node.window };
            self.probe(game, board, depth - 1, node.tried, window)?
        };
        node.tried += 1;
        if score > node.best.score {
            node.best = Candidate { score, turn };
        }
        Ok(())
    }

    /// The mover's score for the `rank`th turn at a node. Later turns must first show, in a
    /// shallower search and then in a null window, that they beat alpha.
    pub fn probe<const N: usize>(
        &mut self,
        game: &GameState<N>,
        board: &Afterstate<N>,
        depth: u32,
        rank: usize,
        window @ Window { alpha, beta }: Window,
    ) -> Result<i32, LimitReached> {
        let (sign, null_window) = (self.sign(game), Window { alpha, beta: alpha + 1 });
        let mut score = |depth, window: Window| {
            self.score(game, board, depth, window.signed(sign)).map(|score| sign * score)
        };
        if rank >= LATE_RANK && depth >= REDUCED_FROM_DEPTH {
            let shallow = score(depth - REDUCTION, null_window)?;
            if shallow <= alpha {
                return Ok(shallow);
            }
        }
        if rank > 0 && depth > 0 && beta > null_window.beta {
            let narrow = score(depth, null_window)?;
            if narrow <= alpha || narrow >= beta {
                return Ok(narrow);
            }
        }
        score(depth, window)
    }

    /// The turns that the table expects from `game` on.
    pub fn principal_variation<const N: usize>(
        &mut self,
        mut game: GameState<N>,
        depth: u32,
    ) -> Vec<Turn> {
        let mut turns = Vec::new();
        while !game.is_over() {
            let position = game.position();
            let remembered = self.worker.table.get(&game).filter(|_| turns.len() < depth as usize);
            let legal = remembered.map(|e| e.turn()).filter(|turn| turn.played(position).is_some());
            let win = winning_turn(position, &mut self.worker.gradients);
            let Some(turn) = win.or(legal.map(|turn| turn.unpacked(position))) else { break };
            game = game.after_turn(&position.left_by(&turn));
            turns.push(turn);
        }
        turns
    }
}
