//! Exact answers about one turn.

use crate::board::action::{Actions, Turn};
use crate::distance::GradientCache;
use crate::platform::cpu::fast;
use crate::rules::{Position, RelativeSeat, Variant};

/// The score of a turn that lets another seat win.
pub(crate) const LOST: i32 = -1_000_000;
/// The price of leaving a board again: more than any lead, less than a loss.
pub(crate) const REPETITION: i32 = 100_000;

/// A shortest turn with which the mover wins.
#[inline(always)]
pub(crate) fn winning_turn<const N: usize, V: Variant>(
    position: &Position<N, V>,
    gradients: &mut GradientCache,
) -> Option<Turn> {
    let distance = gradients.distance(position.placing(RelativeSeat::MOVER));
    (distance..=position.actions_left() as i32).find_map(|actions| {
        let mut turn = win_within(position, actions, !Actions::NONE, gradients)?;
        turn.reverse();
        Some(turn)
    })
}

/// The winning actions, last first.
fn win_within<const N: usize, V: Variant>(
    position: &Position<N, V>,
    actions: i32,
    wanted: Actions,
    gradients: &mut GradientCache,
) -> Option<Turn> {
    fast!({
        let gradient = gradients.get(position.placing(RelativeSeat::MOVER));
        let affordable = match actions - gradient.distance {
            0 => gradient.closer,
            1 => !gradient.farther,
            _ => !Actions::NONE,
        };
        for action in (position.legal_actions().rotations() & wanted & affordable).iter() {
            let not_back = !Actions::only(action.reversed());
            let rest = match gradient.after(action) {
                0 => Some(Turn::new()),
                _ => win_within(&position.acted(action), actions - 1, not_back, gradients),
            };
            if let Some(mut turn) = rest {
                turn.push(action);
                return Some(turn);
            }
        }
        let spare = actions - gradient.distance;
        position.openings(spare).find_map(|ride| {
            let mut turn =
                win_within(&position.acted(ride), actions - 1, !Actions::NONE, gradients)?;
            turn.push(ride);
            Some(turn)
        })
    })
}
