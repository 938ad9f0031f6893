//! Positions side by side, a column for each field.
//!
//! The rules are the scalar ones of [`Position`]: the compiler vectorises a loop over the lanes.

use std::array::from_fn;

use super::{Position, Variant};

pub const LANES: usize = 32;

pub type Column = [u64; LANES];

#[repr(align(64))]
pub struct Lanes<const N: usize> {
    routers: [Column; N],
    homes: [Column; N],
    controllers: Column,
    turn: Column,
    used: Column,
    mover: Column,
    paid: Column,
}

impl<const N: usize> Lanes<N> {
    pub fn filled(position: &Position<N, impl Variant>) -> Lanes<N> {
        Lanes {
            routers: position.routers.map(|routers| [routers; LANES]),
            homes: position.homes.map(|home| [home; LANES]),
            controllers: [position.controllers; LANES],
            turn: [position.turn; LANES],
            used: [position.used; LANES],
            mover: [position.mover; LANES],
            paid: [position.paid.into(); LANES],
        }
    }

    /// `rules` gives what all lanes share: the number of players, the mode and the house rules.
    #[inline(always)]
    pub fn get<V: Variant>(&self, lane: usize, rules: &Position<N, V>) -> Position<N, V> {
        Position {
            routers: from_fn(|i| self.routers[i][lane]),
            homes: from_fn(|i| self.homes[i][lane]),
            controllers: self.controllers[lane],
            turn: self.turn[lane],
            used: self.used[lane],
            mover: self.mover[lane],
            paid: self.paid[lane] != 0,
            ..*rules
        }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, position: &Position<N, impl Variant>) {
        for i in 0..N {
            (self.routers[i][lane], self.homes[i][lane]) = (position.routers[i], position.homes[i]);
        }
        (self.controllers[lane], self.paid[lane]) = (position.controllers, position.paid.into());
        (self.turn[lane], self.used[lane]) = (position.turn, position.used);
        self.mover[lane] = position.mover;
    }

    /// Hands the turn on in each lane whose mask is all ones.
    #[inline(always)]
    pub fn hand_on(&mut self, masks: &Column, rules: &Position<N, impl Variant>) {
        // If the compiler saw that these are conditions, it would use masked stores, which are slow.
        for (lane, &mask) in std::hint::black_box(masks).iter().enumerate() {
            let (old, blend) = (self.get(lane, rules), |a: u64, b: u64| a ^ (a ^ b) & mask);
            let new = old.left_by(&[]).handed_on();
            let blended = Position {
                routers: from_fn(|i| blend(old.routers[i], new.routers[i])),
                homes: from_fn(|i| blend(old.homes[i], new.homes[i])),
                controllers: blend(old.controllers, new.controllers),
                turn: blend(old.turn, new.turn),
                used: blend(old.used, new.used),
                mover: blend(old.mover, new.mover),
                paid: blend(old.paid.into(), new.paid.into()) != 0,
                ..old
            };
            self.set(lane, &blended);
        }
    }
}

/// Evaluates `$body` under `fast!` with `$rules` bound to `$position`, a `Position<N, V>`. The mode is spelt out so that
/// each gets a loop of its own, with no branch in it.
macro_rules! in_each_mode {
    ($position:expr, |$rules:ident| $body:expr) => {
        if $position.minority == Minority::Off {
            in_each_mode!(Minority::Off, $position, $rules, $body)
        } else if V::HAS_HOUSE {
            // One loop for both modes keeps the build short.
            in_each_mode!(
                if $position.minority == Minority::Turn {
                    Minority::Turn
                } else {
                    Minority::Action
                },
                $position,
                $rules,
                $body
            )
        } else if $position.minority == Minority::Turn {
            in_each_mode!(Minority::Turn, $position, $rules, $body)
        } else {
            in_each_mode!(Minority::Action, $position, $rules, $body)
        }
    };
    ($mode:expr, $position:expr, $rules:ident, $body:expr) => {
        $crate::platform::cpu::fast!({
            let $rules = &Position { minority: $mode, ..*$position };
            $body
        })
    };
}
pub(crate) use in_each_mode;
