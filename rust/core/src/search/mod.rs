//! `search`: the best turns at the root, then a tree for two seats or rollouts for more. Alone, the
//! distance table is the whole truth.

mod beam;
pub mod judge;
pub mod net;
mod rollouts;
mod root;
mod table;
mod tree;

use std::sync::Arc;
use std::time::{Duration, Instant};

use beam::Path;
use judge::{DECIDED, Judge, PRIOR};
use net::Net;
use table::Table;
use tree::{Tree, Worker};

use crate::action::Turn;
use crate::bots::{Past, Weights};
use crate::distance;
use crate::position::Position;
use crate::rng::Rng;
use crate::threads::{Stop, Stopped};

pub const MAX_DEPTH: u32 = 64;
pub const MAX_MS: u64 = 86_400_000;
pub const MAX_NODES: u64 = 1_000_000_000_000_000;
pub const MAX_MB: usize = 4096;
pub const MAX_PATIENCE: usize = 1_000_000;
pub const MAX_LINES: usize = 32;
/// A thread needs 8 MB for its slopes, and the rest for a table.
pub const MB_A_THREAD: usize = 10;
const USUAL_NODES_A_MS: u64 = 10_000;

/// A search ends at the first limit that it meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    pub ms: Option<u64>,
    /// Boards evaluated.
    pub nodes: u64,
    /// Turns of any seat.
    pub depth: u32,
    pub threads: usize,
    /// Memory for all threads together. Threads for which there is no room are not started.
    pub mb: usize,
    pub learned: bool,
    pub weights: Weights,
    /// The rounds of a game after which the seat begins to race.
    pub patience: usize,
    /// How many turns stand at the root; if none, as many as the limits make worthwhile.
    pub breadth: Option<usize>,
}

impl Default for Settings {
    fn default() -> Settings {
        let (ms, nodes, depth) = (Some(100), MAX_NODES, MAX_DEPTH);
        Settings {
            ms,
            nodes,
            depth,
            threads: 1,
            mb: 64,
            learned: true,
            weights: PRIOR,
            patience: 25,
            breadth: None,
        }
    }
}

impl Settings {
    /// In this game a wide tree beats a deep one, so a larger budget goes on both.
    fn breadth(&self) -> usize {
        let in_time = self.ms.map_or(MAX_NODES, |ms| ms * USUAL_NODES_A_MS * self.threads as u64);
        let nodes = Some(self.nodes.min(in_time)).filter(|&nodes| nodes < MAX_NODES);
        let worthwhile = nodes.map_or(100, |nodes| nodes.isqrt() as usize);
        self.breadth.unwrap_or(worthwhile.clamp(MAX_LINES, 1000))
    }
}

/// Memory that lasts from one search to the next.
#[derive(Default)]
pub struct Workers {
    workers: Vec<Worker>,
    table_bytes: usize,
    /// A network in training, to use in place of the built-in ones.
    pub net: Option<Arc<Net>>,
}

impl Workers {
    fn provide(&mut self, settings: &Settings) {
        let threads = settings.threads.min(settings.mb / MB_A_THREAD);
        let bytes = (settings.mb / threads - 8) << 20;
        if (self.workers.len(), self.table_bytes) != (threads, bytes) {
            self.workers.clear();
            self.workers.resize_with(threads, || Worker {
                table: Table::new(bytes),
                slopes: Default::default(),
                beam: Default::default(),
            });
            self.table_bytes = bytes;
        }
        // A short search cannot fill a large table, and would wait for the system to clear it.
        let useful = settings.ms.map_or(bytes, |ms| (2 + ms as usize / 50) << 20);
        self.workers.iter_mut().for_each(|worker| worker.table.reset(useful));
    }
}

pub struct Line {
    /// The mover's turn, then the turns expected to follow.
    pub turns: Vec<Turn>,
    pub value: i32,
    pub chance: f32,
}

pub struct Found {
    /// Best first; never empty.
    pub lines: Vec<Line>,
    pub depth: u32,
    pub nodes: u64,
}

/// The best `lines` turns in a game that is not over, and after them the whole turn `played`, if
/// one is given, searched as deep.
pub fn run<const N: usize>(
    position: &Position<N>,
    past: &Past,
    settings: &Settings,
    (lines, played): (usize, Option<&Turn>),
    rng: &mut Rng,
    workers: &mut Workers,
    stop: &Stop,
) -> Result<Found, Stopped> {
    distance::prepare(position, stop)?;
    let deadline = settings.ms.map(|ms| Instant::now() + Duration::from_millis(ms));
    workers.provide(settings);
    let net = workers.net.as_deref().unwrap_or_else(|| net::built_in(position));
    let mut judge = Judge::new(position, settings, net);
    if let Some(overdue) = (past.0.len() / position.players()).checked_sub(settings.patience) {
        judge.hurry(position, overdue, &mut workers.workers[0].slopes);
    }
    let node_limit = settings.nodes.div_ceil(workers.workers.len() as u64);
    let tree = |worker| {
        let (root, root_turn, breadth) = (position.mover(), position.turn(), settings.breadth());
        let (killers, stack) = ([Path(0); _], Vec::new());
        Tree {
            worker,
            judge,
            past,
            stop,
            deadline,
            root,
            root_turn,
            breadth,
            nodes: 0,
            node_limit,
            killers,
            stack,
        }
    };
    let mut trees: Vec<Tree> = workers.workers.iter_mut().map(tree).collect();

    let mut roots = root::candidates(&mut trees[0], position, rng);
    let settled = |roots: &[root::Root]| roots[0].value.abs() > DECIDED;
    let mut extra = None;
    if position.players() > 2 && settings.depth > 1 && !settled(&roots) {
        // One round ahead at most: further on, the noise outgrows what there is to see.
        let turns = (settings.depth - 1).min(position.players() as u32);
        let limited = settings.ms.is_some() || settings.nodes < MAX_NODES;
        let passes = if limited { u64::MAX } else { 2 * u64::from(settings.depth) };
        roots.truncate(MAX_LINES);
        let free = roots.len();
        roots.extend(played.and_then(|turn| root::measure(&mut trees[0], position, turn, 1)));
        let plan = (turns, passes, roots.len() - free);
        rollouts::rank(&mut trees, position, &mut roots, plan, rng.below(1 << 31), stop);
        extra = roots.split_off(free).pop();
    } else if position.players() == 2 {
        for depth in 2..=settings.depth {
            if settled(&roots)
                || !root::deepen(&mut trees, position, &mut roots, (depth, lines), stop)
            {
                break;
            }
        }
    }
    roots.truncate(lines);
    let depth = roots[0].depth;
    roots.extend(extra.or_else(|| root::measure(&mut trees[0], position, played?, depth)));
    stop.check()?;
    let line = |root: root::Root| Line {
        turns: [root.path.turn(position)].into_iter().chain(root.expected).collect(),
        value: root.value,
        chance: judge.chance(position.mover(), position.players(), root.value),
    };
    let nodes = trees.iter().map(|tree| tree.nodes).sum();
    Ok(Found { lines: roots.into_iter().map(line).collect(), depth, nodes })
}
