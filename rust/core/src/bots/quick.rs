//! `quick`: one action at a time, each with the best score.

use crate::board::action::{Action, Actions, Turn};
use crate::distance::GradientCache;
use crate::eval::{Distances, Race, Weights};
use crate::platform::rng::Rng;
use crate::rules::{Position, RelativeSeat, Variant};
use crate::search::SeenBoards;

/// What an action does to the two distances, and whether it spends a controller.
#[derive(Clone, Copy)]
struct Kind {
    steps: Distances,
    spends: bool,
}

const KIND_COUNT: usize = 3 * 3 * 2;

impl Kind {
    const fn numbered(number: usize) -> Kind {
        let steps = Distances { own: number as i32 % 3 - 1, rival: number as i32 / 3 % 3 - 1 };
        Kind { steps, spends: number >= KIND_COUNT / 2 }
    }

    #[inline(always)]
    fn actions(self, race: &Race, costly: Actions) -> Actions {
        race.changing(self.steps) & if self.spends { costly } else { !costly }
    }

    const fn gain(self) -> i32 {
        Weights::RACER.score(self.steps) - self.spends as i32 * Weights::CONTROLLER
    }
}

/// Every kind of action, best first.
const KINDS: [Kind; KIND_COUNT] = {
    let (mut kinds, mut count) = ([Kind::numbered(0); KIND_COUNT], 0);
    let mut gain = Weights::RACER.own + Weights::RACER.rival;
    while count < KIND_COUNT {
        let mut number = 0;
        while number < KIND_COUNT {
            if Kind::numbered(number).gain() == gain {
                kinds[count] = Kind::numbered(number);
                count += 1;
            }
            number += 1;
        }
        gain -= 1;
    }
    kinds
};

/// `slips` gets a bit for each action that is random.
#[inline(always)]
pub(super) fn turn<const N: usize, V: Variant>(
    position: &Position<N, V>,
    slip: f64,
    slips: &mut u8,
    seen: &SeenBoards,
    rng: &mut Rng,
    gradients: &mut GradientCache,
) -> Turn {
    position.turn_by(
        #[inline(always)]
        |now| {
            if slip > 0.0 && rng.chance(slip) {
                *slips |= 1 << (now.actions_used() - position.actions_used());
                return now.choices().pick(rng);
            }
            action(now, seen, rng, gradients)
        },
    )
}

#[inline(always)]
pub(crate) fn action<const N: usize, V: Variant>(
    position: &Position<N, V>,
    seen: &SeenBoards,
    rng: &mut Rng,
    gradients: &mut GradientCache,
) -> Action {
    let race = Race::of(position, RelativeSeat::MOVER, gradients);
    let (legal, costly) = (position.legal_actions(), position.dear_actions());
    let winning = (legal & race.own.closer).when(race.own.distance == 1);
    if !winning.is_empty() {
        return winning.pick(rng);
    }
    let (safe, mut repeating) = (legal & !race.losing(), None);
    // A capture scores no worse than any rotation that gains nothing, and it opens a tower.
    let captures = position.openings(1);
    if captures.size() > 0
        && (safe & (race.own.closer | race.rival.farther & !race.own.farther)).is_empty()
    {
        return captures.pick(rng);
    }
    // Most often no controller is in play and the first try is new. That takes no branch.
    let (best, mut first_try) = (race.best_of(safe), *rng);
    if costly.is_empty() && !best.is_empty() {
        let action = best.pick(&mut first_try);
        if !seen.contains(&position.acted(action)) {
            *rng = first_try;
            return action;
        }
    }
    for kind in KINDS {
        let mut tied = safe & kind.actions(&race, costly);
        while !tied.is_empty() {
            let action = tied.pick(rng);
            if !seen.contains(&position.acted(action)) {
                return action;
            }
            repeating = repeating.or(Some(action));
            tied = tied & !Actions::only(action);
        }
    }
    repeating.unwrap_or_else(|| legal.pick(rng))
}

/// The actions that `action` chooses among, if any leaves a new board.
pub(super) fn ties<const N: usize, V: Variant>(
    position: &Position<N, V>,
    seen: &SeenBoards,
    gradients: &mut GradientCache,
) -> Actions {
    let race = Race::of(position, RelativeSeat::MOVER, gradients);
    let (legal, costly) = (position.legal_actions(), position.dear_actions());
    let fresh = legal.iter().filter(|&action| !seen.contains(&position.acted(action)));
    let wanted = fresh.collect::<Actions>() & !race.losing();
    let tied = KINDS.iter().map(|kind| wanted & kind.actions(&race, costly));
    let winning = (legal & race.own.closer).when(race.own.distance == 1);
    [winning].into_iter().chain(tied).find(|tied| !tied.is_empty()).unwrap_or_default()
}
