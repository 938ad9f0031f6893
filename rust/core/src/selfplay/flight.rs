//! Many games at once, in which some seats belong to policies: players outside the core that are
//! asked for one action in each of many games.

use std::ops::Range;

use super::table::Table;
use super::{Games, Settings};
use crate::bots::answers::{Answers, BadAnswer};
use crate::bots::{Bot, Caches};
use crate::distance;
use crate::platform::cpu::fast;
use crate::platform::threads::{Stop, Stopped, in_parallel, queue};
use crate::rules::{Advanced, GameState, MAX_PLAYERS};
use crate::search::SeenBoards;

/// The games that a thread takes at a time.
const CHUNK: usize = 16;

struct Flying {
    table: Table<MAX_PLAYERS, Advanced>,
    /// This game alone. It has a row once the game is over.
    record: Games,
}

pub struct Flight {
    settings: Settings,
    unstarted: Range<u64>,
    flying: Vec<Flying>,
    finished: Games,
    caches: Vec<Caches>,
}

impl Flight {
    pub fn new(settings: Settings, threads: usize) -> Flight {
        let threads =
            if settings.bots.iter().flatten().any(Bot::needs_tables) { threads } else { 1 };
        let caches = (0..threads).map(|_| Caches::default()).collect();
        let finished = Games::new(settings.starts.clone());
        Flight { settings, unstarted: 0..0, flying: Vec::new(), finished, caches }
    }

    /// Begins the games `numbers`, at most `width` of them at a time.
    pub fn launch(
        &mut self,
        numbers: Range<u64>,
        width: usize,
        stop: &Stop,
    ) -> Result<(), Stopped> {
        let settings = &self.settings;
        if settings.bots.iter().flatten().any(Bot::needs_tables) {
            distance::prepare_all(&settings.starts, stop)?;
        }
        let flying = |number| Flying {
            table: Table::new(settings, number, SeenBoards::default()),
            record: Games::new(settings.starts.clone()),
        };
        self.unstarted = numbers;
        self.flying = self.unstarted.by_ref().take(width).map(flying).collect();
        self.settle(stop)
    }

    pub fn is_done(&self) -> bool {
        self.flying.is_empty()
    }

    /// The games in which one of `seats`, a bit for each, is to move.
    pub fn waiting(&self, seats: u8) -> Vec<GameState> {
        let mut games = Vec::with_capacity(self.flying.len());
        games.extend(
            self.flying.iter().filter(|one| one.waits_for(seats)).map(|one| one.table.game),
        );
        games
    }

    /// Plays the answers to `waiting(seats)`. An error names the game by its number.
    pub fn answer(&mut self, seats: u8, answers: &Answers) -> Result<(), (u64, BadAnswer)> {
        let (settings, waiting) = (&self.settings, self.flying.iter_mut());
        fast!({
            for (row, one) in waiting.filter(|one| one.waits_for(seats)).enumerate() {
                let Flying { table, record } = one;
                let chosen = answers.action(row, &table.game, &mut table.rng);
                let planned = chosen.map_err(|cause| (table.number, cause))?;
                table.value(settings, None, record);
                let target = |table: &Table<_, _>| answers.target(row, &table.game, planned);
                table.act(settings, planned, false, target, record);
            }
            Ok(())
        })
    }

    /// Lets the built-in bots move and replaces the games that end, until all wait for a policy.
    pub fn settle(&mut self, stop: &Stop) -> Result<(), Stopped> {
        let Flight { settings, unstarted, flying, finished, caches } = self;
        let mut is_settled = false;
        while !std::mem::replace(&mut is_settled, true) {
            let next = queue(flying.chunks_mut(CHUNK));
            let results = in_parallel(caches, stop, |caches| {
                while let Some(chunk) = next() {
                    stop.check()?;
                    fast!(chunk.iter_mut().try_for_each(|Flying { table, record }| {
                        table.play_bots(settings, caches, record, stop).map(drop)
                    }))?;
                }
                Ok(())
            });
            drop(next);
            results.into_iter().collect::<Result<(), Stopped>>()?;
            flying.retain_mut(|Flying { table, record }| {
                if record.ends.is_empty() {
                    return true;
                }
                finished.extend(record.iter());
                record.clear();
                let Some(number) = unstarted.next() else { return false };
                *table = Table::new(settings, number, std::mem::take(&mut table.seen));
                is_settled = false;
                true
            });
        }
        Ok(())
    }

    /// How many games have ended since the last `take`.
    pub fn landed(&self) -> usize {
        self.finished.ends.len()
    }

    /// Those games, in order of number.
    pub fn take(&mut self) -> Games {
        std::mem::replace(&mut self.finished, Games::new(self.settings.starts.clone())).sorted()
    }
}

impl Flying {
    #[inline(always)]
    fn waits_for(&self, seats: u8) -> bool {
        seats >> self.table.game.position().mover().index() & 1 == 1
    }
}
