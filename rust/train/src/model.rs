//! The network in floating point, and gradient descent on it.

use std::sync::Arc;

use tactrics_core::eval::UNIT;
use tactrics_core::eval::network::{FEATURES, HIDDEN, Network, ROW_UNIT, ROWS};
use tactrics_core::platform::rng::Rng;

/// One seat's view of one board.
#[derive(Clone, Copy)]
pub struct Input {
    pub rows: [u16; FEATURES],
    /// The hand-made evaluation, which the network corrects.
    pub prior: f32,
}

/// A training example: an input, and the value that the model should give it.
pub struct Example {
    pub input: Input,
    pub target: f32,
}

pub struct Model {
    rows: Vec<[f32; HIDDEN]>,
    output: [f32; HIDDEN],
    /// How often each row has learned. Rare patterns take larger steps.
    updates: Vec<u64>,
}

impl Model {
    pub fn new(rng: &mut Rng) -> Model {
        let mut noise = || (rng.below(2001) as f32 - 1000.0) * 2e-5;
        let rows = (0..ROWS).map(|_| [(); HIDDEN].map(|()| noise())).collect();
        let output = std::array::from_fn(|i| if i % 2 == 0 { 0.25 } else { -0.25 });
        Model { rows, output, updates: vec![0; ROWS] }
    }

    fn forward(&self, input: &Input) -> ([f32; HIDDEN], f32) {
        let mut hidden = [0.0; HIDDEN];
        for row in input.rows {
            hidden.iter_mut().zip(&self.rows[usize::from(row)]).for_each(|(sum, w)| *sum += w);
        }
        let correction: f32 = hidden.iter().zip(&self.output).map(|(h, w)| h.max(0.0) * w).sum();
        (hidden, input.prior + correction)
    }

    pub fn value(&self, input: &Input) -> f32 {
        self.forward(input).1
    }

    /// One step down the squared error, which it returns.
    pub fn learn(&mut self, input: &Input, target: f32, rate: f32) -> f32 {
        let (hidden, value) = self.forward(input);
        let step = rate * (target - value).clamp(-2.0, 2.0);
        let change: [f32; HIDDEN] =
            std::array::from_fn(|i| if hidden[i] > 0.0 { step * self.output[i] } else { 0.0 });
        for row in input.rows.map(usize::from) {
            self.updates[row] += 1;
            let share = (1.0 + self.updates[row] as f32 / 100.0).sqrt().sqrt().recip();
            self.rows[row].iter_mut().zip(&change).for_each(|(w, by)| *w += share * by);
        }
        // Every example moves the output weights, so they take smaller steps.
        self.output.iter_mut().zip(hidden).for_each(|(w, h)| *w += 0.005 * step * h.max(0.0));
        (target - value).powi(2)
    }

    pub fn quantised(&self) -> Arc<Network> {
        let fixed = |row: &[f32; HIDDEN], unit: i32| row.map(|w| (w * unit as f32).round() as i16);
        let mut net: Box<Network> = bytemuck::zeroed_box();
        net.rows.iter_mut().zip(&self.rows).for_each(|(to, from)| *to = fixed(from, ROW_UNIT));
        net.output = fixed(&self.output, UNIT);
        net.into()
    }
}
