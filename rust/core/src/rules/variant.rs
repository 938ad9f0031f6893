//! What a position keeps besides the rulebook's Crossing. Its type says so, and what a type does not
//! keep leaves no trace in its compiled code. [`shaped!`](crate::shaped) chooses the type.

use std::fmt::Debug;
use std::hash::Hash;

use super::{House, Riders};

pub trait Variant: Copy + Debug + Eq + Hash + Send + Sync + 'static {
    const HAS_RIDERS: bool = false;
    const HAS_HOUSE: bool = false;

    fn keeping(riders: Riders, house: House) -> Self;

    #[inline(always)]
    fn riders(self) -> Riders {
        Riders::default()
    }

    #[inline(always)]
    fn house(self) -> House {
        House::RULEBOOK
    }

    #[inline(always)]
    fn with(self, riders: Riders) -> Self {
        Self::keeping(riders, self.house())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Crossing;

/// Crossing under house rules, which are read as it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Housed(House);

/// The rulebook's Crossing Advanced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ridden(Riders);

/// It keeps riders and house rules, and so can hold a position of any game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Advanced(Riders, House);

impl Variant for Crossing {
    #[inline(always)]
    fn keeping(_: Riders, _: House) -> Crossing {
        Crossing
    }
}

impl Variant for Housed {
    const HAS_HOUSE: bool = true;

    #[inline(always)]
    fn keeping(_: Riders, house: House) -> Housed {
        Housed(house)
    }

    #[inline(always)]
    fn house(self) -> House {
        self.0
    }
}

impl Variant for Ridden {
    const HAS_RIDERS: bool = true;

    #[inline(always)]
    fn keeping(riders: Riders, _: House) -> Ridden {
        Ridden(riders)
    }

    #[inline(always)]
    fn riders(self) -> Riders {
        self.0
    }
}

impl Variant for Advanced {
    const HAS_RIDERS: bool = true;
    const HAS_HOUSE: bool = true;

    #[inline(always)]
    fn keeping(riders: Riders, house: House) -> Advanced {
        Advanced(riders, house)
    }

    #[inline(always)]
    fn riders(self) -> Riders {
        self.0
    }

    #[inline(always)]
    fn house(self) -> House {
        self.1
    }
}

/// Evaluates `$body` with the constant `$seats` and the type `$variant` of the narrowest form that
/// holds a position or a game's state.
#[macro_export]
macro_rules! shaped {
    ($position:expr, |$seats:ident, $variant:ident| $body:expr) => {
        match ($position.is_advanced(), $position.house().is_rulebook(), $position.players()) {
            (false, true, 2) => $crate::shaped!(2, Crossing, $seats, $variant, $body),
            (false, true, _) => $crate::shaped!(6, Crossing, $seats, $variant, $body),
            (false, false, 2) => $crate::shaped!(2, Housed, $seats, $variant, $body),
            (true, true, 2) => $crate::shaped!(2, Ridden, $seats, $variant, $body),
            _ => $crate::shaped!(6, Advanced, $seats, $variant, $body),
        }
    };
    ($count:literal, $kind:ident, $seats:ident, $variant:ident, $body:expr) => {{
        const $seats: usize = $count;
        type $variant = $crate::rules::$kind;
        $body
    }};
}

/// Evaluates `$body` with `$name` bound to that form.
#[macro_export]
macro_rules! narrowed {
    ($position:expr, |$name:ident| $body:expr) => {
        $crate::shaped!($position, |SEATS, Kept| {
            let $name = $position.resized::<SEATS, Kept>();
            $body
        })
    };
}
