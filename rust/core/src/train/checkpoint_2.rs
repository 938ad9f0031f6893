//! A checkpoint of version 2, which lacks the features of the chief rival.

use bytemuck::{Pod, Zeroable};

use super::example::{ActionTarget, POLICY_ACTIONS};
use super::old_parameters::OldParameters;
use super::parameters::PARAMETERS;
use super::{Example, Learner, OtherShape};
use crate::eval::features::{CHIEF, FEATURES, HOUSE_FEATURES, NOTHING, ROWS};
use crate::eval::layer::HALF;
use crate::eval::policy::POLICY_COLUMNS;

const OLD: OldParameters = OldParameters { count: PARAMETERS - (ROWS - CHIEF), origin };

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

fn origin(parameter: usize) -> Option<usize> {
    match parameter {
        ..CHIEF => Some(parameter),
        CHIEF..ROWS => None,
        _ => Some(parameter - (ROWS - CHIEF)),
    }
}

impl Learner {
    pub(super) fn restore_version_2(
        &mut self,
        state: &[u8],
        examples: &[u8],
    ) -> Result<Vec<Example>, OtherShape> {
        let values = self.values.len() * OLD.floats(HALF);
        let policies = self.policies.len() * OLD.floats(POLICY_COLUMNS);
        if state.len() != (values + policies) * size_of::<f32>() {
            return Err(OtherShape);
        }
        let floats: Vec<f32> = bytemuck::pod_collect_to_vec(state);
        OLD.migrate(&floats[..values], &mut self.values);
        OLD.migrate(&floats[values..], &mut self.policies);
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
