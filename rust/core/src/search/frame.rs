//! The search looks at every position in one orientation. Its beam and its network break ties by
//! cells and action ids, so it would otherwise play a turned or mirrored board differently.

use arrayvec::ArrayVec;

use crate::board::action::Turn;
use crate::board::symmetry::{SYMMETRIES, SYMMETRY_COUNT, Symmetry};
use crate::platform::rng::Rng;
use crate::rules::Position;

/// The symmetry that takes `position` to its canonical form, the least of its twelve images. If
/// several do, `rng` picks one.
pub(super) fn canonical<const N: usize>(
    position: &Position<N>,
    rng: &mut Rng,
) -> &'static Symmetry {
    let images = SYMMETRIES.each_ref().map(|symmetry| {
        let image = position.transformed(symmetry);
        (image.homes, image.routers)
    });
    let least = images.iter().min();
    let tied: ArrayVec<usize, SYMMETRY_COUNT> =
        (0..SYMMETRY_COUNT).filter(|&number| Some(&images[number]) == least).collect();
    &SYMMETRIES[tied[rng.below(tied.len() as u64) as usize]]
}

pub(super) fn transformed(turn: &Turn, symmetry: &Symmetry) -> Turn {
    turn.iter().map(|&action| symmetry.action(action)).collect()
}
