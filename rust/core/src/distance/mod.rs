//! The exact number of actions that a seat's routers need to get home on an empty board.
//!
//! The board's symmetries leave four kinds of target. For each goal, each kind has a table of a byte
//! a placing.

mod build;
mod cache;
mod gradient;
mod halves;
mod matrix;
mod rank;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::Duration;

pub use build::build as build_table;
pub use cache::read as read_table;
pub(crate) use gradient::Gradient;
pub use gradient::GradientCache;

use crate::board::action::Action;
use crate::board::symmetry::{Frame, KINDS, Symmetry};
use crate::board::{RING_CELLS, Tower};
use crate::platform::pages::Pages;
use crate::platform::rng::Rng;
use crate::platform::threads::{Stop, Stopped};
use crate::rules::{
    GameState, House, LEAST_GOAL, Placing, Position, Seat, SeatSetup, Setup, Variant,
};

/// No placing is further than this from any target.
pub const MAX_DISTANCE: u8 = 30;

/// What a table holds the distances to: so many routers on the ring of a tower.
#[derive(Clone, Copy)]
pub struct Home {
    pub target: Tower,
    pub goal: u8,
}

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
fn fetch(kind: usize, goal: u8, stop: &Stop) -> Result<&'static Pages<u8>, Stopped> {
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
            let distances = build_table(home, stop).ok()?;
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

/// A shortest win for a seat that has the board to itself.
pub fn solve(mut placing: Placing) -> Vec<Action> {
    let step = || {
        let action = Gradient::of(placing).closer.iter().next()?;
        placing.routers = action.rotation().apply(placing.routers);
        Some(action)
    };
    std::iter::from_fn(step).collect()
}

/// A one-player position that is exactly `par` actions from `l`, for a par up to [`MAX_DISTANCE`].
pub fn puzzle(par: u8, seed: u64, stop: &Stop) -> Result<Position, Stopped> {
    let distances = fetch(0, House::RULEBOOK.goal, stop)?;
    let count = distances.iter().filter(|&&distance| distance == par).count();
    let pick = Rng::new(seed, par.into()).below(count as u64) as usize;
    let mut ranks = (0..distances.len()).filter(|&rank| distances[rank] == par);
    let routers = rank::placing(ranks.nth(pick).expect("every par has a placing"));
    let seats = vec![SeatSetup { routers, target: Tower::L, controllers: 0 }];
    Ok(Setup::of(seats).validate().expect("six routers"))
}
