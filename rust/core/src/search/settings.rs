//! A search's limits and options.

use crate::distance::GradientCache;
use crate::eval::{PRIOR, Weights};

pub const MAX_DEPTH: u32 = 64;
pub const MAX_MS: u64 = 86_400_000;
pub const MAX_NODES: u64 = 1_000_000_000_000_000;
pub const MAX_MB: usize = 4096;
pub const MAX_PATIENCE: u64 = 1_000_000;
pub const MAX_LINES: usize = 32;
/// The smallest useful transposition table.
pub(super) const TABLE_MB: usize = 2;
pub const MB_A_THREAD: usize = GradientCache::MEGABYTES + TABLE_MB;

const USUAL_NODES_A_MS: u64 = 10_000;
/// The breadth of a search that only its depth limits.
const USUAL_BREADTH: usize = 100;
const MAX_BREADTH: usize = 1000;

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
    pub patience: u64,
    /// How many turns stand at the root; if none, as many as the limits make worthwhile.
    pub breadth: Option<usize>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            ms: Some(100),
            nodes: MAX_NODES,
            depth: MAX_DEPTH,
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
    pub(super) fn breadth(&self) -> usize {
        let in_time = self.ms.map_or(MAX_NODES, |ms| ms * USUAL_NODES_A_MS * self.threads as u64);
        let nodes = Some(self.nodes.min(in_time)).filter(|&nodes| nodes < MAX_NODES);
        let worthwhile = nodes.map_or(USUAL_BREADTH, |nodes| nodes.isqrt() as usize);
        self.breadth.unwrap_or(worthwhile.clamp(MAX_LINES, MAX_BREADTH))
    }
}
