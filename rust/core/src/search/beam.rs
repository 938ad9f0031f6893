//! Candidate turns. A turn has thousands of results, too many to search them all in depth, so
//! turns grow an action at a time and only the best few at each length grow further.

use std::cmp::Reverse;

use super::judge::{Judge, WIN};
use crate::action::{Action, Turn};
use crate::cpu::fast;
use crate::distance::Slopes;
use crate::position::Position;

/// Up to four rotations in a word, the first lowest. No rotation's code is zero.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Path(pub u32);

impl Path {
    pub fn of(rotations: &[Action]) -> Path {
        Path(rotations.iter().rev().fold(0, |word, action| word << 8 | u32::from(action.0)))
    }

    #[inline(always)]
    pub fn actions(self) -> impl Iterator<Item = Action> {
        self.0.to_le_bytes().into_iter().take_while(|&code| code != 0).map(Action)
    }

    pub fn turn<const N: usize>(self, position: &Position<N>) -> Turn {
        position.completed(self.actions().collect())
    }

    /// The board that these rotations leave, if they make a legal turn here.
    #[inline(always)]
    pub fn played<const N: usize>(self, position: &Position<N>) -> Option<Position<N>> {
        let mut now = *position;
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
    pub fn board<const N: usize>(self, position: &Position<N>) -> Position<N> {
        let mut now = *position;
        for action in self.actions() {
            now = now.acted(action);
        }
        now
    }
}

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub merit: i32,
    pub path: Path,
}

/// Whose value ranks the turns: the mover's own, or the opposite of another seat's.
#[derive(Clone, Copy)]
pub(super) struct Request {
    pub seat: usize,
    pub width: usize,
    /// Stop at the first turn of this merit.
    pub enough: i32,
}

const SEEN_BITS: u32 = 12;

pub(super) struct Beam {
    /// Boards of this call, direct-mapped. A clash only lets a twin through.
    seen: Box<[u64; 1 << SEEN_BITS]>,
    calls: u64,
}

impl Default for Beam {
    fn default() -> Beam {
        Beam { seen: Box::new([0; 1 << SEEN_BITS]), calls: 0 }
    }
}

/// Moves the `count` best candidates to the front, best first.
#[inline(always)]
pub(super) fn best_first(candidates: &mut [Candidate], count: usize) -> usize {
    let rank = |candidate: &Candidate| {
        Reverse(i64::from(candidate.merit) << 32 | i64::from(candidate.path.0))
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
        position: &Position<N>,
        Request { seat, width, enough }: Request,
        judge: &Judge,
        slopes: &mut Slopes,
        found: &mut Vec<Candidate>,
    ) {
        self.calls += 1;
        let sign = if seat == position.mover() { 1 } else { -1 };
        fast!({
            if position.legal_actions().contains(Action::END) {
                let value = judge.look(position, seat, slopes).value(Action::END, position);
                found.push(Candidate { merit: sign * value, path: Path(0) });
            }
            let mut parents = 0..1;
            for length in 0..position.actions_left() {
                let first_child = found.len();
                for parent in parents {
                    let path = if length == 0 { Path(0) } else { found[parent].path };
                    let now = path.board(position);
                    let look = judge.look(&now, seat, slopes);
                    for action in now.legal_actions().rotations().iter() {
                        let board = now.acted(action);
                        let key = board.state_key();
                        let slot = &mut self.seen[(key >> (64 - SEEN_BITS)) as usize];
                        if std::mem::replace(slot, key ^ self.calls) == key ^ self.calls {
                            continue;
                        }
                        let merit =
                            if board.is_won() { -WIN } else { sign * look.value(action, &board) };
                        let path = Path(path.0 | u32::from(action.0) << (8 * length));
                        found.push(Candidate { merit, path });
                        if merit >= enough {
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
