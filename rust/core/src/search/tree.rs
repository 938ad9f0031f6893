//! Two seats: alpha-beta over whole turns. Every value is the root seat's, and the opponent plays
//! what is worst for it.

use std::time::Instant;

use super::MAX_DEPTH;
use super::beam::{Beam, Candidate, Path, Request, best_first};
use super::judge::{DECIDED, Judge, WIN};
use super::table::{AT_LEAST, AT_MOST, Table};
use crate::action::{Action, Turn};
use crate::bots::Past;
use crate::bots::tactics::winning_turn;
use crate::cpu::fast;
use crate::distance::Slopes;
use crate::position::Position;
use crate::threads::Stop;

/// One thread's lasting memory.
pub(super) struct Worker {
    pub table: Table,
    pub slopes: Slopes,
    pub beam: Beam,
}

/// A limit was reached.
pub(super) struct Halt;

pub(super) struct Tree<'a> {
    pub worker: &'a mut Worker,
    pub judge: Judge<'a>,
    pub past: &'a Past,
    pub stop: &'a Stop<'a>,
    pub deadline: Option<Instant>,
    pub root: usize,
    pub root_turn: u64,
    /// How many turns stand at the root. The rest of the tree is as wide in proportion.
    pub breadth: usize,
    pub nodes: u64,
    pub node_limit: u64,
    /// By ply, the last turn to refute a line. It often refutes the next line too.
    pub killers: [Path; MAX_DEPTH as usize + 2],
    pub stack: Vec<Candidate>,
}

/// The window and the best turn so far at one node, as its mover sees them.
struct Node {
    sign: i32,
    low: i32,
    high: i32,
    best: Candidate,
    tried: usize,
}

