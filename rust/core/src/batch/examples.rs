//! Stored games as shuffled training examples.

use super::observation::{Shape, mask, observe, size};
use super::overlap::Unshared;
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
    value: f32,
    target: Option<Box<[u8]>>,
    number: u64,
    random: u8,
}

/// Games go in whole, and their positions come out in random order.
pub struct ShuffleBuffer {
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
    /// The chance that was stored for the turn, or NaN.
    pub values: Vec<f32>,
    /// For each example, the shares of all slots, if they were stored.
    pub policies: Vec<f32>,
    pub numbers: Vec<i64>,
    pub random: Vec<u8>,
}

impl ShuffleBuffer {
    /// With `augment`, each example comes under a random one of the twelve symmetries.
    pub fn new(seed: u64, augment: bool, with_clock: bool) -> ShuffleBuffer {
        ShuffleBuffer { examples: Vec::new(), rng: Rng::new(seed, 0), augment, with_clock }
    }

    pub fn held(&self) -> usize {
        self.examples.len()
    }

    /// Adds the game's positions, or only those that `kept` has.
    pub fn add(&mut self, game: &StoredGame, kept: Option<&Unshared>) -> Result<(), Unplayable> {
        let (mut random, mut stored) =
            (game.random.iter(), game.targets.chunks(game.start.position().slots()));
        game.replay(|&state, action, _| {
            let example = Example {
                state,
                action,
                outcome: game.outcome.sign_for(state.position().mover()),
                value: *game.chances.get(state.turns_played() as usize).unwrap_or(&f32::NAN),
                target: stored.next().map(Box::from),
                number: game.number,
                random: *random.next().unwrap_or(&0),
            };
            if kept.is_none_or(|kept| kept.contains(state.position())) {
                self.examples.push(example);
            }
        })
    }

    /// Takes out `count` examples, or all that are left.
    pub fn draw(&mut self, count: usize) -> Examples {
        let Some(shape) = self.examples.first().map(|example| Shape::of(example.state.position()))
        else {
            return Examples::default();
        };
        let (count, size, slots) =
            (count.min(self.held()), size(shape, self.with_clock), shape.slots());
        let (observations, legal) = (vec![0; count * size], vec![0; count * slots]);
        let policies = vec![0.0; count * slots];
        let mut drawn = Examples { observations, legal, policies, ..Examples::default() };
        fast!(for row in 0..count {
            let pick = self.rng.below(self.examples.len() as u64) as usize;
            let example = self.examples.swap_remove(pick);
            let number = self.rng.below(SYMMETRIES.len() as u64) as usize;
            let symmetry = &SYMMETRIES[if self.augment { number } else { 0 }];
            let state =
                if self.augment { example.state.transformed(symmetry) } else { example.state };
            observe(&state, self.with_clock, &mut drawn.observations[row * size..]);
            mask(state.choices(), &mut drawn.legal[row * slots..][..slots]);
            let image = |action| example.state.position().image_of(action, symmetry).slot();
            if let Some(target) = &example.target {
                let total = target.iter().map(|&weight| u32::from(weight)).sum::<u32>().max(1);
                for action in example.state.choices() {
                    let weight = f32::from(target[usize::from(action.slot())]);
                    drawn.policies[row * slots + usize::from(image(action))] =
                        weight / total as f32;
                }
            }
            drawn.actions.push(image(example.action));
            drawn.outcomes.push(example.outcome);
            drawn.values.push(example.value);
            drawn.numbers.push(example.number as i64);
            drawn.random.push(example.random);
        });
        drawn
    }
}
