//! Exact answers about one turn.

use rustc_hash::FxHashSet;

use crate::board::action::{Action, Actions, Turn};
use crate::distance::GradientCache;
use crate::platform::cpu::fast;
use crate::rules::{Afterstate, Position, RelativeSeat, Variant};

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

/// A board on which the mover's turn can end, with the fewest rotations that lead to it.
#[derive(Clone)]
pub(crate) struct TurnEnd<const N: usize, V: Variant> {
    pub board: Afterstate<N, V>,
    pub rotations: Turn,
}

/// Every different way in which the mover's turn can end.
pub(crate) fn all_turns<const N: usize, V: Variant>(
    position: &Position<N, V>,
) -> Vec<TurnEnd<N, V>> {
    let mut ends = vec![TurnEnd { board: position.left_by(&[]), rotations: Turn::new() }];
    let (mut visited, mut next) = (FxHashSet::default(), 0);
    while let Some(TurnEnd { board: now, rotations }) = ends.get(next).cloned() {
        next += 1;
        // A rider's move changes nothing for the next turn, unless a claim follows it.
        let left = now.actions_left();
        let choices = now.rides(left > 1, true).beside(now.legal_actions().rotations());
        for action in choices.take_while(|_| left > 0) {
            let board = now.acted(action);
            if visited.insert(board.state_key()) {
                let rotations = rotations.iter().copied().chain([action]).collect();
                ends.push(TurnEnd { board, rotations });
            }
        }
    }
    if !position.legal_actions().contains(Action::END) {
        ends.swap_remove(0);
    }
    ends
}
