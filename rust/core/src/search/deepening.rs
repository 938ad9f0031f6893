//! Two seats: the roots are searched one turn deeper at a time, the best few of them exactly.
//!
//! Threads take one root after another, and never wait. One that finds none left at a depth goes on
//! to the next, so several depths can be under way at once.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use super::root::RootTurn;
use super::tree::Tree;
use super::window::Window;
use crate::board::action::Turn;
use crate::eval::DECIDED;
use crate::platform::threads::{Stop, in_parallel};
use crate::rules::{GameState, Variant};

/// Until a depth has its alpha, a guess stands in. It lies so far below the last depth's.
const ASPIRATION_MARGIN: i32 = 20;

/// What is known of a root at one depth.
#[derive(Clone)]
enum Finding {
    Waiting,
    Taken,
    /// It scores no more than this.
    AtMost(i32),
    /// Its score, and the rest of its principal variation.
    Exact(i32, Vec<Turn>),
}

struct Iteration {
    depth: u32,
    /// By a root's number.
    findings: Vec<Finding>,
    /// The exact scores, best first.
    scores: Vec<i32>,
    /// How many roots are taken.
    taken: usize,
    /// But for the favourite, no root of a rank before this is due.
    next_rank: usize,
}

/// One root, to be searched to one depth.
struct Task {
    depth: u32,
    number: usize,
    /// 0 if it needs a full window.
    rank: usize,
    alpha: i32,
}

/// What the threads share.
struct Deepening {
    /// By number, as the last depth that counts has left them.
    roots: Vec<RootTurn>,
    /// Their numbers, best first.
    ranking: Vec<usize>,
    /// Those that are under way, the shallowest first.
    iterations: VecDeque<Iteration>,
    deepest: u32,
    most_depth: u32,
    lines: usize,
    nodes: u64,
}

impl Iteration {
    fn alpha(&self, lines: usize) -> Option<i32> {
        self.scores.get(lines - 1).copied()
    }

    /// A root that has failed against too high a guess is due again.
    fn is_due(&self, number: usize, rank: usize, lines: usize) -> bool {
        match self.findings[number] {
            Finding::Waiting => true,
            Finding::AtMost(bound) => self.alpha(lines).map_or(rank < lines, |alpha| alpha < bound),
            _ => false,
        }
    }

    fn first_due(&self, ranking: &[usize], from: usize, lines: usize) -> Option<usize> {
        (from..ranking.len()).find(|&rank| self.is_due(ranking[rank], rank, lines))
    }
}

impl Deepening {
    fn favourite(&self) -> &RootTurn {
        &self.roots[self.ranking[0]]
    }

    fn is_decided(&self) -> bool {
        self.favourite().score.abs() > DECIDED
    }

    fn take(&mut self) -> Option<Task> {
        if self.is_decided() {
            return None;
        }
        if let Some(task) = (0..self.iterations.len()).find_map(|place| self.take_from(place)) {
            return Some(task);
        }
        if self.deepest == self.most_depth {
            return None;
        }
        self.deepest += 1;
        let (depth, findings) = (self.deepest, vec![Finding::Waiting; self.roots.len()]);
        self.iterations.push_back(Iteration {
            depth,
            findings,
            scores: Vec::new(),
            taken: 0,
            next_rank: 0,
        });
        self.take_from(self.iterations.len() - 1)
    }

    fn take_from(&mut self, place: usize) -> Option<Task> {
        let (ranking, lines) = (&self.ranking, self.lines);
        // The favourite is left to the thread that is on it, as long as there is other work.
        let is_favourite_taken =
            place > 0 && matches!(self.iterations[place - 1].findings[ranking[0]], Finding::Taken);
        let iteration = &mut self.iterations[place];
        let later = iteration.first_due(ranking, iteration.next_rank.max(1), lines);
        iteration.next_rank = later.unwrap_or(ranking.len());
        let first = iteration.is_due(ranking[0], 0, lines).then_some(0);
        let rank = if is_favourite_taken { later.or(first) } else { first.or(later) }?;
        let (depth, number) = (iteration.depth, ranking[rank]);
        (iteration.findings[number], iteration.taken) = (Finding::Taken, iteration.taken + 1);
        let guess = || self.roots[ranking[lines - 1]].score - ASPIRATION_MARGIN;
        Some(match iteration.alpha(lines).or_else(|| (rank >= lines).then(guess)) {
            Some(alpha) => Task { depth, number, rank, alpha },
            None => Task { depth, number, rank: 0, alpha: Window::FULL.alpha },
        })
    }

