//! A network's weights in floating point.
//!
//! Most patterns are rare. So in training a ring's row is the sum of several parameters: its own,
//! that of its pattern on any ring, and that of each occupied cell. Heads share parameters too.

use std::array::from_fn;
use std::sync::LazyLock;

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};

use crate::board::{Tower, bits};
use crate::eval::features::{NOTHING, OWN_DISTANCE, PATTERNS, RIVAL_DISTANCE, SEATS, cells_of};
use crate::eval::heads::{
    ALL_ROWS, BIASES, HEADS, MIX_ROWS, RULE_VALUES, SITUATION_ROWS, SITUATIONS, STAGES,
};
use crate::eval::layer::HALF;
use crate::platform::rng::Rng;

#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Row<const LEN: usize>(pub [f32; LEN]);

// SAFETY: it is only floats, and both of the lengths in use fill its alignment with no padding.
unsafe impl<const LEN: usize> Pod for Row<LEN> {}

impl<const LEN: usize> Row<LEN> {
    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        const { assert!(size_of::<Self>() == LEN * size_of::<f32>()) };
        self.0.iter_mut().zip(&other.0).for_each(|(sum, weight)| *sum += weight);
    }
}

// The shared parameters lie after those of the network's own rows.
pub(super) const ANY_RING: usize = ALL_ROWS;
const CELLS: usize = ANY_RING + PATTERNS;
pub(super) const ANY_HEAD: usize = CELLS + 2 * 64;
pub(super) const BY_GROUP: usize = ANY_HEAD + 1;
pub(super) const BY_HEAD: usize = BY_GROUP + HEADS / STAGES;
const BY_SITUATION: usize = BY_HEAD + HEADS;
const BY_RULE: usize = BY_SITUATION + SITUATIONS;
pub(super) const PARAMETERS: usize = BY_RULE + 4 * RULE_VALUES.len();

/// By a row of the network, the parameters whose sum it is.
pub(super) static TERMS: LazyLock<Vec<ArrayVec<u16, 8>>> = LazyLock::new(|| {
    (0..ALL_ROWS).map(|row| terms(row).into_iter().map(|term| term as u16).collect()).collect()
});

fn terms(row: usize) -> Vec<usize> {
    if let Some(tower) = Tower::from_index(row / PATTERNS) {
        let [own, others] = cells_of(tower, row % PATTERNS);
        let cells = bits(own).chain(bits(others).map(|bit| 64 + bit));
        let cells = cells.map(|bit| CELLS + bit as usize);
        return cells.chain([row, ANY_RING + row % PATTERNS]).collect();
    }
    match row {
        NOTHING => vec![],
        SITUATION_ROWS..MIX_ROWS => {
            let (situation, head) =
                ((row - SITUATION_ROWS) / HEADS, (row - SITUATION_ROWS) % HEADS);
            vec![row, BY_SITUATION + situation, BY_HEAD + head, BY_GROUP + head / STAGES, ANY_HEAD]
        }
        // The rulebook's mix has no weights, so that other rules only add to what it has learned.
        MIX_ROWS..BIASES if row < MIX_ROWS + STAGES => vec![],
        MIX_ROWS..BIASES => {
            let (mut mix, mut terms) = ((row - MIX_ROWS) / STAGES, vec![row]);
            for (rule, values) in RULE_VALUES.into_iter().enumerate().rev() {
                if mix % values != 0 {
                    terms.push(BY_RULE + 4 * rule + mix % values);
                }
                mix /= values;
            }
            terms
        }
        _ => vec![row],
    }
}

/// The parameters of one block of the hidden layer, or of the policy, with the optimiser's state.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub(super) struct Parameters<const LEN: usize> {
    pub weights: [Row<LEN>; PARAMETERS],
    pub mean_squares: [Row<LEN>; PARAMETERS],
    /// How much of each mean square has been measured. It starts from nothing.
    pub measured: [f32; PARAMETERS.next_multiple_of(16)],
}

// SAFETY: it is only floats, and each field fills a multiple of the alignment.
unsafe impl<const LEN: usize> Pod for Parameters<LEN> {}

impl<const LEN: usize> Parameters<LEN> {
    #[inline(always)]
    pub fn row(&self, terms: &[u16]) -> Row<LEN> {
        let mut sum = Row::zeroed();
        for &term in terms {
            sum.add(&self.weights[usize::from(term)]);
        }
        sum
    }
}

impl Parameters<HALF> {
    /// Gives the units different things to notice. The heads' weights are up to `head` in size.
    pub fn randomise(&mut self, head: f32, rng: &mut Rng) {
        let mut noise =
            |size: f32| Row(from_fn(|_| size * (rng.below(2001) as f32 / 1000.0 - 1.0)));
        self.weights[CELLS..ANY_HEAD].fill_with(|| noise(0.03));
        self.weights[SEATS..][..36].fill(Row([0.3; HALF]));
        self.weights[ANY_HEAD] = noise(head);
        for first in [OWN_DISTANCE, RIVAL_DISTANCE] {
            let Row(slopes) = noise(0.02);
            for (distance, row) in self.weights[first..][..32].iter_mut().enumerate() {
                *row = Row(slopes.map(|slope| slope * (distance as f32 - 14.0)));
            }
        }
    }
}
