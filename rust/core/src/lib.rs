//! The engine for Tactrics Vortex: Crossing. It knows nothing of Python.
//!
//! The modules below are layers, lowest first: each uses only those that stand before it.
//!
//! ```
//! use tactrics_core::rules::Rules;
//!
//! let start = Rules::default().start(Some(2), None, None)?;
//! let next = start.play("i+".parse()?)?;
//! assert_eq!(next.mover().to_string(), "B");
//! assert_eq!(next.play("a+".parse()?).unwrap_err().reason, "B has no router at a");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod platform;

pub mod board;

pub mod rules;

pub mod distance;

pub mod eval;

pub mod search;

pub mod bots;

pub mod selfplay;

pub mod batch;

pub mod train;
