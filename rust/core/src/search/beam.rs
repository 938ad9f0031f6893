//! Candidate turns. A turn has thousands of results, too many to search them all in depth, so
//! turns grow an action at a time and only the best few at each length grow further.

use std::cmp::Reverse;

use crate::board::action::{Action, Turn};
use crate::distance::GradientCache;
use crate::eval::{Evaluator, WIN};
use crate::platform::cpu::fast;
use crate::rules::{Afterstate, GameState, Position, Seat};

/// Up to four rotations in a word, the first lowest. No rotation's code is zero.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct PackedTurn(pub u32);

impl PackedTurn {
    /// The turn with no rotation.
    pub const PASS: PackedTurn = PackedTurn(0);

    pub fn of(rotations: &[Action]) -> PackedTurn {
        PackedTurn(rotations.iter().rev().fold(0, |word, action| word << 8 | u32::from(action.0)))
    }

    #[inline(always)]
    pub fn actions(self) -> impl Iterator<Item = Action> {
        self.0.to_le_bytes().into_iter().take_while(|&code| code != 0).map(Action)
    }

    pub fn unpacked<const N: usize>(self, position: &Position<N>) -> Turn {
        position.completed(self.actions().collect())
    }

    /// The board that these rotations leave, if they make a legal turn here.
    #[inline(always)]
    pub fn played<const N: usize>(self, position: &Position<N>) -> Option<Afterstate<N>> {
        let mut now = position.left_by(&[]);
        for action in self.actions() {
            if now.actions_left() == 0 || !now.legal_actions().contains(action) {
                return None;
            }
            now = now.acted(action);
        }
        (self.0 != 0 || now.legal_actions().contains(Action::END)).then_some(now)
    }

    /// The same for rotations known to be legal.
    #[inline(always)]
    pub fn board<const N: usize>(self, position: &Position<N>) -> Afterstate<N> {
        let mut now = position.left_by(&[]);
        for action in self.actions() {
            now = now.acted(action);
        }
        now
    }
}

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub score: i32,
    pub turn: PackedTurn,
}

/// Whose score ranks the turns: the mover's own, or the opposite of another seat's.
#[derive(Clone, Copy)]
pub(super) struct Request {
    pub seat: Seat,
    pub width: usize,
    /// Stop at the first turn of this score.
    pub enough: i32,
}

const VISITED_BITS: u32 = 12;

pub(super) struct Beam {
    /// Boards of this call, direct-mapped. A clash only lets a twin through.
    visited: Box<[u64; 1 << VISITED_BITS]>,
    calls: u64,
}

impl Default for Beam {
    fn default() -> Beam {
        Beam { visited: Box::new([0; 1 << VISITED_BITS]), calls: 0 }
    }
}

/// Moves the `count` best candidates to the front, best first.
#[inline(always)]
pub(super) fn best_first(candidates: &mut [Candidate], count: usize) -> usize {
    let rank = |candidate: &Candidate| {
        Reverse(i64::from(candidate.score) << 32 | i64::from(candidate.turn.0))
    };
    let count = count.min(candidates.len());
    if count < candidates.len() {
        candidates.select_nth_unstable_by_key(count, rank);
    }
    candidates[..count].sort_unstable_by_key(rank);
    count
}

impl Beam {
    /// Adds turns to `found`: at least one. The mover must have no win.
    pub fn grow<const N: usize>(
        &mut self,
        game: &GameState<N>,
        Request { seat, width, enough }: Request,
        evaluator: &Evaluator,
        gradients: &mut GradientCache,
        found: &mut Vec<Candidate>,
    ) {
        self.calls += 1;
        let position = game.position();
        let sign = if seat == position.mover() { 1 } else { -1 };
        fast!({
            if position.legal_actions().contains(Action::END) {
                let score = evaluator.score(game, &position.left_by(&[]), seat, gradients);
                found.push(Candidate { score: sign * score, turn: PackedTurn::PASS });
            }
            let mut parents = 0..1;
            for length in 0..position.actions_left() {
                let first_child = found.len();
                for parent in parents {
                    let turn = if length == 0 { PackedTurn::PASS } else { found[parent].turn };
                    let now = turn.board(position);
                    let incremental = evaluator.incremental(game, &now, seat, gradients);
                    for action in now.legal_actions().rotations().iter() {
                        let board = now.acted(action);
                        let key = board.state_key();
                        let slot = &mut self.visited[(key >> (64 - VISITED_BITS)) as usize];
                        if std::mem::replace(slot, key ^ self.calls) == key ^ self.calls {
                            continue;
                        }
                        let score = if board.is_won() {
                            -WIN
                        } else {
                            sign * incremental.score(action, &board)
                        };
                        let turn = PackedTurn(turn.0 | u32::from(action.0) << (8 * length));
                        found.push(Candidate { score, turn });
                        if score >= enough {
                            return;
                        }
                    }
                }
                let last = length + 1 == position.actions_left();
                let kept = if last { 0 } else { best_first(&mut found[first_child..], width) };
                parents = first_child..first_child + kept;
            }
        })
    }
}
