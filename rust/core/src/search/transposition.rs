//! The transposition table, which a search's threads share without a lock. Entries of earlier
//! searches never match, so a search does not depend on those before it and nothing is cleared.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxBuildHasher;

use super::generator::Candidate;
use super::packed::PackedTurn;
use crate::platform::pages::has_room;
use crate::platform::refusal::Refused;
use crate::platform::rng::mix;
use crate::rules::{GameState, Variant};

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
}

impl TranspositionTable {
    pub fn new(bytes: usize) -> TranspositionTable {
        let granted = bytemuck::try_zeroed_slice_box(bytes / size_of::<Slot>());
        let slots = granted.ok().filter(|_| has_room(0));
        let slots = slots.unwrap_or_else(|| Refused::Memory(bytes >> 20).raise());
        TranspositionTable { slots, in_use: 0, salt: 0 }
    }

    /// Forgets everything, and uses at most the first `bytes` from here on.
    pub fn reset(&mut self, bytes: usize) {
        self.in_use = self.slots.len().min(bytes / size_of::<Slot>());
        self.salt = mix(self.salt.wrapping_add(1));
    }

    fn slot<const N: usize, V: Variant>(&self, game: &GameState<N, V>) -> (&Slot, u64) {
        let mut key = mix(game.position().state_key() ^ game.position().turn());
        if game.clock().is_some() {
            key = mix(key ^ FxBuildHasher.hash_one(game.progress()));
        }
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
