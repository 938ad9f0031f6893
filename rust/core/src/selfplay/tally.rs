//! A run's totals, in fixed memory.

use bytemuck::{Pod, Zeroable};

use super::{Games, StoredGame};
use crate::platform::cpu::prefetch;
use crate::platform::pages::Pages;
use crate::rules::{Course, MAX_PLAYERS, Reason, Seat};

/// Up to this many different games are counted exactly.
const CAPACITY: usize = 1 << 20;
/// A game's result stands in the low bits of its hash: a seat, `DRAWN` or `UNFINISHED`.
const RESULTS: usize = 8;
const DRAWN: usize = MAX_PLAYERS;
const UNFINISHED: usize = MAX_PLAYERS + 1;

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
    /// By seat, its wins in games in which a bot gave up a hold.
    pub yielded_wins: [u64; MAX_PLAYERS],
    pub actions: u64,
    pub turns: u64,
    /// The turns of unfinished games that came after their last progress, where those were read.
    pub stalled_turns: u64,
}

impl Totals {
    fn add(&mut self, game: &StoredGame, course: Course) {
        self.games += 1;
        if let Some(winner) = game.outcome.winner {
            self.wins[winner.index()] += 1;
            self.yielded_wins[winner.index()] += u64::from(game.yielded == Some(true));
        }
        self.draws += u64::from(game.outcome.is_draw());
        self.unfinished += u64::from(game.outcome.is_unfinished());
        self.standoffs += u64::from(game.outcome.reason == Reason::Standoff);
        self.yielded += u64::from(game.yielded == Some(true));
        self.unmarked += u64::from(game.yielded.is_none());
        self.actions += game.actions.len() as u64;
        self.turns += u64::from(game.turns);
        if game.outcome.is_unfinished() {
            self.stalled_turns += u64::from(game.turns.saturating_sub(course.turns));
        }
    }
}

/// All that a tally needs of some games.
pub struct Digest {
    pub totals: Totals,
    pub hashes: Vec<u64>,
}

impl Digest {
    /// It leaves out the hashes that a tally drops after so many `halvings`.
    pub fn of(games: &Games, halvings: u32, are_random: bool) -> Digest {
        let (mut totals, mut hashes) = (Totals::default(), Vec::with_capacity(games.ends.len()));
        for (game, course) in games.iter().zip(games.courses(are_random)) {
            totals.add(&game, course);
            let unwon = if game.outcome.is_draw() { DRAWN } else { UNFINISHED };
            let result = game.outcome.winner.map_or(unwon, Seat::index);
            let hash = (course.key & !(RESULTS as u64 - 1)).max(RESULTS as u64) | result as u64;
            hashes.extend((hash.leading_zeros() >= halvings).then_some(hash));
        }
        if are_random {
            totals.stalled_turns = 0;
        }
        Digest { totals, hashes }
    }
}

/// The games that count once for each [`Course`], by their results.
pub struct Distinct {
    pub wins: [u64; MAX_PLAYERS],
    pub draws: u64,
    pub unfinished: u64,
}

fn home_slot(hash: u64) -> usize {
    hash as usize / RESULTS % (2 * CAPACITY)
}

pub struct Tally {
    pub totals: Totals,
    /// An open-addressed set of the games' hashes that have `halvings` leading zeros.
    hashes: Pages<u64>,
    /// How many it holds, by result.
    kept: [u64; RESULTS],
    pub halvings: u32,
}

impl Default for Tally {
    fn default() -> Tally {
        Tally {
            totals: Totals::default(),
            hashes: Pages::zeroed(2 * CAPACITY),
            kept: [0; RESULTS],
            halvings: 0,
        }
    }
}

impl Tally {
    pub fn absorb(&mut self, Digest { totals, hashes }: &Digest) {
        let counts: &mut [u64] = bytemuck::cast_slice_mut(std::slice::from_mut(&mut self.totals));
        for (count, more) in counts.iter_mut().zip(bytemuck::cast_slice::<_, u64>(&[*totals])) {
            *count += more;
        }
        for hashes in hashes.chunks(32) {
            hashes.iter().for_each(|&hash| prefetch(&self.hashes[home_slot(hash)]));
            hashes.iter().for_each(|&hash| self.keep(hash));
        }
    }

    fn keep(&mut self, hash: u64) {
        if hash.leading_zeros() < self.halvings {
            return;
        }
        let mut slot = home_slot(hash);
        while self.hashes[slot] != 0 && self.hashes[slot] != hash {
            slot = (slot + 1) % (2 * CAPACITY);
        }
        self.kept[hash as usize % RESULTS] += u64::from(self.hashes[slot] == 0);
        self.hashes[slot] = hash;
        if self.kept.iter().sum::<u64>() > CAPACITY as u64 {
            self.halvings += 1;
            let survives = |hash: &u64| *hash != 0 && hash.leading_zeros() >= self.halvings;
            let survivors: Vec<u64> = self.hashes.iter().copied().filter(survives).collect();
            self.hashes.fill(0);
            self.kept = [0; RESULTS];
            survivors.into_iter().for_each(|hash| self.keep(hash));
        }
    }

    /// An estimate of their sum has a standard error under 0.15%, since it rests on at least half a
    /// million hashes.
    pub fn distinct(&self) -> Distinct {
        let count = |result: usize, most: u64| (self.kept[result] << self.halvings).min(most);
        Distinct {
            wins: std::array::from_fn(|seat| count(seat, self.totals.wins[seat])),
            draws: count(DRAWN, self.totals.draws),
            unfinished: count(UNFINISHED, self.totals.unfinished),
        }
    }

    pub fn distinct_is_exact(&self) -> bool {
        self.halvings == 0
    }
}
