//! Whole games between built-in bots, on many threads.
//!
//! Game number k depends on the seed, k and the settings alone.

pub mod census;
mod games;
mod random;
mod tally;
mod weave;

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub use games::{Game, Games, Unplayable};
pub use tally::Tally;

use crate::bots::{Bot, Memory, Past};
use crate::cpu::fast;
use crate::lanes::LANES;
use crate::position::Position;
use crate::rng::Rng;
use crate::setup::MAX_TURN;
use crate::threads::{Stop, Stopped, in_parallel};
use crate::{distance, narrowed};

/// The highest turn cap.
pub const MAX_TURNS: u64 = 100_000;
/// The most games in a run.
pub const MAX_GAMES: u64 = 1_000_000_000_000;

pub struct Settings {
    pub start: Position,
    /// One for each seat.
    pub bots: Vec<Bot>,
    pub seed: u64,
    pub max_turns: u64,
    /// Turns at the start of each game that are played at random.
    pub random_turns: u64,
    /// The chance that any later action is random. The bot then thinks again.
    pub epsilon: f64,
    /// Whether to keep each turn's winning chance.
    pub values: bool,
}

impl<const N: usize> Position<N> {
    /// The last turn of a game that may go on for `max_turns` from here.
    pub(crate) fn last_turn(&self, max_turns: u64) -> u64 {
        (self.turn + max_turns).min(MAX_TURN) - 1
    }
}

#[derive(Default)]
struct Worker {
    memory: Memory,
    past: Past,
    trace: random::Trace,
    strands: weave::Strands,
}

pub struct Runner {
    settings: Settings,
    workers: Vec<Worker>,
}

impl Runner {
    pub fn new(settings: Settings, threads: usize) -> Runner {
        Runner { settings, workers: (0..threads).map(|_| Worker::default()).collect() }
    }

    /// Plays the games `numbers` and hands them to `deliver` in runs, in any order, each with its
    /// first number.
    pub fn play(
        &mut self,
        numbers: Range<u64>,
        stop: &Stop,
        deliver: impl FnMut(u64, &Games) + Send,
    ) -> Result<(), Stopped> {
        let settings = &self.settings;
        if settings.bots.iter().any(Bot::needs_tables) {
            distance::prepare(&settings.start, stop)?;
        }
        let (run, threads) = (settings.games_at_a_time(), self.workers.len() as u64);
        let threads = (numbers.end - numbers.start).div_ceil(run).clamp(1, threads) as usize;
        let (next, deliver) = (AtomicU64::new(numbers.start), Mutex::new(deliver));
        let results = in_parallel(&mut self.workers[..threads], stop, |worker| {
            let mut games = Games::default();
            loop {
                stop.check()?;
                let first = next.fetch_add(run, Relaxed);
                if first >= numbers.end {
                    return Ok(());
                }
                games.clear();
                let numbers = first..numbers.end.min(first + run);
                narrowed!(settings.start, |start| worker
                    .play(settings, &start, numbers, &mut games, stop))?;
                deliver.lock().expect("nothing panics under the lock")(first, &games);
            }
        });
        results.into_iter().collect()
    }
}

impl Settings {
    /// Whether `bot` makes every choice, so that a path of its own can play the games.
    fn is_only(&self, bot: Bot) -> bool {
        let explores = self.epsilon > 0.0 || self.random_turns > 0;
        self.bots.iter().all(|&seated| seated == bot) && !explores && !self.values
    }

    /// Enough that threads seldom meet, few enough that they finish together.
    fn games_at_a_time(&self) -> u64 {
        let size = |bot: &Bot| match bot {
            Bot::Random | Bot::Quick { .. } => LANES as u64,
            Bot::Greedy => 8,
            Bot::AlphaBeta(_) | Bot::Search(_) => 1,
        };
        self.bots.iter().map(size).min().unwrap_or(1)
    }
}

impl Worker {
    fn play<const N: usize>(
        &mut self,
        settings: &Settings,
        start: &Position<N>,
        numbers: Range<u64>,
        games: &mut Games,
        stop: &Stop,
    ) -> Result<(), Stopped> {
        if settings.is_only(Bot::Random) {
            random::play(settings, start, numbers, &mut self.trace, games);
            return Ok(());
        }
        if settings.is_only(Bot::Quick { slip: 0.0 }) {
            let memory = (&mut self.strands, &mut self.memory.slopes);
            return weave::play(settings, start, numbers, memory, games, stop);
        }
        for number in numbers {
            let rng = &mut Rng::new(settings.seed, number);
            fast!(self.play_one(settings, start, rng, games, stop))?;
        }
        Ok(())
    }

    #[inline(always)]
    fn play_one<const N: usize>(
        &mut self,
        settings: &Settings,
        start: &Position<N>,
        rng: &mut Rng,
        games: &mut Games,
        stop: &Stop,
    ) -> Result<(), Stopped> {
        let (mut position, last_turn) = (*start, start.last_turn(settings.max_turns));
        self.past.0.clear();
        while position.turn <= last_turn && !position.is_won() {
            let played = position.turn - start.turn;
            if played % 256 == 255 {
                stop.check()?;
            }
            let opening = played < settings.random_turns;
            let bot = if opening { &Bot::Random } else { &settings.bots[position.mover()] };
            let choice = bot.choose(&position, &self.past, rng, &mut self.memory, stop)?;
            if settings.values && games.chances_in_play() <= played as usize {
                games.chances.push(choice.chance.unwrap_or(f32::NAN));
            }
            for &planned in &choice.turn {
                let strays = settings.epsilon > 0.0 && rng.chance(settings.epsilon);
                let action = if strays { position.legal_actions().pick(rng) } else { planned };
                games.actions.push(action.id());
                position = self.past.play(&position, action);
                if action != planned {
                    break;
                }
            }
        }
        games.close(start, &position);
        Ok(())
    }
}
