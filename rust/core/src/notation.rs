//! Actions and positions as text. Readers are lenient about how people type; writers write one form.

use std::fmt;
use std::str::FromStr;

use crate::action::Action;
use crate::board::{CELL_BITS, ROW_LENGTHS, Tower};
use crate::position::{CONTROLLERS, MAX_PLAYERS, Minority, Position};
use crate::setup::{MAX_TURN, Seat, Setup};

/// The longest text, in bytes, that any reader in the core accepts.
pub const MAX_TEXT: usize = 4096;

/// Text that is not what it should be; the message names the field and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct NotationError(pub String);

macro_rules! refuse {
    ($($message:tt)*) => { return Err($crate::notation::NotationError(format!($($message)*))) };
}
pub(crate) use refuse;

pub fn seat_letter(seat: usize) -> char {
    (b'A' + seat as u8) as char
}

/// A piece of the user's text for a message: short, on one line, with control codes escaped.
pub(crate) fn quoted(text: &str) -> String {
    let head: String = text.chars().take(24).flat_map(char::escape_debug).collect();
    format!("'{head}{}'", if text.chars().nth(24).is_some() { "..." } else { "" })
}

/// Lower case, without what word processors add or substitute, and without enclosing quotes.
pub(crate) fn tidied(text: &str) -> Result<String, NotationError> {
    if text.len() > MAX_TEXT {
        refuse!("the text has {} bytes; the limit is {MAX_TEXT}", text.len());
    }
    let mut tidy = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '\u{feff}' | '\u{200b}' => {}
            '\u{2010}'..='\u{2015}' | '\u{2212}' => tidy.push('-'),
            '\u{2026}' => tidy.push_str("..."),
            _ => tidy.push(letter.to_ascii_lowercase()),
        }
    }
    Ok(tidy.trim_matches(|c: char| c.is_whitespace() || "\"'“”‘’".contains(c)).to_owned())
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

impl FromStr for Tower {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Tower, NotationError> {
        match tidied(text)?.parse().ok().and_then(Tower::from_letter) {
            Some(tower) => Ok(tower),
            None => refuse!("{} is not a tower; towers are a to s", quoted(text)),
        }
    }
}

impl FromStr for Action {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Action, NotationError> {
        let name: Vec<char> = tidied(text)?.chars().filter(|c| !c.is_whitespace()).collect();
        let action = match name[..] {
            ['e', 'n', 'd'] => Some(Action::END),
            [letter, sign @ ('+' | '-')] => {
                Tower::from_letter(letter).map(|tower| Action::turn(tower, sign == '-'))
            }
            _ => None,
        };
        let Some(action) = action else {
            refuse!(
                "{} is not an action: write a tower, a to s, then + or -; or end",
                quoted(text)
            );
        };
        Ok(action)
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.tower() {
            Some(tower) => write!(f, "{tower}{}", if self.is_anticlockwise() { '-' } else { '+' }),
            None => f.write_str("end"),
        }
    }
}

impl FromStr for Minority {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Minority, NotationError> {
        Ok(match tidied(text)?.as_str() {
            "off" => Minority::Off,
            "turn" => Minority::Turn,
            "action" => Minority::Action,
            _ => refuse!("minority rule: {} is not off, turn or action", quoted(text)),
        })
    }
}

impl fmt::Display for Minority {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Minority::Off => "off",
            Minority::Turn => "turn",
            Minority::Action => "action",
        })
    }
}

