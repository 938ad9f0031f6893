//! The transposition table. Entries of earlier searches never match, so a search does not depend
//! on those before it and nothing has to be cleared.

use bytemuck::{Pod, Zeroable};

use super::beam::Path;
use crate::pages::Pages;
use crate::position::Position;
use crate::rng::mix;

pub(super) const AT_LEAST: u8 = 1;
pub(super) const AT_MOST: u8 = 2;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Entry {
    check: u64,
    path: u32,
    pub merit: i16,
    pub depth: u8,
    pub bounds: u8,
}

impl Entry {
    pub fn path(&self) -> Path {
        Path(self.path)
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

    fn slot<const N: usize>(&self, position: &Position<N>) -> (usize, u64) {
        let key = mix(position.state_key() ^ position.turn);
        (((u128::from(key) * self.in_use as u128) >> 64) as usize, key ^ self.salt)
    }

    pub fn get<const N: usize>(&self, position: &Position<N>) -> Option<Entry> {
        let (slot, check) = self.slot(position);
        Some(self.entries[slot]).filter(|entry| entry.check == check)
    }

    pub fn put<const N: usize>(
        &mut self,
        at: &Position<N>,
        path: Path,
        merit: i32,
        depth: u32,
        bounds: u8,
    ) {
        let (slot, check) = self.slot(at);
        self.entries[slot] =
            Entry { check, path: path.0, merit: merit as i16, depth: depth as u8, bounds };
    }
}
