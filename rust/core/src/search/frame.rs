//! The search looks at every position in one orientation. Its turn generator and its network break ties by
//! cells and action ids, so it would otherwise play a turned or mirrored board differently.

use arrayvec::ArrayVec;

use crate::board::action::Turn;
use crate::board::symmetry::{SYMMETRIES, SYMMETRY_COUNT, Symmetry};
use crate::platform::rng::Rng;
use crate::rules::{Position, Variant};

/// The numbers of the symmetries that take `position` to its canonical form, the least of its
/// twelve images.
pub fn to_canonical<const N: usize, V: Variant>(
    position: &Position<N, V>,
) -> ArrayVec<usize, SYMMETRY_COUNT> {
    let images = SYMMETRIES.each_ref().map(|symmetry| {
        let image = position.transformed(symmetry);
        (image.homes, image.routers, image.variant.riders())
    });
    let least = images.iter().min();
    (0..SYMMETRY_COUNT).filter(|&number| Some(&images[number]) == least).collect()
}

/// One of them, which `rng` picks.
pub(super) fn canonical<const N: usize, V: Variant>(
    position: &Position<N, V>,
    rng: &mut Rng,
) -> &'static Symmetry {
    let tied = to_canonical(position);
    &SYMMETRIES[tied[rng.below(tied.len() as u64) as usize]]
}

/// The symmetries that leave `position` as it is.
pub(super) fn keeping<const N: usize, V: Variant>(
    position: &Position<N, V>,
) -> Vec<&'static Symmetry> {
    SYMMETRIES.iter().filter(|symmetry| position.transformed(symmetry) == *position).collect()
}

/// The image of a legal turn. `position` goes on to where the turn leads, if rides need that.
pub(crate) fn transformed<const N: usize, V: Variant>(
    position: &mut Position<N, V>,
    turn: &Turn,
    symmetry: &Symmetry,
) -> Turn {
    let image = |&action| {
        let image = position.image_of(action, symmetry);
        *position = if V::HAS_RIDERS { position.after(action) } else { *position };
        image
    };
    turn.iter().map(image).collect()
}