fn read_board(text: &str, seats: &mut [Seat]) -> Result<(), NotationError> {
    let rows: Vec<&str> = text.split('/').collect();
    if rows.len() != ROW_LENGTHS.len() {
        refuse!("board: {} rows, not 6", rows.len());
    }
    for (number, (row, length)) in (1..).zip(rows.iter().zip(ROW_LENGTHS)) {
        if row.chars().count() != length {
            refuse!("board: row {number} has {} cells, not {length}", row.chars().count());
        }
    }
    let players = seats.len();
    for (letter, bit) in rows.concat().chars().zip(CELL_BITS).filter(|&(c, _)| c != '.') {
        let Some(seat) = "abcdef".find(letter) else {
            refuse!("board: {letter:?} is neither '.' nor a seat, A to F");
        };
        let Some(Seat { routers, .. }) = seats.get_mut(seat) else {
            refuse!("targets: {players} given, but the board has a seat {}", seat_letter(seat));
        };
        *routers |= 1 << bit;
    }
    Ok(())
}

fn read_number(field: &str, text: &str) -> Result<u64, NotationError> {
    match text.parse() {
        Ok(number) if !text.starts_with('+') => Ok(number),
        _ => refuse!("{field}: {} is not a whole number up to {MAX_TURN}", quoted(text)),
    }
}

/// Reads the last field into `seats`, and gives the mode and whether the turn is paid for.
fn read_minority(text: &str, seats: &mut [Seat]) -> Result<(Minority, bool), NotationError> {
    let (text, paid) = text.strip_suffix('!').map_or((text, false), |rest| (rest, true));
    let (mode, digits) = text.split_once(':').unwrap_or((text, ""));
    let minority = mode.parse()?;
    if minority == Minority::Off && text != mode {
        refuse!("minority rule: mode off has no controllers");
    }
    if minority != Minority::Off && digits.chars().count() != seats.len() {
        let example = "2".repeat(seats.len());
        refuse!("minority rule: give each seat's controllers, as in {minority}:{example}");
    }
    for (seat, digit) in seats.iter_mut().zip(digits.chars()) {
        match digit.to_digit(10) {
            Some(count) if count <= CONTROLLERS.into() => seat.controllers = count as u8,
            _ => refuse!("minority rule: a seat has 0, 1 or 2 controllers, not {digit:?}"),
        }
    }
    Ok((minority, paid))
}

impl FromStr for Position {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Position, NotationError> {
        let mut tidy = tidied(text)?.split_whitespace().collect::<Vec<_>>().join(" ");
        for (loose, tight) in [(" /", "/"), ("/ ", "/"), (" :", ":"), (": ", ":"), (" !", "!")] {
            tidy = tidy.replace(loose, tight);
        }
        let fields: Vec<&str> = tidy.split_whitespace().collect();
        let [board, targets, turn, used, rule] = fields[..] else {
            refuse!(
                "a position has 5 fields (board, targets, turn, actions used, minority rule), not {}",
                fields.len()
            );
        };
        let empty = |target| Seat { routers: 0, target, controllers: 0 };
        let mut seats: Vec<Seat> =
            parse_towers("targets", targets)?.into_iter().map(empty).collect();
        read_board(board, &mut seats)?;
        let (turn, used) = (read_number("turn", turn)?, read_number("actions used", used)?);
        let (minority, paid) = read_minority(rule, &mut seats)?;
        Setup { seats, turn, used, minority, paid }.validate()
    }
}

impl Position {
    /// The seat whose router stands on `cell`.
    pub fn owner(&self, cell: usize) -> Option<usize> {
        (0..self.players()).find(|&seat| self.routers(seat) >> CELL_BITS[cell] & 1 == 1)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut cells = (0..).map(|cell| self.owner(cell).map_or('.', seat_letter));
        let rows = ROW_LENGTHS.map(|length| cells.by_ref().take(length).collect::<String>());
        write!(f, "{} ", rows.join("/"))?;
        (0..self.players()).try_for_each(|seat| write!(f, "{}", self.target(seat)))?;
        write!(f, " {} {} {}", self.turn, self.used, self.minority)?;
        if self.minority != Minority::Off {
            f.write_str(":")?;
            (0..self.players()).try_for_each(|seat| write!(f, "{}", self.controllers(seat)))?;
        }
        f.write_str(if self.paid { "!" } else { "" })
    }
}
