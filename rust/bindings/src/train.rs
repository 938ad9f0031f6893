//! Training: networks, the games that they play, and the learner. Examples cross as bytes.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use bytemuck::{cast_slice, pod_collect_to_vec};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use tactrics_core::distance;
use tactrics_core::eval::network::{Unusable, WIDTHS};
use tactrics_core::eval::{self, Evaluation, HAND};
use tactrics_core::platform::rng::Rng;
use tactrics_core::train::{self, Teacher, Varied};

use crate::bots::with_caches;
use crate::convert::{DataError, SettingError, unplayable, unsuitable};
use crate::game::GameState;
use crate::interrupt::{Tick, interruptible, locked};
use crate::position::Position;
use crate::spec::BotSpec;
use crate::stored::Games;

fn damaged(cause: Unusable) -> PyErr {
    DataError::new_err(cause.0)
}

#[pyclass(frozen, module = "tactrics._native")]
pub struct Network(Arc<eval::Network>);

#[pymethods]
impl Network {
    #[new]
    fn new(bytes: &[u8]) -> PyResult<Network> {
        Ok(Network(Arc::new(eval::Network::from_bytes(bytes).map_err(damaged)?)))
    }

    #[staticmethod]
    fn read(path: PathBuf) -> PyResult<Network> {
        eval::Network::read(&path).map(Network).map_err(damaged)
    }

    #[staticmethod]
    fn shipped(name: &str) -> PyResult<Option<Network>> {
        let found = eval::SHIPPED.iter().find(|shipped| shipped.name == name);
        found.map(|shipped| Network::new(shipped.network().bytes())).transpose()
    }

    fn __bytes__(&self) -> &[u8] {
        self.0.bytes()
    }

    fn __getnewargs__(&self) -> (&[u8],) {
        (self.0.bytes(),)
    }

    #[getter]
    fn checksum(&self) -> u32 {
        self.0.checksum()
    }

    #[getter]
    fn description(&self) -> String {
        self.0.description()
    }

    #[getter]
    fn width(&self) -> usize {
        self.0.width()
    }

    /// The same weights, calibrated on `forecasts` and described.
    fn finished(&self, py: Python, forecasts: &[u8], description: &str) -> Network {
        let calibration = py.detach(|| train::calibration(&pod_collect_to_vec(forecasts)));
        Network(Arc::new(self.0.finished(calibration, description)))
    }
}

/// The numbers of each fit to `forecasts`, by rule and number of players.
#[pyfunction]
pub fn fits(forecasts: &[u8]) -> [[[f32; 5]; 5]; 2] {
    bytemuck::cast(train::calibration(&pod_collect_to_vec(forecasts)))
}

#[pyclass(frozen, module = "tactrics._native")]
pub struct Recipe(train::Recipe);

/// The games from `first` to `end` of a seed.
#[derive(FromPyObject)]
struct Numbers(u64, u64, u64);

impl Numbers {
    fn rngs(&self) -> impl Iterator<Item = Rng> {
        let &Numbers(seed, first, end) = self;
        (first..end).map(move |number| Rng::new(seed, number))
    }
}

impl Recipe {
    fn evaluation(&self, network: &Network) -> PyResult<Evaluation> {
        network.0.check(self.0.scope(), self.0.start.house()).map_err(unsuitable)?;
        Ok(Evaluation::Network(network.0.clone()))
    }
}

#[pymethods]
impl Recipe {
    /// `varied` names the fields of [`Varied`] that are set.
    #[new]
    fn new(
        start: &GameState,
        varied: Vec<String>,
        book: Vec<PyRef<Position>>,
        opponent: Option<&BotSpec>,
    ) -> PyResult<Recipe> {
        let [rules, players, targets, house, variant] =
            ["rules", "players", "targets", "house", "variant"]
                .map(|name| varied.iter().any(|given| given == name));
        Ok(Recipe(train::Recipe {
            start: *start.0.position(),
            book: book.iter().map(|position| position.0).collect(),
            standoff: start.0.standoff(),
            varied: Varied { rules, players, targets, house, variant },
            opponent: opponent.map(|spec| spec.bot_for(&[start.0])).transpose()?,
        }))
    }

    /// Whether `network` can play all of its games.
    fn suits(&self, network: &Network) -> bool {
        self.evaluation(network).is_ok()
    }

