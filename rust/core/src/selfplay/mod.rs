//! Whole games between built-in bots, on many threads.
//!
//! Game number k depends on the seed, k and the settings alone.

pub mod census;
mod games;
mod interleaved;
mod random;
mod tally;

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub use games::{Games, StoredGame, Unplayable};
pub use tally::{Tally, Totals};

use crate::bots::{Bot, Caches};
use crate::platform::cpu::fast;
use crate::platform::rng::Rng;
use crate::platform::threads::{Stop, Stopped, in_parallel};
use crate::rules::GameState;
use crate::rules::lanes::LANES;
use crate::search::SeenBoards;
use crate::{distance, narrowed};

/// The most games in a run.
pub const MAX_GAMES: u64 = 1_000_000_000_000;
/// A long game asks this often whether to stop.
const TURNS_A_CHECK: u64 = 256;

pub struct Settings {
    /// It must have a turn cap.
    pub start: GameState,
    /// One for each seat.
    pub bots: Vec<Bot>,
    pub seed: u64,
    /// Turns at the start of each game that are played at random.
    pub random_turns: u64,
    /// The chance that any later action is random. The bot then thinks again.
    pub epsilon: f64,
    /// Whether to keep each turn's winning chance.
    pub values: bool,
}

#[derive(Default)]
struct Worker {
    caches: Caches,
    seen: SeenBoards,
    trace: random::Trace,
    buffers: Vec<interleaved::Buffers>,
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
            distance::prepare(settings.start.position(), stop)?;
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
        self.bots.iter().all(|seated| *seated == bot) && !explores && !self.values
    }

    /// Enough that threads seldom meet, few enough that they finish together.
    fn games_at_a_time(&self) -> u64 {
        let size = |bot: &Bot| match bot {
            Bot::Random | Bot::Quick { .. } => LANES as u64,
            Bot::Greedy | Bot::Amateur(_) => 8,
            Bot::AlphaBeta(_) | Bot::Search(_) => 1,
        };
        self.bots.iter().map(size).min().unwrap_or(1)
    }
}

impl Worker {
    fn play<const N: usize>(
        &mut self,
        settings: &Settings,
        start: &GameState<N>,
        numbers: Range<u64>,
        games: &mut Games,
        stop: &Stop,
    ) -> Result<(), Stopped> {
        if settings.is_only(Bot::Random) && start.clock().is_none() {
            random::play(settings.seed, start, numbers, &mut self.trace, games);
            return Ok(());
        }
        if settings.is_only(Bot::Quick { slip: 0.0 }) {
            let rngs = numbers.map(|number| Rng::new(settings.seed, number));
            let gradients = &mut self.caches.gradients;
            return interleaved::play(start, rngs, &mut self.buffers, gradients, games, stop);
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
        start: &GameState<N>,
        rng: &mut Rng,
        games: &mut Games,
        stop: &Stop,
    ) -> Result<(), Stopped> {
        let (mut game, mut yielded, first_chance) = (*start, false, games.chances.len());
        self.seen.0.clear();
        while !game.is_over() {
            let played = game.turns_played();
            if played % TURNS_A_CHECK == TURNS_A_CHECK - 1 {
                stop.check()?;
            }
            let seated = &settings.bots[game.position().mover().index()];
            let bot = if played < settings.random_turns { &Bot::Random } else { seated };
            let choice = bot.choose(&game, &self.seen, rng, &mut self.caches, stop)?;
            yielded |= choice.yielded;
            if settings.values && games.chances.len() <= first_chance + played as usize {
                games.chances.push(choice.chance.unwrap_or(f32::NAN));
            }
            for &planned in &choice.turn {
                let strays = settings.epsilon > 0.0 && rng.chance(settings.epsilon);
                let action = if strays { game.legal_actions().pick(rng) } else { planned };
                games.actions.push(action.id());
                self.seen.play(&mut game, action);
                if action != planned {
                    break;
                }
            }
        }
        games.close(&game, yielded);
        Ok(())
    }
}
