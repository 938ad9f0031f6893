//! A run's totals, in fixed memory.

use std::hash::{Hash, Hasher};

use bytemuck::{Pod, Zeroable};

use super::{Games, StoredGame};
use crate::platform::cpu::prefetch;
use crate::platform::pages::Pages;
use crate::platform::rng::mix;
use crate::rules::{MAX_PLAYERS, Reason};

/// Up to this many different games are counted exactly.
const CAPACITY: usize = 1 << 20;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Totals {
    pub games: u64,
    pub wins: [u64; MAX_PLAYERS],
    pub draws: u64,
    pub unfinished: u64,
    /// The games that the standoff rule ended, won or drawn.
    pub standoffs: u64,
    /// The games in which a bot gave up a hold, and those of which that is not known.
    pub yielded: u64,
    pub unmarked: u64,
    pub actions: u64,
    pub turns: u64,
}

impl Totals {
    fn add(&mut self, game: &StoredGame) {
        self.games += 1;
        if let Some(winner) = game.outcome.winner {
            self.wins[winner.index()] += 1;
        }
        self.draws += u64::from(game.outcome.is_draw());
        self.unfinished += u64::from(game.outcome.is_unfinished());
        self.standoffs += u64::from(game.outcome.reason == Reason::Standoff);
        self.yielded += u64::from(game.yielded == Some(true));
        self.unmarked += u64::from(game.yielded.is_none());
        self.actions += game.actions.len() as u64;
        self.turns += u64::from(game.turns);
    }
}

/// All that a tally needs of some games.
pub struct Digest {
    pub totals: Totals,
    pub hashes: Vec<u64>,
}

impl Digest {
    /// It leaves out the hashes that a tally drops after so many `halvings`.
    pub fn of(games: &Games, halvings: u32) -> Digest {
        let (mut totals, mut hashes) = (Totals::default(), Vec::with_capacity(games.ends.len()));
        for game in games.iter() {
            totals.add(&game);
            let mut hasher = rustc_hash::FxHasher::default();
            game.start.position().hash(&mut hasher);
            hasher.write(game.actions);
            let hash = mix(hasher.finish()).max(1);
            hashes.extend((hash.leading_zeros() >= halvings).then_some(hash));
        }
        Digest { totals, hashes }
    }
}

pub struct Tally {
    pub totals: Totals,
    /// An open-addressed set of the games' hashes that have `halvings` leading zeros.
    hashes: Pages<u64>,
    kept: usize,
    pub halvings: u32,
}

impl Default for Tally {
    fn default() -> Tally {
        Tally {
            totals: Totals::default(),
            hashes: Pages::zeroed(2 * CAPACITY),
            kept: 0,
            halvings: 0,
        }
    }
}

impl Tally {
    pub fn add(&mut self, games: &Games) {
        self.absorb(&Digest::of(games, self.halvings));
    }

    pub fn absorb(&mut self, Digest { totals, hashes }: &Digest) {
        let counts: &mut [u64] = bytemuck::cast_slice_mut(std::slice::from_mut(&mut self.totals));
        for (count, more) in counts.iter_mut().zip(bytemuck::cast_slice::<_, u64>(&[*totals])) {
            *count += more;
        }
        for hashes in hashes.chunks(32) {
            hashes.iter().for_each(|&hash| prefetch(&self.hashes[hash as usize % (2 * CAPACITY)]));
            hashes.iter().for_each(|&hash| self.keep(hash));
        }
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
        ((self.kept as u64) << self.halvings).min(self.totals.games)
    }

    pub fn distinct_is_exact(&self) -> bool {
        self.halvings == 0
    }
}
