//! Going on from the checkpoints of earlier releases.

use super::{Example, Learner, OtherShape};

impl Learner {
    /// Takes up a state of an earlier `version`, and gives its `examples` in today's form.
    pub fn migrate(
        &mut self,
        version: u32,
        state: &[u8],
        examples: &[u8],
    ) -> Result<Vec<Example>, OtherShape> {
        match version {
            1 => self.restore_version_1(state, examples),
            2 => self.restore_version_2(state, examples),
            _ => Err(OtherShape),
        }
    }
}
