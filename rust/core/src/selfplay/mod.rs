//! Whole games between built-in bots, on many threads.
//!
//! Game number k depends on the seed, k and the settings alone.

pub mod census;
pub mod explorer;
mod flight;
mod games;
mod interleaved;
mod live;
mod plan;
mod random;
mod tally;

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub use flight::Flight;
pub use games::{Games, StoredGame, Unplayable};
use live::LiveGame;
pub use plan::Plan;
pub use tally::{Tally, Totals};

use crate::bots::{Bot, Caches, megabytes};
use crate::distance;
use crate::platform::pages::check_room;
use crate::platform::threads::{Stop, Stopped, in_parallel};
use crate::rules::Variant;
use crate::search::SeenBoards;

/// The most games in a run.
pub const MAX_GAMES: u64 = 1_000_000_000_000;

const QUICK: Bot = Bot::Quick { slip: 0.0 };
/// So many `quick` games repay a large cache.
const LONG_RUN: u64 = 1 << 14;

#[derive(Default)]
struct Worker {
    caches: Caches,
    seen: SeenBoards,
    trace: random::Trace,
    buffers: Vec<interleaved::Buffers>,
}

pub struct SelfPlay {
    pub plan: Plan,
    threads: usize,
    workers: Vec<Worker>,
}

impl SelfPlay {
    pub fn new(plan: Plan, threads: usize) -> SelfPlay {
        SelfPlay { plan, threads, workers: Vec::new() }
    }

    /// Plays the games `numbers` and hands them to `deliver` in runs, in any order and on any thread.
    pub fn play(
        &mut self,
        numbers: Range<u64>,
        stop: &Stop,
        deliver: &(dyn Fn(&Games) + Sync),
    ) -> Result<(), Stopped> {
        let plan = &self.plan;
        if plan.bots.iter().flatten().any(Bot::needs_tables) {
            distance::prepare_all(&plan.starts, stop)?;
        }
        let (run, threads) = (plan.games_at_a_time(), self.threads as u64);
        let threads = (numbers.end - numbers.start).div_ceil(run).clamp(1, threads) as usize;
        if let Some(more) = threads.checked_sub(self.workers.len()) {
            check_room(more * megabytes(plan.bots.iter().flatten()));
            self.workers.resize_with(threads, Worker::default);
        }
        let next = AtomicU64::new(numbers.start);
        let results = in_parallel(&mut self.workers[..threads], stop, |worker| {
            let mut games = Games::new(plan.starts.clone());
            if numbers.end - numbers.start >= LONG_RUN && plan.is_only(QUICK) {
                worker.caches.gradients.enlarge();
            }
            loop {
                stop.check()?;
                let first = next.fetch_add(run, Relaxed);
                if first >= numbers.end {
                    return Ok(());
                }
                games.clear();
                let numbers = first..numbers.end.min(first + run);
                crate::shaped!(plan.starts[0], |N, V| worker
                    .play::<N, V>(plan, numbers, &mut games, stop))?;
                deliver(&games);
            }
        });
        results.into_iter().collect()
    }
}

impl Worker {
    fn play<const N: usize, V: Variant>(
        &mut self,
        plan: &Plan,
        numbers: Range<u64>,
        games: &mut Games,
        stop: &Stop,
    ) -> Result<(), Stopped> {
        if plan.is_only(Bot::Random) {
            random::play::<N, V>(plan, numbers, &mut self.trace, games);
            return Ok(());
        }
        if plan.is_only(QUICK) {
            let (buffers, gradients) = (&mut self.buffers, &mut self.caches.gradients);
            return interleaved::play::<N, V>(plan, numbers, buffers, gradients, games, stop);
        }
        for number in numbers {
            let mut live = LiveGame::<N, V>::new(plan, number, std::mem::take(&mut self.seen));
            live.play_bots(plan, &mut self.caches, games, stop)?;
            self.seen = live.seen;
        }
        Ok(())
    }
}
