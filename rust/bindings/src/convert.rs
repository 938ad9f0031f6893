//! Python values in, and Python errors out.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyString};
use tactrics_core::board::Tower;
use tactrics_core::board::symmetry::{SYMMETRIES, Symmetry};
use tactrics_core::eval::network::Unusable;
use tactrics_core::platform::refusal;
use tactrics_core::rules::{self, MAX_PLAYERS, Seat};
use tactrics_core::selfplay::Unplayable;

pyo3::import_exception!(tactrics.errors, BotError);
pyo3::import_exception!(tactrics.errors, DataError);
pyo3::import_exception!(tactrics.errors, IllegalActionError);
pyo3::import_exception!(tactrics.errors, NotationError);
pyo3::import_exception!(tactrics.errors, ResourceError);
pyo3::import_exception!(tactrics.errors, SettingError);

pub fn wrong_type(name: &str, wanted: &str, value: &Bound<PyAny>) -> PyErr {
    let found = value.get_type().name().map_or(String::new(), |name| name.to_string());
    PyTypeError::new_err(format!("{name} must be {wanted}, not {found}"))
}

pub fn illegal(error: impl Display) -> PyErr {
    IllegalActionError::new_err(error.to_string())
}

pub fn misspelt(error: rules::NotationError) -> PyErr {
    NotationError::new_err(error.0)
}

/// Runs work for which the system may refuse memory or threads.
pub fn granted<R>(work: impl FnOnce() -> R) -> PyResult<R> {
    refusal::catch(work).map_err(|refused| ResourceError::new_err(refused.to_string()))
}

pub fn unplayable(error: Unplayable) -> PyErr {
    DataError::new_err(error.to_string())
}

pub fn unsuitable(cause: Unusable) -> PyErr {
    SettingError::new_err(cause.0)
}

/// Python's bool, or NumPy's, which passes for an integer before NumPy 2.3.
fn is_bool(value: &Bound<PyAny>) -> bool {
    !value.is_exact_instance_of::<PyInt>() && value.extract::<bool>().is_ok()
}

/// An integer of any kind, but no bool, within `range`.
pub fn whole(value: &Bound<PyAny>, name: &str, range: RangeInclusive<u64>) -> PyResult<u64> {
    let number = match value.extract::<u64>() {
        // Asking NumPy's integers whether they are bools is slow, and only 0 and 1 can be.
        Ok(number) if number > 1 || !is_bool(value) => Some(number),
        Err(error) if error.is_instance_of::<PyOverflowError>(value.py()) => None,
        _ => return Err(wrong_type(name, "an integer", value)),
    };
    number.filter(|n| range.contains(n)).ok_or_else(|| {
        let given =
            value.extract::<i64>().map_or(String::new(), |number| format!(", not {number}"));
        SettingError::new_err(format!(
            "{name} must be from {} to {}{given}",
            range.start(),
            range.end()
        ))
    })
}

#[pyfunction]
pub fn check_whole(value: &Bound<PyAny>, name: &str, least: u64, most: u64) -> PyResult<u64> {
    whole(value, name, least..=most)
}

pub fn text<'a>(value: &'a Bound<PyAny>, name: &str) -> PyResult<Cow<'a, str>> {
    let string = value.cast::<PyString>().map_err(|_| wrong_type(name, "a string", value))?;
    Ok(string.to_string_lossy())
}

pub fn parsed<T>(value: &Bound<PyAny>, name: &str) -> PyResult<T>
where
    T: FromStr<Err = rules::NotationError>,
{
    text(value, name)?.parse().map_err(misspelt)
}

pub fn tower(value: &Bound<PyAny>) -> PyResult<Tower> {
    parsed(value, "a tower")
}

pub fn symmetry(value: &Bound<PyAny>) -> PyResult<&'static Symmetry> {
    Ok(&SYMMETRIES[whole(value, "symmetry", 0..=SYMMETRIES.len() as u64 - 1)? as usize])
}

/// A seat of the largest table. `Position::seat` says whether a game has it.
pub fn any_seat(value: &Bound<PyAny>) -> PyResult<Seat> {
    let index = whole(value, "a seat", 0..=MAX_PLAYERS as u64 - 1)?;
    Ok(Seat::from_index(index as usize).expect("the range was checked"))
}

/// Runs `speak` in the language of `translate`, a Python function as `gettext`, or else in English.
pub fn spoken<R>(
    translate: Option<&Bound<PyAny>>,
    speak: impl FnOnce(rules::Language) -> R,
) -> PyResult<R> {
    let failure = std::cell::Cell::new(None);
    let said = speak(&|sentence| match translate {
        None => sentence.to_owned(),
        Some(translate) => (translate.call1((sentence,)).and_then(|text| text.extract()))
            .unwrap_or_else(|error| {
                failure.set(Some(error));
                String::new()
            }),
    });
    failure.take().map_or(Ok(said), Err)
}
