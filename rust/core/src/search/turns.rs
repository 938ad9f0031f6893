//! Every whole turn of a position.

use rustc_hash::FxHashSet;

use super::packed::PackedTurn;
use crate::board::action::{Action, Turn};
use crate::rules::{Afterstate, Position, Variant};

/// Which turns count as different.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Detail {
    /// Those that leave different boards, but for a rider's move that no claim can follow.
    Useful,
    Boards,
    /// Also those that leave one board after different numbers of actions.
    Lengths,
}

/// The first turn whose board is `wanted`. Each is offered once, and the shortest first.
pub(super) fn find_turn<const N: usize, V: Variant>(
    position: &Position<N, V>,
    detail: Detail,
    wanted: &mut dyn FnMut(&Afterstate<N, V>, PackedTurn) -> bool,
) -> Option<PackedTurn> {
    let start = position.left_by(&[]);
    let key = |board: &Afterstate<N, V>| {
        board.state_key() ^ (board.actions_used() * u64::from(detail == Detail::Lengths))
    };
    let mut visited = FxHashSet::with_capacity_and_hasher(1 << 12, Default::default());
    if position.legal_actions().contains(Action::END) {
        visited.insert(key(&start));
        if wanted(&start, PackedTurn::PASS) {
            return Some(PackedTurn::PASS);
        }
    }
    let (mut open, mut next) = (vec![(start, PackedTurn::PASS)], 0);
    while let Some(&(now, turn)) = open.get(next) {
        next += 1;
        let moves = detail > Detail::Useful || now.actions_left() > 1;
        for action in now.rides(moves, true).beside(now.legal_actions().rotations()) {
            let (board, turn) = (now.acted(action), turn.then(action));
            if !visited.insert(key(&board)) {
                continue;
            }
            if wanted(&board, turn) {
                return Some(turn);
            }
            if board.actions_left() > 0 {
                open.push((board, turn));
            }
        }
    }
    None
}

/// A board on which the mover's turn can end, with the fewest rotations that lead to it.
pub(crate) struct TurnEnd<const N: usize, V: Variant> {
    pub board: Afterstate<N, V>,
    pub rotations: Turn,
}

/// Every way to end the mover's turn that a bot needs to consider.
pub(crate) fn all_turns<const N: usize, V: Variant>(
    position: &Position<N, V>,
) -> Vec<TurnEnd<N, V>> {
    let mut ends = Vec::new();
    find_turn(position, Detail::Useful, &mut |&board, turn| {
        ends.push(TurnEnd { board, rotations: turn.actions().collect() });
        false
    });
    ends
}

/// A shortest turn, with any `end`, to each position in which the mover's turn can end.
pub fn legal_turns(position: &Position) -> Vec<Turn> {
    crate::narrowed!(position, |position| turns_of(&position))
}

fn turns_of<const N: usize, V: Variant>(position: &Position<N, V>) -> Vec<Turn> {
    let whole = |board: &Afterstate<N, V>, turn: PackedTurn| {
        let mut turn: Turn = turn.actions().collect();
        if board.actions_left() > 0 && !board.is_won() {
            turn.push(Action::END);
        }
        turn
    };
    // A won position keeps its count of actions, and a controller that comes back leaves no trace.
    // Otherwise each board is a result of its own.
    let (mut turns, is_renewed) = (Vec::new(), position.house().renewed);
    let exception = find_turn(position, Detail::Boards, &mut |board, turn| {
        turns.push(whole(board, turn));
        is_renewed || board.is_won()
    });
    if exception.is_some() {
        let mut results = FxHashSet::default();
        turns.clear();
        find_turn(position, Detail::Lengths, &mut |board, turn| {
            if results.insert(if board.is_won() { **board } else { board.handed_on() }) {
                turns.push(whole(board, turn));
            }
            false
        });
    }
    turns
}
