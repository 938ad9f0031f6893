//! Everything that reads or fills NumPy arrays. Python checks their shapes.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadwriteArrayDyn};
use pyo3::prelude::*;
use tactrics_core::action::Action;
use tactrics_core::bots::Past;
use tactrics_core::learning::batch::{self, BatchError, Outputs, Settings, Slot};
use tactrics_core::learning::{examples, observation};
use tactrics_core::rng::Rng;
use tactrics_core::threads::Stop;

use crate::convert::{DataError, SettingError, illegal, parsed};
use crate::interrupt::interruptible;
use crate::position::Position;
use crate::selfplay::Games;

type Bytes<'py> = Bound<'py, PyArray1<u8>>;

#[pyfunction]
pub fn observation_size(players: usize) -> usize {
    observation::size(players)
}

/// A position's observation and its mask of legal actions.
#[pyfunction]
pub fn observe<'py>(py: Python<'py>, position: &Position) -> (Bytes<'py>, Bytes<'py>) {
    let (mut seen, mut legal) =
        (vec![0; observation::size(position.0.players())], vec![0; Action::COUNT]);
    observation::observe(&position.0, &mut seen);
    observation::mask(position.0.legal_actions(), &mut legal);
    (seen.into_pyarray(py), legal.into_pyarray(py))
}

/// The arrays of a `tactrics.env.Step`, with its flags viewed as bytes.
#[derive(FromPyObject)]
struct Buffers<'py>(
    PyReadwriteArrayDyn<'py, u8>,
    PyReadwriteArrayDyn<'py, u8>,
    PyReadwriteArrayDyn<'py, i8>,
    PyReadwriteArrayDyn<'py, f32>,
    PyReadwriteArrayDyn<'py, u8>,
    PyReadwriteArrayDyn<'py, u8>,
    PyReadwriteArrayDyn<'py, u8>,
);

impl Buffers<'_> {
    fn fill(
        &mut self,
        work: impl FnOnce(&mut Outputs, &Stop) -> Result<(), BatchError> + Send,
    ) -> PyResult<()> {
        let py = self.0.py();
        let mut outputs = Outputs {
            observation: self.0.as_slice_mut()?,
            legal: self.1.as_slice_mut()?,
            mover: self.2.as_slice_mut()?,
            rewards: self.3.as_slice_mut()?,
            terminated: self.4.as_slice_mut()?,
            truncated: self.5.as_slice_mut()?,
            final_observation: self.6.as_slice_mut()?,
        };
        let result = interruptible(py, None, |stop| Ok(work(&mut outputs, stop)))?;
        result.map_err(|error| match error {
            BatchError::NoMove => SettingError::new_err(error.to_string()),
            _ => illegal(error),
        })
    }
}

/// One game of a batch: position, generator, last turn, the learner's seat, and the past.
type Saved = (Py<Position>, u64, u64, usize, Vec<u64>);

#[pyclass(module = "tactrics._native")]
pub struct Batch(batch::Batch);

#[pymethods]
impl Batch {
    #[new]
    fn new(
        start: &Position,
        max_turns: u64,
        shaping: f32,
        start_distance: Option<u8>,
        opponent: Option<&Bound<PyAny>>,
        seat: Option<usize>,
    ) -> PyResult<Batch> {
        let (start, opponent) =
            (start.0, opponent.map(|name| parsed(name, "opponent")).transpose()?);
        Ok(Batch(batch::Batch::new(Settings {
            start,
            max_turns,
            shaping,
            start_distance,
            opponent,
            seat,
        })))
    }

    fn reset(&mut self, games: usize, seed: u64, mut out: Buffers) -> PyResult<()> {
        out.fill(|out, stop| self.0.reset(games, seed, out, stop))
    }

    fn step(&mut self, actions: PyReadonlyArray1<i64>, mut out: Buffers) -> PyResult<()> {
        let actions = actions.as_slice()?;
        out.fill(|out, stop| self.0.step(actions, out, stop))
    }

    fn position(&self, game: usize) -> Option<Position> {
        self.0.slots.get(game).map(|slot| Position(slot.position))
    }

    fn save(&self, py: Python) -> PyResult<Vec<Saved>> {
        let saved = |slot: &Slot| {
            let (position, past) = (Py::new(py, Position(slot.position))?, slot.past.0.iter());
            Ok((position, slot.rng.0, slot.last_turn, slot.learner, past.copied().collect()))
        };
        self.0.slots.iter().map(saved).collect()
    }

    fn restore(&mut self, saved: Vec<Saved>) {
        let slot = |(position, rng, last_turn, learner, past): Saved| {
            let past = Past(past.into_iter().collect());
            Slot { position: position.get().0, rng: Rng(rng), last_turn, learner, past }
        };
        self.0.slots = saved.into_iter().map(slot).collect();
    }
}

#[pyclass(module = "tactrics._native")]
pub struct Pool(examples::Pool);

#[pymethods]
impl Pool {
    #[new]
    fn new(start: &Position, seed: u64, augment: bool) -> Pool {
        Pool(examples::Pool::new(start.0, seed, augment))
    }

    /// Adds `games` from number `next` on until `size` examples are held; gives the new `next`.
    fn fill(&mut self, py: Python, games: &Games, mut next: usize, size: usize) -> PyResult<usize> {
        py.detach(|| {
            while let Some(game) = games.0.get(next).filter(|_| self.0.held() < size) {
                self.0.add(&game).map_err(|error| DataError::new_err(error.to_string()))?;
                next += 1;
            }
            Ok(next)
        })
    }

    /// Flat observations, masks, actions and outcomes.
    fn draw<'py>(
        &mut self,
        py: Python<'py>,
        count: usize,
    ) -> (Bytes<'py>, Bytes<'py>, Bytes<'py>, Bound<'py, PyArray1<i8>>) {
        let examples::Examples { observations, legal, actions, outcomes } =
            py.detach(|| self.0.draw(count));
        (
            observations.into_pyarray(py),
            legal.into_pyarray(py),
            actions.into_pyarray(py),
            outcomes.into_pyarray(py),
        )
    }

    fn __len__(&self) -> usize {
        self.0.held()
    }
}
