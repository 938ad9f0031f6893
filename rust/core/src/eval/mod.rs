//! How good a board is for a seat: by the race on the distance tables, or by a network.

mod calibration;
mod clock;
mod evaluator;
pub(crate) mod features;
mod hand;
pub(crate) mod layer;
pub mod network;
mod race;
mod racing;
mod shipped;
mod stored;

pub(crate) use calibration::logistic;
pub use calibration::{Calibration, Chances, Fit};
pub(crate) use clock::Clock;
pub use evaluator::Evaluation;
pub(crate) use evaluator::{Evaluator, Scores};
pub use hand::HAND;
pub use network::Network;
pub(crate) use race::Race;
pub use race::{Distances, Weights};
pub(crate) use racing::Racing;
pub use shipped::{SHIPPED, is_trained_for};

/// Scores are whole numbers. A network's score is the logarithm of a seat's odds, counted from an
/// even share, and this is what 1.0 is in that scale.
pub const UNIT: i32 = 256;
pub(crate) const WIN: i32 = 30_000;
/// Scores beyond this are wins or losses that the search has seen to the end.
pub(crate) const DECIDED: i32 = WIN - 1_000;
