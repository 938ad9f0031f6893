//! A search's limits and options.

use std::time::Duration;

use crate::distance::GradientCache;
use crate::eval::Evaluation;
use crate::rules::{GameState, Standoff, Variant};

pub const MAX_DEPTH: u32 = 64;
pub const MAX_MS: u64 = 86_400_000;
pub const MAX_NODES: u64 = 1_000_000_000_000_000;
pub const MAX_MB: usize = 4096;
pub const MAX_PATIENCE: u64 = 1_000_000;
pub const MAX_LINES: usize = 32;
/// The smallest useful transposition table.
pub(super) const TABLE_MB: usize = 2;
pub const MB_A_THREAD: usize = GradientCache::MEGABYTES + TABLE_MB;
pub const MAX_THREADS: usize = MAX_MB / MB_A_THREAD;
/// The most that each option takes.
pub const LIMITS: [(&str, u64); 5] = [
    ("ms", MAX_MS),
    ("nodes", MAX_NODES),
    ("depth", MAX_DEPTH as u64),
    ("threads", MAX_THREADS as u64),
    ("mb", MAX_MB as u64),
];

const USUAL_NODES_A_MICROSECOND: u64 = 2;
/// The breadth, in percent of the square root of the nodes. It was tuned with the tree's margins.
const BREADTH_PERCENT: usize = 220;
/// A search that only its depth limits is as broad as one of so many nodes.
const USUAL_NODES: u64 = 10_000;
const MAX_BREADTH: usize = 1000;

/// Under a time control, a turn gets its increment and this fraction of the time that is left.
const TURNS_TO_GO: u32 = 20;
/// What a turn takes beyond its search, as when another process keeps the time.
const OVERHEAD: Duration = Duration::from_millis(10);

/// The mover's time under a time control.
#[derive(Clone, Copy, Debug)]
pub struct TimeLeft {
    pub remaining: Duration,
    /// What each turn adds, once it has been played.
    pub increment: Duration,
}

impl TimeLeft {
    /// How long to think. At least half of the time stays in hand.
    fn budget(self) -> Duration {
        let spare = self.remaining.saturating_sub(OVERHEAD);
        (spare / TURNS_TO_GO + self.increment).min(spare / 2)
    }
}

/// A search ends at the first limit that it meets.
#[derive(Clone, Debug, PartialEq)]
pub struct SearchOptions {
    pub time: Option<Duration>,
    /// Whether `time` is only the default, which a time control replaces.
    pub time_is_default: bool,
    /// Boards evaluated.
    pub nodes: u64,
    /// Turns of any seat.
    pub depth: u32,
    pub threads: usize,
    /// Memory for all threads together: at least `MB_A_THREAD` for each.
    pub mb: usize,
    pub evaluation: Evaluation,
    /// The rounds of a game after which the seat begins to race; if none, it never does.
    pub patience: Option<u64>,
    /// Whether it uses its riders. Without, it shows what they are worth.
    pub rides: bool,
}

impl Default for SearchOptions {
    fn default() -> SearchOptions {
        SearchOptions {
            time: Some(Duration::from_millis(100)),
            time_is_default: true,
            nodes: MAX_NODES,
            depth: MAX_DEPTH,
            threads: 1,
            mb: 64,
            evaluation: Evaluation::Shipped,
            patience: None,
            rides: true,
        }
    }
}

impl SearchOptions {
    /// Patience runs out only under the rulebook, and only against others.
    pub(crate) fn patience_in<const N: usize, V: Variant>(
        &self,
        game: &GameState<N, V>,
    ) -> Option<u64> {
        self.patience.filter(|_| game.standoff() == Standoff::Off && game.players() > 1)
    }

    /// The options for one turn under a time control. A search that only nodes or depth limit
    /// stays as it is, and so stays deterministic.
    pub fn within(&self, left: TimeLeft) -> SearchOptions {
        let limit = |own: Duration| {
            if self.time_is_default { left.budget() } else { own.min(left.budget()) }
        };
        SearchOptions { time: self.time.map(limit), ..self.clone() }
    }

    /// The transposition table has half of the memory that the threads' own caches leave.
    pub(super) fn table_bytes(&self) -> usize {
        ((self.mb - self.threads * GradientCache::MEGABYTES) << 20) / 2
    }

    /// The other half holds the generators' snapshots, or PUCT's nodes.
    pub(super) fn tree_bytes(&self) -> usize {
        self.table_bytes()
    }

    pub(super) fn with_half_the_time(&self) -> SearchOptions {
        SearchOptions { time: self.time.map(|time| time / 2), ..self.clone() }
    }

    /// In this game a wide tree beats a deep one, so a larger budget goes on both. Further threads
    /// only deepen it.
    pub(super) fn breadth(&self) -> usize {
        let nodes_in = |time: Duration| time.as_micros() as u64 * USUAL_NODES_A_MICROSECOND;
        let in_time = self.time.map_or(MAX_NODES, nodes_in);
        let nodes = Some(self.nodes.min(in_time)).filter(|&nodes| nodes < MAX_NODES);
        let worthwhile = nodes.unwrap_or(USUAL_NODES).isqrt() as usize;
        (worthwhile * BREADTH_PERCENT / 100).clamp(MAX_LINES, MAX_BREADTH)
    }
}
