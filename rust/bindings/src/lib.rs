//! `tactrics._native`: conversions and errors, and nothing of the game itself.

mod action;
mod arrays;
mod bots;
mod convert;
mod drawing;
mod environment;
mod game;
mod interrupt;
mod keywords;
mod position;
mod rules;
mod selfplay;
mod spec;
mod states;
mod stored;
mod study;
mod tools;
mod totals;
mod train;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;
    use tactrics_core as core;

    #[pymodule_export]
    use super::{
        action::{Action, several},
        arrays::{ShuffleBuffer, Unshared, observation_size, observe},
        bots::{analyse, choose},
        convert::check_whole,
        environment::Environment,
        game::{GameState, Outcome},
        position::Position,
        rules::Rules,
        selfplay::{Flight, SelfPlay},
        spec::BotSpec,
        states::States,
        stored::Games,
        study::{Explorer, prove, rated, winning_turn},
        tools::{
            build_table, cpu_level, distance, distance_table, geometry, perft, pips, puzzle, solve,
            tables_ready,
        },
        totals::{Census, Tally, Totals},
        train::{Learner, Network, Recipe, fits},
    };

    #[pymodule_init]
    fn constants(module: &Bound<PyModule>) -> PyResult<()> {
        module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
        module.add("DEBUG", cfg!(debug_assertions))?;
        module.add("LEVELS", core::bots::LEVELS.map(|level| (level.name, level.bot)))?;
        module.add("NETWORKS", core::eval::SHIPPED.each_ref().map(|shipped| shipped.name))?;
        module.add("COLOURS", core::rules::COLOURS)?;
        module.add("SEARCH_LIMITS", core::search::LIMITS)?;
        module.add("MAX_BATCH", core::batch::environment::MAX_GAMES)?;
        module.add("MAX_GAMES", core::selfplay::MAX_GAMES)?;
        module.add("MAX_THREADS", core::platform::threads::MAX_THREADS)?;
        module.add("MAX_TURNS", core::rules::MAX_TURN_CAP)
    }
}
