//! The engine for Tactrics Vortex: Crossing. It knows nothing of Python.
//!
//! ```
//! use tactrics_core::position::{Minority, Position};
//!
//! let start = Position::start(Some(2), None, None, Minority::Off)?;
//! let next = start.play("i+".parse()?)?;
//! assert_eq!(next.mover(), 1);
//! assert_eq!(next.play("a+".parse()?).unwrap_err().reason, "B has no router at a");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod action;
pub mod board;
pub mod bots;
pub mod cpu;
pub mod distance;
pub mod draw;
pub mod illegal;
mod lanes;
pub mod learning;
pub mod notation;
mod pages;
pub mod perft;
pub mod position;
pub mod rng;
pub mod search;
pub mod selfplay;
pub mod setup;
pub mod symmetry;
pub mod threads;
