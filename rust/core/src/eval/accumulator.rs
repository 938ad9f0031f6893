//! Accumulators: the hidden layer's sums on boards that a search has reached. Those of a board
//! follow cheaply from those of the board before it, since one action changes few features.

use bytemuck::Zeroable;

use super::chief::{self, Chief};
use super::features::{CHIEF_COUNTERS, CHIEF_RINGS, COUNTERS, FEATURES, Features, RIDERS, View};
use super::heads::Head;
use super::layer::{Layer, Units};
use crate::board::action::Action;
use crate::rules::{Afterstate, RelativeSeat, Variant};

/// An action changes seven rings at most, each with two features, and any counters and riders.
const MOST_SWAPS: usize =
    2 * 7 + (RIDERS.end - COUNTERS.start) + (CHIEF_COUNTERS.end - CHIEF_COUNTERS.start);

/// Each slot holds one board's features, and its sums for each block.
#[derive(Default)]
pub(crate) struct Accumulators {
    features: Vec<Features>,
    sums: Vec<Units>,
}

/// The rows that an action takes out of the sums, each with the one that it puts in.
pub(super) struct Swaps {
    pairs: [[u16; 2]; MOST_SWAPS.next_power_of_two()],
    count: usize,
}

impl Swaps {
    /// It has no branch, since nothing predicts which features change.
    #[inline(always)]
    fn set(&mut self, feature: &mut u16, new: u16) {
        self.pairs[self.count % self.pairs.len()] = [*feature, new];
        self.count += usize::from(*feature != new);
        *feature = new;
    }
}

impl Accumulators {
    #[inline(always)]
    fn make_room(&mut self, layer: &Layer, slot: usize) {
        if self.features.len() <= slot {
            self.features.resize(2 * slot + 2, [0; FEATURES]);
        }
        if self.sums.len() < (slot + 1) * layer.blocks.len() {
            self.sums.resize((2 * slot + 2) * layer.blocks.len(), Units::zeroed());
        }
    }

    #[inline(always)]
    pub(super) fn features(&self, slot: usize) -> &Features {
        &self.features[slot]
    }

    /// Fills `slot` from nothing.
    #[inline(always)]
    pub(super) fn refresh(
        &mut self,
        layer: &Layer,
        slot: usize,
        features: &Features,
        chief: Option<Chief>,
    ) {
        self.make_room(layer, slot);
        self.features[slot] = *features;
        let sums = &mut self.sums[slot * layer.blocks.len()..];
        for (sums, block) in sums.iter_mut().zip(layer.blocks.iter()) {
            *sums = block.sum(chief::in_use(features, chief));
        }
    }

    /// Fills the slot `to` for `board`, which `action` makes of the board in the slot `from`.
    #[inline(always)]
    pub(super) fn update<const N: usize, V: Variant>(
        &mut self,
        (layer, view): (&Layer, &View),
        [from, to]: [usize; 2],
        action: Action,
        (board, seat, chief): (&Afterstate<N, V>, RelativeSeat, Option<Chief>),
        counters: [u16; 8],
    ) {
        self.make_room(layer, to);
        self.features.copy_within(from..from + 1, to);
        let (features, own) = (&mut self.features[to], board.placing(seat).routers);
        let mut swaps = Swaps { pairs: [[0; 2]; _], count: 0 };
        if let Some(tower) = action.tower() {
            for ring in view.neighbours(tower) {
                // Side by side in SIMD lanes, these lookups would be slower.
                let ring = std::hint::black_box(ring);
                swaps.set(&mut features[ring], view.ring(ring, own, board.occupied() ^ own));
                if let Some(chief) = chief {
                    swaps.set(&mut features[CHIEF_RINGS][ring], chief.ring(view, ring, board));
                }
            }
        }
        for (feature, new) in features[COUNTERS].iter_mut().zip(counters) {
            swaps.set(feature, new);
        }
        if let Some(chief) = chief {
            for (feature, new) in
                features[CHIEF_COUNTERS].iter_mut().zip(chief.counters(board, seat))
            {
                swaps.set(feature, new);
            }
        }
        if V::HAS_RIDERS {
            for (feature, new) in features[RIDERS].iter_mut().zip(view.riders(board, seat)) {
                swaps.set(feature, new);
            }
        }
        let (blocks, swaps) = (layer.blocks.len(), &swaps.pairs[..swaps.count]);
        for (number, block) in layer.blocks.iter().enumerate() {
            self.sums[to * blocks + number] =
                block.updated(&self.sums[from * blocks + number], swaps);
        }
    }

    #[inline(always)]
    pub(super) fn score(&self, layer: &Layer, slot: usize, head: Head) -> i32 {
        let mut total = 0i32;
        for (block, sums) in layer.blocks.iter().zip(&self.sums[slot * layer.blocks.len()..]) {
            total = total.wrapping_add(block.total(sums, head));
        }
        layer.score(total, head)
    }
}
