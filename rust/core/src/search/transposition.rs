//! The transposition table, which a search's threads share without a lock. A search salts its keys,
//! so entries of earlier searches do not match unless it asks for them, and nothing is cleared.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxBuildHasher;

use super::packed::PackedTurn;
use super::request::Candidate;
use crate::board::symmetry::Symmetry;
use crate::platform::pages::has_room;
use crate::platform::refusal::Refused;
use crate::platform::rng::mix;
use crate::rules::{GameState, MAX_PLAYERS, Seat, Variant};

pub(super) const LOWER_BOUND: u8 = 1;
pub(super) const UPPER_BOUND: u8 = 2;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Entry {
    turn: u32,
    pub score: i16,
    pub depth: u8,
    pub bounds: u8,
}

impl Entry {
    pub fn turn(&self) -> PackedTurn {
        PackedTurn(self.turn)
    }
}

/// An entry, and its key mixed with it. A slot that two threads wrote at once matches no key.
type Slot = [AtomicU64; 2];

#[derive(Default)]
pub(super) struct TranspositionTable {
    slots: Box<[Slot]>,
    in_use: usize,
    salt: u64,
    searches: u64,
    /// By seat, the last search that may be continued, with its salt and how it turned the board.
    last: [Option<(Continuation, u64, &'static Symmetry)>; MAX_PLAYERS],
}

/// A search that goes on from the same seat's search one round earlier, and keeps its entries.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Continuation {
    pub seat: Seat,
    pub round: u64,
    /// A hash of all that scores depend on, and that is not in an entry's key.
    pub context: u64,
}

/// A hash of all that can differ between the games of one search.
pub(super) fn key<const N: usize, V: Variant>(game: &GameState<N, V>) -> u64 {
    let key = mix(game.position().state_key() ^ game.position().turn());
    if game.clock().is_some() { mix(key ^ FxBuildHasher.hash_one(game.progress())) } else { key }
}

impl TranspositionTable {
    pub fn new(bytes: usize) -> TranspositionTable {
        let granted = bytemuck::try_zeroed_slice_box(bytes / size_of::<Slot>());
        let slots = granted.ok().filter(|_| has_room(0));
        let slots = slots.unwrap_or_else(|| Refused::Memory(bytes >> 20).raise());
        TranspositionTable { slots, ..TranspositionTable::default() }
    }

    /// Forgets everything, and uses at most the first `bytes` from here on.
    pub fn reset(&mut self, bytes: usize) {
        self.in_use = self.slots.len().min(bytes / size_of::<Slot>());
        self.searches += 1;
        self.salt = mix(self.searches);
    }

    /// After `reset`, remembers what the search that `now` continues has found, if there was one.
    /// Gives the symmetry to search under: that search's, for its entries to match, or else `usual`.
    pub fn continue_with(
        &mut self,
        now: Continuation,
        usual: &'static Symmetry,
    ) -> &'static Symmetry {
        let (last, mut symmetry) = (&mut self.last[now.seat.index()], usual);
        if let Some((before, salt, turned)) = *last
            && (Continuation { round: before.round + 1, ..before }) == now
        {
            (self.salt, symmetry) = (salt, turned);
        }
        *last = Some((now, self.salt, symmetry));
        symmetry
    }

    fn slot<const N: usize, V: Variant>(&self, game: &GameState<N, V>) -> (&Slot, u64) {
        let key = key(game);
        (&self.slots[((u128::from(key) * self.in_use as u128) >> 64) as usize], key ^ self.salt)
    }

    pub fn get<const N: usize, V: Variant>(&self, game: &GameState<N, V>) -> Option<Entry> {
        let ([entry, check], key) = self.slot(game);
        let entry = entry.load(Relaxed);
        (check.load(Relaxed) ^ entry == key).then(|| bytemuck::cast(entry))
    }

    pub fn put<const N: usize, V: Variant>(
        &self,
        game: &GameState<N, V>,
        Candidate { score, turn }: Candidate,
        depth: u32,
        bounds: u8,
    ) {
        let ([entry, check], key) = self.slot(game);
        let word =
            bytemuck::cast(Entry { turn: turn.0, score: score as i16, depth: depth as u8, bounds });
        entry.store(word, Relaxed);
        check.store(word ^ key, Relaxed);
    }
}
