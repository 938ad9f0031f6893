//! The policy: a cheap guess at which actions are good, so that a search evaluates only a few.
//!
//! An action's logit is a plain sum of weights. The ring of its tower and the six around it each
//! give one, by their pattern. Every other feature, but for those of the chief rival, gives one for
//! the action's effect on the race.

use super::Race;
use super::features::{COUNTERS, Features, HOUSE_FEATURES, ROWS, View};
use crate::board::action::{Action, Actions};
use crate::board::{ALL_TOWERS, TOWERS, Tower, bits};
use crate::platform::pages::Pages;
use crate::rules::{Afterstate, Choices, Variant};

/// A ring's row has two weights for each of the seven towers that share its cells. Any other row
/// has one for each effect.
pub const GROUP: usize = 16;
/// A row has one group of weights for a turn's last action, and one for those before it.
pub const POLICY_COLUMNS: usize = 2 * GROUP;
/// The effects 0 to 8 are what a rotation does to the two distances.
pub const RIDE: usize = 9;
/// A rotation that spends a controller has this effect as well.
pub const COSTLY: usize = 10;

type Rows = [[[i16; GROUP]; 2]; ROWS];

pub struct Policy(Pages<Rows>);

/// Which of a row's groups applies.
#[inline(always)]
pub fn group(actions_left: u64) -> usize {
    usize::from(actions_left > 1)
}

#[inline(always)]
pub(crate) fn effect(race: &Race, action: Action) -> usize {
    if action.ride().is_some() {
        return RIDE;
    }
    let (before, after) = (race.distances(), race.after(action));
    (3 * (after.own - before.own + 1) + after.rival - before.rival + 1) as usize
}

impl Policy {
    pub fn new(weights: impl Fn(usize) -> [i16; POLICY_COLUMNS]) -> Policy {
        let mut rows = Pages::<Rows>::zeroed(1);
        for (number, row) in rows[0].iter_mut().enumerate() {
            *row = bytemuck::cast(weights(number));
        }
        Policy(rows)
    }

    pub fn row(&self, number: usize) -> [i16; POLICY_COLUMNS] {
        bytemuck::cast(self.0[0][number])
    }

    /// Calls `found` with each of `actions` on `board` and its logit, in the weights' fixed point.
    #[inline(always)]
    pub(crate) fn logits<const N: usize, V: Variant>(
        &self,
        (view, features): (&View, &Features),
        (board, race): (&Afterstate<N, V>, &Race),
        actions: Choices<V>,
        mut found: impl FnMut(Action, i32),
    ) {
        let (rows, group) = (&self.0[0], group(board.actions_left()));
        let row = |feature: usize| &rows[usize::from(features[feature]).min(ROWS - 1)][group];
        // The features after the counters are all `NOTHING` in the rulebook's Crossing.
        let end = if V::HAS_RIDERS || V::HAS_HOUSE { HOUSE_FEATURES.end } else { COUNTERS.end };
        let mut effects = [0i16; GROUP];
        for weights in (TOWERS..end).map(row) {
            for effect in 0..GROUP {
                effects[effect] = effects[effect].wrapping_add(weights[effect]);
            }
        }
        let costly = board.costly_actions();
        for anchor in bits(actions.plain.0 & ALL_TOWERS) {
            let tower = Tower(anchor as u8);
            let is_costly = costly.contains(Action::turn(tower, false));
            let mut logits = [if is_costly { i32::from(effects[COSTLY]) } else { 0 }; 2];
            for (place, ring) in view.neighbours(tower).into_iter().enumerate() {
                logits[0] += i32::from(row(ring)[2 * place]);
                logits[1] += i32::from(row(ring)[2 * place + 1]);
            }
            for anticlockwise in [false, true] {
                let action = Action::turn(tower, anticlockwise);
                let of_effect = i32::from(effects[effect(race, action) % GROUP]);
                found(action, logits[usize::from(anticlockwise)] + of_effect);
            }
        }
        if V::HAS_RIDERS {
            actions.beside(Actions::NONE).for_each(|ride| found(ride, effects[RIDE].into()));
        }
    }
}
