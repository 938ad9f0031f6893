//! A set of placings as bit matrices, one for each way to split six routers between the halves.
//!
//! A placing is a column (its cells in the top half of the board) and a row (its cells in the bottom
//! half, seen in a mirror as a top half too). So transposing mirrors the placings.

use super::halves::{HALF, TOP, mirrored};
use super::rank::{choose, rank};

/// The matrix for one number of routers in the rows' half.
#[derive(Clone, Copy)]
struct Block {
    start: usize,
    rows: usize,
    words: usize,
}

const BLOCKS: [Block; 7] = {
    let (mut blocks, mut size, mut start) = ([Block { start: 0, rows: 0, words: 0 }; 7], 0, 0);
    while size <= 6 {
        let (rows, words) = (choose(HALF, size), choose(HALF, 6 - size).div_ceil(64));
        blocks[size] = Block { start, rows, words };
        start += rows * words;
        size += 1;
    }
    blocks
};

pub const WORDS: usize = BLOCKS[6].start + BLOCKS[6].rows * BLOCKS[6].words;

/// The first word of a row.
#[inline(always)]
pub fn start_of(row: u64) -> usize {
    let block = BLOCKS[(row.count_ones() as usize).min(6)];
    block.start + rank(row) * block.words
}

pub fn bit_of(placing: u64) -> usize {
    64 * start_of(mirrored(placing) & TOP) + rank(placing & TOP)
}

/// Some rows of one matrix, from a multiple of 64 on: a thread's share of work at a time.
#[derive(Clone, Copy)]
pub struct Band {
    /// The routers in a row.
    pub size: usize,
    pub first_row: usize,
    pub rows: usize,
    pub start: usize,
    /// In a row.
    pub words: usize,
}

/// All bands, in the order in which they lie in memory.
pub fn bands() -> impl Iterator<Item = Band> + Send {
    BLOCKS.into_iter().enumerate().flat_map(|(size, Block { start, rows, words })| {
        let height = 64 * 64usize.div_ceil(words);
        (0..rows).step_by(height).map(move |first_row| {
            let (rows, start) = (height.min(rows - first_row), start + first_row * words);
            Band { size, first_row, rows, start, words }
        })
    })
}

impl Band {
    /// Adds the band's part of the transpose of `from` to `own`, the band's words.
    #[inline(always)]
    pub fn add_transposed(self, own: &mut [u64], from: impl Fn(usize) -> u64) {
        let source = BLOCKS[6 - self.size];
        for (across, rows) in (self.first_row / 64..).zip(own.chunks_mut(64 * self.words)) {
            for down in 0..self.words {
                let (mut tile, mut any) = ([0; 64], 0);
                for (word, row) in tile.iter_mut().zip(64 * down..source.rows) {
                    *word = from(source.start + row * source.words + across);
                    any |= *word;
                }
                if any != 0 {
                    transpose(&mut tile);
                    for (row, word) in rows.chunks_exact_mut(self.words).zip(tile) {
                        row[down] |= word;
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn transpose(tile: &mut [u64; 64]) {
    #[inline(always)]
    fn swap_quarters<const WIDTH: usize>(tile: &mut [u64; 64]) {
        let low = u64::MAX / ((1 << WIDTH) + 1);
        for rows in tile.chunks_exact_mut(2 * WIDTH) {
            for i in 0..WIDTH {
                let differing = (rows[i] >> WIDTH ^ rows[i + WIDTH]) & low;
                rows[i] ^= differing << WIDTH;
                rows[i + WIDTH] ^= differing;
            }
        }
    }
    swap_quarters::<32>(tile);
    swap_quarters::<16>(tile);
    swap_quarters::<8>(tile);
    swap_quarters::<4>(tile);
    swap_quarters::<2>(tile);
    swap_quarters::<1>(tile);
}
