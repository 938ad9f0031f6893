//! The riders' actions of Crossing Advanced.
//!
//! In the core such an action is a *slot*: a number that means something in one position, and fits
//! in a byte. Routers are counted by cell and towers by letter, from 0.
//!
//! | Slots | Action |
//! |---|---|
//! | `5 * from + to`, where `to` skips `from` | a move between two routers |
//! | `30 + 21 * router + 7 * its tower` | a claim |
//! | the same `+ 1 +` the owner's router | a capture |
//! | `156 + 6 * claimed tower + router` | a withdrawal |

use std::marker::PhantomData;

use super::position::majorities;
use super::{Afterstate, Majority, Position, RelativeSeat, Seat, Variant};
use crate::board::action::{Action, Actions};
use crate::board::symmetry::Symmetry;
use crate::board::{Tower, bits, neighbours, towers_touching};
use crate::platform::rng::Rng;

const CLAIMS: u32 = 30;
const WITHDRAWALS: u32 = 156;

/// A rider's action by its places, which mean the same in any position. A cell is given by its bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ride {
    Move {
        from: u8,
        to: u8,
    },
    /// A capture has the cell to which the ousted rider goes.
    Claim {
        from: u8,
        tower: Tower,
        ousted: Option<u8>,
    },
    Withdraw {
        tower: Tower,
        to: u8,
    },
}

impl Ride {
    pub fn transformed(self, symmetry: &Symmetry) -> Ride {
        let cell = |bit: u8| symmetry.cells(1 << bit).trailing_zeros() as u8;
        match self {
            Ride::Move { from, to } => Ride::Move { from: cell(from), to: cell(to) },
            Ride::Claim { from, tower, ousted } => Ride::Claim {
                from: cell(from),
                tower: symmetry.tower(tower),
                ousted: ousted.map(cell),
            },
            Ride::Withdraw { tower, to } => {
                Ride::Withdraw { tower: symmetry.tower(tower), to: cell(to) }
            }
        }
    }
}

/// A set of actions of any kind. It gives them in the order of their slots.
#[derive(Clone, Copy)]
pub struct Choices<V> {
    pub(crate) plain: Actions,
    pub(crate) rides: [u64; 3],
    variant: PhantomData<V>,
}

impl<V: Variant> Iterator for Choices<V> {
    type Item = Action;

    #[inline(always)]
    fn next(&mut self) -> Option<Action> {
        let take = |word: &mut u64| {
            let bit = (*word != 0).then(|| word.trailing_zeros())?;
            *word &= *word - 1;
            Some(bit)
        };
        match take(&mut self.plain.0) {
            Some(code) => Some(Action(code as u8)),
            None if V::HAS_RIDERS => (0..3).find_map(|word| {
                take(&mut self.rides[word]).map(|bit| Action::riding(64 * word as u32 + bit))
            }),
            None => None,
        }
    }
}

impl<V: Variant> Choices<V> {
    #[inline(always)]
    pub(crate) fn of(plain: Actions) -> Self {
        Choices { plain, rides: [0; 3], variant: PhantomData }
    }

    #[inline(always)]
    fn add(&mut self, slot: u32) {
        self.rides[slot as usize / 64] |= 1 << (slot % 64);
    }

    /// The same rides, beside other plain actions.
    #[inline(always)]
    pub(crate) fn beside(self, plain: Actions) -> Self {
        Choices { plain, ..self }
    }

    #[inline(always)]
    pub fn size(&self) -> usize {
        self.plain.len() + self.rides.iter().map(|word| word.count_ones() as usize).sum::<usize>()
    }

    #[inline(always)]
    pub fn contains(&self, action: Action) -> bool {
        match action.ride() {
            Some(slot) => self.rides[slot as usize / 64] >> (slot % 64) & 1 == 1,
            None => self.plain.contains(action),
        }
    }