    /// The examples of the games that `network` plays against itself.
    fn play<'py>(
        &self,
        py: Python<'py>,
        network: &Network,
        guidance: f32,
        numbers: Numbers,
        tick: Tick,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let evaluation = &self.evaluation(network)?;
        let examples = interruptible(py, tick, |stop| {
            with_caches(|caches| {
                let mut teacher = Teacher::new(evaluation, guidance, caches);
                for mut rng in numbers.rngs() {
                    stop.check()?;
                    teacher.play(&self.0, &mut rng, stop)?;
                }
                Ok(teacher.examples())
            })
        })?;
        Ok(PyBytes::new(py, cast_slice(&examples)))
    }

    /// The examples of those of `games`, all from `start`, that have these numbers.
    fn study<'py>(
        &self,
        network: &Bound<'py, Network>,
        guidance: f32,
        games: &Games,
        numbers: Numbers,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let (py, network) = (network.py(), network.get());
        for start in games.0.starts.iter() {
            network.0.check_for(start.position()).map_err(unsuitable)?;
        }
        let evaluation = &self.evaluation(network)?;
        let examples = interruptible(py, None, |stop| {
            distance::prepare_all(&games.0.starts, stop)?;
            Ok(with_caches(|caches| {
                let mut teacher = Teacher::new(evaluation, guidance, caches);
                let stored = games.0.iter_from(numbers.1 as usize);
                let study = |(mut rng, game)| teacher.study(&game, &mut rng);
                numbers.rngs().zip(stored).try_for_each(study).map(|()| teacher.examples())
            }))
        })?;
        let examples = examples.map_err(unplayable)?;
        Ok(PyBytes::new(py, cast_slice(&examples)))
    }

    /// The search's scores and what became of them. With no network, for the hand-made evaluation.
    fn forecasts<'py>(
        &self,
        py: Python<'py>,
        network: Option<&Network>,
        numbers: Numbers,
        tick: Tick,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let evaluation = network.map_or(Ok(Evaluation::Hand(HAND)), |net| self.evaluation(net))?;
        let forecasts = interruptible(py, tick, |stop| {
            with_caches(|caches| {
                let play = |mut rng| train::forecasts(&self.0, &evaluation, &mut rng, caches, stop);
                numbers.rngs().map(play).collect::<Result<Vec<_>, _>>()
            })
        })?;
        Ok(PyBytes::new(py, cast_slice(&forecasts.concat())))
    }
}

#[pyclass(frozen, module = "tactrics._native")]
pub struct Learner(Mutex<train::Learner>);

#[pymethods]
impl Learner {
    #[new]
    fn new(
        recipe: &Recipe,
        width: usize,
        network: Option<&Network>,
        seed: u64,
    ) -> PyResult<Learner> {
        let (scope, network) = (recipe.0.scope(), network.map(|network| &*network.0));
        let [step, most] = WIDTHS;
        let least = network.map_or(step, eval::Network::width);
        if !width.is_multiple_of(step) || !(least..=most).contains(&width) {
            let cause = if least > step { ", since a network cannot be made narrower" } else { "" };
            return Err(SettingError::new_err(format!(
                "width must be a multiple of {step} from {least} to {most}{cause}; not {width}"
            )));
        }
        // Any rules will do for the weights that the learning starts from.
        network.map_or(Ok(()), |network| network.check_kinds(scope)).map_err(unsuitable)?;
        let (house, rng) = (recipe.0.start.house(), &mut Rng::new(seed, u64::MAX));
        Ok(Learner(Mutex::new(train::Learner::new(scope, house, width, network, rng))))
    }

    /// One pass over `examples`, shuffled by `seed`. Returns their mean squared error.
    fn learn(&self, py: Python, examples: &[u8], rate: f32, seed: u64) -> f32 {
        py.detach(|| {
            locked(&self.0).learn(&pod_collect_to_vec(examples), rate, &mut Rng::new(seed, 0))
        })
    }

    fn network(&self, py: Python) -> Network {
        Network(Arc::new(py.detach(|| locked(&self.0).network())))
    }

    fn state<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &locked(&self.0).state())
    }

    fn restore(&self, state: &[u8]) -> PyResult<()> {
        locked(&self.0).restore(state).map_err(|cause| DataError::new_err(cause.to_string()))
    }

    /// The same from a checkpoint of an earlier version. Gives its examples in today's form.
    fn migrate<'py>(
        &self,
        py: Python<'py>,
        version: u32,
        state: &[u8],
        examples: &[u8],
    ) -> PyResult<Bound<'py, PyBytes>> {
        let restored = locked(&self.0).migrate(version, state, examples);
        let examples = restored.map_err(|cause| DataError::new_err(cause.to_string()))?;
        Ok(PyBytes::new(py, cast_slice(&examples)))
    }
}
