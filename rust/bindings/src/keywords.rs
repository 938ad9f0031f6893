//! The keywords that name rules and set-ups, which `Rules` and `Position.start` share.

use pyo3::prelude::*;
use tactrics_core::rules::{House, Minority, Position, Rules, Standoff};

use crate::convert::{NotationError, misspelt, parsed, text};

// For each rule, None is the rulebook's, as it is wherever a function takes one.

pub fn mode(value: &Bound<PyAny>) -> PyResult<Minority> {
    if value.is_none() { Ok(Minority::Off) } else { parsed(value, "minority") }
}

pub fn is_advanced(value: &Bound<PyAny>) -> PyResult<bool> {
    if value.is_none() {
        return Ok(false);
    }
    match text(value, "variant")?.trim().to_lowercase().as_str() {
        "crossing" => Ok(false),
        "advanced" => Ok(true),
        other => Err(NotationError::new_err(format!(
            "variant: {:?} is not crossing or advanced",
            String::from_iter(other.chars().take(24))
        ))),
    }
}

pub fn house_rules(value: &Bound<PyAny>) -> PyResult<House> {
    if value.is_none() { Ok(House::RULEBOOK) } else { parsed(value, "house") }
}

pub fn standoff_rule(value: &Bound<PyAny>) -> PyResult<Standoff> {
    if value.is_none() { Ok(Standoff::Off) } else { parsed(value, "standoff") }
}

pub fn start_under(
    rules: Rules,
    players: Option<usize>,
    starts: Option<&Bound<PyAny>>,
    targets: Option<&Bound<PyAny>>,
) -> PyResult<Position> {
    let starts = starts.map(|starts| text(starts, "starts")).transpose()?;
    let targets = targets.map(|targets| text(targets, "targets")).transpose()?;
    rules.start(players, starts.as_deref(), targets.as_deref()).map_err(misspelt)
}
