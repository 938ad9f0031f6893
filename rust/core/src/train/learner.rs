//! A network that learns from examples.

use super::Example;
use super::parameters::{BY_HEAD, Parameters, Row, TERMS};
use super::policy::PolicyBatch;
use super::value::ValueBatch;
use crate::eval::Network;
use crate::eval::features::ROWS;
use crate::eval::file::pack_layer;
use crate::eval::heads::{ALL_ROWS, HEADS, MIX_ROWS, SITUATION_ROWS};
use crate::eval::layer::{BLOCK_UNITS, HALF, Layer, ONE};
use crate::eval::network::Scope;
use crate::eval::policy::POLICY_COLUMNS;
use crate::platform::rng::Rng;
use crate::rules::House;

const BATCH: usize = 512;

#[derive(Debug, thiserror::Error)]
#[error("it is of another shape")]
pub struct OtherShape;

pub struct Learner {
    scope: Scope,
    pub(super) house: House,
    pub(super) blocks: usize,
    /// For each kind of target in the scope, each of its blocks.
    pub(super) values: Vec<Parameters<HALF>>,
    /// For each kind of target in the scope.
    pub(super) policies: Vec<Parameters<POLICY_COLUMNS>>,
}

fn floats<const LEN: usize>(weights: &[i16]) -> Row<LEN> {
    Row(std::array::from_fn(|unit| f32::from(weights[unit]) / f32::from(ONE)))
}

/// Gives `blocks` and `policy` the weights of `layer`, as far as it has them.
fn copy(layer: &Layer, blocks: &mut [Parameters<HALF>], policy: &mut Parameters<POLICY_COLUMNS>) {
    for (parameters, block) in blocks.iter_mut().zip(layer.blocks.iter()) {
        for row in 0..ALL_ROWS {
            // What all situations have in common goes to the parameter that they share.
            let mut weights = floats(&block.0[row].0);
            if (SITUATION_ROWS..MIX_ROWS).contains(&row) {
                let head = (row - SITUATION_ROWS) % HEADS;
                let Row(shared) = floats::<HALF>(&block.0[SITUATION_ROWS + head].0);
                parameters.weights[BY_HEAD + head] = Row(shared);
                weights.0.iter_mut().zip(shared).for_each(|(weight, shared)| *weight -= shared);
            }
            parameters.weights[row] = weights;
        }
    }
    if let Some(known) = &layer.policy {
        (0..ROWS).for_each(|row| policy.weights[row] = floats(&known.row(row)));
    }
}

impl Learner {
    /// It starts from `network`, or else at random. The network must have the scope's kinds of
    /// target, and be no wider than `width`.
    pub fn new(
        scope: Scope,
        house: House,
        width: usize,
        network: Option<&Network>,
        rng: &mut Rng,
    ) -> Learner {
        let (blocks, kinds) = (width / BLOCK_UNITS, scope.kinds().count());
        let mut values: Vec<Parameters<HALF>> = bytemuck::zeroed_vec(kinds * blocks);
        let mut policies = bytemuck::zeroed_vec(kinds);
        for ((kind, blocks), policy) in
            scope.kinds().zip(values.chunks_mut(blocks)).zip(&mut policies)
        {
            let mut copied = 0;
            if let Some(network) = network {
                copy(network.layer(kind), blocks, policy);
                copied = network.width() / BLOCK_UNITS;
            }
            // Units that widen a network must not change its scores until they have learned.
            let head = if copied > 0 { 0.0 } else { 0.3 / blocks.len() as f32 };
            blocks[copied..].iter_mut().for_each(|block| block.randomise(head, rng));
        }
        Learner { scope, house, blocks, values, policies }
    }

    /// One pass over `examples` in a random order. Returns the mean squared error of the winning
    /// chances.
    pub fn learn(&mut self, examples: &[Example], rate: f32, rng: &mut Rng) -> f32 {
        let mut examples: Vec<&Example> = examples.iter().collect();
        for i in 1..examples.len() {
            examples.swap(i, rng.below(i as u64 + 1) as usize);
        }
        let (mut values, mut policies) = (ValueBatch::new(self.blocks), PolicyBatch::new());
        let mut errors = 0.0;
        let parameters = self.values.chunks_mut(self.blocks).zip(&mut self.policies);
        for (kind, (blocks, policy)) in self.scope.kinds().zip(parameters) {
            let mut own = examples.clone();
            own.retain(|example| usize::from(example.kind) == kind);
            for batch in own.chunks(BATCH) {
                errors += values.learn(batch, blocks, rate);
            }
            own.retain(|example| example.actions_left() > 0);
            for batch in own.chunks(BATCH) {
                policies.learn(batch, policy, rate);
            }
        }
        let ends = examples.iter().filter(|example| example.actions_left() == 0).count();
        errors / ends.max(1) as f32
    }

    /// All that it has learned, as a checkpoint keeps it.
    pub fn state(&self) -> Vec<u8> {
        [bytemuck::cast_slice::<_, u8>(&self.values), bytemuck::cast_slice(&self.policies)].concat()
    }

    /// Takes up the state of a learner with the same scope and width.
    pub fn restore(&mut self, state: &[u8]) -> Result<(), OtherShape> {
        let values: &mut [u8] = bytemuck::cast_slice_mut(&mut self.values);
        let policies: &mut [u8] = bytemuck::cast_slice_mut(&mut self.policies);
        if state.len() != values.len() + policies.len() {
            return Err(OtherShape);
        }
        values.copy_from_slice(&state[..values.len()]);
        policies.copy_from_slice(&state[values.len()..]);
        Ok(())
    }

    pub fn network(&self) -> Network {
        let (terms, mut bytes) = (&*TERMS, Vec::new());
        for (blocks, policy) in self.values.chunks(self.blocks).zip(&self.policies) {
            let weights = |block: usize, row: usize| blocks[block].row(&terms[row]).0;
            pack_layer(&mut bytes, self.blocks, weights, |row| policy.row(&terms[row]).0);
        }
        Network::new(self.scope, self.house, self.blocks, &bytes)
    }
}
