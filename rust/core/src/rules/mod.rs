//! The rules of Crossing: positions, a game's state and outcome, set-ups and notation.

mod diagram;
mod game;
mod illegal;
pub(crate) mod lanes;
mod notation;
mod outcome;
pub mod perft;
mod position;
mod seat;
mod setup;
pub(crate) mod text;

pub use game::{GameState, Limits, MAX_TURN_CAP};
pub use illegal::IllegalAction;
pub use outcome::{Outcome, Reason};
pub use position::{Afterstate, CONTROLLERS, FULL_TURN, Minority, Placing, Position};
pub use seat::{MAX_PLAYERS, RelativeSeat, Seat};
pub use setup::MAX_TURN;
pub(crate) use setup::{SeatSetup, Setup};
pub use text::NotationError;
