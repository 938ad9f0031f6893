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

/// Gives the translation of an English sentence, whose `{names}` it keeps.
pub type Language<'a> = &'a dyn Fn(&str) -> String;

const ENGLISH: Language = &|sentence| sentence.to_owned();

/// A sentence in a language, with its names filled in. `make texts` collects the sentences.
macro_rules! say {
    ($language:expr, $sentence:literal $(, $name:ident $(= $value:expr)?)*) => {{
        $($(let $name = $value;)?)*
        $language($sentence)$(.replace(concat!("{", stringify!($name), "}"), &$name.to_string()))*
    }};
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
            return Err(IllegalAction::new(action, self.objection(action, ENGLISH)));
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
                .ok_or_else(|| IllegalAction::new(named, self.objection_to(ride, ENGLISH))),
        }
    }

    /// Which rule forbids `named`, if one does.
    pub fn refusal(&self, named: NamedAction, language: Language) -> Option<String> {
        match (named, self.resolved(named)) {
            (NamedAction::Ride(ride), Err(_)) => Some(self.objection_to(ride, language)),
            (_, Ok(action)) if !self.allows(action) => Some(self.objection(action, language)),
            _ => None,
        }
    }

    #[cold]
    fn objection_to(&self, ride: Ride, language: Language) -> String {
        let (mover, number) = (self.mover(), |bit: u8| cell_of_bit(bit.into()));
        let has = |cells: u64, bit: u8| cells >> bit & 1 == 1;
        let no_room = |seat: Seat, to: u8| match has(self.routers(seat), to) {
            false => {
                Some(say!(language, "{seat} has no router on cell {cell}", seat, cell = number(to)))
            }
            true => has(self.mounted(seat), to).then(|| {
                say!(
                    language,
                    "the router on cell {cell} already carries a rider",
                    cell = number(to)
                )
            }),
        };
        match ride {
            _ if self.is_won() => self.objection(Action::END, language),
            _ if !self.is_advanced() => say!(language, "only Crossing Advanced has riders"),
            Ride::Move { from, .. } | Ride::Claim { from, .. }
                if !has(self.mounted(mover), from) =>
            {
                say!(language, "{mover} has no rider on cell {cell}", mover, cell = number(from))
            }
            Ride::Move { from, to } => no_room(mover, to).unwrap_or_else(|| {
                let (from, to) = (number(from), number(to));
                say!(
                    language,
                    "no chain of {mover}'s routers joins cells {from} and {to}",
                    mover,
                    from,
                    to
                )
            }),
            Ride::Withdraw { tower, .. } if self.claimant(tower) != Some(mover) => {
                say!(language, "{mover} has no rider on {tower}", mover, tower)
            }
            Ride::Withdraw { to, .. } => no_room(mover, to)
                .unwrap_or_else(|| say!(language, "a withdrawal must be the turn's first action")),
            Ride::Claim { from, tower, .. } if !has(tower.ring(), from) => {
                say!(
                    language,
                    "cell {cell} is not on the ring of {tower}",
                    cell = number(from),
                    tower
                )
            }
            Ride::Claim { from, tower, ousted } => match (self.claimant(tower), ousted) {
                (Some(owner), _) if owner == mover => {
                    say!(language, "{mover} has already claimed {tower}", mover, tower)
                }
                _ if !has(self.dominated(), tower.0) => say!(
                    language,
                    "a claim needs more routers than each opponent has, and {counts}",
                    counts = self.counts_at(tower, language)
                ),
                (Some(owner), Some(to)) => no_room(owner, to).unwrap_or_default(),
                (Some(owner), None) => say!(
                    language,
                    "{owner} has claimed {tower}: name the cell of the router that its rider goes to, as in {cell}>{tower}>CELL",
                    owner,
                    tower,
                    cell = number(from)
                ),
                (None, _) => say!(
                    language,
                    "{tower} has no rider to oust: write {cell}>{tower}",
                    tower,
                    cell = number(from)
                ),
            },
        }
    }

    fn routers_at(&self, seat: Seat, tower: Tower, language: Language) -> String {
        match self.count(seat, tower) {
            1 => say!(language, "1 router"),
            count => say!(language, "{count} routers", count),
        }
    }

    /// The routers there of the mover's strongest rival, and its own.
    fn counts_at(&self, tower: Tower, language: Language) -> String {
        let (mover, count) = (self.mover(), |seat| self.count(seat, tower));
        let rival =
            self.rivals(mover).min_by_key(|&seat| std::cmp::Reverse(count(seat))).unwrap_or(mover);
        let (routers, own) = (self.routers_at(rival, tower, language), count(mover));
        say!(
            language,
            "{rival} has {routers} at {tower}, {mover} has {own}",
            rival,
            routers,
            tower,
            mover,
            own
        )
    }

    #[cold]
    fn objection(&self, action: Action, language: Language) -> String {
        if let Some(winner) = self.winner() {
            return say!(language, "the game is over, {winner} has won", winner);
        }
        let mover = self.mover();
        if action.ride().is_some() {
            return say!(language, "it stands for no rider's action that is legal here");
        }
        let Some(tower) = action.tower() else {
            return say!(language, "{mover} must turn a tower before ending the turn", mover);
        };
        let is_empty = self.occupied() & tower.ring() == 0;
        if is_empty || self.count(mover, tower) == 0 && self.minority != Minority::Turn {
            return say!(language, "{mover} has no router at {tower}", mover, tower);
        }
        match (self.minority, self.lock_on(tower, language)) {
            (Minority::Off, lock) => lock,
            (_, lock) => say!(language, "{lock} and no controller left", lock),
        }
    }

    /// Why `tower` is not free for the mover.
    fn lock_on(&self, tower: Tower, language: Language) -> String {
        let (mover, count) = (self.mover(), |seat| self.count(seat, tower));
        if let Some(owner) = self.claimant(tower).filter(|&owner| owner != mover) {
            return say!(
                language,
                "{owner} has claimed {tower}, so {mover} has no say there",
                owner,
                tower,
                mover
            );
        }
        let is_guarded = self.guarded_against(RelativeSeat::MOVER) >> tower.0 & 1 == 1;
        let is_guard =
            |seat: &Seat| self.routers(*seat) & self.target(*seat).ring() & tower.ring() != 0;
        let counts = self.counts_at(tower, language);
        match self.rivals(mover).find(is_guard).filter(|_| is_guarded) {
            Some(guard) => say!(
                language,
                "{guard} has a safe router at {tower}, so {mover} has no say there",
                guard,
                tower,
                mover
            ),
            None if self.rivals(mover).all(|rival| count(rival) <= count(mover)) => {
                say!(language, "a strict majority is needed, and {counts}", counts)
            }
            None => counts,
        }
    }

    /// A sentence on whether the mover may turn `tower`, and why.
    pub fn why(&self, tower: Tower, language: Language) -> String {
        let (mover, action) = (self.mover(), Action::turn(tower, false));
        if !self.allows(action) {
            let cause = self.objection(action, language);
            return say!(language, "{tower} is locked: {cause}.", tower, cause);
        }
        if self.free_towers() >> tower.0 & 1 == 0 {
            let cause = self.lock_on(tower, language);
            return match self.paid {
                true => say!(language, "{tower} is paid for: {cause}.", tower, cause),
                false => say!(language, "{tower} takes a controller: {cause}.", tower, cause),
            };
        }
        let rivals = match self.house().majority {
            _ if self.rivals(mover).all(|rival| self.count(rival, tower) == 0) => {
                say!(language, "nobody else has any")
            }
            Majority::Shared => say!(language, "nobody has more"),
            Majority::Strict => say!(language, "every other seat has fewer"),
            Majority::None => say!(language, "no majority is needed"),
        };
        let routers = self.routers_at(mover, tower, language);
        say!(
            language,
            "{tower} is free: {mover} has {routers} there, and {rivals}.",
            tower,
            mover,
            routers,
            rivals
        )
    }
}
