//! Actions as people and records name them, with ids that mean the same in every position.

use std::fmt;
use std::str::FromStr;

use super::text::{NotationError, quoted, refuse, tidied};
use super::{Position, Ride, Variant};
use crate::board::action::Action;
use crate::board::symmetry::Symmetry;
use crate::board::{CELL_BITS, CELLS, TOWERS, Tower, cell_of_bit};

// The first id of each kind of ride. Those from 39 up to the moves' are the slots.
const MOVES: usize = Action::SLOTS;
const CLAIMS: usize = MOVES + CELLS * CELLS;
const WITHDRAWALS: usize = CLAIMS + CELLS * TOWERS;
const CAPTURES: usize = WITHDRAWALS + TOWERS * CELLS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NamedAction {
    /// A rotation or `end`.
    Plain(Action),
    Ride(Ride),
}

impl NamedAction {
    pub const IDS: usize = CAPTURES + CELLS * TOWERS * CELLS;

    #[inline]
    pub fn id(self) -> usize {
        let cell = |bit: u8| cell_of_bit(bit.into());
        match self {
            NamedAction::Plain(action) => action.id().into(),
            NamedAction::Ride(Ride::Move { from, to }) => MOVES + CELLS * cell(from) + cell(to),
            NamedAction::Ride(Ride::Withdraw { tower, to }) => {
                WITHDRAWALS + CELLS * tower.index() + cell(to)
            }
            NamedAction::Ride(Ride::Claim { from, tower, ousted }) => {
                let claim = TOWERS * cell(from) + tower.index();
                ousted.map_or(CLAIMS + claim, |to| CAPTURES + CELLS * claim + cell(to))
            }
        }
    }

    pub fn from_id(id: usize) -> Option<NamedAction> {
        let claim = |number: usize, ousted| {
            let (from, tower) =
                (*CELL_BITS.get(number / TOWERS)?, Tower::from_index(number % TOWERS)?);
            Some(Ride::Claim { from, tower, ousted })
        };
        let split = |first: usize| ((id - first) / CELLS, CELL_BITS[(id - first) % CELLS]);
        Some(NamedAction::Ride(match id {
            ..MOVES => return Action::from_id(id).map(NamedAction::Plain),
            MOVES..CLAIMS => Ride::Move { from: CELL_BITS[split(MOVES).0], to: split(MOVES).1 },
            CLAIMS..WITHDRAWALS => claim(id - CLAIMS, None)?,
            WITHDRAWALS..CAPTURES => {
                let (tower, to) = split(WITHDRAWALS);
                Ride::Withdraw { tower: Tower::from_index(tower)?, to }
            }
            _ => claim(split(CAPTURES).0, Some(split(CAPTURES).1))?,
        }))
    }

    pub fn transformed(self, symmetry: &Symmetry) -> NamedAction {
        match self {
            NamedAction::Plain(action) => NamedAction::Plain(symmetry.action(action)),
            NamedAction::Ride(ride) => NamedAction::Ride(ride.transformed(symmetry)),
        }
    }
}

impl<const N: usize, V: Variant> Position<N, V> {
    /// The name of a legal action.
    #[inline]
    pub fn named(&self, action: Action) -> NamedAction {
        action
            .ride()
            .map_or(NamedAction::Plain(action), |slot| NamedAction::Ride(self.ride_in(slot)))
    }
}

/// Where a rider can be.
pub(super) enum Place {
    Cell(u8),
    Tower(Tower),
}

impl Place {
    pub fn read(text: &str) -> Option<Place> {
        if text.bytes().all(|byte| byte.is_ascii_digit()) {
            return CELL_BITS.get(text.parse::<usize>().ok()?).copied().map(Place::Cell);
        }
        text.parse().ok().and_then(Tower::from_letter).map(Place::Tower)
    }
}

/// The actions' names in a text such as `k+ k+`, `k+,k+` or `k+k+`. A name may hold spaces itself.
pub fn names_in(text: &str) -> Vec<&str> {
    let (mut names, mut first, mut last, mut has_gap) = (Vec::new(), 0, ' ', false);
    for (at, letter) in text.char_indices() {
        if letter.is_whitespace() || letter == ',' {
            has_gap = true;
            continue;
        }
        let is_apart =
            has_gap && last.is_alphanumeric() || matches!(last, '+' | '-' | '‐'..='―' | '−');
        if letter.is_alphanumeric() && is_apart {
            names.push(text[first..at].trim_end().trim_end_matches(','));
            first = at;
        }
        (last, has_gap) = (letter, false);
    }
    names.push(&text[first..]);
    names
}

impl FromStr for NamedAction {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<NamedAction, NotationError> {
        let tidy = tidied(text)?.replace("->", ">").replace(['→', '⇒', '➔', '＞'], ">");
        if !tidy.contains('>') {
            return text.parse().map(NamedAction::Plain);
        }
        let places: Option<Vec<Place>> =
            tidy.split('>').map(|part| Place::read(part.trim())).collect();
        Ok(NamedAction::Ride(match places.unwrap_or_default()[..] {
            [Place::Cell(from), Place::Cell(to)] => Ride::Move { from, to },
            [Place::Cell(from), Place::Tower(tower)] => Ride::Claim { from, tower, ousted: None },
            [Place::Cell(from), Place::Tower(tower), Place::Cell(to)] => {
                Ride::Claim { from, tower, ousted: Some(to) }
            }
            [Place::Tower(tower), Place::Cell(to)] => Ride::Withdraw { tower, to },
            _ => refuse!(
                "{} is not a rider's action: with cells 0 to 53 and towers a to s, write 18>29, 18>i, 18>i>36 or i>29",
                quoted(text)
            ),
        }))
    }
}

impl fmt::Display for NamedAction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let cell = |bit: u8| cell_of_bit(bit.into());
        match *self {
            NamedAction::Plain(action) => action.fmt(f),
            NamedAction::Ride(Ride::Move { from, to }) => write!(f, "{}>{}", cell(from), cell(to)),
            NamedAction::Ride(Ride::Withdraw { tower, to }) => write!(f, "{tower}>{}", cell(to)),
            NamedAction::Ride(Ride::Claim { from, tower, ousted }) => {
                write!(f, "{}>{tower}", cell(from))?;
                ousted.map_or(Ok(()), |to| write!(f, ">{}", cell(to)))
            }
        }
    }
}
