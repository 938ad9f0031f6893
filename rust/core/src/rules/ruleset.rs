//! The rules of one game, as one value.

use super::{Limits, Minority, NotationError, Position};

/// Everything that decides what is legal and when a game ends. The default is the rulebook's
/// Crossing. A position carries all of it but the `limits`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rules {
    pub is_advanced: bool,
    pub minority: Minority,
    pub limits: Limits,
}

impl Rules {
    /// The same limits, with the rules that `position` carries.
    pub fn on(self, position: &Position) -> Rules {
        Rules { is_advanced: position.is_advanced(), minority: position.minority(), ..self }
    }

    /// The start of a game. What is left out follows from the rest; with nothing, two players.
    pub fn start(
        &self,
        players: Option<usize>,
        starts: Option<&str>,
        targets: Option<&str>,
    ) -> Result<Position, NotationError> {
        let start = Position::start(players, starts, targets, self.minority)?;
        if self.is_advanced { start.with_riders() } else { Ok(start) }
    }
}
