//! Stored games as shuffled training examples.

use super::observation::{mask, observe, size};
use super::overlap::Unshared;
use crate::board::action::{Action, Actions};
use crate::board::symmetry::SYMMETRIES;
use crate::bots::targets::{self, Target};
use crate::platform::cpu::fast;
use crate::platform::rng::Rng;
use crate::rules::GameState;
use crate::selfplay::{StoredGame, Unplayable};

struct Example {
    state: GameState,
    action: Action,
    outcome: i8,
    value: f32,
    target: Target,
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
    /// For each example, the shares of all action ids.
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
        let (mut random, mut stored) = (game.random.iter(), game.targets.as_chunks().0.iter());
        game.replay(|&state, action, _| {
            let example = Example {
                state,
                action,
                outcome: game.outcome.sign_for(state.position().mover()),
                value: *game.chances.get(state.turns_played() as usize).unwrap_or(&f32::NAN),
                target: stored
                    .next()
                    .copied()
                    .unwrap_or_else(|| targets::even(Actions::only(action))),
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
        let players = self.examples.first().map_or(0, |example| example.state.players());
        let (count, size) = (count.min(self.held()), size(players, self.with_clock));
        let (observations, legal) = (vec![0; count * size], vec![0; count * Action::COUNT]);
        let policies = vec![0.0; count * Action::COUNT];
        let mut drawn = Examples { observations, legal, policies, ..Examples::default() };
        fast!(for row in 0..count {
            let pick = self.rng.below(self.examples.len() as u64) as usize;
            let example = self.examples.swap_remove(pick);
            let number = self.rng.below(SYMMETRIES.len() as u64) as usize;
            let symmetry = &SYMMETRIES[if self.augment { number } else { 0 }];
            let state =
                if self.augment { example.state.transformed(symmetry) } else { example.state };
            observe(&state, self.with_clock, &mut drawn.observations[row * size..]);
            mask(state.legal_actions(), &mut drawn.legal[row * Action::COUNT..]);
            let total: u32 = example.target.into_iter().map(u32::from).sum();
            for action in example.state.legal_actions().iter() {
                let share =
                    f32::from(example.target[usize::from(action.id())]) / total.max(1) as f32;
                drawn.policies[row * Action::COUNT + usize::from(symmetry.action(action).id())] =
                    share;
            }
            drawn.actions.push(symmetry.action(example.action).id());
            drawn.outcomes.push(example.outcome);
            drawn.values.push(example.value);
            drawn.numbers.push(example.number as i64);
            drawn.random.push(example.random);
        });
        drawn
    }
}
