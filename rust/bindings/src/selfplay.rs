//! Self-play: the runner, its games as columns of bytes, and the totals over them.

use std::collections::BTreeMap;
use std::sync::Mutex;

use bytemuck::{cast_slice, pod_collect_to_vec};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use tactrics_core::board::action::Action;
use tactrics_core::board::{CELL_BITS, CELLS};
use tactrics_core::rules::MAX_PLAYERS;
use tactrics_core::selfplay::{self, Settings, census};

use crate::convert::{DataError, bot_for};
use crate::game::GameState;
use crate::interrupt::{Tick, interruptible, locked};

#[pyclass(frozen, module = "tactrics._native")]
pub struct Games(pub selfplay::Games);

/// The fields of the core's `Games`, as native-endian bytes.
#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
struct Columns<'py> {
    actions: Bound<'py, PyBytes>,
    ends: Bound<'py, PyBytes>,
    winners: Bound<'py, PyBytes>,
    reasons: Bound<'py, PyBytes>,
    turns: Bound<'py, PyBytes>,
    yielded: Bound<'py, PyBytes>,
    chances: Bound<'py, PyBytes>,
}

#[pymethods]
impl Games {
    #[new]
    fn new(columns: Columns) -> PyResult<Games> {
        let games = selfplay::Games {
            actions: pod_collect_to_vec(columns.actions.as_bytes()),
            ends: pod_collect_to_vec(columns.ends.as_bytes()),
            winners: pod_collect_to_vec(columns.winners.as_bytes()),
            reasons: pod_collect_to_vec(columns.reasons.as_bytes()),
            turns: pod_collect_to_vec(columns.turns.as_bytes()),
            yielded: pod_collect_to_vec(columns.yielded.as_bytes()),
            chances: pod_collect_to_vec(columns.chances.as_bytes()),
        };
        let sound = games.is_sound().then_some(Games(games));
        sound.ok_or_else(|| DataError::new_err("the columns do not fit together"))
    }

    fn columns<'py>(&self, py: Python<'py>) -> Columns<'py> {
        let bytes = |column| PyBytes::new(py, column);
        Columns {
            actions: bytes(&self.0.actions),
            ends: bytes(cast_slice(&self.0.ends)),
            winners: bytes(cast_slice(&self.0.winners)),
            reasons: bytes(&self.0.reasons),
            turns: bytes(cast_slice(&self.0.turns)),
            yielded: bytes(cast_slice(&self.0.yielded)),
            chances: bytes(cast_slice(&self.0.chances)),
        }
    }

    /// These games, and then `more`.
    fn joined(&self, more: &Games) -> Games {
        let mut games = self.0.clone();
        games.extend(&more.0);
        Games(games)
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> (Columns<'py>,) {
        (self.columns(py),)
    }

    fn __len__(&self) -> usize {
        self.0.ends.len()
    }
}

#[pyclass(frozen, module = "tactrics._native")]
pub struct Tally(Mutex<selfplay::Tally>);

#[pymethods]
impl Tally {
    #[new]
    fn new() -> Tally {
        Tally(Mutex::default())
    }

    fn add(&self, py: Python, games: &Games) {
        py.detach(|| locked(&self.0).add(&games.0));
    }

    fn totals(&self) -> Totals {
        let tally = locked(&self.0);
        let selfplay::Totals {
            games,
            wins,
            draws,
            unfinished,
            standoffs,
            yielded,
            unmarked,
            actions,
            turns,
        } = tally.totals;
        let (distinct, distinct_is_exact) = (tally.distinct(), tally.distinct_is_exact());
        Totals {
            games,
            wins,
            draws,
            unfinished,
            standoffs,
            yielded,
            unmarked,
            actions,
            turns,
            distinct,
            distinct_is_exact,
        }
    }
}

#[pyclass(frozen, get_all, module = "tactrics._native")]
pub struct Totals {
    games: u64,
    wins: [u64; MAX_PLAYERS],
    draws: u64,
    unfinished: u64,
    standoffs: u64,
    yielded: u64,
    unmarked: u64,
    actions: u64,
    turns: u64,
    distinct: u64,
    distinct_is_exact: bool,
}

#[pyclass(module = "tactrics._native")]
pub struct Runner(selfplay::Runner);

#[pymethods]
impl Runner {
    /// `settings` is a checked `tactrics.selfplay.Settings`.
    #[new]
    fn new(settings: &Bound<PyAny>, threads: usize) -> PyResult<Runner> {
        let get = |name| settings.getattr(name);
        let start = get("_first_state")?.cast::<GameState>()?.get().0;
        let bots = get("bots")?.try_iter()?.map(|name| bot_for(&name?, &start));
        let settings = Settings {
            start,
            bots: bots.collect::<PyResult<_>>()?,
            seed: get("seed")?.extract()?,
            random_turns: get("random_turns")?.extract()?,
            epsilon: get("epsilon")?.extract()?,
            values: get("values")?.extract()?,
        };
        Ok(Runner(selfplay::Runner::new(settings, threads)))
    }

    /// Plays games `first` to `end` into `tally`, and keeps nothing else.
    fn count(
        &mut self,
        py: Python,
        first: u64,
        end: u64,
        tally: &Tally,
        tick: Tick,
    ) -> PyResult<()> {
        interruptible(py, tick, |stop| {
            self.0.play(first..end, stop, |_, games| locked(&tally.0).add(games))
        })
    }

    /// Plays games `first` to `end` and gives them in order.
    fn play(&mut self, py: Python, first: u64, end: u64, tick: Tick) -> PyResult<Games> {
        interruptible(py, tick, |stop| {
            let (mut all, mut early) = (selfplay::Games::default(), BTreeMap::new());
            self.0.play(first..end, stop, |number, games| {
                if number != first + all.ends.len() as u64 {
                    early.insert(number, games.clone());
                    return;
                }
                all.extend(games);
                while let Some(games) = early.remove(&(first + all.ends.len() as u64)) {
                    all.extend(&games);
                }
            })?;
            Ok(Games(all))
        })
    }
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
    fn new(start: &GameState) -> Census {
        Census(census::Census::new(start.0))
    }

    fn add(&mut self, py: Python, games: &Games) -> PyResult<()> {
        py.detach(|| self.0.add(&games.0)).map_err(|error| DataError::new_err(error.to_string()))
    }

    /// By an opening's actions, as text: its games, and the wins of the seat that moved first.
    fn openings(&self) -> BTreeMap<String, WinCount> {
        let text = |actions: &[Action]| actions.iter().map(Action::to_string).collect::<Vec<_>>();
        self.0
            .openings
            .iter()
            .map(|(actions, &count)| (text(actions).join(" "), count.into()))
            .collect()
    }

    /// By seat, and by the controllers that it spent.
    fn spending(&self) -> [[WinCount; 3]; MAX_PLAYERS] {
        self.0.spending.map(|counts| counts.map(WinCount::from))
    }

    /// By seat and cell: how often a turn of the seat left a router there.
    fn visits(&self) -> [[u64; CELLS]; MAX_PLAYERS] {
        self.0.visits.map(|visits| CELL_BITS.map(|bit| visits[usize::from(bit)]))
    }
}
