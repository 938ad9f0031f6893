//! The explorer, proofs, and a person's rating.

use std::sync::Mutex;

use pyo3::prelude::*;
use pyo3::types::PyList;
use skillratings::Outcomes;
use skillratings::glicko2::{self, Glicko2Config, Glicko2Rating};
use tactrics_core::search::proof;
use tactrics_core::selfplay::explorer::{self, Results};

use crate::action::{self, Action};
use crate::bots::with_caches;
use crate::convert::unplayable;
use crate::game::GameState;
use crate::interrupt::{Tick, interruptible, locked};
use crate::position::Position;
use crate::stored::Games;

#[pyclass(frozen, module = "tactrics._native")]
pub struct Explorer(Mutex<explorer::Explorer>);

#[pymethods]
impl Explorer {
    #[new]
    fn new(depth: u64) -> Explorer {
        Explorer(Mutex::new(explorer::Explorer::new(depth)))
    }

    fn add(&self, py: Python, games: &Games) -> PyResult<()> {
        py.detach(|| locked(&self.0).add(&games.0)).map_err(unplayable)
    }

    fn sort(&self, py: Python) {
        py.detach(|| locked(&self.0).sort());
    }

    /// The turns, and for each the wins of six seats, the draws and the unfinished games.
    fn turns<'py>(
        &self,
        py: Python<'py>,
        position: &Position,
    ) -> PyResult<(Bound<'py, PyList>, Vec<Results>)> {
        let (turns, results): (Vec<_>, _) =
            py.detach(|| locked(&self.0).turns(&position.0)).into_iter().unzip();
        Ok((action::tuples(py, &position.0, &turns)?, results))
    }
}

/// A shortest turn with which the mover brings its routers home, if it has one.
#[pyfunction]
pub fn winning_turn(py: Python, position: &Position) -> PyResult<Option<Vec<Py<Action>>>> {
    let found = interruptible(py, None, |stop| {
        with_caches(|caches| proof::win_at_once(&position.0, &mut caches.gradients, stop))
    })?;
    found.map(|turn| action::objects(py, &mut { position.0 }, &turn)).transpose()
}

#[derive(IntoPyObject)]
pub struct Proof {
    /// The seat, and its turns.
    win: Option<(usize, u32)>,
    /// The mover's turns, and the replies that answer them.
    hold: Option<(usize, usize)>,
}

/// `best` is a legal and whole turn in `game`.
#[pyfunction]
pub fn prove(py: Python, game: &GameState, best: Vec<Py<Action>>, tick: Tick) -> PyResult<Proof> {
    let best = action::turn(*game.0.position(), &best)?;
    let found = interruptible(py, tick, |stop| {
        with_caches(|caches| proof::prove(&game.0, &best, &mut caches.gradients, stop))
    })?;
    let win = found.win.map(|(seat, turns)| (seat.index(), turns));
    Ok(Proof { win, hold: found.hold.map(|hold| (hold.turns, hold.replies)) })
}

/// A rating, its deviation and its volatility.
type Rated = (f64, f64, f64);

/// The player's after one game, in which it scored 1, 0.5 or 0.
#[pyfunction]
pub fn rated(player: Rated, opponent: Rated, score: f64) -> Rated {
    let [player, opponent] = [player, opponent].map(Glicko2Rating::from);
    let result = if score > 0.5 {
        Outcomes::WIN
    } else if score < 0.5 {
        Outcomes::LOSS
    } else {
        Outcomes::DRAW
    };
    let (after, _) = glicko2::glicko2(&player, &opponent, &result, &Glicko2Config::new());
    (after.rating, after.deviation, after.volatility)
}
