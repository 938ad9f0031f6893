//! A network that learns from examples.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};

use super::descent::Batch;
use super::parameters::{Row, State};
use crate::eval::Network;
use crate::eval::features::{FEATURES, HEADS_A_GROUP};
use crate::eval::layer::ONE;
use crate::eval::network::Scope;
use crate::platform::cpu::fast;
use crate::platform::rng::Rng;
use crate::rules::House;

const BATCH: usize = 512;

/// One seat's view of one board, and the share of a win that one head should give it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Example {
    pub(super) rows: [u16; FEATURES],
    pub(super) head: u8,
    pub(super) kind: u8,
    pub(super) players: u16,
    pub(super) target: f32,
}

impl Example {
    #[inline(always)]
    pub(super) fn is_promise(&self) -> bool {
        usize::from(self.head) % HEADS_A_GROUP != 0
    }
}

pub struct Learner {
    scope: Scope,
    house: House,
    /// For each kind of target in the scope.
    states: Vec<State>,
}

impl Learner {
    /// It starts from `network`, which must have the scope's kinds of target, or else at random.
    pub fn new(scope: Scope, house: House, network: Option<&Network>, rng: &mut Rng) -> Learner {
        let mut states: Vec<State> = bytemuck::zeroed_vec(scope.kinds().count());
        for (kind, state) in scope.kinds().zip(&mut states) {
            let Some(network) = network else {
                state.randomise(rng);
                continue;
            };
            for (weights, row) in state.weights.iter_mut().zip(network.layer(kind).rows()) {
                *weights = Row(from_fn(|unit| f32::from(row[unit]) / f32::from(ONE)));
            }
        }
        Learner { scope, house, states }
    }

    /// All that it has learned. [`Learner::new`] with the same scope gives room to restore that.
    pub fn bytes(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(&mut self.states)
    }

    /// One pass over `examples` in a random order. Returns the mean squared error of the worths.
    pub fn learn(&mut self, examples: &mut [Example], rate: f32, rng: &mut Rng) -> f32 {
        for i in 1..examples.len() {
            examples.swap(i, rng.below(i as u64 + 1) as usize);
        }
        examples.sort_by_key(|example| example.kind);
        let (mut batch, mut errors, mut count) = (Batch::new(), 0.0, 0);
        for (kind, state) in self.scope.kinds().zip(&mut self.states) {
            let until = |kind| examples.partition_point(|example| usize::from(example.kind) < kind);
            for some in examples[until(kind)..until(kind + 1)].chunks(BATCH) {
                fast!({
                    for example in some {
                        let error = batch.add(example, state);
                        if !example.is_promise() {
                            (errors, count) = (errors + error, count + 1);
                        }
                    }
                    batch.step(state, rate);
                });
            }
        }
        errors / count.max(1) as f32
    }

    pub fn network(&self) -> Network {
        Network::new(self.scope, self.house, |kind, row| self.states[kind].row(row).0)
    }
}
