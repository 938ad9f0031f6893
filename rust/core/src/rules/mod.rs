//! The rules of Crossing and Crossing Advanced: positions, a game's state and outcome, set-ups and notation.

mod course;
mod diagram;
mod game;
mod illegal;
pub(crate) mod lanes;
mod named;
mod notation;
mod outcome;
pub mod perft;
mod pips;
mod position;
mod riding;
mod ruleset;
mod seat;
mod setup;
mod standoff;
pub(crate) mod text;
mod variant;

pub use course::{Course, Courses};
pub use diagram::COLOURS;
pub use game::{GameState, Limits, MAX_TURN_CAP, Snapshot};
pub use illegal::IllegalAction;
pub use named::NamedAction;
pub use outcome::{Outcome, Reason};
pub use position::{Afterstate, CONTROLLERS, FULL_TURN, Minority, Placing, Position};
pub use riding::{Choices, Ride};
pub use ruleset::Rules;
pub use seat::{MAX_PLAYERS, RelativeSeat, Seat};
pub use setup::MAX_TURN;
pub(crate) use setup::{SeatSetup, Setup};
pub use standoff::{Progress, Standoff};
pub use text::NotationError;
pub use variant::{Advanced, Crossing, Riders, Variant};
