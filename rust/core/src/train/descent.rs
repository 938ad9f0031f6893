//! One batch of gradient descent, by RMSProp with weight decay, on the rows that the batch touches.

use bytemuck::Zeroable;

use super::parameters::{PARAMETERS, Parameters, Row, TERMS};

const EPSILON: f32 = 1e-3;
/// How much of the mean square of a gradient each step keeps.
const MEMORY: f32 = 0.99;

/// Gives each of the few rows that one batch touches a place, so that they lie close together.
pub(super) struct Places {
    /// By row: its place plus 1, or 0.
    places: Vec<u16>,
    pub rows: Vec<u16>,
}

impl Places {
    pub fn new() -> Places {
        Places { places: vec![0; PARAMETERS], rows: Vec::new() }
    }

    #[inline(always)]
    pub fn of(&mut self, row: u16) -> u16 {
        let place = &mut self.places[usize::from(row)];
        if *place == 0 {
            self.rows.push(row);
            *place = self.rows.len() as u16;
        }
        *place - 1
    }

    pub fn clear(&mut self) {
        self.rows.drain(..).for_each(|row| self.places[usize::from(row)] = 0);
    }
}

/// The weights and gradients of a batch's rows in one set of parameters, by their places.
pub(super) struct Descent<const LEN: usize> {
    pub weights: Vec<Row<LEN>>,
    pub gradients: Vec<Row<LEN>>,
    terms: Places,
    term_gradients: Vec<Row<LEN>>,
}

impl<const LEN: usize> Descent<LEN> {
    pub fn new() -> Self {
        let (weights, gradients, term_gradients) = Default::default();
        Descent { weights, gradients, terms: Places::new(), term_gradients }
    }

    #[inline(always)]
    pub fn load(&mut self, rows: &Places, parameters: &Parameters<LEN>) {
        let terms = &*TERMS;
        self.weights.clear();
        for &row in &rows.rows {
            self.weights.push(parameters.row(&terms[usize::from(row)]));
        }
        self.gradients.clear();
        self.gradients.resize(rows.rows.len(), Row::zeroed());
    }

    /// Takes one step down the gradients that were added since the rows were loaded.
    #[inline(always)]
    pub fn step(&mut self, rows: &Places, parameters: &mut Parameters<LEN>, rate: f32, decay: f32) {
        let terms = &*TERMS;
        for (&row, gradient) in rows.rows.iter().zip(&self.gradients) {
            for &term in &terms[usize::from(row)] {
                // A row's own parameter is in no other row, so its gradient is whole already.
                if term == row {
                    parameters.step(term.into(), gradient, rate, decay);
                    continue;
                }
                match self.term_gradients.get_mut(usize::from(self.terms.of(term))) {
                    Some(sum) => sum.add(gradient),
                    None => self.term_gradients.push(*gradient),
                }
            }
        }
        for (&term, gradient) in self.terms.rows.iter().zip(&self.term_gradients) {
            parameters.step(term.into(), gradient, rate, decay);
        }
        self.terms.clear();
        self.term_gradients.clear();
    }
}

impl<const LEN: usize> Parameters<LEN> {
    #[inline(always)]
    fn step(&mut self, term: usize, gradient: &Row<LEN>, rate: f32, decay: f32) {
        self.measured[term] = MEMORY * self.measured[term] + (1.0 - MEMORY);
        let whole = self.measured[term].recip();
        let (Row(mut weights), Row(mut squares)) = (self.weights[term], self.mean_squares[term]);
        for ((weight, square), slope) in weights.iter_mut().zip(&mut squares).zip(gradient.0) {
            // The small term keeps the mean clear of subnormal numbers, which are slow.
            *square = MEMORY * *square + (1.0 - MEMORY) * slope * slope + 1e-20;
            *weight -= rate * (slope / ((*square * whole).sqrt() + EPSILON) + decay * *weight);
        }
        (self.weights[term], self.mean_squares[term]) = (Row(weights), Row(squares));
    }
}
