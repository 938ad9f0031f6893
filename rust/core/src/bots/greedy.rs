//! `greedy`: the whole turn with the best score, by branch and bound.
//!
//! An action changes each distance by one at most, which bounds what the rest of a turn can gain.

use std::cmp::Reverse;

use super::Past;
use super::race::{Race, Weights};
use super::tactics::{LOST, STALE, sequels, winning_turn};
use crate::action::{Action, Actions, Turn};
use crate::cpu::fast;
use crate::distance::Slopes;
use crate::position::Position;
use crate::rng::Rng;

/// A turn costs about as much time as a search spends on this many boards.
pub(crate) const USUAL_NODES: u64 = 300;

pub(crate) fn turn<const N: usize>(
    position: &Position<N>,
    past: &Past,
    rng: &mut Rng,
    slopes: &mut Slopes,
) -> Turn {
    winning_turn(position, slopes).unwrap_or_else(|| {
        let aim = Aim::new(0, Weights::RACER);
        position.completed(aim.best_turn(position, i32::MAX, past, rng, slopes).1)
    })
}

/// What to maximise: the score of the seat at `index`. Negative weights minimise it.
pub(super) struct Aim {
    index: usize,
    weights: Weights,
    /// (gain, change of own distance, change of rival's), best first.
    kinds: [(i32, i32, i32); 9],
}

struct Walk<'a> {
    aim: &'a Aim,
    past: &'a Past,
    rng: &'a mut Rng,
    slopes: &'a mut Slopes,
    path: Turn,
    best: (i32, Turn),
    enough: i32,
}

impl Aim {
    pub fn new(index: usize, weights: Weights) -> Aim {
        let mut kinds = [0, 1, 2, 3, 4, 5, 6, 7, 8].map(|kind| {
            let (own, rival) = (kind / 3 - 1, kind % 3 - 1);
            (weights.score(own, rival), own, rival)
        });
        kinds.sort_by_key(|&(gain, ..)| Reverse(gain));
        Aim { index, weights, kinds }
    }

    /// The best score and its rotations, or the first to reach `enough`. The mover has no win.
    pub fn best_turn<const N: usize>(
        &self,
        position: &Position<N>,
        enough: i32,
        past: &Past,
        rng: &mut Rng,
        slopes: &mut Slopes,
    ) -> (i32, Turn) {
        let (path, best) = (Turn::new(), (i32::MIN, Turn::new()));
        let mut walk = Walk { aim: self, past, rng, slopes, path, best, enough };
        walk.extend(position, !Actions::NONE, 0);
        walk.best
    }
}

impl Walk<'_> {
    /// Considers ending the turn on `board`.
    #[inline(always)]
    fn offer<const N: usize>(&mut self, board: &Position<N>, mut score: i32) {
        if score > self.best.0 {
            score -= if self.past.has(board) { STALE } else { 0 };
            if score > self.best.0 {
                self.best = (score, self.path.clone());
            }
        }
    }

    fn extend<const N: usize>(&mut self, position: &Position<N>, wanted: Actions, spent: i32) {
        fast!({
            let race = Race::of(position, self.aim.index, self.slopes);
            let score = self.aim.weights.score(race.own.distance, race.rival.distance) - spent;
            let (legal, costly) = (position.legal_actions(), position.costly_actions());
            if legal.contains(Action::END) {
                self.offer(position, score);
            }
            let later = position.actions_left() as i32 - 1;
            let hope = self.aim.kinds[0].0 * later;
            for &(gain, own, rival) in &self.aim.kinds {
                let mut tied = legal.rotations() & wanted & race.changing(own, rival);
                while score + gain + hope > self.best.0 && !tied.is_empty() {
                    let action = tied.pick(self.rng);
                    tied = tied & !Actions::only(action);
                    let price = Weights::CONTROLLER * i32::from(costly.contains(action));
                    let next = position.acted(action);
                    let sequels = sequels(&race, position, self.path.is_empty(), action);
                    self.path.push(action);
                    if next.is_won() {
                        self.offer(&next, LOST);
                    } else if later == 0 {
                        self.offer(&next, score + gain - price);
                    } else if score + gain - price + hope > self.best.0 {
                        self.extend(&next, sequels, spent + price);
                    }
                    self.path.pop();
                    if self.best.0 >= self.enough {
                        return;
                    }
                }
            }
        })
    }
}
