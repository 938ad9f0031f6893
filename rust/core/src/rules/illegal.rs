//! Checked play: which rule forbids an action.

use std::fmt::Display;

use super::{MAX_TURN, Majority, Minority, NamedAction, Position, RelativeSeat, Ride, Seat};
use crate::board::action::Action;
use crate::board::{Tower, cell_of_bit};
use crate::narrowed;

#[derive(Debug, thiserror::Error)]
#[error("{action} is illegal: {reason}")]
pub struct IllegalAction {
    pub action: String,
    pub reason: String,
}

impl IllegalAction {
    #[cold]
    pub fn new(action: impl Display, reason: String) -> IllegalAction {
        IllegalAction { action: action.to_string(), reason }
    }
}

impl Position {
    #[inline]
    pub fn play(&self, action: Action) -> Result<Position, IllegalAction> {
        self.check(action)?;
        Ok(narrowed!(self, |position| position.after(action).resized()))
    }

    #[inline]
    pub fn allows(&self, action: Action) -> bool {
        narrowed!(self, |position| position.choices().contains(action))
    }

    pub fn check(&self, action: Action) -> Result<(), IllegalAction> {
        if !self.allows(action) {
            return Err(IllegalAction::new(action, self.objection(action)));
        }
        if self.turn == MAX_TURN && self.after(action).turn > MAX_TURN {
            let reason = format!("turn {MAX_TURN} is the last that can be counted");
            return Err(IllegalAction::new(self.named(action), reason));
        }
        Ok(())
    }

    /// The action that a name stands for here. Of a ride, that can only be said if it is legal.
    #[inline]
    pub fn resolved(&self, named: NamedAction) -> Result<Action, IllegalAction> {
        match named {
            NamedAction::Plain(action) => Ok(action),
            NamedAction::Ride(ride) => self
                .action_of(ride)
                .ok_or_else(|| IllegalAction::new(named, self.objection_to(ride))),
        }
    }

    #[cold]
    fn objection_to(&self, ride: Ride) -> String {
        let (mover, cell) = (self.mover(), |bit: u8| cell_of_bit(bit.into()));
        let has = |cells: u64, bit: u8| cells >> bit & 1 == 1;
        let no_room = |seat: Seat, to: u8| match has(self.routers(seat), to) {
            false => Some(format!("{seat} has no router on cell {}", cell(to))),
            true => has(self.mounted(seat), to)
                .then(|| format!("the router on cell {} already carries a rider", cell(to))),
        };
        match ride {
            _ if self.is_won() => self.objection(Action::END),
            _ if !self.is_advanced() => "only Crossing Advanced has riders".to_owned(),
            Ride::Move { from, .. } | Ride::Claim { from, .. }
                if !has(self.mounted(mover), from) =>
            {
                format!("{mover} has no rider on cell {}", cell(from))
            }
            Ride::Move { from, to } => no_room(mover, to).unwrap_or_else(|| {
                format!("no chain of {mover}'s routers joins cells {} and {}", cell(from), cell(to))
            }),
            Ride::Withdraw { tower, .. } if self.claimant(tower) != Some(mover) => {
                format!("{mover} has no rider on {tower}")
            }
            Ride::Withdraw { to, .. } => no_room(mover, to)
                .unwrap_or_else(|| "a withdrawal must be the turn's first action".to_owned()),
            Ride::Claim { from, tower, .. } if !has(tower.ring(), from) => {
                format!("cell {} is not on the ring of {tower}", cell(from))
            }
            Ride::Claim { from, tower, ousted } => match (self.claimant(tower), ousted) {
                (Some(owner), _) if owner == mover => {
                    format!("{mover} has already claimed {tower}")
                }
                _ if !has(self.dominated(), tower.0) => {
                    format!(
                        "a claim needs more routers than each opponent has, and {}",
                        self.counts_at(tower)
                    )
                }
                (Some(owner), Some(to)) => no_room(owner, to).unwrap_or_default(),
                (Some(owner), None) => format!(
                    "{owner} has claimed {tower}: name the cell of the router that its rider goes to, as in {}>{tower}>CELL",
                    cell(from)
                ),
                (None, _) => format!("{tower} has no rider to oust: write {}>{tower}", cell(from)),
            },
        }
    }

    /// The routers there of the mover's strongest rival, and its own.
    fn counts_at(&self, tower: Tower) -> String {
        let (mover, count) = (self.mover(), |seat| self.count(seat, tower));
        let rival =
            self.rivals(mover).min_by_key(|&seat| std::cmp::Reverse(count(seat))).unwrap_or(mover);
        let routers = if count(rival) == 1 { "router" } else { "routers" };
        format!("{rival} has {} {routers} at {tower}, {mover} has {}", count(rival), count(mover))
    }

    #[cold]
    fn objection(&self, action: Action) -> String {
        if let Some(winner) = self.winner() {
            return format!("the game is over, {winner} has won");
        }
        let mover = self.mover();
        if action.ride().is_some() {
            return "it stands for no rider's action that is legal here".to_owned();
        }
        let Some(tower) = action.tower() else {
            return format!("{mover} must turn a tower before ending the turn");
        };
        let is_empty = self.occupied() & tower.ring() == 0;
        if is_empty || self.count(mover, tower) == 0 && self.minority != Minority::Turn {
            return format!("{mover} has no router at {tower}");
        }
        let broke = if self.minority == Minority::Off { "" } else { " and no controller left" };
        format!("{}{broke}", self.lock_on(tower))
    }

    /// Why `tower` is not free for the mover.
    fn lock_on(&self, tower: Tower) -> String {
        let (mover, count) = (self.mover(), |seat| self.count(seat, tower));
        if let Some(owner) = self.claimant(tower).filter(|&owner| owner != mover) {
            return format!("{owner} has claimed {tower}, so {mover} has no say there");
        }
        let is_guarded = self.guarded_against(RelativeSeat::MOVER) >> tower.0 & 1 == 1;
        let is_guard =
            |seat: &Seat| self.routers(*seat) & self.target(*seat).ring() & tower.ring() != 0;
        match self.rivals(mover).find(is_guard).filter(|_| is_guarded) {
            Some(guard) => {
                format!("{guard} has a safe router at {tower}, so {mover} has no say there")
            }
            None if self.rivals(mover).all(|rival| count(rival) <= count(mover)) => {
                format!("a strict majority is needed, and {}", self.counts_at(tower))
            }
            None => self.counts_at(tower),
        }
    }

    /// A sentence on whether the mover may turn `tower`, and why.
    pub fn why(&self, tower: Tower) -> String {
        let (mover, action) = (self.mover(), Action::turn(tower, false));
        if !self.allows(action) {
            return format!("{tower} is locked: {}.", self.objection(action));
        }
        if self.free_towers() >> tower.0 & 1 == 0 {
            let price = if self.paid { "is paid for" } else { "takes a controller" };
            return format!("{tower} {price}: {}.", self.lock_on(tower));
        }
        let own = self.count(mover, tower);
        let routers = if own == 1 { "router" } else { "routers" };
        let rivals = match self.house().majority {
            _ if self.rivals(mover).all(|rival| self.count(rival, tower) == 0) => {
                "nobody else has any"
            }
            Majority::Shared => "nobody has more",
            Majority::Strict => "every other seat has fewer",
            Majority::None => "no majority is needed",
        };
        format!("{tower} is free: {mover} has {own} {routers} there, and {rivals}.")
    }
}
