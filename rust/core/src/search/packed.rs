//! A turn in one word, as the search keeps it.

use crate::board::action::{Action, Turn};
use crate::rules::{Afterstate, Position, Variant};

/// Up to four rotations or rides in a word, the first lowest. No code of theirs is zero.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PackedTurn(pub u32);

impl PackedTurn {
    /// The turn with no rotation.
    pub const PASS: PackedTurn = PackedTurn(0);

    pub fn of(rotations: &[Action]) -> PackedTurn {
        PackedTurn(rotations.iter().rev().fold(0, |word, action| word << 8 | u32::from(action.0)))
    }

    /// With one more action, for which there must be room.
    #[inline(always)]
    pub fn then(self, action: Action) -> PackedTurn {
        PackedTurn(self.0 | u32::from(action.0) << (8 * self.len()))
    }

    #[inline(always)]
    fn len(self) -> u32 {
        4 - self.0.leading_zeros() / 8
    }

    /// The last action, if there is one.
    #[inline(always)]
    pub fn last(self) -> Option<Action> {
        Some(Action((self.0 >> (8 * self.len().checked_sub(1)?)) as u8))
    }

    #[inline(always)]
    pub fn actions(self) -> impl Iterator<Item = Action> {
        self.0.to_le_bytes().into_iter().take_while(|&code| code != 0).map(Action)
    }

    pub fn unpacked<const N: usize, V: Variant>(self, position: &Position<N, V>) -> Turn {
        position.completed(self.actions().collect())
    }

    /// The board that these rotations leave, if they make a legal turn here.
    #[inline(always)]
    pub fn played<const N: usize, V: Variant>(
        self,
        position: &Position<N, V>,
    ) -> Option<Afterstate<N, V>> {
        let mut now = position.left_by(&[]);
        for action in self.actions() {
            if now.actions_left() == 0 || !now.choices().contains(action) {
                return None;
            }
            now = now.acted(action);
        }
        (self.0 != 0 || now.legal_actions().contains(Action::END)).then_some(now)
    }

    /// The same for rotations known to be legal.
    #[inline(always)]
    pub fn board<const N: usize, V: Variant>(self, position: &Position<N, V>) -> Afterstate<N, V> {
        let mut now = position.left_by(&[]);
        for action in self.actions() {
            now = now.acted(action);
        }
        now
    }
}