    fn record(&mut self, task: &Task, finding: Finding) {
        let place = (task.depth - self.iterations[0].depth) as usize;
        let iteration = &mut self.iterations[place];
        if let Finding::Exact(score, _) = finding {
            iteration.scores.push(score);
            iteration.scores.sort_by_key(|&score| Reverse(score));
        }
        let may_make_due = match finding {
            Finding::AtMost(bound) => iteration.alpha(self.lines).is_none_or(|alpha| alpha < bound),
            _ => true,
        };
        if may_make_due {
            iteration.next_rank = 0;
        }
        (iteration.findings[task.number], iteration.taken) = (finding, iteration.taken - 1);
    }

    fn is_first_complete(&self) -> bool {
        self.iterations.front().is_some_and(|first| {
            first.taken == 0
                && !first.is_due(self.ranking[0], 0, self.lines)
                && first.first_due(&self.ranking, first.next_rank, self.lines).is_none()
        })
    }

    /// Part of an iteration still counts once it has measured the favourite.
    fn has_first_measured_favourite(&self) -> bool {
        self.iterations.front().is_some_and(|first| {
            let favourite = self.ranking[0];
            self.lines == 1 && !first.is_due(favourite, 0, 1)
        })
    }

    /// Ranks the roots by the first iteration. One that fails to beat alpha keeps its place behind
    /// those that do.
    fn conclude_first(&mut self) {
        let Some(Iteration { depth, findings, .. }) = self.iterations.pop_front() else { return };
        for (root, finding) in self.roots.iter_mut().zip(findings) {
            let (score, replies) = match finding {
                Finding::Exact(score, replies) => (score, replies),
                Finding::AtMost(_) => (Window::FULL.alpha, Vec::new()),
                _ => continue,
            };
            *root = RootTurn { score, depth, replies, ..*root };
        }
        self.ranking.sort_by_key(|&root| Reverse((self.roots[root].depth, self.roots[root].score)));
        self.iterations.iter_mut().for_each(|iteration| iteration.next_rank = 0);
    }
}

fn search<const N: usize, V: Variant>(
    tree: &mut Tree,
    game: &GameState<N, V>,
    root: &RootTurn,
    &Task { depth, rank, alpha, .. }: &Task,
) -> Finding {
    let step = root.step(game);
    match tree.probe(game, &step, depth - 1, rank, Window { alpha, ..Window::FULL }) {
        Ok(score) if score > alpha => {
            Finding::Exact(score, tree.principal_variation(game.after_turn(&step.board), depth - 1))
        }
        Ok(_) => Finding::AtMost(alpha),
        Err(_) => Finding::Waiting,
    }
}

/// Ranks `roots` anew, until a limit is met or the game is decided. After each depth, `report` gets
/// the best of them and the nodes so far.
pub(super) fn rank<const N: usize, V: Variant>(
    trees: &mut [Tree],
    game: &GameState<N, V>,
    roots: &[RootTurn],
    (most_depth, lines): (u32, usize),
    report: impl Fn(&RootTurn, u64) + Sync,
    stop: &Stop,
) -> Vec<RootTurn> {
    let shared = Mutex::new(Deepening {
        roots: roots.to_vec(),
        ranking: Vec::from_iter(0..roots.len()),
        iterations: VecDeque::new(),
        deepest: 1,
        most_depth,
        lines,
        nodes: trees.iter().map(|tree| tree.nodes).sum(),
    });
    let lock = || shared.lock().expect("nothing panics under the lock");
    in_parallel(trees, stop, |tree| {
        let mut next = lock().take();
        while let Some(task) = next {
            let before = tree.nodes;
            let finding = search(tree, game, &roots[task.number], &task);
            let is_cut_short = matches!(finding, Finding::Waiting);
            let mut shared = lock();
            shared.nodes += tree.nodes - before;
            shared.record(&task, finding);
            while shared.is_first_complete() && !shared.is_decided() {
                shared.conclude_first();
                report(shared.favourite(), shared.nodes);
            }
            tree.is_needless.store(shared.is_decided(), Relaxed);
            next = if is_cut_short { None } else { shared.take() };
        }
    });
    trees[0].is_needless.store(false, Relaxed);
    let mut shared = lock();
    while shared.has_first_measured_favourite() && !shared.is_decided() {
        shared.conclude_first();
    }
    shared.ranking.iter().map(|&root| shared.roots[root].clone()).collect()
}
