//! Actions and positions as text. Readers are lenient about how people type; writers write one form.

use std::fmt;
use std::str::FromStr;

use super::named::Place;
use super::text::{NotationError, parse_towers, quoted, refuse, tidied};
use super::{MAX_TURN, Minority, Position, Riders, Seat, SeatSetup, Setup};
use crate::board::action::Action;
use crate::board::{CELL_BITS, ROW_LENGTHS, Tower, bits, cell_of_bit};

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
            None if *self == Action::END => f.write_str("end"),
            None => write!(f, "slot {}", self.slot()),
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

fn read_board(text: &str, seats: &mut [SeatSetup]) -> Result<(), NotationError> {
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
        let Some(SeatSetup { routers, .. }) = seats.get_mut(seat) else {
            refuse!("targets: {players} given, but the board has a seat {}", Seat(seat as u8));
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

/// Reads the fifth field into `setup`.
fn read_minority(text: &str, setup: &mut Setup) -> Result<(), NotationError> {
    let seats = &mut setup.seats;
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
            Some(count) => seat.controllers = count as u8,
            None => refuse!("minority rule: a seat's controllers are a digit, not {digit:?}"),
        }
    }
    (setup.minority, setup.paid) = (minority, paid);
    Ok(())
}

fn read_riders(text: &str, seats: &[SeatSetup]) -> Result<Riders, NotationError> {
    let (lists, mut riders) = (Vec::from_iter(text.split('/')), Riders::in_play());
    if lists.len() != seats.len() {
        refuse!(
            "riders: give a list for each of {} seats, with / between and - for none",
            seats.len()
        );
    }
    for (seat, list) in (0..).map(Seat).zip(lists).filter(|&(_, list)| list != "-") {
        for name in list.split(',') {
            match Place::read(name) {
                Some(Place::Cell(bit)) if riders.mounted >> bit & 1 == 0 => {
                    if seats[seat.index()].routers >> bit & 1 == 0 {
                        refuse!("riders: {seat} has no router on cell {name}");
                    }
                    riders.mounted |= 1 << bit;
                }
                Some(Place::Tower(tower)) if riders.owner(tower).is_none() => {
                    riders.set_owner(tower, Some(seat))
                }
                Some(_) => refuse!("riders: {name} is given twice"),
                None => refuse!("riders: {} is neither a cell, 0 to 53, nor a tower", quoted(name)),
            }
        }
    }
    Ok(riders)
}

impl FromStr for Position {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Position, NotationError> {
        let mut tidy = tidied(text)?.split_whitespace().collect::<Vec<_>>().join(" ");
        for (loose, tight) in [
            (" /", "/"),
            ("/ ", "/"),
            (" :", ":"),
            (": ", ":"),
            (" !", "!"),
            (" ,", ","),
            (", ", ","),
            (" =", "="),
            ("= ", "="),
        ] {
            tidy = tidy.replace(loose, tight);
        }
        let mut fields: Vec<&str> = tidy.split_whitespace().collect();
        let is_house = |field: &&str| field.contains('=') || field.starts_with("tournament");
        let house = fields.split_off(fields.iter().position(is_house).unwrap_or(fields.len()));
        let house = house.join(",").parse()?;
        let ([board, targets, turn, used, rule] | [board, targets, turn, used, rule, _]) =
            fields[..]
        else {
            refuse!(
                "a position has 5 fields (board, targets, turn, actions used, minority rule), then any riders and house rules; not {}",
                fields.len()
            );
        };
        let empty = |target| SeatSetup { routers: 0, target, controllers: 0 };
        let mut seats: Vec<SeatSetup> =
            parse_towers("targets", targets)?.into_iter().map(empty).collect();
        read_board(board, &mut seats)?;
        let (turn, used) = (read_number("turn", turn)?, read_number("actions used", used)?);
        let mut setup = Setup { turn, used, house, ..Setup::of(seats) };
        read_minority(rule, &mut setup)?;
        setup.riders =
            fields.get(5).map_or(Ok(Riders::default()), |text| read_riders(text, &setup.seats))?;
        setup.validate()
    }
}

impl Position {
    pub(super) fn riders_text(&self, seat: Seat) -> String {
        let cells = bits(self.mounted(seat)).map(|bit| cell_of_bit(bit).to_string());
        let places = Vec::from_iter(cells.chain(self.claimed(seat).map(|tower| tower.to_string())));
        if places.is_empty() { "-".to_owned() } else { places.join(",") }
    }

    /// The seat whose router stands on `cell`.
    pub fn owner(&self, cell: usize) -> Option<Seat> {
        self.seats().find(|&seat| self.routers(seat) >> CELL_BITS[cell] & 1 == 1)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut cells = (0..).map(|cell| self.owner(cell).map_or('.', Seat::letter));
        let rows = ROW_LENGTHS.map(|length| cells.by_ref().take(length).collect::<String>());
        write!(f, "{} ", rows.join("/"))?;
        self.seats().try_for_each(|seat| write!(f, "{}", self.target(seat)))?;
        write!(f, " {} {} {}", self.turn, self.used, self.minority)?;
        if self.minority != Minority::Off {
            f.write_str(":")?;
            self.seats().try_for_each(|seat| write!(f, "{}", self.controllers(seat)))?;
        }
        f.write_str(if self.paid { "!" } else { "" })?;
        if self.is_advanced() {
            write!(
                f,
                " {}",
                Vec::from_iter(self.seats().map(|seat| self.riders_text(seat))).join("/")
            )?;
        }
        if self.house().is_rulebook() { Ok(()) } else { write!(f, " {}", self.house()) }
    }
}
