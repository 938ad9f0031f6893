//! Stored games as shuffled training examples.

use super::observation::{mask, observe, size};
use crate::board::action::Action;
use crate::board::symmetry::SYMMETRIES;
use crate::platform::cpu::fast;
use crate::platform::rng::Rng;
use crate::rules::{GameState, Position};
use crate::selfplay::{StoredGame, Unplayable};

struct Example {
    position: Position,
    action: Action,
    outcome: i8,
}

/// Games go in whole, and their positions come out in random order.
pub struct ShuffleBuffer {
    start: GameState,
    examples: Vec<Example>,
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

impl ShuffleBuffer {
    /// With `augment`, each example comes under a random one of the twelve symmetries.
    pub fn new(start: GameState, seed: u64, augment: bool) -> ShuffleBuffer {
        ShuffleBuffer { start, examples: Vec::new(), rng: Rng::new(seed, 0), augment }
    }

    pub fn held(&self) -> usize {
        self.examples.len()
    }

    pub fn add(&mut self, game: &StoredGame) -> Result<(), Unplayable> {
        game.replay(&self.start, |state, action, _| {
            let position = *state.position();
            let outcome =
                game.winner.map_or(0, |seat| if seat == position.mover() { 1 } else { -1 });
            self.examples.push(Example { position, action, outcome });
        })
    }

    /// Takes out `count` examples, or all that are left.
    pub fn draw(&mut self, count: usize) -> Examples {
        let (count, size) = (count.min(self.held()), size(self.start.players()));
        let (observations, legal) = (vec![0; count * size], vec![0; count * Action::COUNT]);
        let mut drawn = Examples { observations, legal, ..Examples::default() };
        fast!(for row in 0..count {
            let pick = self.rng.below(self.examples.len() as u64) as usize;
            let Example { mut position, mut action, outcome } = self.examples.swap_remove(pick);
            let symmetry = &SYMMETRIES[self.rng.below(SYMMETRIES.len() as u64) as usize];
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
