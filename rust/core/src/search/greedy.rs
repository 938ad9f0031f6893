//! The whole turn with the best score in the race, by branch and bound.
//!
//! An action changes each distance by one at most, which bounds what the rest of a turn can gain.
//! Far-apart towers commute, so only one of their orders is tried. It is the order in which they
//! were drawn at random (a sleep set), since any fixed order would favour one side of the board.

use std::cmp::Reverse;

use super::Seen;
use super::tactics::{LOST, REPETITION, winning_turn};
use crate::board::action::{Action, Actions, Turn};
use crate::distance::GradientCache;
use crate::eval::{Distances, Race, Weights};
use crate::platform::cpu::fast;
use crate::platform::rng::Rng;
use crate::rules::{Afterstate, MAX_ACTIONS, Position, RelativeSeat, Variant};

/// The turn of the bot `greedy`.
pub(crate) fn turn<const N: usize, V: Variant>(
    position: &Position<N, V>,
    seen: Seen,
    rng: &mut Rng,
    gradients: &mut GradientCache,
) -> Turn {
    winning_turn(position, gradients).unwrap_or_else(|| {
        let objective = Objective::new(RelativeSeat::MOVER, Weights::RACER);
        position.completed(objective.best_turn(position, i32::MAX, seen, rng, gradients).rotations)
    })
}

/// What to maximise: the score of `seat`. Negative weights minimise it.
pub(crate) struct Objective {
    seat: RelativeSeat,
    weights: Weights,
    /// Best first.
    effects: [Effect; 9],
}

/// What an action can do to the two distances, and so to the score.
#[derive(Clone, Copy)]
struct Effect {
    steps: Distances,
    gain: i32,
}

pub(crate) struct BestTurn {
    pub score: i32,
    pub rotations: Turn,
}

struct BranchAndBound<'a> {
    objective: &'a Objective,
    seen: Seen<'a>,
    rng: &'a mut Rng,
    gradients: &'a mut GradientCache,
    rotations: Turn,
    best: BestTurn,
    enough: i32,
}

impl Objective {
    pub fn new(seat: RelativeSeat, weights: Weights) -> Objective {
        let mut effects = std::array::from_fn(|effect| {
            let steps = Distances { own: effect as i32 / 3 - 1, rival: effect as i32 % 3 - 1 };
            Effect { steps, gain: weights.score(steps) }
        });
        effects.sort_by_key(|effect| Reverse(effect.gain));
        Objective { seat, weights, effects }
    }

    /// The best turn, or the first whose score reaches `enough`. The mover has no win.
    pub fn best_turn<const N: usize, V: Variant>(
        &self,
        position: &Position<N, V>,
        enough: i32,
        seen: Seen,
        rng: &mut Rng,
        gradients: &mut GradientCache,
    ) -> BestTurn {
        let (rotations, best) = (Turn::new(), BestTurn { score: i32::MIN, rotations: Turn::new() });
        let mut search =
            BranchAndBound { objective: self, seen, rng, gradients, rotations, best, enough };
        search.extend(&position.left_by(&[]), Actions::NONE, 0);
        search.best
    }
}

impl BranchAndBound<'_> {
    /// Considers ending the turn on `board`.
    #[inline(always)]
    fn offer<const N: usize, V: Variant>(&mut self, board: &Afterstate<N, V>, mut score: i32) {
        if score > self.best.score {
            score -= if self.seen.contains(board) { REPETITION } else { 0 };
            if score > self.best.score {
                self.best = BestTurn { score, rotations: self.rotations.clone() };
            }
        }
    }

    /// What the actions in `asleep` lead to from `board` has been tried in another order.
    fn extend<const N: usize, V: Variant>(
        &mut self,
        board: &Afterstate<N, V>,
        mut asleep: Actions,
        spent: i32,
    ) {
        fast!({
            let Objective { seat, weights, effects } = self.objective;
            let race = Race::of(board, *seat, self.gradients);
            let score = weights.score(race.distances()) - spent;
            let (legal, costly) = (board.legal_actions(), board.dear_actions());
            if legal.contains(Action::END) {
                self.offer(board, score);
            }
            let later = board.actions_left() as i32 - 1;
            let bound = effects[0].gain * later;
            // Order does matter when a seat could get home in passing, which ends the game.
            let near = race.own.distance.min(race.rival.distance) <= i32::from(MAX_ACTIONS)
                && board.players() > 1;
            // Only a turn's first action is worth taking back: that leaves the board as it was.
            let back = match self.rotations[..] {
                [_, .., last] if last.ride().is_none() => Actions::only(last.reversed()),
                _ => Actions::NONE,
            };
            let wanted = legal.rotations() & !(asleep | back);
            for &Effect { steps, gain } in effects {
                let mut tied = wanted & race.changing(steps);
                while score + gain + bound > self.best.score && !tied.is_empty() {
                    let action = tied.pick(self.rng);
                    tied = tied & !Actions::only(action);
                    let price = Weights::CONTROLLER * i32::from(costly.contains(action));
                    let next = board.acted(action);
                    self.rotations.push(action);
                    if next.is_won() {
                        self.offer(&next, LOST);
                    } else if later == 0 {
                        self.offer(&next, score + gain - price);
                    } else if score + gain - price + bound > self.best.score {
                        self.extend(
                            &next,
                            (asleep & Actions::commuting_with(action)).when(!near),
                            spent + price,
                        );
                    }
                    self.rotations.pop();
                    asleep = asleep | Actions::only(action);
                    if self.best.score >= self.enough {
                        return;
                    }
                }
            }
            // A ride gains nothing itself. It can open a tower, or be all that a turn does.
            let is_first = self.rotations.is_empty() && !legal.contains(Action::END);
            let idle = if is_first { board.rides(true, true).next() } else { None };
            for ride in board.openings(later).chain(idle) {
                if score + bound > self.best.score && self.best.score < self.enough {
                    let next = board.acted(ride);
                    self.rotations.push(ride);
                    match next.actions_left() {
                        0 => self.offer(&next, score),
                        _ => self.extend(&next, Actions::NONE, spent),
                    }
                    self.rotations.pop();
                }
            }
        })
    }
}
