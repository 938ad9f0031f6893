//! Learning the hidden layer and its heads, by the cross-entropy of their winning chances.

use arrayvec::ArrayVec;
use bytemuck::Zeroable;

use super::Example;
use super::descent::{Descent, Places};
use super::parameters::{Parameters, Row};
use crate::eval::features::{FEATURES, FLIPPED, NOTHING};
use crate::eval::heads::BIASES;
use crate::eval::layer::{HALF, MAX_BLOCKS};
use crate::eval::{Fit, logistic};
use crate::platform::cpu::fast;

// These were chosen by matches between networks that had trained for equal times.
/// How much an example of a potential counts, beside one of a turn that has ended.
const POTENTIAL_WEIGHT: f32 = 0.75;
const WEIGHT_DECAY: f32 = 0.15;

/// An example's rows, by their places in the batch.
struct Placed {
    /// Its features that a flip of the board leaves as they are.
    common: ArrayVec<u16, FEATURES>,
    /// The others, on the board as it lies and on the flipped one.
    halves: [ArrayVec<u16, FEATURES>; 2],
    head: [u16; 2],
}

pub(super) struct ValueBatch {
    rows: Places,
    placed: Vec<Placed>,
    blocks: Vec<Descent<HALF>>,
}

#[inline(always)]
fn sum(mut sum: Row<HALF>, rows: &[Row<HALF>], places: &[u16]) -> Row<HALF> {
    for &place in places {
        sum.add(&rows[usize::from(place)]);
    }
    sum
}

#[inline(always)]
fn spread(gradient: Row<HALF>, rows: &mut [Row<HALF>], places: &[u16]) {
    for &place in places {
        rows[usize::from(place)].add(&gradient);
    }
}

impl ValueBatch {
    pub fn new(blocks: usize) -> ValueBatch {
        let blocks = (0..blocks).map(|_| Descent::new()).collect();
        ValueBatch { rows: Places::new(), placed: Vec::new(), blocks }
    }

    /// One step on `examples`, which are all of one kind of target. Returns the sum of the squared
    /// errors of those whose turns have ended.
    pub fn learn(
        &mut self,
        examples: &[&Example],
        parameters: &mut [Parameters<HALF>],
        rate: f32,
    ) -> f32 {
        self.rows.clear();
        self.placed.clear();
        let biases = usize::from(self.rows.of(BIASES as u16));
        examples.iter().for_each(|example| self.place(example));
        fast!({
            for (block, parameters) in self.blocks.iter_mut().zip(&*parameters) {
                block.load(&self.rows, parameters);
            }
            let mut errors = 0.0;
            for (example, placed) in examples.iter().zip(&self.placed) {
                let error = add_gradient(&mut self.blocks, example, placed, biases);
                if example.actions_left() == 0 {
                    errors += error * error;
                }
            }
            for (block, parameters) in self.blocks.iter_mut().zip(parameters) {
                block.step(&self.rows, parameters, rate, WEIGHT_DECAY);
            }
            errors
        })
    }

    fn place(&mut self, example: &Example) {
        let flipped = &FLIPPED[usize::from(example.kind)];
        let head = example.head().rows.map(|row| self.rows.of(row));
        let mut placed = Placed { common: ArrayVec::new(), halves: Default::default(), head };
        for &row in example.features.iter().filter(|&&row| usize::from(row) != NOTHING) {
            let image = flipped[usize::from(row)];
            if image == row {
                placed.common.push(self.rows.of(row));
            } else {
                placed.halves[0].push(self.rows.of(row));
                placed.halves[1].push(self.rows.of(image));
            }
        }
        self.placed.push(placed);
    }
}

/// Adds the example's gradient, and returns its error.
#[inline(always)]
fn add_gradient(
    blocks: &mut [Descent<HALF>],
    example: &Example,
    placed: &Placed,
    biases: usize,
) -> f32 {
    let mut hidden: ArrayVec<[Row<HALF>; 2], MAX_BLOCKS> = ArrayVec::new();
    // Sums in fixed lanes come out the same with any SIMD width.
    let mut lanes = [0.0; 16];
    for Descent { weights, .. } in blocks.iter() {
        let common = sum(Row::zeroed(), weights, &placed.common);
        let mut halves =
            [sum(common, weights, &placed.halves[0]), sum(common, weights, &placed.halves[1])];
        let Row(head) = sum(Row::zeroed(), weights, &placed.head);
        for unit in 0..HALF {
            let [first, second] = [halves[0].0[unit], halves[1].0[unit]];
            let [first, second] = [first.clamp(0.0, 1.0), second.clamp(0.0, 1.0)];
            (halves[0].0[unit], halves[1].0[unit]) = (first, second);
            lanes[unit % 16] += (first * first + second * second) * head[unit];
        }
        hidden.push(halves);
    }
    let number = usize::from(example.head);
    let log_odds = lanes.iter().sum::<f32>() + blocks[0].weights[biases].0[number];
    let error = logistic(log_odds + Fit::plain(example.players.into()).win) - example.target;
    let slope = if example.actions_left() > 0 { POTENTIAL_WEIGHT * error } else { error };
    blocks[0].gradients[biases].0[number] += slope;
    for (Descent { weights, gradients, .. }, halves) in blocks.iter_mut().zip(&hidden) {
        let Row(head) = sum(Row::zeroed(), weights, &placed.head);
        let [mut of_head, mut of_first, mut of_second, mut of_both] = [Row::zeroed(); 4];
        for (unit, weight) in head.into_iter().enumerate() {
            let [first, second] = [halves[0].0[unit], halves[1].0[unit]];
            let through = |value: f32| if value < 1.0 { 2.0 * slope * weight * value } else { 0.0 };
            of_head.0[unit] = slope * (first * first + second * second);
            (of_first.0[unit], of_second.0[unit]) = (through(first), through(second));
            of_both.0[unit] = of_first.0[unit] + of_second.0[unit];
        }
        spread(of_head, gradients, &placed.head);
        spread(of_both, gradients, &placed.common);
        spread(of_first, gradients, &placed.halves[0]);
        spread(of_second, gradients, &placed.halves[1]);
    }
    error
}
