//! How good a board is for a seat: the race on the distance tables, and the networks that correct it.

mod calibration;
mod clock;
mod evaluator;
pub mod network;
mod race;
mod racing;

pub(crate) use evaluator::Evaluator;
pub use evaluator::{HAND, PRIOR, hand_made};
pub(crate) use race::Race;
pub use race::{Distances, Weights};
pub(crate) use racing::Racing;

/// Scores are whole numbers. This is what 1.0 is in the scale in which the networks learn.
pub const UNIT: i32 = 256;
pub(crate) const WIN: i32 = 30_000;
/// Scores beyond this are wins or losses that the search has seen to the end.
pub(crate) const DECIDED: i32 = WIN - 1_000;
