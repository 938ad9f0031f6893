//! The built-in players.

mod alphabeta;
mod amateur;
pub mod answers;
mod label;
pub(crate) mod quick;
mod spec;
mod sprint;
pub(crate) mod targets;

use crate::distance::GradientCache;
use crate::eval::network::Unusable;
use crate::eval::{Evaluation, Weights};
use crate::platform::rng::Rng;
use crate::platform::threads::{Stop, Stopped};
use crate::rules::{GameState, Variant};
use crate::search::generator::Generator;
use crate::search::request::Candidate;
use crate::search::{self, Choice, SearchOptions, SeenBoards, TimeLeft, greedy};
pub use amateur::Amateur;
pub use label::Label;
pub use spec::{BotSpec, LEVELS};
pub use sprint::Sprint;

#[derive(Clone, Debug, PartialEq)]
pub enum Bot {
    Random,
    /// `slip` is the chance that an action is a random one.
    Quick {
        slip: f64,
    },
    Greedy,
    Amateur(Amateur),
    Sprint(Sprint),
    AlphaBeta(Weights),
    Search(SearchOptions),
}

/// One thread's caches. They save time and never change a choice, so all bots can share them.
#[derive(Default)]
pub struct Caches {
    pub gradients: GradientCache,
    pub(crate) generator: Generator,
    found: Vec<Candidate>,
    pub search: search::Workers,
}

/// The memory of one thread on which `bots` play.
pub(crate) fn megabytes<'a>(bots: impl Iterator<Item = &'a Bot>) -> usize {
    let searching = |bot: &Bot| if let Bot::Search(options) = bot { options.mb } else { 0 };
    GradientCache::MEGABYTES + bots.map(searching).max().unwrap_or(0)
}

impl Bot {
    pub fn needs_tables(&self) -> bool {
        *self != Bot::Random
    }

    /// Whether the bot can play a game from `start`. It must not be asked to if it cannot.
    pub fn check(&self, start: &GameState) -> Result<(), Unusable> {
        self.evaluation().map_or(Ok(()), |evaluation| evaluation.check(start.position()))
    }

    /// What it judges boards by, if it can be given a network.
    fn evaluation(&self) -> Option<&Evaluation> {
        match self {
            Bot::Search(SearchOptions { evaluation, .. })
            | Bot::Sprint(Sprint { evaluation, .. }) => Some(evaluation),
            _ => None,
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

    /// The checksum of its network, if that is a user's file.
    pub fn checksum(&self) -> Option<u32> {
        match self.evaluation() {
            Some(Evaluation::Network(network)) => Some(network.checksum()),
            _ => None,
        }
    }

    /// Why one of its options can have no effect in a game from `start`, if that is so.
    pub fn idle_option(&self, start: &GameState) -> Option<&'static str> {
        let Bot::Search(options) = self else { return None };
        if options.patience.is_some() && options.patience_in(start).is_none() {
            return Some(
                "patience has no effect alone or under a standoff rule: \
                 leave it out, or play with the standoff rule off",
            );
        }
        (!options.rides && !start.is_advanced())
            .then_some("riders=off has no effect, since only Crossing Advanced has riders")
    }

    /// The bot as it plays one turn under a time control.
    pub fn within(self, left: TimeLeft) -> Bot {
        match self {
            Bot::Search(options) => Bot::Search(options.within(left)),
            other => other,
        }
    }

    /// [`Bot::choose`] for a game of any shape.
    #[inline(never)]
    pub fn turn(
        &self,
        game: &GameState,
        seen: &SeenBoards,
        rng: &mut Rng,
        caches: &mut Caches,
        stop: &Stop,
    ) -> Result<Choice, Stopped> {
        crate::narrowed!(game, |game| self.choose(&game, seen, rng, caches, stop))
    }

    /// The actions that finish the mover's turn. The game must not be over.
    #[inline(always)]
    pub(crate) fn choose<const N: usize, V: Variant>(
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
            Bot::Amateur(amateur) => amateur.turn(game, seen, rng, caches),
            Bot::Sprint(ref sprint) => sprint.turn(game, seen, rng, caches),
            Bot::AlphaBeta(weights) => alphabeta::turn(game, weights, seen, rng, gradients, stop)?,
            Bot::Search(ref options) => {
                return search::choose(game, seen, options, rng, &mut caches.search, stop);
            }
        };
        Ok(Choice { turn, chance: None, yielded: false, random })
    }
}
