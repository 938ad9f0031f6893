//! Stored games as shuffled training examples.

use super::observation::{mask, observe, size};
use crate::board::action::Action;
use crate::board::symmetry::SYMMETRIES;
use crate::platform::cpu::fast;
use crate::platform::rng::Rng;
use crate::rules::GameState;
use crate::selfplay::{StoredGame, Unplayable};

struct Example {
    state: GameState,
    action: Action,
    outcome: i8,
}

/// Games go in whole, and their positions come out in random order.
pub struct ShuffleBuffer {
    start: GameState,
    examples: Vec<Example>,
    rng: Rng,
    augment: bool,
    with_clock: bool,
}

#[derive(Default)]
pub struct Examples {
    pub observations: Vec<u8>,
    pub legal: Vec<u8>,
    pub actions: Vec<u8>,
    /// For the mover: 1 won, -1 lost, 0 drawn or unfinished.
    pub outcomes: Vec<i8>,
}

impl ShuffleBuffer {
    /// With `augment`, each example comes under a random one of the twelve symmetries.
    pub fn new(start: GameState, seed: u64, augment: bool, with_clock: bool) -> ShuffleBuffer {
        ShuffleBuffer { start, examples: Vec::new(), rng: Rng::new(seed, 0), augment, with_clock }
    }

    pub fn held(&self) -> usize {
        self.examples.len()
    }

    pub fn add(&mut self, game: &StoredGame) -> Result<(), Unplayable> {
        game.replay(&self.start, |&state, action, _| {
            let outcome = game.outcome.sign_for(state.position().mover());
            self.examples.push(Example { state, action, outcome });
        })
    }

    /// Takes out `count` examples, or all that are left.
    pub fn draw(&mut self, count: usize) -> Examples {
        let (count, size) = (count.min(self.held()), size(self.start.players(), self.with_clock));
        let (observations, legal) = (vec![0; count * size], vec![0; count * Action::COUNT]);
        let mut drawn = Examples { observations, legal, ..Examples::default() };
        fast!(for row in 0..count {
            let pick = self.rng.below(self.examples.len() as u64) as usize;
            let Example { mut state, mut action, outcome } = self.examples.swap_remove(pick);
            let symmetry = &SYMMETRIES[self.rng.below(SYMMETRIES.len() as u64) as usize];
            if self.augment {
                (state, action) = (state.transformed(symmetry), symmetry.action(action));
            }
            observe(&state, self.with_clock, &mut drawn.observations[row * size..]);
            mask(state.legal_actions(), &mut drawn.legal[row * Action::COUNT..]);
            drawn.actions.push(action.id());
            drawn.outcomes.push(outcome);
        });
        drawn
    }
}
