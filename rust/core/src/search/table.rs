//! The transposition table. Entries of earlier searches never match, so a search does not depend
//! on those before it and nothing has to be cleared.

use std::hash::BuildHasher;

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxBuildHasher;

use super::beam::{Candidate, PackedTurn};
use crate::platform::pages::Pages;
use crate::platform::rng::mix;
use crate::rules::GameState;

pub(super) const LOWER_BOUND: u8 = 1;
pub(super) const UPPER_BOUND: u8 = 2;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Entry {
    check: u64,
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

pub(super) struct Table {
    entries: Pages<Entry>,
    in_use: usize,
    salt: u64,
}

impl Table {
    /// Of `bytes`, or smaller if the system refuses that much.
    pub fn new(bytes: usize) -> Table {
        let entries =
            (0..16).find_map(|halved| Pages::granted((bytes >> halved) / size_of::<Entry>()));
        Table { entries: entries.unwrap_or_else(|| Pages::zeroed(1)), in_use: 0, salt: 0 }
    }

    /// Forgets everything, and uses at most the first `bytes` from here on.
    pub fn reset(&mut self, bytes: usize) {
        self.in_use = self.entries.len().min(bytes / size_of::<Entry>());
        self.salt = mix(self.salt.wrapping_add(1));
    }

    fn slot<const N: usize>(&self, game: &GameState<N>) -> (usize, u64) {
        let mut key = mix(game.position().state_key() ^ game.position().turn());
        if game.clock().is_some() {
            key = mix(key ^ FxBuildHasher.hash_one(game.progress()));
        }
        (((u128::from(key) * self.in_use as u128) >> 64) as usize, key ^ self.salt)
    }

    pub fn get<const N: usize>(&self, game: &GameState<N>) -> Option<Entry> {
        let (slot, check) = self.slot(game);
        Some(self.entries[slot]).filter(|entry| entry.check == check)
    }

    pub fn put<const N: usize>(
        &mut self,
        game: &GameState<N>,
        Candidate { score, turn }: Candidate,
        depth: u32,
        bounds: u8,
    ) {
        let (slot, check) = self.slot(game);
        self.entries[slot] =
            Entry { check, turn: turn.0, score: score as i16, depth: depth as u8, bounds };
    }
}
