//! `search`: iterative deepening over whole turns.

mod beam;
pub mod judge;
pub mod net;
mod root;
mod table;
mod tree;

use std::sync::Arc;
use std::time::{Duration, Instant};

use beam::Path;
use judge::{DECIDED, HAND_WEIGHTS, Judge};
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

pub(crate) fn knob(i: usize) -> usize {
    static K: std::sync::LazyLock<[[usize; 10]; 2]> = std::sync::LazyLock::new(|| {
        let mut k = [[3, 2, 1, 4, 6, 8, 4, 3, 0, 32]; 2];
        for p in std::env::var("KNOBS").unwrap_or_default().split_whitespace() {
            let (a, b) = p.split_once('=').unwrap();
            k[1][a.parse::<usize>().unwrap()] = b.parse().unwrap();
        }
        k
    });
    K[ALT.get()][i]
}
thread_local! { static ALT: std::cell::Cell<usize> = const { std::cell::Cell::new(0) }; }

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
    /// How many turns stand at the root.
    pub breadth: usize,
}

impl Default for Settings {
    fn default() -> Settings {
        let (ms, nodes, depth) = (Some(100), MAX_NODES, MAX_DEPTH);
        Settings { ms, nodes, depth, threads: 1, mb: 64, learned: true, weights: HAND_WEIGHTS, patience: 30, breadth: 32 }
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
        let useful = settings.ms.map_or(bytes, |ms| bytes.min((2 + ms as usize / 50) << 20));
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
    ALT.set(usize::from(settings.depth == 63));
    distance::prepare(position, stop)?;
    let deadline = settings.ms.map(|ms| Instant::now() + Duration::from_millis(ms));
    workers.provide(settings);
    let net = workers.net.as_deref().unwrap_or_else(|| net::built_in(position));
    let judge = Judge::new(position, past, settings, net);
    let node_limit = settings.nodes.div_ceil(workers.workers.len() as u64);
    let tree = |worker| {
        let (root, root_turn) = (position.mover(), position.turn());
        let (killers, stack) = ([Path(0); _], Vec::new());
        Tree { worker, judge, past, stop, deadline, root, root_turn, nodes: 0, node_limit, killers, stack }
    };
    let mut trees: Vec<Tree> = workers.workers.iter_mut().map(tree).collect();

    let breadth = if settings.breadth == 32 { knob(9) } else { settings.breadth };
    let mut roots = root::candidates(&mut trees[0], position, breadth, rng);
    // Alone on the board, the distance table is the whole truth.
    let deepest = if position.players() == 1 { 1 } else { settings.depth };
    for depth in 2..=deepest {
        let settled = roots[0].value.abs() > DECIDED;
        if settled || !root::deepen(&mut trees, position, &mut roots, (depth, lines), stop) {
            break;
        }
    }
    roots.truncate(lines);
    let depth = roots[0].depth;
    if let Some(played) = played {
        roots.extend(root::measure(&mut trees[0], position, played, depth));
    }
    stop.check()?;
    let line = |root: root::Root| Line {
        turns: [root.path.turn(position)].into_iter().chain(root.expected).collect(),
        value: root.value,
        chance: judge.chance(position.mover(), position.players(), root.value),
    };
    let nodes = trees.iter().map(|tree| tree.nodes).sum();
    Ok(Found { lines: roots.into_iter().map(line).collect(), depth, nodes })
}
