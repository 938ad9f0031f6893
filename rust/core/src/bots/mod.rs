//! The built-in players.

mod alphabeta;
pub(crate) mod greedy;
mod past;
pub(crate) mod quick;
pub(crate) mod race;
mod spec;
pub(crate) mod tactics;

pub use past::Past;
pub use race::Weights;
pub use spec::LEVELS;

use crate::action::{Action, Turn};
use crate::distance::Slopes;
use crate::position::Position;
use crate::rng::Rng;
use crate::search::{self, Settings};
use crate::threads::{Stop, Stopped};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bot {
    Random,
    /// `slip` is the chance that an action is a random one.
    Quick {
        slip: f64,
    },
    Greedy,
    AlphaBeta(Weights),
    Search(Settings),
}

/// One thread's memos. They save time and never change a choice, so all bots can share them.
#[derive(Default)]
pub struct Memory {
    pub(crate) slopes: Slopes,
    pub search: search::Workers,
}

pub struct Choice {
    pub turn: Turn,
    /// The mover's winning chance, if the bot has an opinion.
    pub chance: Option<f32>,
}

impl Bot {
    pub fn needs_tables(&self) -> bool {
        *self != Bot::Random
    }

    /// The actions that finish the mover's turn. The game must not be over.
    #[inline(always)]
    pub fn choose<const N: usize>(
        &self,
        position: &Position<N>,
        past: &Past,
        rng: &mut Rng,
        memory: &mut Memory,
        stop: &Stop,
    ) -> Result<Choice, Stopped> {
        let slopes = &mut memory.slopes;
        let turn = match *self {
            Bot::Random => position.turn_by(|now| now.legal_actions().pick(rng)),
            Bot::Quick { slip } => quick::turn(position, slip, past, rng, slopes),
            Bot::Greedy => greedy::turn(position, past, rng, slopes),
            Bot::AlphaBeta(weights) => alphabeta::turn(position, weights, past, rng, slopes, stop)?,
            Bot::Search(ref settings) => {
                let workers = &mut memory.search;
                let found = search::run(position, past, settings, (1, None), rng, workers, stop)?;
                let best = &found.lines[0];
                return Ok(Choice { turn: best.turns[0].clone(), chance: Some(best.chance) });
            }
        };
        Ok(Choice { turn, chance: None })
    }
}

impl<const N: usize> Position<N> {
    /// Asks `next` for actions until the mover's turn is over.
    #[inline(always)]
    pub(crate) fn turn_by(&self, mut next: impl FnMut(&Self) -> Action) -> Turn {
        let (mut now, mut turn) = (*self, Turn::new());
        loop {
            let action = next(&now);
            turn.push(action);
            now = now.acted(action);
            if now.is_closed_by(action) || now.is_won() {
                return turn;
            }
        }
    }

    /// The board that `turn` leaves, with its player still first.
    #[inline(always)]
    pub fn left_by(&self, turn: &[Action]) -> Self {
        let mut now = *self;
        for &action in turn {
            now = now.acted(action);
        }
        now
    }

    /// `rotations`, with an `end` if the turn would otherwise go on.
    pub(crate) fn completed(&self, mut rotations: Turn) -> Turn {
        let left = self.left_by(&rotations);
        if left.actions_left() > 0 && !left.is_won() {
            rotations.push(Action::END);
        }
        rotations
    }
}
