//! Actions, and sets of them.

use std::ops::{BitAnd, BitOr, Not};

use arrayvec::ArrayVec;

use super::{ALL_TOWERS, Rotation, TOWERS, Tower, bits};
use crate::platform::rng::Rng;

/// The actions of one turn: four rotations at most, or fewer and an `end`.
pub type Turn = ArrayVec<Action, 4>;

/// A rotation or `end`. Anchors are even, so a rotation is its tower's anchor, plus 1 if
/// anticlockwise. That keeps the order of the public ids. From 64 on, it is the slot of a rider's
/// action, which has a meaning only in a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Action(pub(crate) u8);

impl Action {
    pub const COUNT: usize = 2 * TOWERS + 1;
    pub const END: Action = Action(52);
    /// The slots of Crossing Advanced. The first `COUNT` are the ids of the rotations and `end`.
    pub const SLOTS: usize = Action::COUNT + 192;
    const FIRST_RIDE: u8 = 64;

    /// The rider's action with this number among them.
    #[inline(always)]
    pub(crate) fn riding(number: u32) -> Action {
        Action(Action::FIRST_RIDE + number as u8)
    }

    #[inline(always)]
    pub fn ride(self) -> Option<u32> {
        self.0.checked_sub(Action::FIRST_RIDE).map(u32::from)
    }

    #[inline(always)]
    pub fn from_slot(slot: usize) -> Option<Action> {
        let is_ride = (Action::COUNT..Action::SLOTS).contains(&slot);
        if is_ride {
            Some(Action::riding((slot - Action::COUNT) as u32))
        } else {
            Action::from_id(slot)
        }
    }

    #[inline(always)]
    pub fn slot(self) -> u8 {
        self.ride().map_or_else(|| self.id(), |number| Action::COUNT as u8 + number as u8)
    }

    #[inline(always)]
    pub fn turn(tower: Tower, anticlockwise: bool) -> Action {
        Action(tower.0 + u8::from(anticlockwise))
    }

    #[inline(always)]
    pub fn from_id(id: usize) -> Option<Action> {
        match Tower::from_index(id / 2) {
            Some(tower) => Some(Action::turn(tower, id % 2 == 1)),
            None => (id == Action::COUNT - 1).then_some(Action::END),
        }
    }

    #[inline(always)]
    pub fn id(self) -> u8 {
        // Codes run like ids but for a gap after each row of towers. Without a table, this
        // compiles to SIMD.
        let gap = |from: u8, size: u8| if self.0 >= from { size } else { 0 };
        self.0 - 2 - gap(12, 4) - gap(22, 2) - gap(34, 2) - gap(46, 4)
    }

    #[inline(always)]
    pub fn tower(self) -> Option<Tower> {
        (self < Action::END).then_some(Tower(self.0 & !1))
    }

    #[inline(always)]
    pub fn is_anticlockwise(self) -> bool {
        self.0 & 1 == 1
    }

    /// The rotation that takes this one back.
    #[inline(always)]
    pub(crate) fn reversed(self) -> Action {
        Action(self.0 ^ 1)
    }

    #[inline(always)]
    pub(crate) fn rotation(self) -> Rotation {
        Rotation::new(ALL_TOWERS & 1 << (self.0 & 62), self.is_anticlockwise())
    }
}

/// A set of rotations and `end`, one bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Actions(pub(crate) u64);

impl Actions {
    pub const NONE: Actions = Actions(0);

    /// Both rotations of each tower in `anchors`.
    #[inline(always)]
    pub(crate) fn turning(anchors: u64) -> Actions {
        Actions(anchors | anchors << 1)
    }

    #[inline(always)]
    pub(crate) fn only(action: Action) -> Actions {
        Actions(1 << action.0)
    }

    #[inline(always)]
    pub(crate) fn when(self, condition: bool) -> Actions {
        if condition { self } else { Actions::NONE }
    }

    #[inline(always)]
    pub(crate) fn rotations(self) -> Actions {
        self & !Actions::only(Action::END)
    }

    /// The rotations whose rings share no cell with that of `rotation`, so that their order and its
    /// does not matter.
    #[inline(always)]
    pub(crate) fn commuting_with(rotation: Action) -> Actions {
        !Actions::turning(Tower(rotation.0 & !1).neighbourhood())
    }

    #[inline(always)]
    pub fn contains(self, action: Action) -> bool {
        self.0 >> action.0 & 1 == 1
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// In order of id.
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = Action> + Clone {
        bits(self.0).map(|bit| Action(bit as u8))
    }

    /// A uniformly random member. Sets of ties are small, and those take no branch.
    #[inline(always)]
    pub fn pick(self, rng: &mut Rng) -> Action {
        let (skip, mut rest) = (rng.below(self.len() as u64), self.0);
        for skipped in 0..4 {
            rest &= rest.wrapping_sub(u64::from(skipped < skip));
        }
        for _ in 4..skip {
            rest &= rest - 1;
        }
        Action(rest.trailing_zeros() as u8)
    }
}

impl FromIterator<Action> for Actions {
    fn from_iter<T: IntoIterator<Item = Action>>(actions: T) -> Actions {
        actions.into_iter().map(Actions::only).fold(Actions::NONE, BitOr::bitor)
    }
}

impl BitAnd for Actions {
    type Output = Actions;
    #[inline(always)]
    fn bitand(self, other: Actions) -> Actions {
        Actions(self.0 & other.0)
    }
}

impl BitOr for Actions {
    type Output = Actions;
    #[inline(always)]
    fn bitor(self, other: Actions) -> Actions {
        Actions(self.0 | other.0)
    }
}

impl Not for Actions {
    type Output = Actions;
    #[inline(always)]
    fn not(self) -> Actions {
        Actions(!self.0)
    }
}
