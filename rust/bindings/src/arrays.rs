//! Observations and training examples as NumPy arrays.

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use tactrics_core::batch::observation::Shape;
use tactrics_core::batch::{examples, observation, overlap};

use crate::convert::unplayable;
use crate::game::GameState;
use crate::position::Position;
use crate::stored::Games;

type Bytes<'py> = Bound<'py, PyArray1<u8>>;

#[pyfunction]
pub fn observation_size(position: &Position, clock: bool) -> usize {
    observation::size(Shape::of(&position.0), clock)
}

/// A game's observation and its mask of legal actions.
#[pyfunction]
pub fn observe<'py>(py: Python<'py>, game: &GameState, clock: bool) -> (Bytes<'py>, Bytes<'py>) {
    let shape = Shape::of(game.0.position());
    let (mut seen, mut legal) = (vec![0; observation::size(shape, clock)], vec![0; shape.slots()]);
    observation::observe(&game.0, clock, &mut seen);
    observation::mask(game.0.position().choices(), &mut legal);
    (seen.into_pyarray(py), legal.into_pyarray(py))
}

/// The arrays are flat.
#[derive(IntoPyObject)]
struct Examples<'py> {
    observation: Bytes<'py>,
    legal: Bytes<'py>,
    action: Bytes<'py>,
    outcome: Bound<'py, PyArray1<i8>>,
    value: Bound<'py, PyArray1<f32>>,
    policy: Bound<'py, PyArray1<f32>>,
    game: Bound<'py, PyArray1<i64>>,
    random: Bytes<'py>,
}

#[pyclass(module = "tactrics._native")]
pub struct Unshared(overlap::Unshared);

#[pymethods]
impl Unshared {
    #[new]
    fn new() -> Unshared {
        Unshared(overlap::Unshared::default())
    }

    fn update(&mut self, py: Python, games: &Games, adding: bool) -> PyResult<()> {
        py.detach(|| self.0.update(&games.0, adding)).map_err(unplayable)
    }
}

#[pyclass(module = "tactrics._native")]
pub struct ShuffleBuffer(examples::ShuffleBuffer);

#[pymethods]
impl ShuffleBuffer {
    #[new]
    fn new(seed: u64, augment: bool, clock: bool) -> ShuffleBuffer {
        ShuffleBuffer(examples::ShuffleBuffer::new(seed, augment, clock))
    }

    /// Adds `games` from number `next` on until `size` examples are held; gives the new `next`.
    fn fill(
        &mut self,
        py: Python,
        games: &Games,
        mut next: usize,
        size: usize,
        kept: Option<&Unshared>,
    ) -> PyResult<usize> {
        py.detach(|| {
            let mut rest = games.0.iter_from(next);
            while let Some(game) = rest.next().filter(|_| self.0.held() < size) {
                self.0.add(&game, kept.map(|kept| &kept.0)).map_err(unplayable)?;
                next += 1;
            }
            Ok(next)
        })
    }

    fn draw<'py>(&mut self, py: Python<'py>, count: usize) -> Examples<'py> {
        let drawn = py.detach(|| self.0.draw(count));
        Examples {
            observation: drawn.observations.into_pyarray(py),
            legal: drawn.legal.into_pyarray(py),
            action: drawn.actions.into_pyarray(py),
            outcome: drawn.outcomes.into_pyarray(py),
            value: drawn.values.into_pyarray(py),
            policy: drawn.policies.into_pyarray(py),
            game: drawn.numbers.into_pyarray(py),
            random: drawn.random.into_pyarray(py),
        }
    }

    fn __len__(&self) -> usize {
        self.0.held()
    }
}
