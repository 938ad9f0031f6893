//! Many positions as arrays, for training agents.

pub mod environment;
pub mod examples;
pub mod observation;
pub mod overlap;
pub mod slot;
pub mod states;
