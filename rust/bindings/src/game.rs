//! `GameState` and `Outcome`.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyTuple, PyType};
use tactrics_core::rules::{self, MAX_PLAYERS, Progress, Reason, Seat, Snapshot};

use crate::action::{self, Action};
use crate::convert::{SettingError, any_seat, illegal, misspelt, text};
use crate::position::Position;

/// How a game ended: won, drawn, or else unfinished.
#[pyclass(frozen, eq, hash, module = "tactrics")]
#[derive(PartialEq, Eq, Hash)]
pub struct Outcome(pub rules::Outcome);

fn reason(value: &Bound<PyAny>) -> PyResult<Reason> {
    let name = text(value, "a reason")?;
    let found = Reason::ALL.into_iter().find(|reason| reason.to_string() == name);
    found.ok_or_else(|| SettingError::new_err(format!("{name:?} is no reason for a game's end")))
}

#[pymethods]
impl Outcome {
    #[new]
    fn new(winner: Option<&Bound<PyAny>>, reason: &Bound<PyAny>) -> PyResult<Outcome> {
        let winner = winner.map(any_seat).transpose()?;
        Ok(Outcome(rules::Outcome { winner, reason: self::reason(reason)? }))
    }

    /// The seat that won, or None.
    #[getter]
    fn winner(&self) -> Option<usize> {
        self.0.winner.map(Seat::index)
    }

    /// Why the game ended, as a `Reason`.
    #[getter]
    fn reason<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        static REASON: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        REASON.import(py, "tactrics.game", "Reason")?.call1((self.0.reason.to_string(),))
    }

    #[getter]
    fn is_draw(&self) -> bool {
        self.0.is_draw()
    }

    /// Whether the game stopped with no result: nobody won it, and it is no draw.
    #[getter]
    fn is_unfinished(&self) -> bool {
        self.0.is_unfinished()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        let winner = self.winner().map_or("None".into(), |seat| seat.to_string());
        format!("Outcome(winner={winner}, reason='{}')", self.0.reason)
    }

    fn __getnewargs__(&self) -> (Option<usize>, String) {
        (self.winner(), self.0.reason.to_string())
    }
}

/// A position, with what the rules need of the game's past and its limits. It never changes.
#[pyclass(frozen, eq, module = "tactrics._native")]
#[derive(PartialEq)]
pub struct GameState(pub rules::GameState);

#[pymethods]
impl GameState {
    #[getter]
    fn position(&self) -> Position {
        Position(*self.0.position())
    }

    #[getter]
    fn outcome(&self) -> Option<Outcome> {
        self.0.outcome().map(Outcome)
    }

    #[getter]
    fn turns_played(&self) -> u64 {
        self.0.turns_played()
    }

    #[getter]
    fn records<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, &self.0.progress().records[..self.0.players()])
    }

    #[getter]
    fn stalled(&self) -> u32 {
        self.0.progress().stalled
    }

    #[getter]
    fn leader(&self) -> Option<usize> {
        self.0.progress().leader.map(Seat::index)
    }

    #[getter]
    fn clock(&self) -> Option<u32> {
        self.0.clock()
    }

    /// How the game ends if the clock runs out.
    #[getter]
    fn verdict(&self) -> Option<Outcome> {
        self.0.clock().map(|_| Outcome(self.0.standoff().verdict(self.0.progress())))
    }

    fn legal_actions(&self, py: Python) -> PyResult<Vec<Py<Action>>> {
        if self.0.is_over() { Ok(Vec::new()) } else { action::legal(py, self.0.position()) }
    }

    fn play(&self, action: &Bound<PyAny>) -> PyResult<GameState> {
        let action = action::read_in(action, self.0.position())?;
        action.and_then(|action| self.0.play(action)).map(GameState).map_err(illegal)
    }

    fn seen_by(&self, seat: &Bound<PyAny>) -> PyResult<GameState> {
        Ok(GameState(self.0.seen_by(self.position().seat(any_seat(seat)?)?)))
    }

    fn conceded(&self, loser: &Bound<PyAny>, reason: &Bound<PyAny>) -> PyResult<GameState> {
        let loser = self.position().seat(any_seat(loser)?)?;
        Ok(GameState(self.0.conceded(loser, self::reason(reason)?)))
    }

    #[staticmethod]
    fn restored(saved: SavedState) -> PyResult<GameState> {
        let SavedState { records, stalled, first_turn, last_turn, .. } = saved;
        let snapshot = Snapshot {
            standoff: saved.standoff.parse().map_err(misspelt)?,
            progress: Progress {
                records,
                stalled,
                leader: saved.leader.and_then(Seat::from_index),
            },
            first_turn,
            last_turn,
            ending: saved.ending.map(|ending| ending.get().0),
        };
        Ok(GameState(rules::GameState::restored(saved.position.get().0, snapshot)))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (SavedState,))> {
        let Snapshot { standoff, progress, first_turn, last_turn, ending } = self.0.snapshot();
        let saved = SavedState {
            position: Py::new(py, self.position())?,
            standoff: standoff.to_string(),
            records: progress.records,
            stalled: progress.stalled,
            leader: self.leader(),
            first_turn,
            last_turn,
            ending: ending.map(|ending| Py::new(py, Outcome(ending))).transpose()?,
        };
        Ok((py.get_type::<GameState>().getattr("restored")?, (saved,)))
    }
}

/// A state as Python pickles it.
#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
struct SavedState {
    position: Py<Position>,
    standoff: String,
    records: [u8; MAX_PLAYERS],
    stalled: u32,
    leader: Option<usize>,
    first_turn: u32,
    last_turn: u32,
    ending: Option<Py<Outcome>>,
}
