//! Making positions: unchecked set-ups, and their validation.

use super::text::{NotationError, parse_towers, refuse};
use super::{House, MAX_PLAYERS, Minority, Placing, Position, Riders, Seat, Variant};
use crate::board::{RING_CELLS, Tower, bits};

pub const MAX_TURN: u64 = 1_000_000_000;
const RIDERS: usize = 2;
const NO_MODE_TURN: &str = "minority rule: in Crossing Advanced it is off or action, not turn";
const STANDARD_STARTS: [&str; MAX_PLAYERS] = ["h", "hl", "hcs", "hals", "hacls", "haclsq"];

/// One seat of a [`Setup`].
#[derive(Clone, Copy)]
pub(crate) struct SeatSetup {
    pub routers: u64,
    pub target: Tower,
    pub controllers: u8,
}

/// A position's parts, in seat order and not yet checked.
pub(crate) struct Setup {
    pub seats: Vec<SeatSetup>,
    pub turn: u64,
    pub used: u64,
    pub minority: Minority,
    pub paid: bool,
    pub riders: Riders,
    pub house: House,
}

impl Setup {
    /// The start of the first turn, with no minority rule.
    pub fn of(seats: Vec<SeatSetup>) -> Setup {
        Setup {
            seats,
            turn: 1,
            used: 0,
            minority: Minority::Off,
            paid: false,
            riders: Riders::default(),
            house: House::RULEBOOK,
        }
    }

    pub fn validate(&self) -> Result<Position, NotationError> {
        let Setup { ref seats, turn, used, minority, paid, riders, house } = *self;
        for (seat, SeatSetup { routers, .. }) in (0..).map(Seat).zip(seats) {
            let count = routers.count_ones();
            if count != RING_CELLS {
                refuse!("board: {seat} has {count} routers, not {RING_CELLS}");
            }
            let count =
                (routers & riders.mounted).count_ones() + riders.claimed_by(seat).count_ones();
            if count > RING_CELLS {
                refuse!("riders: {seat} has {count}, and {RING_CELLS} is the most");
            }
        }
        if riders.in_play && minority == Minority::Turn {
            refuse!("{NO_MODE_TURN}");
        }
        if house.needs_minority_rule() && minority == Minority::Off {
            refuse!("house rules: controllers needs a minority rule, turn or action");
        }
        if !(1..=MAX_TURN).contains(&turn) {
            refuse!("turn: {turn} is not from 1 to {MAX_TURN}");
        }
        let mover = (turn - 1) % seats.len() as u64;
        let players = seats.len() as u8;
        let (routers, homes) = ([0; MAX_PLAYERS], [!0; MAX_PLAYERS]);
        let mut position = Position {
            routers,
            homes,
            controllers: 0,
            turn,
            used,
            mover,
            paid,
            players,
            minority,
            variant: Variant::keeping(riders, house),
        };
        for (seat, SeatSetup { routers, target, controllers }) in (0..).map(Seat).zip(seats) {
            let (index, most) = (position.relative(seat).index(), house.controllers);
            if *controllers > most {
                refuse!(
                    "minority rule: a seat has from 0 to {most} controllers, not {controllers}"
                );
            }
            let may_have_spent = index == 0 && used > 0 && (paid || minority != Minority::Turn);
            if house.renewed && *controllers == 0 && !may_have_spent {
                refuse!("minority rule: with controllers=each, {seat} has its controller here");
            }
            (position.routers[index], position.homes[index]) = (*routers, target.ring());
            position.controllers |= u64::from(*controllers) << (2 * index);
        }
        let allowance = position.allowance();
        if used > allowance || used == allowance && !position.is_won() {
            refuse!("actions used: {used} is too many, turn {turn} ends after {allowance}");
        }
        if paid && minority != Minority::Turn {
            refuse!("minority rule: '!' belongs to mode turn only");
        }
        if paid && used == 0 {
            refuse!("minority rule: '!' says that a controller was spent, but no action is used");
        }
        if paid && position.controllers(position.mover()) == house.controllers {
            refuse!("minority rule: '!' says that a controller was spent, but the mover has all");
        }
        Ok(position)
    }
}

impl Position {
    pub(super) fn start(
        players: Option<usize>,
        starts: Option<&str>,
        targets: Option<&str>,
        minority: Minority,
        house: House,
    ) -> Result<Position, NotationError> {
        let targets = targets.map(|text| parse_towers("targets", text)).transpose()?;
        let starts = match starts {
            Some(text) => parse_towers("starts", text)?,
            None => {
                let count = players.or(targets.as_ref().map(Vec::len)).unwrap_or(2);
                let Some(standard) = STANDARD_STARTS.get(count.wrapping_sub(1)) else {
                    refuse!("players: {count} is not from 1 to {MAX_PLAYERS}");
                };
                parse_towers("starts", standard)?
            }
        };
        let count = starts.len();
        if let Some(players) = players.filter(|&players| players != count) {
            refuse!("starts: {players} players need {players} towers, not {count}");
        }
        let targets = targets.unwrap_or_else(|| starts.iter().map(|s| s.opposite()).collect());
        if targets.len() != count {
            refuse!("targets: {count} players need {count} towers, not {}", targets.len());
        }
        for (seat, start) in starts.iter().enumerate() {
            if let Some(other) = starts[..seat].iter().find(|s| s.ring() & start.ring() != 0) {
                refuse!("starts: the rings of {other} and {start} overlap");
            }
            if *start == targets[seat] {
                refuse!("targets: {} starts on its target {start}: already won", Seat(seat as u8));
            }
        }
        let controllers = house.controllers_under(minority);
        let seat =
            |(start, target): (&Tower, _)| SeatSetup { routers: start.ring(), target, controllers };
        let seats = starts.iter().zip(targets).map(seat).collect();
        Setup { minority, house, ..Setup::of(seats) }.validate()
    }

    /// A start as one of Crossing Advanced: each seat's riders sit on its foremost routers.
    pub(super) fn with_riders(&self) -> Result<Position, NotationError> {
        if self.minority == Minority::Turn {
            refuse!("{NO_MODE_TURN}");
        }
        let mut riders = Riders::in_play();
        for Placing { routers, target, .. } in self.relative_seats().map(|seat| self.placing(seat))
        {
            let mut cells = Vec::from_iter(bits(routers).map(|bit| 1 << bit));
            cells
                .sort_by_key(|&routers| Placing { routers, target, goal: RING_CELLS as u8 }.pips());
            riders.mounted |= cells[..RIDERS].iter().sum::<u64>();
        }
        Ok(Position { variant: self.variant.with(riders), ..*self })
    }

    /// The same board under another minority rule, with all the controllers that it gives.
    pub(crate) fn under(&self, minority: Minority) -> Position {
        let each = u64::from(self.house().controllers_under(minority));
        let controllers = (0..self.players()).map(|seat| each << (2 * seat)).sum();
        Position { minority, controllers, paid: false, ..*self }
    }

    /// A start with its seats in another order: from seat `first` on, or from there backwards.
    pub fn reordered(&self, first: Seat, backwards: bool) -> Position {
        let (mut start, players) = (*self, self.players());
        for i in 0..players {
            let from = (first.index() + if backwards { players - i } else { i }) % players;
            (start.routers[i], start.homes[i]) = (self.routers[from], self.homes[from]);
        }
        start
    }
}
