//! One batch of gradient descent, by RMSProp with weight decay, on the rows that the batch touches.

use bytemuck::Zeroable;

use super::Example;
use super::parameters::{PARAMETERS, Row, State, TERMS};
use crate::eval::features::{FEATURES, FLIPPED, NOTHING, RIDER_FEATURES, ROWS};
use crate::eval::layer::{BIASES, HALF};
use crate::eval::{Fit, logistic};

// These were chosen by matches between networks that had trained for equal times.
const PROMISE_WEIGHT: f32 = 0.5;
const DECAY: f32 = 0.15;
const EPSILON: f32 = 1e-3;
/// How much of the mean square of a gradient each step keeps.
const MEMORY: f32 = 0.99;

/// A sum for each of the few rows that one batch touches.
struct Sparse {
    /// By row: its place in `rows` and `sums`, plus 1, or 0.
    places: Vec<u16>,
    rows: Vec<u16>,
    sums: Vec<Row>,
}

impl Sparse {
    fn new() -> Sparse {
        Sparse { places: vec![0; PARAMETERS], rows: Vec::new(), sums: Vec::new() }
    }

    #[inline(always)]
    fn place(&mut self, row: u16) -> usize {
        let place = &mut self.places[usize::from(row)];
        if *place == 0 {
            self.rows.push(row);
            self.sums.push(Row::zeroed());
            *place = self.rows.len() as u16;
        }
        usize::from(*place) - 1
    }

    fn clear(&mut self) {
        self.rows.drain(..).for_each(|row| self.places[usize::from(row)] = 0);
        self.sums.clear();
    }
}

pub(super) struct Batch {
    by_row: Sparse,
    /// The weights of the rows in `by_row`.
    weights: Vec<Row>,
    by_parameter: Sparse,
}

impl Batch {
    pub fn new() -> Batch {
        Batch { by_row: Sparse::new(), weights: Vec::new(), by_parameter: Sparse::new() }
    }

    #[inline(always)]
    fn place(&mut self, row: u16, state: &State) -> usize {
        let place = self.by_row.place(row);
        if place == self.weights.len() {
            self.weights.push(state.row(row.into()));
        }
        place
    }

    /// Adds the gradient of the example's cross-entropy, and returns its squared error.
    #[inline(always)]
    pub fn add(&mut self, example: &Example, state: &State) -> f32 {
        let flipped = &FLIPPED[usize::from(example.kind)];
        let (mut places, mut hidden) = ([[0; FEATURES]; 2], [Row::zeroed(); 2]);
        let has_riders = usize::from(example.rows[FEATURES - RIDER_FEATURES]) != NOTHING;
        let count = if has_riders { FEATURES } else { FEATURES - RIDER_FEATURES };
        for (i, &row) in example.rows[..count].iter().enumerate() {
            places[0][i] = self.place(row, state);
            places[1][i] = self.place(flipped[usize::from(row)], state);
        }
        for (half, places) in hidden.iter_mut().zip(&places) {
            places[..count].iter().for_each(|&place| half.add(&self.weights[place]));
            half.0.iter_mut().for_each(|unit| *unit = unit.clamp(0.0, 1.0));
        }
        let head = usize::from(example.head);
        let (output, biases) =
            (self.place((ROWS + head) as u16, state), self.place(BIASES as u16, state));
        let (Row(weights), mut squares, mut lanes) =
            (self.weights[output], Row::zeroed(), [0.0; 16]);
        for unit in 0..HALF {
            squares.0[unit] = hidden[0].0[unit].powi(2) + hidden[1].0[unit].powi(2);
            lanes[unit % 16] += squares.0[unit] * weights[unit];
        }
        let log_odds = lanes.iter().sum::<f32>() + self.weights[biases].0[head];
        let error = logistic(log_odds + Fit::plain(example.players.into()).win) - example.target;
        let slope = if example.is_promise() { PROMISE_WEIGHT * error } else { error };
        squares.0.iter_mut().for_each(|square| *square *= slope);
        self.by_row.sums[output].add(&squares);
        self.by_row.sums[biases].0[head] += slope;
        for (half, places) in hidden.iter_mut().zip(&places) {
            for (unit, weight) in half.0.iter_mut().zip(weights) {
                *unit = if *unit < 1.0 { 2.0 * slope * weight * *unit } else { 0.0 };
            }
            places[..count].iter().for_each(|&place| self.by_row.sums[place].add(half));
        }
        error * error
    }

    /// Takes one step down the gradients that were added.
    #[inline(always)]
    pub fn step(&mut self, state: &mut State, rate: f32) {
        for (&row, gradient) in self.by_row.rows.iter().zip(&self.by_row.sums) {
            for &term in &TERMS[usize::from(row)] {
                let place = self.by_parameter.place(term);
                self.by_parameter.sums[place].add(gradient);
            }
        }
        for (&term, gradient) in self.by_parameter.rows.iter().zip(&self.by_parameter.sums) {
            let term = usize::from(term);
            state.measured[term] = MEMORY * state.measured[term] + (1.0 - MEMORY);
            let whole = state.measured[term].recip();
            let (weights, squares) = (&mut state.weights[term].0, &mut state.mean_squares[term].0);
            for ((weight, square), slope) in weights.iter_mut().zip(squares).zip(gradient.0) {
                // The small term keeps the mean clear of subnormal numbers, which are slow.
                *square = MEMORY * *square + (1.0 - MEMORY) * slope * slope + 1e-20;
                *weight -= rate * (slope / ((*square * whole).sqrt() + EPSILON) + DECAY * *weight);
            }
        }
        self.by_row.clear();
        self.by_parameter.clear();
        self.weights.clear();
    }
}
