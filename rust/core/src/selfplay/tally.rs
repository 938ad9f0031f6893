//! A run's totals, in bounded memory.

use bytemuck::{Pod, Zeroable};

use super::{Games, StoredGame};
use crate::rules::{MAX_PLAYERS, Reason};

/// Only so many of a run's first games are replayed for their courses, which takes a tenth of the
/// time that a fast bot needs to play them.
const SAMPLE: usize = 100_000;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Totals {
    pub games: u64,
    pub wins: [u64; MAX_PLAYERS],
    pub draws: u64,
    pub unfinished: u64,
    /// Those of the unfinished games that met the turn cap.
    pub capped: u64,
    /// The games that the standoff rule ended, won or drawn.
    pub standoffs: u64,
    /// The games in which a bot gave up a hold, and those of which that is not known.
    pub yielded: u64,
    pub unmarked: u64,
    /// By seat, its wins in games in which a bot gave up a hold.
    pub yielded_wins: [u64; MAX_PLAYERS],
    pub actions: u64,
    pub turns: u64,
    /// The turns of capped games that came after their last progress. Only the sample's count.
    pub stalled_turns: u64,
}

impl Totals {
    fn add(&mut self, game: &StoredGame) {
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
        self.capped += u64::from(game.outcome.reason == Reason::Cap);
    }
}

/// All that a tally needs of some games. That of many is the sum of theirs.
#[derive(Default)]
pub struct Tally {
    pub totals: Totals,
    /// For each game of the sample, the hashes of its course and of its opening line.
    pub courses: Vec<u64>,
    pub openings: Vec<u64>,
}

/// How often each different hash is there.
fn frequencies(hashes: &[u64]) -> Vec<usize> {
    let mut sorted = hashes.to_vec();
    sorted.sort_unstable();
    sorted.chunk_by(u64::eq).map(<[u64]>::len).collect()
}

impl Tally {
    pub fn of(games: &Games, are_random: bool) -> Tally {
        let mut tally = Tally::default();
        games.iter().for_each(|game| tally.totals.add(&game));
        let is_sampled = |number: &u64| *number < SAMPLE as u64;
        if !games.numbers.iter().any(is_sampled) {
            return tally;
        }
        let courses = games.iter().zip(games.courses(are_random));
        for (game, course) in courses.filter(|(game, _)| is_sampled(&game.number)) {
            tally.courses.push(course.key);
            tally.openings.push(course.opening);
            // A random game is not read to its last progress.
            if game.outcome.reason == Reason::Cap && !are_random {
                tally.totals.stalled_turns += u64::from(game.turns.saturating_sub(course.turns));
            }
        }
        tally
    }

    pub fn absorb(&mut self, other: &Tally) {
        let counts: &mut [u64] = bytemuck::cast_slice_mut(std::slice::from_mut(&mut self.totals));
        let more: &[u64] = bytemuck::cast_slice(std::slice::from_ref(&other.totals));
        for (count, more) in counts.iter_mut().zip(more) {
            *count += more;
        }
        self.courses.extend(&other.courses);
        self.openings.extend(&other.openings);
    }

    /// Whether the sample has all the games.
    pub fn is_exact(&self) -> bool {
        self.courses.len() as u64 == self.totals.games
    }

    /// The games for each one of the sample.
    fn growth(&self) -> f64 {
        self.totals.games as f64 / self.courses.len().max(1) as f64
    }

    /// The number of different courses. Beyond the sample it is estimated: the courses that were
    /// seen once say how often a game is new, and those seen twice how fast that falls.
    pub fn distinct(&self) -> u64 {
        let counts = frequencies(&self.courses);
        let seen = |times| counts.iter().filter(|&&count| count == times).count() as f64;
        let exponent = (1.0 - 2.0 * seen(2) / seen(1).max(1.0)).max(0.01);
        let unseen = seen(1) * (libm::pow(self.growth(), exponent) - 1.0) / exponent;
        counts.len() as u64 + unseen.round() as u64
    }

    /// The turns of capped games after their last progress, estimated beyond the sample.
    pub fn stalled_turns(&self) -> u64 {
        ((self.totals.stalled_turns as f64 * self.growth()) as u64).min(self.totals.turns)
    }

    /// How many games of the sample began with each opening line, the most played first.
    pub fn opening_counts(&self) -> Vec<usize> {
        let mut counts = frequencies(&self.openings);
        counts.sort_unstable_by_key(|&count| std::cmp::Reverse(count));
        counts
    }
}
