//! A run's totals, in fixed memory.

use std::hash::Hasher;

use arrayvec::ArrayVec;

use super::Games;
use crate::platform::cpu::prefetch;
use crate::platform::pages::Pages;
use crate::platform::rng::mix;
use crate::rules::MAX_PLAYERS;

/// Up to this many different games are counted exactly.
const CAPACITY: usize = 1 << 20;

pub struct Tally {
    pub games: u64,
    pub wins: [u64; MAX_PLAYERS],
    pub actions: u64,
    pub turns: u64,
    /// An open-addressed set of the games' hashes that have `halvings` leading zeros.
    hashes: Pages<u64>,
    kept: usize,
    halvings: u32,
}

impl Default for Tally {
    fn default() -> Tally {
        let (wins, hashes) = ([0; MAX_PLAYERS], Pages::zeroed(2 * CAPACITY));
        Tally { games: 0, wins, actions: 0, turns: 0, hashes, kept: 0, halvings: 0 }
    }
}

impl Tally {
    pub fn add(&mut self, games: &Games) {
        self.games += games.ends.len() as u64;
        self.actions += games.actions.len() as u64;
        let mut hashes = ArrayVec::<u64, 32>::new();
        for game in games.iter() {
            self.turns += u64::from(game.turns);
            if let Some(winner) = game.winner {
                self.wins[winner.index()] += 1;
            }
            let mut hasher = rustc_hash::FxHasher::default();
            hasher.write(game.actions);
            let hash = mix(hasher.finish()).max(1);
            prefetch(&self.hashes[hash as usize % (2 * CAPACITY)]);
            hashes.push(hash);
            if hashes.is_full() {
                hashes.drain(..).for_each(|hash| self.keep(hash));
            }
        }
        hashes.into_iter().for_each(|hash| self.keep(hash));
    }

    fn keep(&mut self, hash: u64) {
        if hash.leading_zeros() < self.halvings {
            return;
        }
        let mut slot = hash as usize % (2 * CAPACITY);
        while self.hashes[slot] != 0 && self.hashes[slot] != hash {
            slot = (slot + 1) % (2 * CAPACITY);
        }
        self.kept += usize::from(self.hashes[slot] == 0);
        self.hashes[slot] = hash;
        if self.kept > CAPACITY {
            self.halvings += 1;
            let survives = |hash: &u64| *hash != 0 && hash.leading_zeros() >= self.halvings;
            let survivors: Vec<u64> = self.hashes.iter().copied().filter(survives).collect();
            self.hashes.fill(0);
            self.kept = 0;
            survivors.into_iter().for_each(|hash| self.keep(hash));
        }
    }

    /// How many games differ. An estimate has a standard error under 0.15%, since it rests on at
    /// least half a million hashes.
    pub fn distinct(&self) -> u64 {
        ((self.kept as u64) << self.halvings).min(self.games)
    }

    pub fn distinct_is_exact(&self) -> bool {
        self.halvings == 0
    }
}
