//! The options of `Position.svg`.

use pyo3::prelude::*;
use pyo3::types::PyString;
use tactrics_core::rules::{COLOURS, Mark};

use crate::convert::{NotationError, SettingError, misspelt};

/// Each seat's place among the colours.
pub fn paints(colours: Option<Vec<String>>, players: usize) -> PyResult<Vec<usize>> {
    let names = COLOURS.map(|(name, _)| name);
    let place = |colour: &String| names.iter().position(|name| name == colour);
    let places: Option<Vec<usize>> = match colours {
        Some(colours) => colours.iter().map(place).collect(),
        None => Some((0..players).collect()),
    };
    let wrong = || format!("give each seat one of the colours {}", names.join(", "));
    places.filter(|places| places.len() == players).ok_or_else(|| SettingError::new_err(wrong()))
}

/// From a list, or from one text with spaces or commas. The `end` of a turn draws nothing.
pub fn marks(given: Option<&Bound<PyAny>>, are_arrows: bool) -> PyResult<Vec<Mark>> {
    let texts: Vec<String> = match given {
        None => Vec::new(),
        Some(text) if text.is_instance_of::<PyString>() => vec![text.to_string()],
        Some(list) => {
            list.try_iter()?.map(|item| Ok(item?.to_string())).collect::<PyResult<_>>()?
        }
    };
    let words = texts.iter().flat_map(|text| text.split([' ', ',']));
    let mark = |word: &str| match word.parse::<Mark>().map_err(misspelt)? {
        mark if mark.is_arrow() == are_arrows => Ok(mark),
        _ if are_arrows => Err(NotationError::new_err(format!("{word} is a mark, not an arrow"))),
        _ => Err(NotationError::new_err(format!("{word} is an arrow, not a mark"))),
    };
    words.filter(|&word| !matches!(word, "" | "end")).map(mark).collect()
}
