//! The rules of one game, as one value.

use super::text::refuse;
use super::{GameState, House, Limits, Minority, NotationError, Position, Standoff};

/// Everything that decides what is legal and when a game ends. The default is the rulebook's
/// Crossing. A position carries all of it but the `limits`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rules {
    pub is_advanced: bool,
    pub minority: Minority,
    pub house: House,
    pub limits: Limits,
}

impl Rules {
    /// The same limits, with the rules that `position` carries.
    pub fn on(self, position: &Position) -> Rules {
        let (is_advanced, minority) = (position.is_advanced(), position.minority());
        Rules { is_advanced, minority, house: position.house(), ..self }
    }

    /// The first state of a game from `position`, under these limits.
    pub fn begin(&self, position: &Position) -> Result<GameState, NotationError> {
        if position.house().komi != 0 && !matches!(self.limits.standoff, Standoff::Nearest { .. }) {
            refuse!("house rules: komi needs the standoff rule nearest, such as nearest:10");
        }
        Ok(GameState::new(*position, self.limits))
    }

    /// The start of a game. What is left out follows from the rest; with nothing, two players.
    pub fn start(
        &self,
        players: Option<usize>,
        starts: Option<&str>,
        targets: Option<&str>,
    ) -> Result<Position, NotationError> {
        let start = Position::start(players, starts, targets, self.minority, self.house)?;
        if self.is_advanced { start.with_riders() } else { Ok(start) }
    }
}