    /// A uniformly random member.
    #[inline(always)]
    pub fn pick(self, rng: &mut Rng) -> Action {
        if self.rides == [0; 3] {
            return self.plain.pick(rng);
        }
        let skip = rng.below(self.size() as u64) as u32;
        let Some(mut skip) = skip.checked_sub(self.plain.len() as u32) else {
            return Action(member(self.plain.0, skip));
        };
        let mut word = 0;
        while word < 2 && skip >= self.rides[word].count_ones() {
            (skip, word) = (skip - self.rides[word].count_ones(), word + 1);
        }
        Action::riding(64 * word as u32 + u32::from(member(self.rides[word], skip)))
    }
}

/// How many of `set` come before `bit`.
#[inline(always)]
fn place(set: u64, bit: u32) -> u32 {
    (set & ((1 << bit) - 1)).count_ones()
}

#[inline(always)]
fn member(mut set: u64, place: u32) -> u8 {
    // A seat has six routers, and so few steps are quicker without a branch.
    for skipped in 0..5 {
        set &= set.wrapping_sub(u64::from(skipped < place));
    }
    for _ in 5..place {
        set &= set.wrapping_sub(1);
    }
    (set.trailing_zeros() % 64) as u8
}

/// The routers that a chain of routers joins to the one on `cell`.
#[inline(always)]
fn joined(cell: u32, routers: u64) -> u64 {
    let (mut reached, mut before) = (1 << cell, 0);
    while reached != before {
        (reached, before) = (reached | neighbours(reached) & routers, reached);
    }
    reached
}

impl<const N: usize, V: Variant> Position<N, V> {
    #[inline(always)]
    pub fn is_advanced(&self) -> bool {
        self.variant.riders().in_play
    }

    /// How many slots the actions of this game have.
    pub fn slots(&self) -> usize {
        if self.is_advanced() { Action::SLOTS } else { Action::COUNT }
    }

    /// The cells of a seat's routers that carry a rider.
    #[inline(always)]
    pub fn mounted(&self, seat: Seat) -> u64 {
        self.variant.riders().mounted & self.routers(seat)
    }

    pub fn claimed(&self, seat: Seat) -> impl Iterator<Item = Tower> + Clone + use<N, V> {
        bits(self.variant.riders().claimed_by(seat)).map(|anchor| Tower(anchor as u8))
    }

    pub fn claimant(&self, tower: Tower) -> Option<Seat> {
        self.variant.riders().owner(tower)
    }

    /// The anchors of the towers that carry the rider of another seat than `seat`.
    #[inline(always)]
    pub(super) fn locked_for(&self, seat: RelativeSeat) -> u64 {
        let riders = self.variant.riders();
        if riders.claimed() == 0 {
            0
        } else {
            riders.claimed() & !riders.claimed_by(self.absolute(seat))
        }
    }

    /// The anchors of the towers where the mover has more routers than each opponent.
    #[inline(always)]
    pub(super) fn dominated(&self) -> u64 {
        majorities(self.routers[0], &self.routers[1..self.players()], Majority::Strict)
    }

    /// Every legal action: those of `legal_actions`, and the riders'.
    #[inline(always)]
    pub fn choices(&self) -> Choices<V> {
        self.rides(true, true).beside(self.legal_actions())
    }

    /// The rotations and rides that are worth a search's time after the action `last`. A rider
    /// moves only in order to claim, so that most actions go on the race, as in plain Crossing.
    #[inline(always)]
    pub(crate) fn purposeful(&self, last: Option<Action>) -> Choices<V> {
        let has_moved = last.and_then(Action::ride).is_some_and(|slot| slot < CLAIMS);
        let rides = self.rides(!has_moved && self.actions_left() > 1, true);
        rides.beside(self.legal_actions().rotations().when(!has_moved))
    }

    /// The rides that can open a tower to the mover, if so many actions may follow them.
    #[inline(always)]
    pub(crate) fn openings(&self, later: i32) -> Choices<V> {
        let can_help = later > 0 && self.locked_for(RelativeSeat::MOVER) != 0;
        if can_help { self.rides(later > 1, false) } else { Choices::of(Actions::NONE) }
    }

