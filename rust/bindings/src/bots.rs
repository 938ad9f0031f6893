//! Asking a built-in bot for a turn, and the search for its lines.

use std::cell::Cell;

use pyo3::prelude::*;
use tactrics_core::action::Turn;
use tactrics_core::bots::{Bot, Memory, Past};
use tactrics_core::rng::Rng;
use tactrics_core::search::{self, MAX_LINES};
use tactrics_core::{distance, narrowed, position};

use crate::action::{self, Action};
use crate::convert::{IllegalActionError, SettingError, illegal, parsed, whole};
use crate::interrupt::{Tick, interruptible};
use crate::position::Position;

type Actions = Vec<Py<Action>>;

/// Lends this thread's memos, which are made on first use and go with the thread.
fn with_memory<R>(work: impl FnOnce(&mut Memory) -> R) -> R {
    thread_local!(static MEMORY: Cell<Option<Memory>> = const { Cell::new(None) });
    let mut memory = MEMORY.take().unwrap_or_default();
    let result = work(&mut memory);
    MEMORY.set(Some(memory));
    result
}

fn replayed((start, actions): &(Py<Position>, Actions)) -> PyResult<(position::Position, Past)> {
    let actions: Vec<_> = actions.iter().map(|action| action.get().0).collect();
    let (position, past) = Past::of(&start.get().0, &actions).map_err(illegal)?;
    if position.is_won() {
        return Err(IllegalActionError::new_err("the game is over: there is no turn to choose"));
    }
    Ok((position, past))
}

#[pyfunction]
pub fn check_bot(name: &Bound<PyAny>) -> PyResult<()> {
    parsed::<Bot>(name, "a bot's name").map(drop)
}

/// The rest of the turn in a game (start, actions), and the bot's winning chance if it has one.
#[pyfunction]
pub fn choose(
    name: &Bound<PyAny>,
    game: (Py<Position>, Actions),
    stream: (u64, u64),
    tick: Tick,
) -> PyResult<(Actions, Option<f32>)> {
    let (bot, (position, past)) = (parsed::<Bot>(name, "a bot's name")?, replayed(&game)?);
    let choice = interruptible(name.py(), tick, |stop| {
        if bot.needs_tables() {
            distance::prepare(&position, stop)?;
        }
        let rng = &mut Rng::new(stream.0, stream.1);
        with_memory(|memory| narrowed!(position, |at| bot.choose(&at, &past, rng, memory, stop)))
    })?;
    Ok((action::objects(name.py(), &choice.turn)?, choice.chance))
}

type Line = (Vec<Actions>, i32, f32);

/// (lines, depth, nodes), where a line is (turns, value, chance). `played`, a legal and whole turn,
/// adds a last line.
#[pyfunction]
pub fn analyse(
    name: &Bound<PyAny>,
    game: (Py<Position>, Actions),
    lines: &Bound<PyAny>,
    played: Option<Actions>,
    tick: Tick,
) -> PyResult<(Vec<Line>, u32, u64)> {
    let Bot::Search(settings) = parsed(name, "a bot's name")? else {
        return Err(SettingError::new_err("only the bot search can analyse, as in search:ms=500"));
    };
    let settings = search::Settings { patience: search::MAX_PATIENCE, ..settings };
    let (py, (position, past)) = (name.py(), replayed(&game)?);
    let played: Option<Turn> = played.map(|turn| turn.iter().take(4).map(|a| a.get().0).collect());
    let wanted = (whole(lines, "lines", 1..=MAX_LINES as u64)? as usize, played.as_ref());
    let found = interruptible(py, tick, |stop| {
        with_memory(|Memory { search: workers, .. }| {
            let rng = &mut Rng::new(0, 0);
            narrowed!(position, |at| search::run(&at, &past, &settings, wanted, rng, workers, stop))
        })
    })?;
    let line = |line: &search::Line| {
        let turns = line.turns.iter().map(|turn| action::objects(py, turn));
        Ok((turns.collect::<PyResult<_>>()?, line.value, line.chance))
    };
    Ok((found.lines.iter().map(line).collect::<PyResult<_>>()?, found.depth, found.nodes))
}
