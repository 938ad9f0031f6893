//! Learning the policy, by the cross-entropy of its softmax over the legal actions.

use std::array::from_fn;

use arrayvec::ArrayVec;

use super::Example;
use super::descent::{Descent, Places};
use super::example::{ActionTarget, POLICY_ACTIONS};
use super::parameters::Parameters;
use crate::board::TOWERS;
use crate::eval::features::{HOUSE_FEATURES, NEIGHBOURS};
use crate::eval::policy::{self, COSTLY, GROUP, POLICY_COLUMNS};
use crate::platform::cpu::fast;

const WEIGHT_DECAY: f32 = 0.02;

/// The features of an example that the policy reads, by their places in the batch.
type Placed = [u16; HOUSE_FEATURES.end];

pub(super) struct PolicyBatch {
    rows: Places,
    placed: Vec<Placed>,
    descent: Descent<POLICY_COLUMNS>,
}

impl PolicyBatch {
    pub fn new() -> PolicyBatch {
        PolicyBatch { rows: Places::new(), placed: Vec::new(), descent: Descent::new() }
    }

    /// One step on `examples`, which are all of potentials and of one kind of target.
    pub fn learn(
        &mut self,
        examples: &[&Example],
        parameters: &mut Parameters<POLICY_COLUMNS>,
        rate: f32,
    ) {
        self.rows.clear();
        self.placed.clear();
        for example in examples {
            self.placed.push(from_fn(|feature| self.rows.of(example.features[feature])));
        }
        fast!({
            self.descent.load(&self.rows, parameters);
            for (example, placed) in examples.iter().zip(&self.placed) {
                add_gradient(&mut self.descent, example, placed);
            }
            self.descent.step(&self.rows, parameters, rate, WEIGHT_DECAY);
        });
    }
}

/// The places and columns of the rings' weights for an action. A ride has none.
#[inline(always)]
fn ring_weights<'a>(
    action: usize,
    placed: &'a Placed,
    neighbours: &'a [[u8; 7]; TOWERS],
) -> impl Iterator<Item = (usize, usize)> + 'a {
    let rings = neighbours.get(action / 2).map_or(&[][..], |rings| rings);
    let weight = move |(place, &ring): (usize, &u8)| {
        (usize::from(placed[usize::from(ring)]), 2 * place + action % 2)
    };
    rings.iter().enumerate().map(weight)
}

#[inline(always)]
fn add_gradient(descent: &mut Descent<POLICY_COLUMNS>, example: &Example, placed: &Placed) {
    let (first, neighbours) = (GROUP * policy::group(example.actions_left()), &*NEIGHBOURS);
    let mut effects = [0.0; GROUP];
    for &place in &placed[TOWERS..] {
        let row = &descent.weights[usize::from(place)].0[first..][..GROUP];
        effects.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight);
    }
    let effect = |target: ActionTarget| usize::from((target.code & !ActionTarget::COSTS) - 1);
    let mut legal: ArrayVec<(usize, ActionTarget, f32), POLICY_ACTIONS> = ArrayVec::new();
    let (mut greatest, mut weights) = (f32::MIN, 0.0);
    for (action, &target) in example.actions.iter().enumerate().filter(|(_, it)| it.code != 0) {
        let mut logit = effects[effect(target)];
        if target.code & ActionTarget::COSTS != 0 {
            logit += effects[COSTLY];
        }
        for (place, column) in ring_weights(action, placed, neighbours) {
            logit += descent.weights[place].0[first + column];
        }
        (greatest, weights) = (greatest.max(logit), weights + f32::from(target.weight));
        legal.push((action, target, logit));
    }
    legal.iter_mut().for_each(|(_, _, logit)| *logit = libm::expf(*logit - greatest));
    let total: f32 = legal.iter().map(|&(_, _, odds)| odds).sum();
    let mut of_effects = [0.0; GROUP];
    for &(action, target, odds) in &legal {
        let slope = odds / total - f32::from(target.weight) / weights;
        of_effects[effect(target)] += slope;
        if target.code & ActionTarget::COSTS != 0 {
            of_effects[COSTLY] += slope;
        }
        for (place, column) in ring_weights(action, placed, neighbours) {
            descent.gradients[place].0[first + column] += slope;
        }
    }
    for &place in &placed[TOWERS..] {
        let row = &mut descent.gradients[usize::from(place)].0[first..][..GROUP];
        row.iter_mut().zip(of_effects).for_each(|(sum, slope)| *sum += slope);
    }
}
