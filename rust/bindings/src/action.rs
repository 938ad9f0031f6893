//! `Action`.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pyclass::CompareOp;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyList, PyString, PyTuple, PyType};
use tactrics_core::board::action::{self, Turn};
use tactrics_core::board::{Tower, cell_of_bit};
use tactrics_core::rules::{self, IllegalAction, NamedAction, Ride};

use crate::convert::{NotationError, illegal, parsed, symmetry, whole, wrong_type};

/// A rotation, `end` or a rider's action. Make one from its name or id: `Action("i+")`, `Action(16)`.
///
/// It equals its name, so that `"i+" in position.legal_actions()` holds.
#[pyclass(frozen, module = "tactrics")]
pub struct Action(pub NamedAction);

/// The one Python object of each rotation and of `end`, by id.
pub fn all(py: Python<'_>) -> PyResult<&'static [Py<Action>]> {
    static ALL: PyOnceLock<Vec<Py<Action>>> = PyOnceLock::new();
    let make = || (0..).map_while(NamedAction::from_id).map(|a| Py::new(py, Action(a))).collect();
    ALL.get_or_try_init(py, make).map(Vec::as_slice)
}

pub fn object(py: Python, named: NamedAction) -> PyResult<Py<Action>> {
    match named {
        NamedAction::Plain(action) => Ok(all(py)?[usize::from(action.id())].clone_ref(py)),
        NamedAction::Ride(_) => Py::new(py, Action(named)),
    }
}

/// Legal actions that follow one another from `position`, which they move on.
pub fn objects(
    py: Python,
    position: &mut rules::Position,
    actions: &[action::Action],
) -> PyResult<Vec<Py<Action>>> {
    let played = |&action| {
        let named = position.named(action);
        *position = position.after(action);
        object(py, named)
    };
    actions.iter().map(played).collect()
}

/// Whole turns from `position`, each as a tuple.
pub fn tuples<'py>(
    py: Python<'py>,
    position: &rules::Position,
    turns: &[Turn],
) -> PyResult<Bound<'py, PyList>> {
    let (plain, list) = (all(py)?, PyList::empty(py));
    for turn in turns {
        let tuple = match turn.iter().any(|action| action.ride().is_some()) {
            true => PyTuple::new(py, objects(py, &mut { *position }, turn)?)?,
            false => PyTuple::new(py, turn.iter().map(|action| &plain[usize::from(action.id())]))?,
        };
        // The collector would walk each tuple once before it untracks it: a third of all the time.
        // SAFETY: it is a live tuple, and an `Action` refers to nothing, so it is in no cycle.
        unsafe { pyo3::ffi::PyObject_GC_UnTrack(tuple.as_ptr().cast()) };
        list.append(tuple)?;
    }
    Ok(list)
}

/// The actions in a text such as "k+ k+", or in a list or tuple; nothing if `value` is one action.
#[pyfunction]
pub fn several<'py>(value: &Bound<'py, PyAny>) -> PyResult<Option<Vec<Bound<'py, PyAny>>>> {
    if value.is_instance_of::<PyTuple>() || value.is_instance_of::<PyList>() {
        return value.extract().map(Some);
    }
    let Ok(text) = value.cast::<PyString>() else { return Ok(None) };
    let text = text.to_string_lossy();
    let names = rules::names_in(&text);
    let object = |name: &&str| PyString::new(value.py(), name).into_any();
    Ok((names.len() > 1).then(|| names.iter().map(object).collect()))
}

/// The other way round.
pub fn turn(mut position: rules::Position, named: &[Py<Action>]) -> PyResult<Turn> {
    let played = |named: &Py<Action>| {
        let action = position.resolved(named.get().0)?;
        position = position.play(action)?;
        Ok(action)
    };
    named
        .iter()
        .take(rules::MAX_ACTIONS.into())
        .map(played)
        .collect::<Result<_, IllegalAction>>()
        .map_err(illegal)
}

/// The legal actions, in order of id.
pub fn legal(py: Python, position: &rules::Position) -> PyResult<Vec<Py<Action>>> {
    let mut named = Vec::from_iter(position.choices().map(|action| position.named(action)));
    named.sort_by_key(|action| action.id());
    named.into_iter().map(|action| object(py, action)).collect()
}

fn number(value: &Bound<PyAny>) -> PyResult<usize> {
    whole(value, "an action's id", 0..=NamedAction::IDS as u64 - 1).map(|id| id as usize).map_err(
        |error| {
            if error.is_instance_of::<PyTypeError>(value.py()) {
                return wrong_type("an action", "an Action, its id or its name", value);
            }
            NotationError::new_err(error.value(value.py()).to_string())
        },
    )
}

fn with_id(id: usize) -> PyResult<NamedAction> {
    NamedAction::from_id(id).ok_or_else(|| {
        NotationError::new_err(format!(
            "an action's id must be from 0 to 38, not {id}, which is a slot: it has a meaning only in a position of Crossing Advanced"
        ))
    })
}

