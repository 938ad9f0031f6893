//! The built-in players.

mod alphabeta;
pub(crate) mod quick;
mod spec;

pub use spec::LEVELS;

use crate::board::action::Turn;
use crate::distance::GradientCache;
use crate::eval::Weights;
use crate::platform::rng::Rng;
use crate::platform::threads::{Stop, Stopped};
use crate::rules::GameState;
use crate::search::{self, Query, SeenBoards, Settings, greedy};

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

/// One thread's caches. They save time and never change a choice, so all bots can share them.
#[derive(Default)]
pub struct Caches {
    pub(crate) gradients: GradientCache,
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
        game: &GameState<N>,
        seen: &SeenBoards,
        rng: &mut Rng,
        caches: &mut Caches,
        stop: &Stop,
    ) -> Result<Choice, Stopped> {
        let (position, gradients) = (game.position(), &mut caches.gradients);
        let turn = match *self {
            Bot::Random => position.turn_by(|now| now.legal_actions().pick(rng)),
            Bot::Quick { slip } => quick::turn(position, slip, seen, rng, gradients),
            Bot::Greedy => greedy::turn(position, seen, rng, gradients),
            Bot::AlphaBeta(weights) => {
                alphabeta::turn(position, weights, seen, rng, gradients, stop)?
            }
            Bot::Search(ref settings) => {
                let query = Query { game, seen, lines: 1, played: None };
                let best = &search::run(query, settings, rng, &mut caches.search, stop)?.lines[0];
                let turn = best.principal_variation[0].clone();
                return Ok(Choice { turn, chance: Some(best.chance) });
            }
        };
        Ok(Choice { turn, chance: None })
    }
}
