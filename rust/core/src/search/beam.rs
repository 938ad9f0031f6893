//! Candidate turns. A turn has thousands of results, too many to search them all in depth, so
//! turns grow an action at a time, and only the most promising at each length grow further.

use std::cmp::Reverse;

use crate::board::action::{Action, Turn};
use crate::distance::GradientCache;
use crate::eval::{Evaluator, Scores, WIN};
use crate::platform::cpu::fast;
use crate::rules::{Afterstate, GameState, Placing, Position, Seat, Variant};

/// Up to four rotations or rides in a word, the first lowest. No code of theirs is zero.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PackedTurn(pub u32);

impl PackedTurn {
    /// The turn with no rotation.
    pub const PASS: PackedTurn = PackedTurn(0);

    pub fn of(rotations: &[Action]) -> PackedTurn {
        PackedTurn(rotations.iter().rev().fold(0, |word, action| word << 8 | u32::from(action.0)))
    }

    /// With one more action, for which there must be room.
    #[inline(always)]
    pub fn then(self, action: Action) -> PackedTurn {
        PackedTurn(self.0 | u32::from(action.0) << (8 * self.len()))
    }

    #[inline(always)]
    fn len(self) -> u32 {
        4 - self.0.leading_zeros() / 8
    }

    /// The last action, if there is one.
    #[inline(always)]
    fn last(self) -> Option<Action> {
        Some(Action((self.0 >> (8 * self.len().checked_sub(1)?)) as u8))
    }

    #[inline(always)]
    pub fn actions(self) -> impl Iterator<Item = Action> {
        self.0.to_le_bytes().into_iter().take_while(|&code| code != 0).map(Action)
    }

    pub fn unpacked<const N: usize, V: Variant>(self, position: &Position<N, V>) -> Turn {
        position.completed(self.actions().collect())
    }

    /// The board that these rotations leave, if they make a legal turn here.
    #[inline(always)]
    pub fn played<const N: usize, V: Variant>(
        self,
        position: &Position<N, V>,
    ) -> Option<Afterstate<N, V>> {
        let mut now = position.left_by(&[]);
        for action in self.actions() {
            if now.actions_left() == 0 || !now.choices().contains(action) {
                return None;
            }
            now = now.acted(action);
        }
        (self.0 != 0 || now.legal_actions().contains(Action::END)).then_some(now)
    }

    /// The same for rotations known to be legal.
    #[inline(always)]
    pub fn board<const N: usize, V: Variant>(self, position: &Position<N, V>) -> Afterstate<N, V> {
        let mut now = position.left_by(&[]);
        for action in self.actions() {
            now = now.acted(action);
        }
        now
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub score: i32,
    pub turn: PackedTurn,
}

/// Whose score ranks the turns: the mover's own, or the opposite of another seat's.
#[derive(Clone, Copy)]
pub(crate) struct Request {
    pub seat: Seat,
    pub width: usize,
    /// Stop at the first turn of this score.
    pub enough: i32,
}

impl Request {
    /// For the whole width, with no short cut.
    pub fn full(seat: Seat, width: usize) -> Request {
        Request { seat, width, enough: i32::MAX }
    }
}

const VISITED_BITS: u32 = 11;

pub(crate) struct Beam {
    /// Boards of this call, direct-mapped. A clash only lets a twin through.
    visited: Box<[u64; 1 << VISITED_BITS]>,
    calls: u64,
    /// The turns that may grow, each with its promise.
    open: Vec<Candidate>,
    wanted: Vec<Placing>,
}

impl Default for Beam {
    fn default() -> Beam {
        Beam {
            visited: Box::new([0; 1 << VISITED_BITS]),
            calls: 0,
            open: Vec::new(),
            wanted: Vec::new(),
        }
    }
}

/// Moves the `count` best candidates to the front, best first.
#[inline(always)]
pub(crate) fn best_first(candidates: &mut [Candidate], count: usize) -> usize {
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
    pub fn grow<const N: usize, V: Variant>(
        &mut self,
        game: &GameState<N, V>,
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
            self.open.clear();
            self.open.push(Candidate { score: WIN, turn: PackedTurn::PASS });
            let mut parents = 0..1;
            for length in 0..position.actions_left() {
                let (first_child, grows) = (self.open.len(), length + 1 < position.actions_left());
                // Their distances lie far apart in memory, so all are asked for at once.
                self.wanted.clear();
                for parent in &self.open[parents.clone()] {
                    let board = parent.turn.board(position);
                    for seat in board.relative_seats().filter(|_| N == 2) {
                        gradients.prefetch(board.placing(seat));
                        self.wanted.push(board.placing(seat));
                    }
                }
                gradients.warm(&mut self.wanted);
                for parent in parents.clone() {
                    let turn = self.open[parent].turn;
                    let now = turn.board(position);
                    let incremental = evaluator.incremental(game, &now, seat, gradients);
                    for action in evaluator.choices(&now, turn.last()) {
                        let board = now.acted(action);
                        let key = board.state_key();
                        let slot = &mut self.visited[(key >> (64 - VISITED_BITS)) as usize];
                        if std::mem::replace(slot, key ^ self.calls) == key ^ self.calls {
                            continue;
                        }
                        let turn = turn.then(action);
                        if board.is_won() {
                            found.push(Candidate { score: -WIN, turn });
                            continue;
                        }
                        let Scores { end, promise } = incremental.scores(action, &board);
                        found.push(Candidate { score: sign * end, turn });
                        if sign * end >= enough {
                            return;
                        }
                        if grows && (!V::HAS_RIDERS || board.actions_left() > 0) {
                            self.open.push(Candidate { score: sign * promise, turn });
                        }
                    }
                }
                parents =
                    first_child..first_child + best_first(&mut self.open[first_child..], width);
                if parents.is_empty() {
                    break;
                }
            }
        })
    }
}
