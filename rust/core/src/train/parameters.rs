//! A network's weights in floating point.
//!
//! Most patterns are rare. So in training a ring's row is the sum of its own weights, those of its
//! pattern on any ring, and those of each occupied cell; and the heads share weights too.

use std::array::from_fn;
use std::sync::LazyLock;

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};

use crate::board::{Tower, bits};
use crate::eval::features::{
    HEADS, HEADS_A_GROUP, NOTHING, OWN_DISTANCE, PATTERNS, RIVAL_DISTANCE, ROWS, SEATS, cells_of,
};
use crate::eval::layer::{ALL_ROWS, BIASES, HALF};
use crate::platform::rng::Rng;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Row(pub [f32; HALF]);

impl Row {
    #[inline(always)]
    pub fn add(&mut self, other: &Row) {
        self.0.iter_mut().zip(&other.0).for_each(|(sum, weight)| *sum += weight);
    }
}

// The shared weights lie after the network's own rows.
const ANY_RING: usize = ALL_ROWS;
const CELLS: usize = ANY_RING + PATTERNS;
const GROUPS: usize = CELLS + 2 * 64;
const ANY_HEAD: usize = GROUPS + HEADS / HEADS_A_GROUP;
pub(super) const PARAMETERS: usize = ANY_HEAD + 1;

/// By a row of the network, the parameters whose sum it is.
pub(super) static TERMS: LazyLock<Vec<ArrayVec<u16, 8>>> = LazyLock::new(|| {
    let terms = |row: usize| match Tower::from_index(row / PATTERNS) {
        Some(tower) => {
            let [own, others] = cells_of(tower, row % PATTERNS);
            let cells = bits(own).chain(bits(others).map(|bit| 64 + bit));
            let cells = cells.map(|bit| CELLS + bit as usize);
            cells.chain([row, ANY_RING + row % PATTERNS]).collect()
        }
        None if row == NOTHING => vec![],
        None if (ROWS..BIASES).contains(&row) => {
            vec![row, GROUPS + (row - ROWS) / HEADS_A_GROUP, ANY_HEAD]
        }
        None => vec![row],
    };
    (0..ALL_ROWS).map(|row| terms(row).into_iter().map(|term| term as u16).collect()).collect()
});

/// All that is learned for one kind of target.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct State {
    pub weights: [Row; PARAMETERS],
    pub mean_squares: [Row; PARAMETERS],
    /// How much of each mean square has been measured. It starts from nothing.
    pub measured: [f32; PARAMETERS.next_multiple_of(16)],
}

impl State {
    #[inline(always)]
    pub fn row(&self, row: usize) -> Row {
        let mut sum = Row::zeroed();
        TERMS[row].iter().for_each(|&term| sum.add(&self.weights[usize::from(term)]));
        sum
    }

    pub fn randomise(&mut self, rng: &mut Rng) {
        let mut noise =
            |size: f32| Row(from_fn(|_| size * (rng.below(2001) as f32 / 1000.0 - 1.0)));
        self.weights[CELLS..GROUPS].fill_with(|| noise(0.03));
        self.weights[SEATS..][..36].fill(Row([0.3; HALF]));
        self.weights[ANY_HEAD] = noise(0.3);
        for first in [OWN_DISTANCE, RIVAL_DISTANCE] {
            let Row(slopes) = noise(0.02);
            for (distance, row) in self.weights[first..][..32].iter_mut().enumerate() {
                *row = Row(slopes.map(|slope| slope * (distance as f32 - 14.0)));
            }
        }
    }
}
