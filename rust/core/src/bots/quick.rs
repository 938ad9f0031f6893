//! `quick`: one action at a time, each with the best score.

use super::Past;
use super::race::{Race, Weights};
use crate::action::{Action, Actions, Turn};
use crate::distance::Slopes;
use crate::position::Position;
use crate::rng::Rng;

/// Every kind of action as (change of own distance, change of rival's, spends a controller), best
/// first.
const KINDS: [(i32, i32, bool); 18] = {
    let (mut kinds, mut count, mut gain) = ([(0, 0, false); 18], 0, 16);
    while count < 18 {
        let mut kind = 0;
        while kind < 18 {
            let (own, rival, spends) = (kind % 3 - 1, kind / 3 % 3 - 1, kind / 9);
            let Weights { own: per_own, rival: per_rival } = Weights::RACER;
            if rival * per_rival - own * per_own - spends * Weights::CONTROLLER == gain {
                kinds[count] = (own, rival, spends == 1);
                count += 1;
            }
            kind += 1;
        }
        gain -= 1;
    }
    kinds
};

#[inline(always)]
pub(super) fn turn<const N: usize>(
    position: &Position<N>,
    slip: f64,
    past: &Past,
    rng: &mut Rng,
    slopes: &mut Slopes,
) -> Turn {
    position.turn_by(
        #[inline(always)]
        |now| {
            if slip > 0.0 && rng.chance(slip) {
                return now.legal_actions().pick(rng);
            }
            action(now, past, rng, slopes)
        },
    )
}

#[inline(always)]
pub(crate) fn action<const N: usize>(
    position: &Position<N>,
    past: &Past,
    rng: &mut Rng,
    slopes: &mut Slopes,
) -> Action {
    let race = Race::of(position, 0, slopes);
    let (legal, costly) = (position.legal_actions(), position.costly_actions());
    let winning = (legal & race.own.closer).when(race.own.distance == 1);
    if !winning.is_empty() {
        return winning.pick(rng);
    }
    let (safe, mut stale) = (legal & !race.losing(), None);
    for (own, rival, spends) in KINDS {
        let mut tied = safe & race.changing(own, rival) & if spends { costly } else { !costly };
        while !tied.is_empty() {
            let action = tied.pick(rng);
            if !past.has(&position.acted(action)) {
                return action;
            }
            stale = stale.or(Some(action));
            tied = tied & !Actions::only(action);
        }
    }
    stale.unwrap_or_else(|| legal.pick(rng))
}
