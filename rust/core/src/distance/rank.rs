//! Numbering sets of cells: the combinatorial number system, with the highest cell weighing most.

use crate::board::{CELL_BITS, CELLS};

/// The number of ways to place six routers.
pub const PLACINGS: usize = choose(CELLS, 6);

pub const fn choose(n: usize, k: usize) -> usize {
    let (mut ways, mut i) = (1, 0);
    while i < k {
        ways = ways * n.saturating_sub(i) / (i + 1);
        i += 1;
    }
    ways
}

/// What a set's first, second, ... cell adds to its rank, by the cell's bit.
static WEIGHTS: [[u32; 65]; 6] = {
    let (mut weights, mut i) = ([[0; 65]; 6], 0);
    while i < 6 * CELLS {
        let (cell, place) = (i / 6, i % 6);
        weights[place][CELL_BITS[cell] as usize] = choose(cell, place + 1) as u32;
        i += 1;
    }
    weights
};

/// The rank of up to six cells among the sets of their size.
#[inline(always)]
pub fn rank(mut cells: u64) -> usize {
    let mut rank = 0;
    for weights in &WEIGHTS {
        rank += weights[cells.trailing_zeros() as usize];
        cells &= cells.wrapping_sub(1);
    }
    rank as usize
}

/// The six cells that have this rank.
pub fn placing(mut rank: usize) -> u64 {
    (1..=6).rev().fold(0, |cells, place| {
        let cell = (0..CELLS).rfind(|&cell| choose(cell, place) <= rank).unwrap_or(0);
        rank -= choose(cell, place);
        cells | 1 << CELL_BITS[cell]
    })
}