/// From an `Action`, its name or its id.
pub fn read(value: &Bound<PyAny>) -> PyResult<NamedAction> {
    if let Ok(action) = value.cast_exact::<Action>() {
        return Ok(action.get().0);
    }
    if value.is_instance_of::<PyString>() {
        parsed(value, "an action")
    } else {
        with_id(number(value)?)
    }
}

/// The same, or from a slot, as an action in `position`. A ride must be legal to be one.
#[inline]
pub fn read_in(
    value: &Bound<PyAny>,
    position: &rules::Position,
) -> PyResult<Result<action::Action, IllegalAction>> {
    if position.is_advanced()
        && let Some(slot) = number(value).ok().and_then(action::Action::from_slot)
    {
        return Ok(Ok(slot));
    }
    Ok(position.resolved(read(value)?))
}

#[derive(IntoPyObject)]
pub enum Place {
    Cell(usize),
    Tower(String),
}

impl Place {
    pub fn cell(bit: impl Into<u32>) -> Place {
        Place::Cell(cell_of_bit(bit.into()))
    }

    pub fn tower(tower: Tower) -> Place {
        Place::Tower(tower.to_string())
    }
}

impl Action {
    fn rotation(&self) -> Option<action::Action> {
        match self.0 {
            NamedAction::Plain(action) => action.tower().map(|_| action),
            NamedAction::Ride(_) => None,
        }
    }
}

#[pymethods]
impl Action {
    #[new]
    fn new(action: &Bound<PyAny>) -> PyResult<Py<Action>> {
        object(action.py(), read(action)?)
    }

    /// "rotation" or "end"; or for a rider "move", "claim", "capture" or "withdrawal".
    #[getter]
    fn kind(&self) -> &'static str {
        match self.0 {
            NamedAction::Plain(action::Action::END) => "end",
            NamedAction::Plain(_) => "rotation",
            NamedAction::Ride(Ride::Move { .. }) => "move",
            NamedAction::Ride(Ride::Claim { ousted: None, .. }) => "claim",
            NamedAction::Ride(Ride::Claim { .. }) => "capture",
            NamedAction::Ride(Ride::Withdraw { .. }) => "withdrawal",
        }
    }

    /// The letter of the tower that turns, or None if none does.
    #[getter]
    fn tower(&self) -> Option<String> {
        Some(self.rotation()?.tower()?.to_string())
    }

    /// Whether the tower turns clockwise, or None if none turns.
    #[getter]
    fn clockwise(&self) -> Option<bool> {
        self.rotation().map(|action| !action.is_anticlockwise())
    }

    /// The cells and towers that a rider's action names, in order: `(18, "i", 36)` for `18>i>36`.
    #[getter]
    fn places<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let places = match self.0 {
            NamedAction::Plain(_) => Vec::new(),
            NamedAction::Ride(Ride::Move { from, to }) => vec![Place::cell(from), Place::cell(to)],
            NamedAction::Ride(Ride::Withdraw { tower, to }) => {
                vec![Place::tower(tower), Place::cell(to)]
            }
            NamedAction::Ride(Ride::Claim { from, tower, ousted }) => {
                [Place::cell(from), Place::tower(tower)]
                    .into_iter()
                    .chain(ousted.map(Place::cell))
                    .collect()
            }
        };
        PyTuple::new(py, places)
    }

    /// The same action under one of the board's symmetries, as in `Position.transformed`.
    fn transformed(&self, symmetry: &Bound<PyAny>) -> PyResult<Py<Action>> {
        object(symmetry.py(), self.0.transformed(self::symmetry(symmetry)?))
    }

    fn __richcmp__(&self, other: &Bound<PyAny>, op: CompareOp) -> Py<PyAny> {
        let (py, is_equality) = (other.py(), matches!(op, CompareOp::Eq | CompareOp::Ne));
        let order = match (other.cast_exact::<Action>(), other.cast::<PyString>()) {
            (Ok(other), _) => self.0.id().cmp(&other.get().0.id()),
            (_, Ok(name)) if is_equality => {
                self.0.to_string().as_str().cmp(&name.to_string_lossy())
            }
            _ => return py.NotImplemented(),
        };
        PyBool::new(py, op.matches(order)).to_owned().into_any().unbind()
    }

    /// That of its name, as equal things must have.
    fn __hash__(&self, py: Python) -> PyResult<isize> {
        static PLAIN: PyOnceLock<Vec<isize>> = PyOnceLock::new();
        let hash = |named: NamedAction| PyString::new(py, &named.to_string()).hash();
        let plain = || (0..).map_while(NamedAction::from_id).map(hash).collect();
        PLAIN
            .get_or_try_init(py, plain)?
            .get(self.0.id())
            .map_or_else(|| hash(self.0), |&known| Ok(known))
    }

    fn __index__(&self) -> usize {
        self.0.id()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Action('{}')", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (usize,)) {
        (py.get_type::<Action>(), (self.0.id(),))
    }
}
