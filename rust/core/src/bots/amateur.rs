//! `amateur`, the bot of the lower levels. Its mistakes are a person's: it thinks too much of its
//! own race, looks at few turns and at no reply, and misjudges those that it does look at. Every
//! turn that it plays is one that had a purpose.

use super::Caches;
use crate::board::action::Turn;
use crate::eval::{Evaluation, Evaluator, Racing, UNIT};
use crate::platform::rng::Rng;
use crate::rules::{GameState, Variant};
use crate::search::request::{Candidate, Request};
use crate::search::tactics::winning_turn;
use crate::search::{SeenBoards, Variety};

/// The turns that it chooses among.
const CONSIDERED: usize = 24;
const REPETITION: i32 = 4 * UNIT;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Amateur {
    /// How many percent of its judgement are the network's. The rest is its own distance from home.
    pub sense: i32,
    /// How many beginnings of a turn it follows up.
    pub width: usize,
    /// By how much it can misjudge a turn, either way.
    pub error: i32,
}

impl Amateur {
    pub(super) fn turn<const N: usize, V: Variant>(
        self,
        game: &GameState<N, V>,
        seen: &SeenBoards,
        rng: &mut Rng,
        Caches { generator, gradients, found, .. }: &mut Caches,
    ) -> Turn {
        let (position, evaluation) = (game.position(), Evaluation::Ladder);
        if let Some(win) = winning_turn(position, gradients) {
            return win;
        }
        let evaluator = Evaluator::new(game, &evaluation).with(Racing::percent(100 - self.sense));
        generator.start(Request::of_width(position.mover(), self.width));
        generator.best(game, &evaluator, gradients, CONSIDERED, found);
        let variety = Variety::new(game, &evaluator, rng);
        let judged = |&Candidate { score, turn }: &Candidate| {
            let mut draw = || rng.below(self.error as u64 + 1) as i32;
            let board = turn.board(position);
            let price =
                variety.handicap(&board) + if seen.contains(&board) { REPETITION } else { 0 };
            (score + draw() - draw() - price, rng.draw(), turn)
        };
        let best = found.iter().map(judged).max_by_key(|&(score, lot, _)| (score, lot));
        best.expect("the generator finds a turn").2.unpacked(position)
    }
}
