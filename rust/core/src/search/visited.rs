//! The boards that a generator has reached in one turn. Many orders of actions lead to the same one.

use crate::rules::{Afterstate, Variant};

const VISITED_BITS: u32 = 11;

/// A visit is a board's key, with the actions that are left there in its three lowest bits.
pub(super) struct Visited {
    /// Direct-mapped: a clash only lets a twin through. It is salted, and so never cleared.
    table: Box<[u64; 1 << VISITED_BITS]>,
    salt: u64,
    pub visits: Vec<u64>,
}

impl Default for Visited {
    fn default() -> Visited {
        Visited { table: Box::new([0; _]), salt: 0, visits: Vec::new() }
    }
}

impl Visited {
    pub fn clear(&mut self) {
        self.salt += 8;
        self.visits.clear();
    }

    #[inline(always)]
    fn place(visit: u64) -> usize {
        (visit >> (64 - VISITED_BITS)) as usize
    }

    #[inline(always)]
    pub fn insert(&mut self, visit: u64) {
        self.table[Visited::place(visit)] = visit ^ self.salt;
        self.visits.push(visit);
    }

    /// Whether `board` was reached before with fewer actions left. None if it was with as many.
    #[inline(always)]
    pub fn visit<const N: usize, V: Variant>(&mut self, board: &Afterstate<N, V>) -> Option<bool> {
        let visit = board.state_key() & !7 | board.actions_left();
        let earlier = self.table[Visited::place(visit)] ^ self.salt;
        let is_twin = (earlier ^ visit) < 8;
        if is_twin && earlier >= visit {
            return None;
        }
        self.insert(visit);
        Some(is_twin)
    }
}
