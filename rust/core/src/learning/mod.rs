//! Positions as arrays, for training agents.

pub mod batch;
pub mod examples;
pub mod observation;
