//! What the engine needs of the machine. Nothing here knows the game.

pub mod cpu;
pub(crate) mod pages;
pub mod refusal;
pub mod rng;
pub mod threads;
