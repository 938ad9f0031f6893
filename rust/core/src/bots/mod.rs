//! The built-in players.

mod alphabeta;
mod amateur;
pub mod answers;
pub(crate) mod quick;
mod spec;
pub(crate) mod targets;

pub use amateur::Amateur;
pub use spec::LEVELS;

use crate::distance::GradientCache;
use crate::eval::network::Unusable;
use crate::eval::{Evaluation, Weights};
use crate::platform::rng::Rng;
use crate::platform::threads::{Stop, Stopped};
use crate::rules::{GameState, Variant};
use crate::search::beam::Beam;
use crate::search::{self, Choice, SeenBoards, Settings, TimeLeft, greedy};

#[derive(Clone, Debug, PartialEq)]
pub enum Bot {
    Random,
    /// `slip` is the chance that an action is a random one.
    Quick {
        slip: f64,
    },
    Greedy,
    Amateur(Amateur),
    AlphaBeta(Weights),
    Search(Settings),
}

/// One thread's caches. They save time and never change a choice, so all bots can share them.
#[derive(Default)]
pub struct Caches {
    pub(crate) gradients: GradientCache,
    pub(crate) beam: Beam,
    pub search: search::Workers,
}

impl Bot {
    pub fn needs_tables(&self) -> bool {
        *self != Bot::Random
    }

    /// Whether the bot can play a game from `start`. It must not be asked to if it cannot.
    pub fn check(&self, start: &GameState) -> Result<(), Unusable> {
        match self {
            Bot::Search(settings) => settings.evaluation.check(start.position()),
            _ => Ok(()),
        }
    }

    /// Whether some of its actions are drawn at random from all the legal ones.
    pub fn rolls_dice(&self) -> bool {
        matches!(*self, Bot::Random) || matches!(*self, Bot::Quick { slip } if slip > 0.0)
    }

    /// Whether the bot has an opinion of its chances.
    pub fn searches(&self) -> bool {
        matches!(self, Bot::Search(_))
    }

    /// Whether its network is a user's file, so that its name does not say how it plays.
    pub fn has_file(&self) -> bool {
        matches!(self, Bot::Search(Settings { evaluation: Evaluation::Network(_), .. }))
    }

    /// Whether the bot can give up a hold in a game from `start`.
    pub fn may_yield(&self, start: &GameState) -> bool {
        matches!(self, Bot::Search(settings) if settings.patience_in(start).is_some())
    }

    /// The bot as it plays one turn under a time control.
    pub fn within(self, left: TimeLeft) -> Bot {
        match self {
            Bot::Search(settings) => Bot::Search(settings.within(left)),
            other => other,
        }
    }

    /// The actions that finish the mover's turn. The game must not be over.
    #[inline(always)]
    pub fn choose<const N: usize, V: Variant>(
        &self,
        game: &GameState<N, V>,
        seen: &SeenBoards,
        rng: &mut Rng,
        caches: &mut Caches,
        stop: &Stop,
    ) -> Result<Choice, Stopped> {
        let (position, gradients) = (game.position(), &mut caches.gradients);
        let mut random = if *self == Bot::Random { u8::MAX } else { 0 };
        let turn = match *self {
            Bot::Random => position.turn_by(
                #[inline(always)]
                |now| now.choices().pick(rng),
            ),
            Bot::Quick { slip } => quick::turn(position, slip, &mut random, seen, rng, gradients),
            Bot::Greedy => greedy::turn(position, seen.view(), rng, gradients),
            Bot::Amateur(amateur) => amateur.turn(game, seen, rng, &mut caches.beam, gradients),
            Bot::AlphaBeta(weights) => {
                alphabeta::turn(position, weights, seen, rng, gradients, stop)?
            }
            Bot::Search(ref settings) => {
                return search::choose(game, seen, settings, rng, &mut caches.search, stop);
            }
        };
        Ok(Choice { turn, chance: None, yielded: false, random })
    }
}
