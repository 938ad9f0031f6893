//! Exact answers about one turn.

use rustc_hash::FxHashSet;

use super::race::Race;
use crate::action::{Action, Actions, Turn};
use crate::cpu::fast;
use crate::distance::Slopes;
use crate::position::Position;

/// The score of a turn that lets another seat win.
pub(super) const LOST: i32 = -1_000_000;
/// The price of leaving a board again: more than any lead, less than a loss.
pub(super) const STALE: i32 = 100_000;

/// The actions worth trying after `action` when only the turn's result matters: far-apart towers
/// in one order, and no taking back unless that is the only way to leave the board as it was.
#[inline(always)]
pub(super) fn sequels<const N: usize>(
    race: &Race,
    position: &Position<N>,
    first: bool,
    action: Action,
) -> Actions {
    // Order does matter when a seat could get home in passing, which ends the game.
    let near = race.own.distance.min(race.rival.distance) <= 4 && position.players() > 1;
    let ordered = if near { !Actions::NONE } else { Actions::following(action) };
    ordered & !Actions::only(Action(action.0 ^ 1)).when(!first)
}

/// A shortest turn with which the mover wins.
#[inline(always)]
pub(crate) fn winning_turn<const N: usize>(
    position: &Position<N>,
    slopes: &mut Slopes,
) -> Option<Turn> {
    let distance = slopes.distance(position.routers[0], position.target_at(0));
    (distance..=position.actions_left() as i32).find_map(|actions| {
        let mut turn = win_within(position, actions, !Actions::NONE, slopes)?;
        turn.reverse();
        Some(turn)
    })
}

/// The winning actions, last first.
fn win_within<const N: usize>(
    position: &Position<N>,
    actions: i32,
    wanted: Actions,
    slopes: &mut Slopes,
) -> Option<Turn> {
    fast!({
        let slope = slopes.get(position.routers[0], position.target_at(0));
        let affordable = match actions - slope.distance {
            0 => slope.closer,
            1 => !slope.farther,
            _ => !Actions::NONE,
        };
        for action in (position.legal_actions().rotations() & wanted & affordable).iter() {
            let not_back = !Actions::only(Action(action.0 ^ 1));
            let rest = match slope.after(action) {
                0 => Some(Turn::new()),
                _ => win_within(&position.acted(action), actions - 1, not_back, slopes),
            };
            if let Some(mut turn) = rest {
                turn.push(action);
                return Some(turn);
            }
        }
        None
    })
}

/// Every different state in which the mover's turn can end, with the fewest rotations to it.
pub(crate) fn all_turns<const N: usize>(position: &Position<N>) -> Vec<(Position<N>, Turn)> {
    let (mut ends, mut seen, mut next) = (vec![(*position, Turn::new())], FxHashSet::default(), 0);
    while let Some((now, path)) = ends.get(next).cloned() {
        next += 1;
        for action in now.legal_actions().rotations().when(now.actions_left() > 0).iter() {
            let board = now.acted(action);
            if seen.insert(board.state_key()) {
                ends.push((board, path.iter().copied().chain([action]).collect()));
            }
        }
    }
    if !position.legal_actions().contains(Action::END) {
        ends.swap_remove(0);
    }
    ends
}
