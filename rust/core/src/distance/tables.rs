//! The tables in memory. Each is loaded or built when it is first needed.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::Duration;

use super::build::build;
use super::{Home, cache, rank};
use crate::board::RING_CELLS;
use crate::board::symmetry::{Frame, KINDS, Symmetry};
use crate::platform::pages::Pages;
use crate::platform::threads::{Stop, Stopped};
use crate::rules::{GameState, LEAST_GOAL, Placing, Position, Seat, Variant};

const GOALS: usize = (RING_CELLS as u8 - LEAST_GOAL + 1) as usize;
static TABLES: [[OnceLock<Pages<u8>>; KINDS.len()]; GOALS] =
    [const { [const { OnceLock::new() }; KINDS.len()] }; GOALS];

#[inline(always)]
fn slot(kind: usize, goal: u8) -> &'static OnceLock<Pages<u8>> {
    &TABLES[usize::from(goal - LEAST_GOAL) % GOALS][kind]
}

/// The table for `placing`, and the symmetry under which to look it up there.
#[inline(always)]
pub fn table(Placing { target, goal, .. }: Placing) -> (&'static [u8], &'static Symmetry) {
    let Frame { kind, symmetry } = Frame::of(target);
    let fetched = || fetch(kind, goal, &Stop::never()).expect("nothing stops it");
    (slot(kind, goal).get().unwrap_or_else(fetched), symmetry)
}

/// Loads or builds a table, one thread at a time. The lock holds the process id, so that a child
/// forked during a build sees that nobody in it holds the lock.
#[cold]
pub(super) fn fetch(kind: usize, goal: u8, stop: &Stop) -> Result<&'static Pages<u8>, Stopped> {
    static FETCHING: AtomicU32 = AtomicU32::new(0);
    struct Release;
    impl Drop for Release {
        fn drop(&mut self) {
            FETCHING.store(0, SeqCst);
        }
    }
    while FETCHING.swap(std::process::id(), SeqCst) == std::process::id() {
        stop.check()?;
        std::thread::sleep(Duration::from_millis(1));
    }
    let _release = Release;
    let (home, table) = (Home { target: KINDS[kind], goal }, slot(kind, goal));
    if table.get().is_none() {
        let path = cache::path(home);
        let built = || {
            let distances = build(home, stop).ok()?;
            let _ = path.as_ref().map(|path| cache::store(home, path, &distances));
            Some(distances)
        };
        let found = path.as_ref().and_then(|path| cache::load(home, path)).or_else(built);
        let _ = found.map(|distances| table.set(distances));
    }
    table.get().ok_or(Stopped)
}

fn missing<const N: usize, V: Variant>(position: &Position<N, V>) -> Option<usize> {
    let mut kinds = position.seats().map(|seat| Frame::of(position.target(seat)).kind);
    kinds.find(|&kind| slot(kind, position.house().goal).get().is_none())
}

/// Whether every table that `position` needs is in memory.
pub fn is_ready(position: &Position) -> bool {
    missing(position).is_none()
}

/// Gets the tables that `position` needs. Without this they come on first use, and cannot be stopped.
pub fn prepare<const N: usize, V: Variant>(
    position: &Position<N, V>,
    stop: &Stop,
) -> Result<(), Stopped> {
    while let Some(kind) = missing(position) {
        fetch(kind, position.house().goal, stop)?;
    }
    Ok(())
}

pub fn prepare_all(games: &[GameState], stop: &Stop) -> Result<(), Stopped> {
    games.iter().try_for_each(|game| prepare(game.position(), stop))
}

#[inline(always)]
pub fn distance(placing: Placing) -> u8 {
    let (distances, symmetry) = table(placing);
    distances[rank::rank(symmetry.cells(placing.routers))]
}

impl<const N: usize, V: Variant> Position<N, V> {
    #[inline(always)]
    pub fn distance(&self, seat: Seat) -> u8 {
        distance(self.placing(self.relative(seat)))
    }
}
