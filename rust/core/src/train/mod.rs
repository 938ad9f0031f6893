//! Training a network: the games that it plays, what they teach, and the learning itself.
//!
//! Game number k depends on the seed, k, the recipe and the network alone. So does each step of
//! learning on what came before it. A caller can therefore spread the games as it likes.

mod calibrating;
mod checkpoint_1;
mod checkpoint_2;
mod descent;
mod example;
mod learner;
mod migration;
mod old_parameters;
mod parameters;
mod policy;
mod recipe;
mod targets;
mod teacher;
mod value;

pub use calibrating::{Forecast, calibration, forecasts};
pub use example::Example;
pub use learner::{Learner, OtherShape};
pub use recipe::{Recipe, Varied};
pub use teacher::Teacher;
