//! The exact number of actions that a seat's routers need to get home on an empty board.
//!
//! The board's symmetries leave four kinds of target. For each goal, each kind has a table of a byte
//! a placing.

mod build;
mod cache;
mod gradient;
mod halves;
mod home;
mod matrix;
mod rank;
mod solitaire;
mod tables;

pub use build::build as build_table;
pub use cache::read as read_table;
pub(crate) use gradient::Gradient;
pub use gradient::GradientCache;
pub use home::Home;
pub use solitaire::{puzzle, solve};
pub use tables::{distance, is_ready, prepare, prepare_all, table};

/// No placing is further than this from any target.
pub const MAX_DISTANCE: u8 = 30;