    /// The captures; with `moves` the moves too, and with `all` the claims and withdrawals.
    #[inline(always)]
    pub(crate) fn rides(&self, moves: bool, all: bool) -> Choices<V> {
        let (riders, own, mut found) =
            (self.variant.riders(), self.routers[0], Choices::of(Actions::NONE));
        if !riders.in_play || self.is_won() {
            return found;
        }
        let (bare, own_towers) = (!riders.mounted, riders.claimed_by(self.mover()));
        let wanted = self.dominated() & !own_towers & if all { !0 } else { riders.claimed() };
        for from in bits(own & riders.mounted) {
            let (router, near) = (place(own, from), towers_touching(1 << from));
            for to in bits(if moves { joined(from, own) & bare } else { 0 }) {
                found.add(5 * router + place(own ^ 1 << from, to));
            }
            for anchor in bits(near & wanted) {
                let claim = CLAIMS + 21 * router + 7 * place(near, anchor);
                match riders.owner(Tower(anchor as u8)).map(|owner| self.routers(owner)) {
                    None => found.add(claim),
                    Some(theirs) => {
                        bits(theirs & bare).for_each(|to| found.add(claim + 1 + place(theirs, to)))
                    }
                }
            }
        }
        for tower in 0..if all && self.used == 0 { own_towers.count_ones() } else { 0 } {
            bits(own & bare).for_each(|to| found.add(WITHDRAWALS + 6 * tower + place(own, to)));
        }
        found
    }

    /// What the slot of a legal ride stands for.
    #[inline(always)]
    pub(super) fn ride_in(&self, slot: u32) -> Ride {
        let (riders, own) = (self.variant.riders(), self.routers[0]);
        if let Some(slot) = slot.checked_sub(WITHDRAWALS) {
            let tower = Tower(member(riders.claimed_by(self.mover()), slot / 6));
            Ride::Withdraw { tower, to: member(own, slot % 6) }
        } else if let Some(slot) = slot.checked_sub(CLAIMS) {
            let from = member(own, slot / 21);
            let tower = Tower(member(towers_touching(1 << from), slot % 21 / 7));
            let ousted = riders.owner(tower).map(|owner| member(self.routers(owner), slot % 7 - 1));
            Ride::Claim { from, tower, ousted }
        } else {
            let from = member(own, slot / 5);
            Ride::Move { from, to: member(own ^ 1 << from, slot % 5) }
        }
    }

    /// The action that `ride` is here, if it is legal.
    pub(super) fn action_of(&self, ride: Ride) -> Option<Action> {
        self.rides(true, true)
            .find(|action| action.ride().map(|slot| self.ride_in(slot)) == Some(ride))
    }

    /// The board that a legal ride leaves.
    #[inline(always)]
    pub(super) fn ridden(&self, slot: u32) -> Afterstate<N, V> {
        let (mut riders, mut used) = (self.variant.riders(), self.used + 1);
        match self.ride_in(slot) {
            Ride::Move { from, to } => riders.mounted ^= 1 << from | 1 << to,
            Ride::Claim { from, tower, ousted } => {
                riders.mounted ^= 1 << from | ousted.map_or(0, |cell| 1 << cell);
                riders.set_owner(tower, Some(self.mover()));
            }
            Ride::Withdraw { tower, to } => {
                riders.mounted |= 1 << to;
                riders.set_owner(tower, None);
                used = self.allowance();
            }
        }
        Afterstate(Position { variant: self.variant.with(riders), used, ..*self })
    }

    /// What a legal `action` is on the board that `symmetry` makes of this one.
    #[inline(always)]
    pub fn image_of(&self, action: Action, symmetry: &Symmetry) -> Action {
        match action.ride().filter(|_| V::HAS_RIDERS) {
            None => symmetry.action(action),
            Some(slot) => {
                let image = self.ride_in(slot).transformed(symmetry);
                self.transformed(symmetry).action_of(image).expect("symmetries keep the rules")
            }
        }
    }
}
