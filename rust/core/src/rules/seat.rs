//! The two ways to name a seat.

use std::fmt;

pub const MAX_PLAYERS: usize = 6;

/// A seat, `A` to `F`. It stays the same for a whole game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Seat(pub(super) u8);

impl Seat {
    pub const A: Seat = Seat(0);

    pub fn from_index(index: usize) -> Option<Seat> {
        (index < MAX_PLAYERS).then_some(Seat(index as u8))
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn letter(self) -> char {
        char::from(b'A' + self.0)
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.letter())
    }
}

/// A seat counted from the mover: the number of turns that it waits before it moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RelativeSeat(pub(super) usize);

impl RelativeSeat {
    pub const MOVER: RelativeSeat = RelativeSeat(0);
    pub const NEXT: RelativeSeat = RelativeSeat(1);

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0
    }

    /// The other seat in a game of two.
    #[inline(always)]
    pub fn opponent(self) -> RelativeSeat {
        RelativeSeat(1 - self.0)
    }
}
