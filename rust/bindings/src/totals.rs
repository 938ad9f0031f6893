//! What many games add up to.

use std::collections::BTreeMap;
use std::sync::Mutex;

use bytemuck::{pod_collect_to_vec, pod_read_unaligned};
use pyo3::prelude::*;
use tactrics_core::board::{CELL_BITS, CELLS};
use tactrics_core::distance;
use tactrics_core::rules::{MAX_PLAYERS, NamedAction};
use tactrics_core::selfplay::{self, census};

use crate::convert::unplayable;
use crate::interrupt::{interruptible, locked};
use crate::stored::Games;

#[pyclass(frozen, module = "tactrics._native")]
pub struct Tally(Mutex<selfplay::Tally>);

impl Tally {
    /// Replaying the games is the slow part, so it is not done under the lock.
    pub fn count(&self, games: &selfplay::Games, are_random: bool) {
        let digest = selfplay::Tally::of(games, are_random);
        locked(&self.0).absorb(&digest);
    }
}

#[pymethods]
impl Tally {
    #[new]
    fn new() -> Tally {
        Tally(Mutex::default())
    }

    /// `are_random` says that every action of the run is drawn at random.
    fn add(&self, py: Python, games: &Games, are_random: bool) {
        py.detach(|| self.count(&games.0, are_random));
    }

    /// Takes what `Games.digest` gives.
    fn absorb(&self, totals: &[u8], courses: &[u8], openings: &[u8]) {
        locked(&self.0).absorb(&selfplay::Tally {
            totals: pod_read_unaligned(totals),
            courses: pod_collect_to_vec(courses),
            openings: pod_collect_to_vec(openings),
        });
    }

    /// The games so far. It is cheap, as `totals` is not.
    fn games(&self) -> u64 {
        locked(&self.0).totals.games
    }

    fn totals(&self) -> Totals {
        let tally = locked(&self.0);
        let (totals, distinct) = (tally.totals, tally.distinct());
        Totals {
            games: totals.games,
            wins: totals.wins,
            draws: totals.draws,
            unfinished: totals.unfinished,
            capped: totals.capped,
            standoffs: totals.standoffs,
            yielded: totals.yielded,
            unmarked: totals.unmarked,
            yielded_wins: totals.yielded_wins,
            actions: totals.actions,
            turns: totals.turns,
            stalled_turns: tally.stalled_turns(),
            distinct,
            distinct_is_exact: tally.is_exact(),
            opening_counts: tally.opening_counts(),
        }
    }
}

#[pyclass(frozen, get_all, module = "tactrics._native")]
pub struct Totals {
    games: u64,
    wins: [u64; MAX_PLAYERS],
    draws: u64,
    unfinished: u64,
    capped: u64,
    standoffs: u64,
    yielded: u64,
    unmarked: u64,
    yielded_wins: [u64; MAX_PLAYERS],
    actions: u64,
    turns: u64,
    stalled_turns: u64,
    distinct: u64,
    distinct_is_exact: bool,
    opening_counts: Vec<usize>,
}

#[derive(IntoPyObject)]
struct WinCount {
    games: u64,
    wins: u64,
}

impl From<census::WinCount> for WinCount {
    fn from(census::WinCount { games, wins }: census::WinCount) -> WinCount {
        WinCount { games, wins }
    }
}

#[pyclass(module = "tactrics._native")]
pub struct Census(census::Census);

#[pymethods]
impl Census {
    #[new]
    fn new() -> Census {
        Census(census::Census::default())
    }

    fn add(&mut self, py: Python, games: &Games) -> PyResult<()> {
        let added = interruptible(py, None, |stop| {
            distance::prepare_all(&games.0.starts, stop).map(|()| self.0.add(&games.0))
        });
        added?.map_err(unplayable)
    }

    /// By the number of lead changes, the games.
    fn lead_changes(&self) -> BTreeMap<u32, u64> {
        self.0.lead_changes.clone().into_iter().collect()
    }

    fn comebacks(&self) -> u64 {
        self.0.comebacks
    }

    /// By an opening's actions, as text: its games, and the wins of the seat that moved first.
    fn openings(&self) -> BTreeMap<String, WinCount> {
        let text = |actions: &[NamedAction]| {
            actions.iter().map(NamedAction::to_string).collect::<Vec<_>>()
        };
        self.0
            .openings
            .iter()
            .map(|(actions, &count)| (text(actions).join(" "), count.into()))
            .collect()
    }

    /// By seat, and by the controllers that it spent.
    fn spending(&self) -> [[WinCount; 4]; MAX_PLAYERS] {
        self.0.spending.map(|counts| counts.map(WinCount::from))
    }

    /// By seat and cell: how often a turn of the seat left a router there.
    fn visits(&self) -> [[u64; CELLS]; MAX_PLAYERS] {
        self.0.visits.map(|visits| CELL_BITS.map(|bit| visits[usize::from(bit)]))
    }
}
