//! How good a board is for a seat: by the race on the distance tables, or by a network.

mod accumulator;
mod calibration;
pub(crate) mod chief;
mod clock;
mod evaluator;
pub(crate) mod features;
pub(crate) mod file;
mod hand;
pub(crate) mod heads;
pub(crate) mod layer;
pub mod network;
pub(crate) mod policy;
mod race;
mod racing;
mod scope;
mod scoring;
pub(crate) mod shares;
mod shipped;
mod stored;

pub(crate) use accumulator::Accumulators;
pub(crate) use calibration::logistic;
pub use calibration::{Calibration, Chances, Fit};
pub(crate) use clock::Clock;
pub use evaluator::Evaluation;
pub(crate) use evaluator::Evaluator;
pub use hand::HAND;
pub use network::Network;
pub(crate) use race::Race;
pub use race::{Distances, Weights};
pub(crate) use racing::Racing;
pub(crate) use scoring::{Scores, TurnEvaluator};
pub use shipped::SHIPPED;

/// Scores are whole numbers. A network's score is the logarithm of a seat's odds, counted from an
/// even share, and this is what 1.0 is in that scale.
pub const UNIT: i32 = 256;
pub(crate) const WIN: i32 = 30_000;
/// Scores beyond this are wins or losses that the search has seen to the end.
pub(crate) const DECIDED: i32 = WIN - 1_000;
