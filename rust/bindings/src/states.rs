//! The games of a `States`. Python checks the shapes of the arrays, and the indices.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadonlyArray2, PyReadwriteArray2};
use pyo3::prelude::*;
use tactrics_core::batch::observation::{self, Shape};
use tactrics_core::batch::states;
use tactrics_core::board::symmetry::{Frame, SYMMETRIES};
use tactrics_core::bots::answers::Answers;
use tactrics_core::distance;
use tactrics_core::platform::rng::Rng;
use tactrics_core::rules::{self, RelativeSeat};

use crate::convert::{NotationError, SettingError, illegal};
use crate::game::GameState;
use crate::interrupt::interruptible;
use crate::position::Position;
use crate::rules::Rules;

/// The most games in a batch.
pub const MAX_STATES: usize = 1 << 24;

type Array<'py, T> = Bound<'py, PyArray1<T>>;

/// What a policy gave, in an array that Python has checked.
#[derive(FromPyObject)]
pub enum Answer<'py> {
    Ids(PyReadonlyArray1<'py, i64>),
    Weights(PyReadonlyArray2<'py, f32>),
}

impl Answer<'_> {
    pub fn answers(&self) -> PyResult<Answers> {
        Ok(match self {
            Answer::Ids(ids) => Answers::Ids(ids.as_slice()?.to_vec()),
            Answer::Weights(weights) => Answers::Weights(weights.as_slice()?.to_vec()),
        })
    }
}

#[pyclass(frozen, module = "tactrics._native")]
pub struct States(states::States);

fn check_size(count: usize) -> PyResult<()> {
    let error = || format!("a batch holds {MAX_STATES} positions at most, not {count}");
    (count <= MAX_STATES).then_some(()).ok_or_else(|| SettingError::new_err(error()))
}

impl States {
    pub fn of(games: Vec<rules::GameState>, shape: Shape) -> States {
        States(states::States { games, shape })
    }

    fn each<'py, T: numpy::Element>(
        &self,
        py: Python<'py>,
        value: impl Fn(&rules::GameState) -> T,
    ) -> Array<'py, T> {
        self.0.games.iter().map(value).collect::<Vec<_>>().into_pyarray(py)
    }
}

#[pymethods]
impl States {
    /// `like` has the seats and the variant of all the games.
    #[new]
    fn new(games: Vec<PyRef<GameState>>, like: &Position) -> PyResult<States> {
        check_size(games.len())?;
        Ok(States::of(games.iter().map(|game| game.0).collect(), Shape::of(&like.0)))
    }

    #[staticmethod]
    fn observed(rows: PyReadonlyArray2<u8>, like: &Position, rules: &Rules) -> PyResult<States> {
        let (rules, (count, width)) = (rules.0, rows.as_array().dim());
        check_size(count)?;
        let game = |(row, bytes)| {
            observation::observed(bytes, Shape::of(&like.0), rules)
                .map_err(|cause| NotationError::new_err(format!("observation {row}: {cause}")))
        };
        let games = rows.as_slice()?.chunks_exact(width).enumerate().map(game);
        Ok(States::of(games.collect::<PyResult<_>>()?, Shape::of(&like.0)))
    }

    #[staticmethod]
    fn joined(parts: Vec<PyRef<States>>, like: &Position) -> PyResult<States> {
        check_size(parts.iter().map(|part| part.0.games.len()).sum())?;
        let slices: Vec<_> = parts.iter().map(|part| &part.0.games[..]).collect();
        Ok(States::of(slices.concat(), Shape::of(&like.0)))
    }

    fn __len__(&self) -> usize {
        self.0.games.len()
    }

    #[getter]
    fn players(&self) -> usize {
        self.0.shape.players
    }

    #[getter]
    fn is_advanced(&self) -> bool {
        self.0.shape.is_advanced
    }

    fn images<'py>(&self, symmetries: PyReadonlyArray1<'py, u8>) -> PyResult<Array<'py, i64>> {
        Ok(self.0.images(symmetries.as_slice()?).into_pyarray(symmetries.py()))
    }

    fn state(&self, row: usize) -> GameState {
        GameState(self.0.games[row])
    }

    fn take(&self, rows: PyReadonlyArray1<i64>) -> PyResult<States> {
        let rows = rows.as_slice()?;
        check_size(rows.len())?;
        Ok(States(self.0.with(rows.iter().map(|&row| self.0.games[row as usize]).collect())))
    }

    fn play(&self, py: Python, ids: PyReadonlyArray1<i64>) -> PyResult<States> {
        let ids = ids.as_slice()?;
        let played = py.detach(|| self.0.play(ids));
        played.map(States).map_err(|(row, cause)| illegal(format!("game {row}: {cause}")))
    }

    fn children<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Array<'py, i64>, Array<'py, i64>, States)> {
        let count = self.0.count_children();
        check_size(count)?;
        let states::Children { parents, actions, states } = py.detach(|| self.0.children(count));
        Ok((parents.into_pyarray(py), actions.into_pyarray(py), States(states)))
    }

    fn transformed(&self, symmetries: PyReadonlyArray1<u8>) -> PyResult<States> {
        let pairs = self.0.games.iter().zip(symmetries.as_slice()?);
        let images =
            pairs.map(|(game, &number)| game.transformed(&SYMMETRIES[usize::from(number)]));
        Ok(States(self.0.with(images.collect())))
    }

    /// For each row, the id that `answer` chooses with the row's seed, or else why there is none.
    fn answered(&self, answer: Answer, seeds: Vec<u64>) -> PyResult<Vec<(usize, Option<String>)>> {
        let answers = answer.answers()?;
        let chosen = |(row, (game, seed)): (_, (&rules::GameState, _))| match answers.action(
            row,
            game,
            &mut Rng::new(seed, 0),
        ) {
            Ok(action) => (game.position().named(action).id(), None),
            Err(cause) => (0, Some(cause.to_string())),
        };
        Ok(self.0.games.iter().zip(seeds).enumerate().map(chosen).collect())
    }

    fn observe(&self, py: Python, clock: bool, mut out: PyReadwriteArray2<u8>) -> PyResult<()> {
        out.as_slice_mut().map(|out| py.detach(|| self.0.observe(clock, out))).map_err(Into::into)
    }

    fn mask(&self, py: Python, mut out: PyReadwriteArray2<u8>) -> PyResult<()> {
        out.as_slice_mut().map(|out| py.detach(|| self.0.mask(out))).map_err(Into::into)
    }

    fn movers<'py>(&self, py: Python<'py>) -> Array<'py, i8> {
        self.each(py, |game| game.position().mover().index() as i8)
    }

    fn winners<'py>(&self, py: Python<'py>) -> Array<'py, i8> {
        let winner = |game: &rules::GameState| game.outcome().and_then(|outcome| outcome.winner);
        self.each(py, |game| winner(game).map_or(-1, |seat| seat.index() as i8))
    }

    fn over<'py>(&self, py: Python<'py>) -> Array<'py, bool> {
        self.each(py, rules::GameState::is_over)
    }

    /// The symmetry that takes each mover's target to the tower of its kind.
    fn frames<'py>(&self, py: Python<'py>) -> Array<'py, u8> {
        self.each(py, |game| {
            Frame::of(game.position().placing(RelativeSeat::MOVER).target).symmetry.number()
        })
    }

    /// By game, the seats in the order in which they will move.
    fn distances<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, u8>> {
        let distances = interruptible(py, None, |stop| {
            distance::prepare_all(&self.0.games, stop)?;
            Ok(self.0.distances())
        });
        Ok(distances?.into_pyarray(py))
    }
}
