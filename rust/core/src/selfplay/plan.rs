//! The settings of a run.

use std::sync::Arc;

use crate::bots::Bot;
use crate::rules::GameState;
use crate::rules::lanes::LANES;

pub struct Plan {
    /// The games take them in turn. They have the same seats, variant, house rules and limits, with a turn cap.
    pub starts: Arc<[GameState]>,
    /// One for each seat. A seat without one belongs to a policy, and needs a [`Flight`].
    pub bots: Vec<Option<Bot>>,
    pub seed: u64,
    /// Turns at the start of each game that are played at random.
    pub random_turns: u64,
    /// The chance that any later action is random. The bot then thinks again.
    pub epsilon: f64,
    /// Whether to keep each turn's winning chance.
    pub values: bool,
    /// Whether to keep, for each action, whether it was random, and the mover's policy target.
    pub marks_random: bool,
    pub targets: bool,
}

impl Plan {
    #[inline(always)]
    pub(super) fn start(&self, number: u64) -> &GameState {
        &self.starts[(number % self.starts.len() as u64) as usize]
    }

    pub fn is_random(&self) -> bool {
        self.bots.iter().all(|bot| *bot == Some(Bot::Random))
    }

    /// Whether `bot` makes every choice, so that a path of its own can play the games.
    pub(super) fn is_only(&self, bot: Bot) -> bool {
        let explores = self.epsilon > 0.0 || self.random_turns > 0;
        self.bots.iter().flatten().all(|seated| *seated == bot)
            && !explores
            && !self.values
            && !self.targets
    }

    /// Enough that threads seldom meet, few enough that they finish together.
    pub(super) fn games_at_a_time(&self) -> u64 {
        let size = |bot: &Bot| match bot {
            Bot::Random | Bot::Quick { .. } => LANES as u64,
            Bot::Greedy | Bot::Amateur(_) | Bot::Sprint(_) => 8,
            Bot::AlphaBeta(_) | Bot::Search(_) => 1,
        };
        self.bots.iter().flatten().map(size).min().unwrap_or(1)
    }
}
