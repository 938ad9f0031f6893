//! Training a network: the games that it plays, what they teach, and the learning itself.
//!
//! Game number k depends on the seed, k, the recipe and the network alone. So does each step of
//! learning on what came before it. A caller can therefore spread the games as it likes.

mod calibrating;
mod descent;
mod learner;
mod parameters;
mod recipe;
mod targets;
mod teacher;

pub use calibrating::{Forecast, calibration, forecasts};
pub use learner::{Example, Learner};
pub use recipe::{Recipe, Varied};
pub use teacher::Teacher;
