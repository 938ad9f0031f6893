//! A checkpoint of version 2, which lacks the features of the chief rival.

use bytemuck::{Pod, Zeroable};

use super::example::{ActionTarget, POLICY_ACTIONS};
use super::parameters::{PARAMETERS, Parameters, Row};
use super::{Example, Learner, OtherShape};
use crate::eval::features::{CHIEF, FEATURES, HOUSE_FEATURES, NOTHING, ROWS};
use crate::eval::layer::HALF;
use crate::eval::policy::POLICY_COLUMNS;

const OLD_PARAMETERS: usize = PARAMETERS - (ROWS - CHIEF);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct OldExample {
    target: f32,
    features: [u16; HOUSE_FEATURES.end],
    head: u8,
    mix: u8,
    kind: u8,
    players: u8,
    actions: [ActionTarget; POLICY_ACTIONS],
}

/// The floats of one set of parameters with rows of `length`.
const fn old_floats(length: usize) -> usize {
    2 * OLD_PARAMETERS * length + OLD_PARAMETERS.next_multiple_of(16)
}

fn migrate<const LEN: usize>(old: &[f32], sets: &mut [Parameters<LEN>]) {
    for (old, new) in old.chunks(old_floats(LEN)).zip(sets) {
        let (rows, _) = old.as_chunks::<LEN>();
        new.weights[CHIEF..ROWS].fill(Row::zeroed());
        for (place, parameter) in (0..CHIEF).chain(ROWS..PARAMETERS).enumerate() {
            new.weights[parameter] = Row(rows[place]);
            new.mean_squares[parameter] = Row(rows[OLD_PARAMETERS + place]);
            new.measured[parameter] = old[2 * OLD_PARAMETERS * LEN + place];
        }
    }
}

impl Learner {
    pub(super) fn restore_version_2(
        &mut self,
        state: &[u8],
        examples: &[u8],
    ) -> Result<Vec<Example>, OtherShape> {
        let values = self.values.len() * old_floats(HALF);
        let policies = self.policies.len() * old_floats(POLICY_COLUMNS);
        if state.len() != (values + policies) * size_of::<f32>() {
            return Err(OtherShape);
        }
        let floats: Vec<f32> = bytemuck::pod_collect_to_vec(state);
        migrate(&floats[..values], &mut self.values);
        migrate(&floats[values..], &mut self.policies);
        let migrated = |old: OldExample| {
            let OldExample { target, head, mix, actions, .. } = old;
            let mut features = [NOTHING as u16; FEATURES];
            features[..HOUSE_FEATURES.end].copy_from_slice(&old.features);
            let (kind, players) = (old.kind.into(), old.players.into());
            Example { target, features, head, mix, kind, players, actions }
        };
        Ok(bytemuck::pod_collect_to_vec(examples).into_iter().map(migrated).collect())
    }
}
