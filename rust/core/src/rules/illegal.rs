//! Checked play: which rule forbids an action.

use super::{MAX_TURN, Minority, Position};
use crate::board::action::Action;

#[derive(Debug, thiserror::Error)]
#[error("{action} is illegal: {reason}")]
pub struct IllegalAction {
    pub action: Action,
    pub reason: String,
}

impl Position {
    #[inline]
    pub fn play(&self, action: Action) -> Result<Position, IllegalAction> {
        if !self.legal_actions().contains(action) {
            return Err(IllegalAction { action, reason: self.objection(action) });
        }
        let next = self.after(action);
        if next.turn > MAX_TURN {
            let reason = format!("turn {MAX_TURN} is the last that can be counted");
            return Err(IllegalAction { action, reason });
        }
        Ok(next)
    }

    #[cold]
    fn objection(&self, action: Action) -> String {
        if let Some(winner) = self.winner() {
            return format!("the game is over, {winner} has won");
        }
        let mover = self.mover();
        let Some(tower) = action.tower() else {
            return format!("{mover} must turn a tower before ending the turn");
        };
        let own = self.count(mover, tower);
        let (most, leader) = self
            .seats()
            .map(|seat| (self.count(seat, tower), seat.letter()))
            .max_by_key(|&(count, letter)| (count, std::cmp::Reverse(letter)))
            .unwrap_or_default();
        if most == 0 || own == 0 && self.minority != Minority::Turn {
            return format!("{mover} has no router at {tower}");
        }
        let routers = if most == 1 { "router" } else { "routers" };
        let broke = if self.minority == Minority::Off { "" } else { " and no controller left" };
        format!("{leader} has {most} {routers} at {tower}, {mover} has {own}{broke}")
    }
}
