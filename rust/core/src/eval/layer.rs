//! A network's weights for one kind of target, and the arithmetic of its hidden layer.
//!
//! There is one hidden layer, clipped to between 0 and 1 and then squared. It comes in blocks. The
//! second half of a block is the first half's view of the flipped board, so a board and its mirror
//! image score alike.

use bytemuck::{Pod, Zeroable};

use super::UNIT;
use super::features::{FLIPPED, ROWS};
use super::heads::{ALL_ROWS, BIASES, HEADS, Head};
use super::policy::{POLICY_COLUMNS, Policy};
use crate::platform::pages::Pages;

/// The hidden units of a block that have weights of their own.
pub const HALF: usize = 64;
pub const BLOCK_UNITS: usize = 2 * HALF;
pub const MAX_BLOCKS: usize = 8;
/// What 1.0 is in the weights' fixed point.
pub const ONE: i16 = 512;
/// What 1.0 is once a hidden unit has been squared.
const SQUARED_ONE: i32 = 1 << 14;

/// A number for each unit of a block: a row of weights, or a sum of rows.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Units(pub [i16; BLOCK_UNITS]);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Block(pub [Units; ALL_ROWS]);

pub struct Layer {
    pub blocks: Pages<Block>,
    /// Networks of the formats before version 4 have none.
    pub policy: Option<Policy>,
}

impl Layer {
    /// `weights` gives a row of a block.
    pub fn new(
        kind: usize,
        count: usize,
        weights: impl Fn(usize, usize) -> [i16; HALF],
        policy: Option<impl Fn(usize) -> [i16; POLICY_COLUMNS]>,
    ) -> Layer {
        let mut blocks = Pages::<Block>::zeroed(count);
        for (block, Block(rows)) in blocks.iter_mut().enumerate() {
            for (number, Units(row)) in rows.iter_mut().enumerate() {
                let flipped = if number < ROWS { FLIPPED[kind][number].into() } else { number };
                row[..HALF].copy_from_slice(&weights(block, number));
                row[HALF..].copy_from_slice(&weights(block, flipped));
            }
        }
        Layer { blocks, policy: policy.map(Policy::new) }
    }

    /// The score that a head's total over all blocks stands for.
    #[inline(always)]
    pub fn score(&self, total: i32, head: Head) -> i32 {
        let bias = SQUARED_ONE * i32::from(self.blocks[0].0[BIASES].0[head.number.min(HEADS - 1)]);
        total.wrapping_add(bias) >> (SQUARED_ONE * i32::from(ONE) / UNIT).ilog2()
    }
}

impl Block {
    #[inline(always)]
    fn row(&self, number: u16) -> &[i16; BLOCK_UNITS] {
        &self.0[usize::from(number).min(ALL_ROWS - 1)].0
    }

    #[inline(always)]
    pub fn sum(&self, rows: &[u16]) -> Units {
        let mut sums = [0i16; BLOCK_UNITS];
        for &number in rows {
            let row = self.row(number);
            for unit in 0..BLOCK_UNITS {
                sums[unit] = sums[unit].wrapping_add(row[unit]);
            }
        }
        Units(sums)
    }

    /// The same sums, where the second row of each pair has taken the place of the first.
    #[inline(always)]
    pub fn updated(&self, &Units(mut sums): &Units, swaps: &[[u16; 2]]) -> Units {
        for &[old, new] in swaps {
            let (old, new) = (self.row(old), self.row(new));
            for unit in 0..BLOCK_UNITS {
                sums[unit] = sums[unit].wrapping_add(new[unit]).wrapping_sub(old[unit]);
            }
        }
        Units(sums)
    }

    /// This block's part of a head's total.
    #[inline(always)]
    pub fn total(&self, Units(sums): &Units, head: Head) -> i32 {
        let (first, second, mut total) = (self.row(head.rows[0]), self.row(head.rows[1]), 0i32);
        for unit in 0..BLOCK_UNITS {
            let clipped = i32::from(sums[unit].clamp(0, ONE - 1) << 6);
            let square = i32::from(((clipped * clipped) >> 16) as i16);
            total = total.wrapping_add(square * i32::from(first[unit].wrapping_add(second[unit])));
        }
        total
    }
}
