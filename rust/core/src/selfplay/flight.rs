//! Many games at once, in which some seats belong to policies: players outside the core that are
//! asked for one action in each of many games.

use std::ops::Range;

use super::live::LiveGame;
use super::{Games, Plan};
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
    live: LiveGame<MAX_PLAYERS, Advanced>,
    /// This game alone. It has a row once the game is over.
    record: Games,
}

pub struct Flight {
    plan: Plan,
    unstarted: Range<u64>,
    flying: Vec<Flying>,
    finished: Games,
    caches: Vec<Caches>,
}

impl Flight {
    pub fn new(plan: Plan, threads: usize) -> Flight {
        let threads = if plan.bots.iter().flatten().any(Bot::needs_tables) { threads } else { 1 };
        let caches = (0..threads).map(|_| Caches::default()).collect();
        let finished = Games::new(plan.starts.clone());
        Flight { plan, unstarted: 0..0, flying: Vec::new(), finished, caches }
    }

    /// Begins the games `numbers`, at most `width` of them at a time.
    pub fn launch(
        &mut self,
        numbers: Range<u64>,
        width: usize,
        stop: &Stop,
    ) -> Result<(), Stopped> {
        let plan = &self.plan;
        if plan.bots.iter().flatten().any(Bot::needs_tables) {
            distance::prepare_all(&plan.starts, stop)?;
        }
        let flying = |number| Flying {
            live: LiveGame::new(plan, number, SeenBoards::default()),
            record: Games::new(plan.starts.clone()),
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
        games
            .extend(self.flying.iter().filter(|one| one.waits_for(seats)).map(|one| one.live.game));
        games
    }

    /// Plays the answers to `waiting(seats)`. An error names the game by its number.
    pub fn answer(&mut self, seats: u8, answers: &Answers) -> Result<(), (u64, BadAnswer)> {
        let (plan, waiting) = (&self.plan, self.flying.iter_mut());
        fast!({
            for (row, one) in waiting.filter(|one| one.waits_for(seats)).enumerate() {
                let Flying { live, record } = one;
                let chosen = answers.action(row, &live.game, &mut live.rng);
                let planned = chosen.map_err(|cause| (live.number, cause))?;
                live.value(plan, None, record);
                let target = |live: &LiveGame<_, _>| answers.target(row, &live.game, planned);
                live.act(plan, planned, false, target, record);
            }
            Ok(())
        })
    }

    /// Lets the built-in bots move and replaces the games that end, until all wait for a policy.
    pub fn settle(&mut self, stop: &Stop) -> Result<(), Stopped> {
        let Flight { plan, unstarted, flying, finished, caches } = self;
        let mut is_settled = false;
        while !std::mem::replace(&mut is_settled, true) {
            let next = queue(flying.chunks_mut(CHUNK));
            let results = in_parallel(caches, stop, |caches| {
                while let Some(chunk) = next() {
                    stop.check()?;
                    for Flying { live, record } in chunk {
                        live.play_bots(plan, caches, record, stop)?;
                    }
                }
                Ok(())
            });
            drop(next);
            results.into_iter().collect::<Result<(), Stopped>>()?;
            flying.retain_mut(|Flying { live, record }| {
                if record.ends.is_empty() {
                    return true;
                }
                finished.extend(record.iter());
                record.clear();
                let Some(number) = unstarted.next() else { return false };
                *live = LiveGame::new(plan, number, std::mem::take(&mut live.seen));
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
        std::mem::replace(&mut self.finished, Games::new(self.plan.starts.clone())).sorted()
    }
}

impl Flying {
    #[inline(always)]
    fn waits_for(&self, seats: u8) -> bool {
        seats >> self.live.game.position().mover().index() & 1 == 1
    }
}
