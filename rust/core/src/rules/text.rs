//! What every reader of text in the core shares: its error, its limit, and tidying what people type.

use super::MAX_PLAYERS;
use crate::board::Tower;

/// The longest text, in bytes, that any reader in the core accepts.
const MAX_TEXT: usize = 4096;
/// How much of a text a message repeats.
const QUOTED_LETTERS: usize = 24;

/// Text that is not what it should be; the message names the field and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct NotationError(pub String);

macro_rules! refuse {
    ($($message:tt)*) => { return Err($crate::rules::NotationError(format!($($message)*))) };
}
pub(crate) use refuse;

/// A piece of the user's text for a message: short, on one line, with control codes escaped.
pub(crate) fn quoted(text: &str) -> String {
    let head: String = text.chars().take(QUOTED_LETTERS).flat_map(char::escape_debug).collect();
    format!("'{head}{}'", if text.chars().nth(QUOTED_LETTERS).is_some() { "..." } else { "" })
}

/// Lower case, without what word processors add or substitute, and without enclosing quotes.
pub(crate) fn tidied(text: &str) -> Result<String, NotationError> {
    if text.len() > MAX_TEXT {
        refuse!("the text has {} bytes; the limit is {MAX_TEXT}", text.len());
    }
    let mut tidy = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            // Marks that nobody sees: soft hyphens, joiners, and marks of direction and byte order.
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' => {}
            '\u{2060}'..='\u{2069}' | '\u{feff}' => {}
            '\u{2010}'..='\u{2015}' | '\u{2212}' => tidy.push('-'),
            '\u{2026}' => tidy.push_str("..."),
            _ => tidy.push(letter.to_ascii_lowercase()),
        }
    }
    Ok(unquoted(&tidy).to_owned())
}

pub(crate) fn unquoted(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || "\"'“”‘’".contains(c))
}

pub(crate) fn parse_towers(field: &str, text: &str) -> Result<Vec<Tower>, NotationError> {
    let mut towers = Vec::new();
    for letter in tidied(text)?.chars().filter(|&c| !c.is_whitespace() && c != ',') {
        let Some(tower) = Tower::from_letter(letter) else {
            refuse!("{field}: {letter:?} is not a tower; towers are a to s");
        };
        towers.push(tower);
    }
    if !(1..=MAX_PLAYERS).contains(&towers.len()) {
        refuse!("{field}: {} towers, but a game has 1 to {MAX_PLAYERS} seats", towers.len());
    }
    Ok(towers)
}
