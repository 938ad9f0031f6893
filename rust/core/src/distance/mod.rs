//! The exact number of actions that six routers need to get home on an empty board.
//!
//! The board's symmetries leave four kinds of target, each with a table of a byte a placing.

mod build;
mod cache;
mod halves;
mod matrix;
mod rank;
mod slope;

use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::sync::{LazyLock, OnceLock};
use std::time::Duration;

pub use build::build as build_table;
pub use cache::read as read_table;
pub(crate) use slope::{Slope, Slopes};

use crate::action::Action;
use crate::board::{TOWERS, Tower};
use crate::pages::Pages;
use crate::position::Position;
use crate::rng::Rng;
use crate::setup::{Seat, Setup};
use crate::symmetry::{SYMMETRIES, Symmetry};
use crate::threads::{Stop, Stopped};

/// No placing is further than this from any target.
pub const MAX_DISTANCE: u8 = 30;

/// A corner, an edge, an inner tower and the centre: `l`, `b`, `k` and `j`.
const KINDS: [Tower; 4] = [Tower(30), Tower(4), Tower(28), Tower(26)];

static TABLES: [OnceLock<Pages<u8>>; 4] = [const { OnceLock::new() }; 4];

/// For each tower, its kind and a symmetry that takes it to the tower of that kind.
static FRAMES: LazyLock<[(usize, &Symmetry); TOWERS]> = LazyLock::new(|| {
    let mut frames = Tower::all().filter_map(|tower| {
        let kind = |symmetry: &Symmetry| KINDS.iter().position(|&k| k == symmetry.tower(tower));
        SYMMETRIES.iter().find_map(|symmetry| Some((kind(symmetry)?, symmetry)))
    });
    [(); TOWERS].map(|()| frames.next().expect("every tower is of some kind"))
});

/// The table for `target`, and the symmetry under which to look placings up in it.
#[inline(always)]
fn table(target: Tower) -> (&'static [u8], &'static Symmetry) {
    let (kind, symmetry) = FRAMES[target.index()];
    let fetched = || fetch(kind, &Stop::never()).expect("nothing stops it");
    (TABLES[kind].get().unwrap_or_else(fetched), symmetry)
}

/// Loads or builds a table, one thread at a time. The lock holds the process id, so that a child
/// forked during a build sees that nobody in it holds the lock.
#[cold]
fn fetch(kind: usize, stop: &Stop) -> Result<&'static Pages<u8>, Stopped> {
    static FETCHING: AtomicU32 = AtomicU32::new(0);
    while FETCHING.swap(std::process::id(), SeqCst) == std::process::id() {
        stop.check()?;
        std::thread::sleep(Duration::from_millis(1));
    }
    if TABLES[kind].get().is_none() {
        let (target, path) = (KINDS[kind], cache::path(KINDS[kind]));
        let built = || {
            let distances = build_table(target, stop).ok()?;
            let _ = path.as_ref().map(|path| cache::store(target, path, &distances));
            Some(distances)
        };
        let found = path.as_ref().and_then(|path| cache::load(target, path)).or_else(built);
        let _ = found.map(|distances| TABLES[kind].set(distances));
    }
    FETCHING.store(0, SeqCst);
    TABLES[kind].get().ok_or(Stopped)
}

fn missing<const N: usize>(position: &Position<N>) -> Option<usize> {
    let mut kinds = (0..position.players()).map(|seat| FRAMES[position.target(seat).index()].0);
    kinds.find(|&kind| TABLES[kind].get().is_none())
}

/// Whether every table that `position` needs is in memory.
pub fn is_ready(position: &Position) -> bool {
    missing(position).is_none()
}

/// Gets the tables that `position` needs. Without this they come on first use, and cannot be stopped.
pub fn prepare<const N: usize>(position: &Position<N>, stop: &Stop) -> Result<(), Stopped> {
    while let Some(kind) = missing(position) {
        fetch(kind, stop)?;
    }
    Ok(())
}

#[inline(always)]
pub fn distance(routers: u64, target: Tower) -> u8 {
    let (distances, symmetry) = table(target);
    distances[rank::rank(symmetry.cells(routers))]
}

impl<const N: usize> Position<N> {
    #[inline(always)]
    pub fn distance(&self, seat: usize) -> u8 {
        distance(self.routers(seat), self.target(seat))
    }
}

/// A shortest win for a seat that has the board to itself.
pub fn solve(mut routers: u64, target: Tower) -> Vec<Action> {
    let step = || {
        let action = Slope::of(routers, target).closer.iter().next()?;
        routers = action.rotation().apply(routers);
        Some(action)
    };
    std::iter::from_fn(step).collect()
}

/// A one-player position that is exactly `par` actions from `l`, for a par up to [`MAX_DISTANCE`].
pub fn puzzle(par: u8, seed: u64, stop: &Stop) -> Result<Position, Stopped> {
    let distances = fetch(0, stop)?;
    let count = distances.iter().filter(|&&distance| distance == par).count();
    let pick = Rng::new(seed, par.into()).below(count as u64) as usize;
    let mut ranks = (0..distances.len()).filter(|&rank| distances[rank] == par);
    let routers = rank::placing(ranks.nth(pick).expect("every par has a placing"));
    let (seats, minority) =
        (vec![Seat { routers, target: KINDS[0], controllers: 0 }], Default::default());
    Ok(Setup { seats, turn: 1, used: 0, minority, paid: false }.validate().expect("six routers"))
}
