//! Asking a built-in bot for a turn, and the search for its lines.

use std::cell::Cell;
use std::time::Duration;

use pyo3::prelude::*;
use tactrics_core::bots::{Bot, Caches};
use tactrics_core::platform::rng::Rng;
use tactrics_core::search::{
    self, Listener, MAX_LINES, MAX_MS, Query, SearchResult, SeenBoards, TimeLeft,
};
use tactrics_core::{distance, rules};

use crate::action::{self, Action};
use crate::convert::{IllegalActionError, SettingError, illegal, whole};
use crate::game::GameState;
use crate::interrupt::{Tick, interruptible};
use crate::spec::BotSpec;

type Actions = Vec<Py<Action>>;

/// Lends this thread's caches, which are made on first use and go with the thread.
pub fn with_caches<R>(work: impl FnOnce(&mut Caches) -> R) -> R {
    thread_local!(static CACHES: Cell<Option<Caches>> = const { Cell::new(None) });
    let mut caches = CACHES.take().unwrap_or_default();
    let result = work(&mut caches);
    CACHES.set(Some(caches));
    result
}

/// A game as its first state and the actions since.
#[derive(FromPyObject)]
pub struct History {
    start: Py<GameState>,
    actions: Actions,
}

impl History {
    /// Where the game stands, if it goes on. The boards that it has been through go into `seen`.
    fn replayed(&self, seen: &mut SeenBoards) -> PyResult<rules::GameState> {
        let mut game = self.start.get().0;
        for action in &self.actions {
            let action = game.position().resolved(action.get().0).map_err(illegal)?;
            game.play(action).map_err(illegal)?;
            seen.play(&mut game, action);
        }
        match game.outcome() {
            None => Ok(game),
            Some(outcome) => Err(IllegalActionError::new_err(format!(
                "the game is over, {outcome}: there is no turn to choose"
            ))),
        }
    }
}

#[derive(IntoPyObject)]
pub struct Choice {
    turn: Actions,
    chance: Option<f32>,
    yielded: bool,
    random: u8,
}

/// The mover's seconds, and those that each turn adds.
#[derive(FromPyObject)]
pub struct Seconds(f64, f64);

impl Seconds {
    fn time_left(&self) -> TimeLeft {
        let duration = |seconds: f64| {
            Duration::try_from_secs_f64(seconds.clamp(0.0, MAX_MS as f64 / 1e3)).unwrap_or_default()
        };
        TimeLeft { remaining: duration(self.0), increment: duration(self.1) }
    }
}

fn listening(callable: Py<PyAny>, position: rules::Position) -> Listener {
    Box::new(move |found| {
        Python::attach(|py| {
            if let Err(error) =
                Analysis::of(py, position, &found).and_then(|so_far| callable.call1(py, (so_far,)))
            {
                error.write_unraisable(py, None);
            }
        })
    })
}

/// The rest of the mover's turn. The bot draws on stream number `stream` of `seed`. A search calls
/// `listener` with its analysis as that grows.
#[pyfunction]
#[pyo3(signature = (spec, history, seed, stream, tick, seconds=None, listener=None))]
pub fn choose(
    spec: &Bound<BotSpec>,
    history: History,
    seed: u64,
    stream: u64,
    tick: Tick,
    seconds: Option<Seconds>,
    listener: Option<Py<PyAny>>,
) -> PyResult<Choice> {
    let (py, seen) = (spec.py(), &mut SeenBoards::default());
    let mut bot = spec.get().bot_for(&[history.start.get().0])?;
    let game = history.replayed(seen)?;
    if let Some(seconds) = seconds {
        bot = bot.within(seconds.time_left());
    }
    let choice = interruptible(py, tick, |stop| {
        if bot.needs_tables() {
            distance::prepare(game.position(), stop)?;
        }
        let rng = &mut Rng::new(seed, stream);
        with_caches(|caches| {
            caches.search.listener = listener.map(|callable| listening(callable, *game.position()));
            let choice = bot.turn(&game, seen, rng, caches, stop);
            caches.search.listener = None;
            choice
        })
    })?;
    Ok(Choice {
        turn: action::objects(py, &mut { *game.position() }, &choice.turn)?,
        chance: choice.chance,
        yielded: choice.yielded,
        random: choice.random,
    })
}

#[derive(IntoPyObject)]
struct Line {
    turns: Vec<Actions>,
    value: i32,
    chance: f32,
    win: f32,
    draw: f32,
    loss: f32,
}

#[derive(IntoPyObject)]
pub struct Analysis {
    lines: Vec<Line>,
    depth: u32,
    nodes: u64,
}

impl Analysis {
    fn of(py: Python, root: rules::Position, found: &SearchResult) -> PyResult<Analysis> {
        let line = |line: &search::Line| {
            let mut position = root;
            let turns = line
                .principal_variation
                .iter()
                .map(|turn| action::objects(py, &mut position, turn));
            Ok(Line {
                turns: turns.collect::<PyResult<_>>()?,
                value: line.score,
                chance: line.chances.share,
                win: line.chances.win,
                draw: line.chances.draw,
                loss: line.chances.loss,
            })
        };
        let lines = found.lines.iter().map(line).collect::<PyResult<_>>()?;
        Ok(Analysis { lines, depth: found.depth, nodes: found.nodes })
    }
}

/// The best `lines` turns. `played`, a legal and whole turn, adds a last line.
#[pyfunction]
pub fn analyse(
    spec: &Bound<BotSpec>,
    history: History,
    lines: &Bound<PyAny>,
    played: Option<Actions>,
    tick: Tick,
) -> PyResult<Analysis> {
    let Bot::Search(options) = spec.get().bot_for(&[history.start.get().0])? else {
        return Err(SettingError::new_err("only the bot search can analyse, as in search:ms=500"));
    };
    let (py, seen) = (spec.py(), &mut SeenBoards::default());
    let game = history.replayed(seen)?;
    let played = played.map(|turn| action::turn(*game.position(), &turn)).transpose()?;
    let (lines, played) = (whole(lines, "lines", 1..=MAX_LINES as u64)? as usize, played.as_ref());
    let found = interruptible(py, tick, |stop| {
        with_caches(|Caches { search: workers, .. }| {
            let query = Query { game: &game, seen: seen.view(), lines, played, varies: false };
            search::analyse(query, &options, &mut Rng::new(0, 0), workers, stop)
        })
    })?;
    Analysis::of(py, *game.position(), &found)
}
