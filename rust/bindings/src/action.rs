//! `Action`.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyString, PyType};
use tactrics_core::board::action;

use crate::convert::{NotationError, parsed, symmetry, whole, wrong_type};

/// A rotation of one tower, or `end`. Make one from its name or id: `Action("i+")`, `Action(16)`.
#[pyclass(frozen, eq, ord, hash, module = "tactrics")]
#[derive(PartialEq, Eq, PartialOrd, Hash)]
pub struct Action(pub action::Action);

/// The one Python object of each action, by id.
#[inline]
pub fn all(py: Python<'_>) -> PyResult<&'static [Py<Action>]> {
    static ALL: PyOnceLock<Vec<Py<Action>>> = PyOnceLock::new();
    let make =
        || (0..).map_while(action::Action::from_id).map(|a| Py::new(py, Action(a))).collect();
    ALL.get_or_try_init(py, make).map(Vec::as_slice)
}

pub fn object(py: Python, action: action::Action) -> PyResult<Py<Action>> {
    Ok(all(py)?[usize::from(action.id())].clone_ref(py))
}

pub fn objects(py: Python, actions: &[action::Action]) -> PyResult<Vec<Py<Action>>> {
    actions.iter().map(|&action| object(py, action)).collect()
}

/// From an `Action`, its name or its id.
#[inline]
pub fn read(value: &Bound<PyAny>) -> PyResult<action::Action> {
    if let Ok(action) = value.cast_exact::<Action>() {
        return Ok(action.get().0);
    }
    if value.is_instance_of::<PyString>() {
        return parsed(value, "an action");
    }
    match whole(value, "an action's id", 0..=action::Action::END.id().into()) {
        Ok(id) => Ok(action::Action::from_id(id as usize).expect("ids run to 38")),
        Err(error) if error.is_instance_of::<PyTypeError>(value.py()) => {
            Err(wrong_type("an action", "an Action, its id or its name", value))
        }
        Err(error) => Err(NotationError::new_err(error.value(value.py()).to_string())),
    }
}

#[pymethods]
impl Action {
    #[new]
    fn new(action: &Bound<PyAny>) -> PyResult<Py<Action>> {
        object(action.py(), read(action)?)
    }

    /// The tower's letter, or None for `end`.
    #[getter]
    fn tower(&self) -> Option<String> {
        self.0.tower().map(|tower| tower.to_string())
    }

    /// Whether the tower turns clockwise, or None for `end`.
    #[getter]
    fn clockwise(&self) -> Option<bool> {
        self.0.tower().map(|_| !self.0.is_anticlockwise())
    }

    /// The same action under one of the board's symmetries, as in `Position.transformed`.
    fn transformed(&self, symmetry: &Bound<PyAny>) -> PyResult<Py<Action>> {
        object(symmetry.py(), self::symmetry(symmetry)?.action(self.0))
    }

    fn __index__(&self) -> u8 {
        self.0.id()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Action('{}')", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (u8,)) {
        (py.get_type::<Action>(), (self.0.id(),))
    }
}
