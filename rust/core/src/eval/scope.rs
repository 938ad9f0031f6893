//! The games that a network can play.

use bytemuck::{Pod, Zeroable};

use crate::board::bits;
use crate::board::symmetry::Frame;
use crate::rules::{House, Position, Variant};

/// The games that a network can play.
#[derive(Clone, Copy, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Scope {
    /// A bit for each kind of target.
    pub kinds: u32,
    /// A bit for each number of players.
    pub players: u8,
    /// Any of `ADVANCED`, `BOTH_VARIANTS` and `ANY_HOUSE`.
    pub rules: u8,
    padding: [u8; 2],
}

impl Scope {
    /// It plays Crossing Advanced.
    pub const ADVANCED: u8 = 1;
    /// It plays both games.
    pub const BOTH_VARIANTS: u8 = 2;
    /// It plays under all house rules.
    pub const ANY_HOUSE: u8 = 4;

    pub fn of<const N: usize, V: Variant>(position: &Position<N, V>) -> Scope {
        let kind = |seat| 1 << Frame::of(position.target(seat)).kind;
        Scope {
            kinds: position.seats().fold(0, |kinds, seat| kinds | kind(seat)),
            players: 1 << position.players(),
            rules: if position.is_advanced() { Scope::ADVANCED } else { 0 },
            padding: [0; 2],
        }
    }

    pub(super) fn has(self, flag: u8) -> bool {
        self.rules & flag != 0
    }

    pub fn knows_riders(self) -> bool {
        self.has(Scope::ADVANCED | Scope::BOTH_VARIANTS)
    }

    pub fn kinds(self) -> impl Iterator<Item = usize> {
        bits(self.kinds.into()).map(|kind| kind as usize)
    }

    pub(super) fn variant_name(self) -> &'static str {
        match (self.has(Scope::BOTH_VARIANTS), self.has(Scope::ADVANCED)) {
            (true, _) => "both games",
            (false, true) => "Crossing Advanced",
            (false, false) => "plain Crossing",
        }
    }

    pub(super) fn house_name(self, house: House) -> String {
        if self.has(Scope::ANY_HOUSE) { "all house rules".to_owned() } else { house.name() }
    }
}

/// Why some bytes are no network, or why a network cannot play a game.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unusable(pub String);
