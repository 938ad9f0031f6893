//! A network's weights for one kind of target, and the incremental sums that it is evaluated from.
//!
//! There is one hidden layer, clipped to between 0 and 1 and then squared. Its second half is the
//! first half's view of the flipped board, so a board and its mirror image score alike.

use std::hint::black_box;

use super::UNIT;
use super::features::{COUNTERS, FLIPPED, HEADS, ROWS, View};
use crate::board::action::Action;
use crate::board::{ANCHORS, TOWERS, Tower};
use crate::platform::pages::Pages;
use crate::rules::{Afterstate, RelativeSeat, Variant};

/// The hidden units that have weights of their own.
pub const HALF: usize = 64;
pub const HIDDEN: usize = 2 * HALF;
/// What 1.0 is in the weights' fixed point.
pub const ONE: i16 = 512;
/// What 1.0 is once a hidden unit has been squared.
const SQUARED_ONE: i32 = 1 << 14;

/// The weights come as rows of `HALF`: those of the features, those of the heads, and a last one
/// that holds the heads' biases.
pub const BIASES: usize = ROWS + HEADS;
pub const ALL_ROWS: usize = BIASES + 1;

type Row = [i16; HIDDEN];

pub struct Layer(Pages<Row>);

impl Layer {
    pub fn new(kind: usize, weights: impl Fn(usize) -> [i16; HALF]) -> Layer {
        let mut rows = Pages::<Row>::zeroed(ALL_ROWS);
        for (number, row) in rows.iter_mut().enumerate() {
            let flipped = FLIPPED[kind].get(number).map_or(number, |&row| row.into());
            row[..HALF].copy_from_slice(&weights(number));
            row[HALF..].copy_from_slice(&weights(flipped));
        }
        Layer(rows)
    }

    pub fn rows(&self) -> &[Row; ALL_ROWS] {
        self.0[..].try_into().expect("it was made so long")
    }
}

/// By a tower's anchor, the seven towers whose rings its rotation can change. At the rim, a far
/// tower fills the list.
const TOUCHED: [[u8; 7]; 64] = {
    let (mut touched, mut tower) = ([[0; 7]; 64], 0);
    while tower < TOWERS {
        let (at, mut other, mut count) = (ANCHORS[tower] as usize, 0, 0);
        touched[at] = [(TOWERS - 1 - tower) as u8; 7];
        while other < TOWERS {
            if Tower(at as u8).ring() & Tower(ANCHORS[other]).ring() != 0 {
                touched[at][count] = other as u8;
                count += 1;
            }
            other += 1;
        }
        tower += 1;
    }
    touched
};

/// The hidden layer's sums on one board, but for the counters. Its neighbours' follow cheaply.
#[repr(C, align(64))]
pub(super) struct Accumulator<'a> {
    sums: Row,
    weights: &'a [Row; ALL_ROWS],
    view: &'a View,
    rings: [&'a Row; TOWERS],
}

#[inline(always)]
fn row(weights: &[Row; ALL_ROWS], number: u16) -> &Row {
    &weights[usize::from(number).min(ALL_ROWS - 1)]
}

// The loops below run over hidden units on the outside, and store nothing that a row could overlap.
// That is the form that compiles to SIMD.
#[inline(always)]
fn total<const LEN: usize>(rows: &[&Row; LEN], unit: usize) -> i16 {
    let mut sum = 0i16;
    for row in rows {
        sum = sum.wrapping_add(row[unit]);
    }
    sum
}

/// What two heads make of the sum of the rows `come`, less those `gone`.
#[inline(always)]
fn outputs(come: &[&Row; 8 + COUNTERS], gone: &[&Row; 7], first: &Row, second: &Row) -> [i32; 2] {
    let mut totals = [0i32; 2];
    for unit in 0..HIDDEN {
        let sum = total(come, unit).wrapping_sub(total(gone, unit));
        let clipped = i32::from(sum.clamp(0, ONE - 1) << 6);
        let square = i32::from(((clipped * clipped) >> 16) as i16);
        totals[0] = totals[0].wrapping_add(square * i32::from(first[unit]));
        totals[1] = totals[1].wrapping_add(square * i32::from(second[unit]));
    }
    totals
}

impl<'a> Accumulator<'a> {
    #[inline(always)]
    pub fn new<const N: usize, V: Variant>(
        weights: &'a [Row; ALL_ROWS],
        view: &'a View,
        board: &Afterstate<N, V>,
        seat: RelativeSeat,
    ) -> Self {
        let (own, mut rings) = (board.placing(seat).routers, [&weights[0]; TOWERS]);
        for (tower, ring) in rings.iter_mut().enumerate() {
            *ring = row(weights, view.ring(tower, own, board.occupied() ^ own));
        }
        let constants = view.constants(board, seat).map(|number| row(weights, number));
        let mut sums = [0; HIDDEN];
        for (unit, sum) in sums.iter_mut().enumerate() {
            *sum = total(&rings, unit).wrapping_add(total(&constants, unit));
        }
        Accumulator { sums, weights, view, rings }
    }

    /// What two of the heads make of `board`, which is the accumulator's own after `action`.
    #[inline(always)]
    pub fn scores<const N: usize, V: Variant>(
        &self,
        action: Action,
        board: &Afterstate<N, V>,
        seat: RelativeSeat,
        counters: [u16; COUNTERS],
        heads: [usize; 2],
    ) -> [i32; 2] {
        let (weights, own) = (self.weights, board.placing(seat).routers);
        let (mut gone, mut come) = ([&self.sums; 7], [&self.sums; 8 + COUNTERS]);
        for (i, &tower) in TOUCHED[usize::from(action.0 & 62)].iter().enumerate() {
            // Side by side in SIMD lanes, these lookups would be slower.
            let tower = usize::from(black_box(tower)).min(TOWERS - 1);
            gone[i] = self.rings[tower];
            come[i] = row(weights, self.view.ring(tower, own, board.occupied() ^ own));
        }
        for (i, &number) in counters.iter().enumerate() {
            come[7 + i] = row(weights, number);
        }
        let with_riders: Row;
        if V::HAS_RIDERS {
            let rows = self.view.riders(board, seat).map(|number| row(weights, number));
            with_riders =
                std::array::from_fn(|unit| self.sums[unit].wrapping_add(total(&rows, unit)));
            come[7 + COUNTERS] = &with_riders;
        }
        let [first, second] = [heads[0].min(HEADS - 1), heads[1].min(HEADS - 1)];
        let totals = outputs(&come, &gone, &weights[ROWS + first], &weights[ROWS + second]);
        let score = |total: i32, head: usize| {
            let bias = SQUARED_ONE * i32::from(weights[BIASES][head]);
            total.wrapping_add(bias) >> (SQUARED_ONE * i32::from(ONE) / UNIT).ilog2()
        };
        [score(totals[0], first), score(totals[1], second)]
    }
}
