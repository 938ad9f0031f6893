//! Functions of a position: perft and the distance tables. And the board's shape, for drawing.

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use tactrics_core::board::symmetry::{SYMMETRIES, Symmetry};
use tactrics_core::board::{CELL_BITS, CELLS, Tower, cell_of_bit, shape};
use tactrics_core::distance as tables;
use tactrics_core::platform::cpu;
use tactrics_core::rules::perft::{self as counting, MAX_DEPTH};
use tactrics_core::rules::{Placing, RelativeSeat, Seat};

use crate::action::{self, Action};
use crate::convert::{SettingError, any_seat, tower, whole};
use crate::interrupt::interruptible;
use crate::position::Position;

/// The number of legal sequences of exactly `depth` actions.
#[pyfunction]
pub fn perft(position: &Position, depth: &Bound<PyAny>) -> PyResult<u64> {
    let plies = whole(depth, "depth", 0..=MAX_DEPTH.into())? as u32;
    interruptible(depth.py(), None, |stop| counting::perft(&position.0, plies, stop))
}

fn prepare(py: Python, position: &Position) -> PyResult<()> {
    if tables::is_ready(&position.0) {
        return Ok(());
    }
    interruptible(py, None, |stop| tables::prepare(&position.0, stop))
}

/// The fewest actions that bring a seat home on an otherwise empty board.
#[pyfunction]
#[pyo3(signature = (position, seat=Seat::A), text_signature = "(position, seat=0)")]
pub fn distance(
    py: Python,
    position: &Position,
    #[pyo3(from_py_with = any_seat)] seat: Seat,
) -> PyResult<u8> {
    let seat = position.seat(seat)?;
    prepare(py, position)?;
    Ok(position.0.distance(seat))
}

/// The steps across sides of cells that take a seat's routers on to its target's ring: all six, or
/// under the house rule `goal` the nearest so many.
#[pyfunction]
#[pyo3(signature = (position, seat=Seat::A), text_signature = "(position, seat=0)")]
pub fn pips(position: &Position, #[pyo3(from_py_with = any_seat)] seat: Seat) -> PyResult<u8> {
    Ok(position.0.pips(position.seat(seat)?))
}

/// A shortest list of actions that wins a one-player position.
#[pyfunction]
pub fn solve(py: Python, position: &Position) -> PyResult<Vec<Py<Action>>> {
    let players = position.0.players();
    if players != 1 {
        let message =
            format!("only a one-player position can be solved; this has {players} players");
        return Err(SettingError::new_err(message));
    }
    prepare(py, position)?;
    action::objects(
        py,
        &mut { position.0 },
        &tables::solve(position.0.placing(RelativeSeat::MOVER)),
    )
}

/// A one-player position exactly `par` actions from the corner `l`, drawn by `seed`.
#[pyfunction]
#[pyo3(signature = (par, seed=0))]
pub fn puzzle(
    par: &Bound<PyAny>,
    #[pyo3(from_py_with = any_seed)] seed: u64,
) -> PyResult<Position> {
    let (py, par) = (par.py(), whole(par, "par", 1..=tables::MAX_DISTANCE.into())? as u8);
    interruptible(py, None, |stop| tables::puzzle(par, seed, stop)).map(Position)
}

fn any_seed(seed: &Bound<PyAny>) -> PyResult<u64> {
    whole(seed, "seed", 0..=u64::MAX)
}

/// Whether `distance` would answer at once.
#[pyfunction]
pub fn tables_ready(position: &Position) -> bool {
    tables::is_ready(&position.0)
}

/// The table that has a seat's distances, and where each cell goes before it is looked up. The
/// index of six rising cells is the sum of `comb(cell, place)`, with places from 1.
#[pyfunction]
pub fn distance_table<'py>(
    py: Python<'py>,
    position: &Position,
    #[pyo3(from_py_with = any_seat)] seat: Seat,
) -> PyResult<(Bound<'py, PyBytes>, Vec<usize>)> {
    let placing = position.0.placing(position.0.relative(position.seat(seat)?));
    prepare(py, position)?;
    let (distances, symmetry) = tables::table(placing);
    Ok((PyBytes::new(py, distances), images(symmetry)))
}

fn images(symmetry: &Symmetry) -> Vec<usize> {
    CELL_BITS.map(|bit| cell_of_bit(symmetry.cells(1 << bit).trailing_zeros())).to_vec()
}

/// Builds a table past the cache, for benchmarks, and gives its greatest distance.
#[pyfunction]
pub fn build_table(target: &Bound<PyAny>) -> PyResult<u8> {
    let (py, target) = (target.py(), tower(target)?);
    interruptible(py, None, |stop| {
        Ok(tables::build_table(tables::Home { target, goal: 6 }, stop)?
            .iter()
            .copied()
            .fold(0, u8::max))
    })
}

#[pyfunction]
pub fn cpu_level() -> String {
    format!("{:?}", *cpu::LEVEL).to_lowercase()
}

/// Points are pairs of x, in half edges, and y, in rows.
#[derive(IntoPyObject)]
pub struct Geometry {
    /// Each cell's corners, tip first.
    cells: Vec<[(usize, usize); 3]>,
    towers: Vec<(usize, usize)>,
    /// By symmetry, where each cell goes.
    images: Vec<Vec<usize>>,
    /// By target, the pips of a router on each cell.
    pips: Vec<Vec<usize>>,
}

#[pyfunction]
pub fn geometry() -> Geometry {
    let pair = |point: shape::Point| (point.x, point.y);
    let pips = |target| {
        let alone = |bit: u8| Placing { routers: 1 << bit, target, goal: 6 };
        CELL_BITS.map(|bit| alone(bit).pips().into()).to_vec()
    };
    Geometry {
        cells: (0..CELLS).map(|cell| shape::corners(cell).map(pair)).collect(),
        towers: Tower::all().map(shape::point).map(pair).collect(),
        images: SYMMETRIES.iter().map(images).collect(),
        pips: Tower::all().map(pips).collect(),
    }
}
