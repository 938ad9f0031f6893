//! The games of a `BatchEnv`. Python checks the settings, and the shapes of the arrays.

use numpy::{PyReadonlyArray1, PyReadwriteArrayDyn};
use pyo3::prelude::*;
use tactrics_core::batch::environment::{self, Outputs, StepError};
use tactrics_core::batch::observation::Shape;
use tactrics_core::batch::slot::{EnvOptions, Opponent, Slot};
use tactrics_core::platform::rng::Rng;
use tactrics_core::platform::threads::Stop;
use tactrics_core::rules::{self, Seat};
use tactrics_core::search::SeenBoards;

use crate::convert::{BotError, SettingError, any_seat, granted, illegal};
use crate::game::GameState;
use crate::interrupt::interruptible;
use crate::position::Position;
use crate::rules::Rules;
use crate::spec::BotSpec;
use crate::states::{Answer, States};

/// The arrays of a `tactrics.env.Step`, with its flags viewed as bytes.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Buffers<'py> {
    observation: PyReadwriteArrayDyn<'py, u8>,
    legal: PyReadwriteArrayDyn<'py, u8>,
    mover: PyReadwriteArrayDyn<'py, i8>,
    rewards: PyReadwriteArrayDyn<'py, f32>,
    terminated: PyReadwriteArrayDyn<'py, u8>,
    drawn: PyReadwriteArrayDyn<'py, u8>,
    truncated: PyReadwriteArrayDyn<'py, u8>,
    final_observation: PyReadwriteArrayDyn<'py, u8>,
}

impl Buffers<'_> {
    fn fill(
        &mut self,
        work: impl FnOnce(&mut Outputs, &Stop) -> Result<(), StepError> + Send,
    ) -> PyResult<()> {
        let py = self.observation.py();
        let mut outputs = Outputs {
            observation: self.observation.as_slice_mut()?,
            legal: self.legal.as_slice_mut()?,
            mover: self.mover.as_slice_mut()?,
            rewards: self.rewards.as_slice_mut()?,
            terminated: self.terminated.as_slice_mut()?,
            drawn: self.drawn.as_slice_mut()?,
            truncated: self.truncated.as_slice_mut()?,
            final_observation: self.final_observation.as_slice_mut()?,
        };
        let result = interruptible(py, None, |stop| Ok(work(&mut outputs, stop)))?;
        result.map_err(|error| match error {
            StepError::NoMove => SettingError::new_err(error.to_string()),
            StepError::Opponent(..) => BotError::new_err(error.to_string()),
            StepError::Policy(error) => *error.downcast().expect("a policy fails in Python"),
            _ => illegal(error),
        })
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Options<'py> {
    starts: Vec<Py<Position>>,
    rules: Py<Rules>,
    clock: bool,
    shaping: f32,
    start_distance: Option<u8>,
    /// A built-in bot, or a function from `States` to a checked answer.
    opponent: Option<Bound<'py, PyAny>>,
    seat: Option<Bound<'py, PyAny>>,
}

fn opponent(given: Bound<PyAny>, starts: &[rules::GameState]) -> PyResult<Opponent> {
    if !given.is_callable() {
        return given.cast::<BotSpec>()?.get().bot_for(starts).map(Opponent::Bot);
    }
    let (ask, shape) = (given.unbind(), Shape::of(starts[0].position()));
    Ok(Opponent::Policy(Box::new(move |games| {
        Ok(Python::attach(|py| {
            ask.bind(py).call1((States::of(games, shape),))?.extract::<Answer>()?.answers()
        })?)
    })))
}

/// A slot as Python pickles it.
#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
struct SavedSlot {
    game: Py<GameState>,
    rng: u64,
    learner: usize,
    seen: Vec<u64>,
    ended: Option<Py<GameState>>,
}

#[pyclass(module = "tactrics._native")]
pub struct Environment(environment::Environment);

#[pymethods]
impl Environment {
    #[new]
    fn new(options: Options) -> PyResult<Environment> {
        let limits = options.rules.get().0.limits;
        let first = |start: &Py<Position>| rules::GameState::new(start.get().0, limits);
        let starts: Vec<_> = options.starts.iter().map(first).collect();
        let options = EnvOptions {
            limits,
            with_clock: options.clock,
            shaping: options.shaping,
            start_distance: options.start_distance,
            opponent: options.opponent.map(|given| opponent(given, &starts)).transpose()?,
            starts,
            seat: options.seat.as_ref().map(any_seat).transpose()?,
        };
        granted(|| Environment(environment::Environment::new(options)))
    }

    fn reset(&mut self, games: usize, seed: u64, mut out: Buffers) -> PyResult<()> {
        out.fill(|out, stop| self.0.reset(games, seed, out, stop))
    }

    fn step(
        &mut self,
        actions: PyReadonlyArray1<i64>,
        rests: &[u8],
        mut out: Buffers,
    ) -> PyResult<()> {
        let actions = actions.as_slice()?;
        out.fill(|out, stop| self.0.step(actions, rests, out, stop))
    }

    /// Gives some games, each with its seed, new generators for their next starts.
    fn reseed(&mut self, seeds: Vec<(usize, u64)>) {
        for (game, seed) in seeds {
            self.0.slots[game].rng = Rng::new(seed, 0);
        }
    }

    /// Where a game stands; with `last`, where the last step left it, before any restart.
    fn state(&self, game: usize, last: bool) -> Option<GameState> {
        let slot = self.0.slots.get(game)?;
        Some(GameState(*slot.ended.as_deref().filter(|_| last).unwrap_or(&slot.game)))
    }

    /// Where all games stand, once they have started.
    fn states(&self) -> Option<States> {
        let shape = Shape::of(self.0.slots.first()?.game.position());
        Some(States::of(self.0.slots.iter().map(|slot| slot.game).collect(), shape))
    }

    fn save(&self, py: Python) -> PyResult<Vec<SavedSlot>> {
        let saved = |slot: &Slot| {
            Ok(SavedSlot {
                game: Py::new(py, GameState(slot.game))?,
                rng: slot.rng.0,
                learner: slot.learner.index(),
                seen: slot.seen.0.iter().copied().collect(),
                ended: slot.ended.as_deref().map(|&end| Py::new(py, GameState(end))).transpose()?,
            })
        };
        self.0.slots.iter().map(saved).collect()
    }

    fn restore(&mut self, saved: Vec<SavedSlot>) {
        let slot = |saved: SavedSlot| Slot {
            game: saved.game.get().0,
            legal: Default::default(),
            rng: Rng(saved.rng),
            learner: Seat::from_index(saved.learner).unwrap_or(Seat::A),
            seen: SeenBoards(saved.seen.into_iter().collect()),
            ended: saved.ended.map(|end| Box::new(end.get().0)),
        };
        self.0.slots = saved.into_iter().map(slot).collect();
    }
}
