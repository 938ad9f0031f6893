//! How a game ended.

use std::fmt;

use super::Seat;

/// Why a game ended. Stored games hold the names, so those never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reason {
    /// A seat's routers fill its target's ring.
    Home,
    Standoff,
    Resignation,
    /// The players agreed a draw.
    Agreement,
    Forfeit,
    Time,
    Abandoned,
    /// The turn cap was reached.
    Cap,
}

impl Reason {
    /// A reason's code, `reason as u8`, is its place in this list.
    pub const ALL: [Reason; 8] = [
        Reason::Home,
        Reason::Standoff,
        Reason::Resignation,
        Reason::Agreement,
        Reason::Forfeit,
        Reason::Time,
        Reason::Abandoned,
        Reason::Cap,
    ];
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// A game with an outcome is won, drawn or else unfinished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Outcome {
    pub winner: Option<Seat>,
    pub reason: Reason,
}

impl Outcome {
    #[inline(always)]
    pub fn is_draw(self) -> bool {
        self.winner.is_none() && matches!(self.reason, Reason::Standoff | Reason::Agreement)
    }

    /// Whether the game stopped with no result: nobody won it, and it is no draw.
    #[inline(always)]
    pub fn is_unfinished(self) -> bool {
        self.winner.is_none() && !self.is_draw()
    }

    /// 1 if `seat` won, -1 if another did, and otherwise 0.
    #[inline(always)]
    pub fn sign_for(self, seat: Seat) -> i8 {
        self.winner.map_or(0, |winner| if winner == seat { 1 } else { -1 })
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.winner {
            Some(winner) => write!(f, "{winner} has won")?,
            None if self.is_draw() => f.write_str("it is drawn")?,
            None => f.write_str("it is unfinished")?,
        }
        f.write_str(match self.reason {
            Reason::Home => "",
            Reason::Standoff => " by the standoff rule",
            Reason::Resignation => " after a resignation",
            Reason::Agreement => " by agreement",
            Reason::Forfeit => " after a forfeit",
            Reason::Time => " on time",
            Reason::Abandoned => " after it was abandoned",
            Reason::Cap => " at the turn cap",
        })
    }
}
