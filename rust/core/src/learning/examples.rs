//! Stored games as shuffled training examples.

use super::observation::{mask, observe, size};
use crate::action::Action;
use crate::cpu::fast;
use crate::position::Position;
use crate::rng::Rng;
use crate::selfplay::{Game, Unplayable};
use crate::symmetry::SYMMETRIES;

/// A shuffle buffer: games go in whole, and their positions come out in random order.
pub struct Pool {
    start: Position,
    examples: Vec<(Position, Action, i8)>,
    rng: Rng,
    augment: bool,
}

#[derive(Default)]
pub struct Examples {
    pub observations: Vec<u8>,
    pub legal: Vec<u8>,
    pub actions: Vec<u8>,
    /// For the mover: 1 won, -1 lost, 0 unfinished.
    pub outcomes: Vec<i8>,
}

impl Pool {
    /// With `augment`, each example comes under a random one of the twelve symmetries.
    pub fn new(start: Position, seed: u64, augment: bool) -> Pool {
        Pool { start, examples: Vec::new(), rng: Rng::new(seed, 0), augment }
    }

    pub fn held(&self) -> usize {
        self.examples.len()
    }

    pub fn add(&mut self, game: &Game) -> Result<(), Unplayable> {
        game.replay(&self.start, |position, action, _| {
            let outcome =
                game.winner.map_or(0, |seat| if seat == position.mover() { 1 } else { -1 });
            self.examples.push((*position, action, outcome));
        })
    }

    /// Takes out `count` examples, or all that are left.
    pub fn draw(&mut self, count: usize) -> Examples {
        let (count, size) = (count.min(self.held()), size(self.start.players()));
        let (observations, legal) = (vec![0; count * size], vec![0; count * Action::COUNT]);
        let mut drawn = Examples { observations, legal, ..Examples::default() };
        fast!(for row in 0..count {
            let pick = self.rng.below(self.examples.len() as u64) as usize;
            let (mut position, mut action, outcome) = self.examples.swap_remove(pick);
            let symmetry = &SYMMETRIES[self.rng.below(12) as usize];
            if self.augment {
                (position, action) = (position.transformed(symmetry), symmetry.action(action));
            }
            observe(&position, &mut drawn.observations[row * size..]);
            mask(position.legal_actions(), &mut drawn.legal[row * Action::COUNT..]);
            drawn.actions.push(action.id());
            drawn.outcomes.push(outcome);
        });
        drawn
    }
}
