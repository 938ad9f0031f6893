//! The parameters of an earlier checkpoint: the same three lists as today, but shorter.

use bytemuck::Zeroable;

use super::parameters::{PARAMETERS, Parameters, Row};

pub(super) struct OldParameters {
    pub count: usize,
    /// The old parameter that has become this one, if any has.
    pub origin: fn(usize) -> Option<usize>,
}

impl OldParameters {
    /// The floats of one set with rows of `length`: its weights, their mean squares, and how much
    /// of those has been measured.
    pub const fn floats(&self, length: usize) -> usize {
        2 * self.count * length + self.count.next_multiple_of(16)
    }

    /// Fills `sets` from `old`. A parameter that is new has no effect.
    pub fn migrate<const LEN: usize>(&self, old: &[f32], sets: &mut [Parameters<LEN>]) {
        for (old, new) in old.chunks(self.floats(LEN)).zip(sets) {
            let (rows, _) = old.as_chunks::<LEN>();
            new.weights.fill(Row::zeroed());
            for parameter in 0..PARAMETERS {
                if let Some(place) = (self.origin)(parameter) {
                    new.weights[parameter] = Row(rows[place]);
                    new.mean_squares[parameter] = Row(rows[self.count + place]);
                    new.measured[parameter] = old[2 * self.count * LEN + place];
                }
            }
        }
    }
}
