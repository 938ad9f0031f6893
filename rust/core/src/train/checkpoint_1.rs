//! A checkpoint of version 1, whose learner has one block, twelve heads and no policy.

use bytemuck::{Pod, Zeroable};

use super::old_parameters::OldParameters;
use super::parameters::{ANY_HEAD, ANY_RING, BY_GROUP, BY_HEAD, Parameters, Row};
use super::{Example, Learner, OtherShape};
use crate::eval::features::{FEATURES, GOAL, HOUSE_FEATURES, NOTHING, RIDERS, house_rows};
use crate::eval::file::{OLD_HEADS, old_head};
use crate::eval::heads::{self, BIASES, HEADS, STAGES};
use crate::eval::layer::HALF;

// Its parameters begin with the rows of the features before `GOAL`, and then come these.
const OLD_BIASES: usize = GOAL + OLD_HEADS;
const OLD_ANY_RING: usize = OLD_BIASES + 1;
const OLD_GROUPS: usize = OLD_ANY_RING + ANY_HEAD - ANY_RING;
const OLD_ANY_HEAD: usize = OLD_GROUPS + HEADS / STAGES;
const OLD: OldParameters = OldParameters { count: OLD_ANY_HEAD + 1, origin };

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct OldExample {
    features: [u16; RIDERS.end],
    head: u8,
    kind: u8,
    players: u16,
    target: f32,
}

fn origin(parameter: usize) -> Option<usize> {
    match parameter {
        ..GOAL => Some(parameter),
        BIASES => Some(OLD_BIASES),
        ANY_RING..ANY_HEAD => Some(OLD_ANY_RING + parameter - ANY_RING),
        ANY_HEAD => Some(OLD_ANY_HEAD),
        BY_GROUP..BY_HEAD => Some(OLD_GROUPS + parameter - BY_GROUP),
        BY_HEAD.. if parameter < BY_HEAD + HEADS => Some(GOAL + old_head(parameter - BY_HEAD)),
        _ => None,
    }
}

fn migrate_biases(new: &mut Parameters<HALF>) {
    for Row(biases) in [&mut new.weights[BIASES], &mut new.mean_squares[BIASES]] {
        let before = *biases;
        (0..HEADS).for_each(|head| biases[head] = before[old_head(head)]);
    }
}

impl Learner {
    pub(super) fn restore_version_1(
        &mut self,
        state: &[u8],
        examples: &[u8],
    ) -> Result<Vec<Example>, OtherShape> {
        if self.blocks != 1
            || state.len() != self.values.len() * OLD.floats(HALF) * size_of::<f32>()
        {
            return Err(OtherShape);
        }
        OLD.migrate(&bytemuck::pod_collect_to_vec(state), &mut self.values);
        self.values.iter_mut().for_each(migrate_biases);
        let migrated = |old: OldExample| {
            let mut features = [NOTHING as u16; FEATURES];
            features[..RIDERS.end].copy_from_slice(&old.features);
            features[HOUSE_FEATURES].copy_from_slice(&house_rows(self.house));
            let old_stages = STAGES as u8 - 1;
            Example {
                target: old.target,
                features,
                head: old.head / old_stages * STAGES as u8 + old.head % old_stages,
                mix: heads::mix(self.house) as u8,
                kind: old.kind.into(),
                players: old.players,
                actions: Zeroable::zeroed(),
            }
        };
        Ok(bytemuck::pod_collect_to_vec(examples).into_iter().map(migrated).collect())
    }
}
