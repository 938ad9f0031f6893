//! Finished games, as columns of bytes.

use bytemuck::{Pod, bytes_of, cast_slice, pod_collect_to_vec};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use tactrics_core::distance;
use tactrics_core::selfplay::{self, Tally};

use crate::convert::{DataError, unplayable};
use crate::game::GameState;
use crate::interrupt::interruptible;

#[pyclass(frozen, module = "tactrics._native")]
pub struct Games(pub selfplay::Games);

fn column<T: Pod>(columns: &Bound<PyDict>, name: &str) -> PyResult<Vec<T>> {
    Ok(pod_collect_to_vec(columns.as_any().get_item(name)?.cast::<PyBytes>()?.as_bytes()))
}

/// Converts the core's columns to native-endian bytes by their names, and back.
macro_rules! columns {
    ($($name:ident),*) => {
        fn read(starts: &[PyRef<GameState>], columns: &Bound<PyDict>) -> PyResult<selfplay::Games> {
            let starts = starts.iter().map(|start| start.0).collect();
            Ok(selfplay::Games { starts, $($name: column(columns, stringify!($name))?),* })
        }

        fn write(games: &selfplay::Games, columns: &Bound<PyDict>) -> PyResult<()> {
            let bytes = |column| PyBytes::new(columns.py(), column);
            $(columns.set_item(stringify!($name), bytes(cast_slice(&games.$name)))?;)*
            Ok(())
        }
    };
}
columns! {
    start_indices, numbers, actions, ends, winners, reasons, turns, yielded, chances, random, targets
}

#[pymethods]
impl Games {
    #[new]
    fn new(starts: Vec<PyRef<GameState>>, columns: &Bound<PyDict>) -> PyResult<Games> {
        let games = read(&starts, columns)?;
        let sound = games.is_sound().then_some(Games(games));
        sound.ok_or_else(|| DataError::new_err("the columns do not fit together"))
    }

    fn columns<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let columns = PyDict::new(py);
        write(&self.0, &columns).map(|()| columns)
    }

    /// What the `start_indices` point into.
    fn starts(&self) -> Vec<GameState> {
        self.0.starts.iter().copied().map(GameState).collect()
    }

    /// Every seat's distance after each turn of each game.
    fn distances<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let mut distances = Vec::new();
        let replayed = interruptible(py, None, |stop| {
            distance::prepare_all(&self.0.starts, stop)?;
            Ok(self.0.iter().try_for_each(|game| game.distances(&mut distances)))
        });
        replayed?.map(|()| PyBytes::new(py, &distances)).map_err(unplayable)
    }

    /// For `Tally.absorb`.
    fn digest(&self, py: Python, are_random: bool) -> [Vec<u8>; 3] {
        let Tally { totals, courses, openings } = py.detach(|| Tally::of(&self.0, are_random));
        [bytes_of(&totals), cast_slice(&courses), cast_slice(&openings)].map(<[u8]>::to_vec)
    }

    /// A hash of each game's course.
    fn courses<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        let courses = py.detach(|| self.0.courses(false));
        PyBytes::new(py, cast_slice(&Vec::from_iter(courses.iter().map(|course| course.key))))
    }

    /// These games, and then `more`.
    fn joined(&self, more: &Games) -> Games {
        Games(self.0.joined(&more.0))
    }

    fn __len__(&self) -> usize {
        self.0.ends.len()
    }
}