impl Tree<'_> {
    pub fn check_limits(&self) -> Result<(), Halt> {
        let late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if late || self.nodes >= self.node_limit || self.stop.check().is_err() {
            Err(Halt)
        } else {
            Ok(())
        }
    }

    /// The value of a board that a turn has just left, looking `depth` more turns ahead.
    pub fn value<const N: usize>(
        &mut self,
        board: &Position<N>,
        depth: u32,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, Halt> {
        let ply = (board.turn - self.root_turn) as i32;
        if let Some(winner) = board.winner() {
            return Ok(if winner == self.root { WIN - ply } else { ply - WIN });
        }
        let position = board.handed_on();
        let sign = if position.mover() == self.root { 1 } else { -1 };
        // Alone, a win in the next turn says less than the distance does.
        if position.players() > 1 && winning_turn(&position, &mut self.worker.slopes).is_some() {
            return Ok(sign * (WIN - ply - 1));
        }
        if depth == 0 {
            self.nodes += 1;
            let slopes = &mut self.worker.slopes;
            return Ok(fast!(self.judge.look(board, self.root, slopes).value(Action::END, board)));
        }
        let (low, high) = if sign == 1 { (alpha, beta) } else { (-beta, -alpha) };
        let entry = self.worker.table.get(&position);
        if let Some(entry) = entry.filter(|entry| u32::from(entry.depth) >= depth) {
            let merit = i32::from(entry.merit);
            let (at_least, at_most) = (entry.bounds & AT_LEAST != 0, entry.bounds & AT_MOST != 0);
            if (at_least || merit <= low) && (at_most || merit >= high) {
                return Ok(sign * merit);
            }
        }
        let best = Candidate { merit: -WIN - 1, path: Path(0) };
        let mut node = Node { sign, low, high, best, tried: 0 };
        let base = self.stack.len();
        let searched = self.search(&position, depth, entry.map(|entry| entry.path()), &mut node);
        self.stack.truncate(base);
        searched?;
        let Candidate { merit, path } = node.best;
        if merit >= high {
            self.killers[ply as usize] = path;
        }
        let bounds = u8::from(merit > low) * AT_LEAST + u8::from(merit < high) * AT_MOST;
        self.worker.table.put(&position, path, merit, depth, bounds);
        Ok(sign * merit)
    }

    fn search<const N: usize>(
        &mut self,
        position: &Position<N>,
        depth: u32,
        remembered: Option<Path>,
        node: &mut Node,
    ) -> Result<(), Halt> {
        let killer = self.killers[(position.turn - self.root_turn - 1) as usize];
        let known = [remembered, Some(killer).filter(|&path| Some(path) != remembered)];
        for path in known.into_iter().flatten() {
            if let Some(board) = path.played(position) {
                self.attempt(&board, path, depth, node)?;
                if node.best.merit >= node.high {
                    return Ok(());
                }
            }
        }
        self.check_limits()?;
        // These proportions were tuned by matches at equal numbers of nodes.
        let width = 2 + self.breadth / if depth == 1 { 16 } else { 12 };
        let turns = if depth == 1 { 1 } else { 2 + self.breadth / 6 };
        let (seat, enough) = (self.root, if depth == 1 { node.high } else { i32::MAX });
        let (base, Worker { beam, slopes, .. }) = (self.stack.len(), &mut *self.worker);
        beam.grow(position, Request { seat, width, enough }, &self.judge, slopes, &mut self.stack);
        self.nodes += (self.stack.len() - base) as u64;
        // While every turn tried loses, spare ones get their chance.
        let ranked = best_first(&mut self.stack[base..], turns + 4);
        for rank in 0..ranked {
            let path = self.stack[base + rank].path;
            if node.best.merit >= node.high || rank >= turns && node.best.merit > -DECIDED {
                break;
            }
            if !known.contains(&Some(path)) {
                self.attempt(&path.board(position), path, depth, node)?;
            }
        }
        Ok(())
    }

    fn attempt<const N: usize>(
        &mut self,
        board: &Position<N>,
        path: Path,
        depth: u32,
        node: &mut Node,
    ) -> Result<(), Halt> {
        let (sign, low) = (node.sign, node.low.max(node.best.merit));
        let merit = if sign == 1 && self.past.has(board) {
            -DECIDED
        } else {
            self.probe(board, depth - 1, node.tried, sign, (low, node.high))?
        };
        node.tried += 1;
        if merit > node.best.merit {
            node.best = Candidate { merit, path };
        }
        Ok(())
    }

    /// The merit for its mover of the `rank`th turn at a node. Later turns must first show, in a
    /// shallower and then in a narrow search, that they beat `low`.
    pub fn probe<const N: usize>(
        &mut self,
        board: &Position<N>,
        depth: u32,
        rank: usize,
        sign: i32,
        (low, high): (i32, i32),
    ) -> Result<i32, Halt> {
        let mut merit = |depth, low: i32, high: i32| {
            let (alpha, beta) = if sign == 1 { (low, high) } else { (-high, -low) };
            self.value(board, depth, alpha, beta).map(|value| sign * value)
        };
        if rank >= 3 && depth >= 3 {
            let shallow = merit(depth - 2, low, low + 1)?;
            if shallow <= low {
                return Ok(shallow);
            }
        }
        if rank > 0 && depth > 0 && high > low + 1 {
            let narrow = merit(depth, low, low + 1)?;
            if narrow <= low || narrow >= high {
                return Ok(narrow);
            }
        }
        merit(depth, low, high)
    }

    /// The turns that the table expects after `board`.
    pub fn expected<const N: usize>(&mut self, mut board: Position<N>, depth: u32) -> Vec<Turn> {
        let mut turns = Vec::new();
        while !board.is_won() {
            let position = board.handed_on();
            let remembered =
                self.worker.table.get(&position).filter(|_| turns.len() < depth as usize);
            let legal =
                remembered.map(|e| e.path()).filter(|path| path.played(&position).is_some());
            let win = winning_turn(&position, &mut self.worker.slopes);
            let Some(turn) = win.or(legal.map(|path| path.turn(&position))) else { break };
            board = position.left_by(&turn);
            turns.push(turn);
        }
        turns
    }
}
