//! One game of a run while it is played, and what is written down of it.

use super::{Games, Plan};
use crate::board::action::Action;
use crate::bots::targets::{self, Target};
use crate::bots::{Bot, Caches};
use crate::platform::cpu::fast;
use crate::platform::rng::Rng;
use crate::platform::threads::{Stop, Stopped};
use crate::rules::{GameState, Variant};
use crate::search::SeenBoards;

/// A long game asks this often whether to stop.
const TURNS_A_CHECK: u64 = 256;

pub(super) struct LiveGame<const N: usize, V: Variant> {
    pub number: u64,
    pub game: GameState<N, V>,
    pub rng: Rng,
    pub seen: SeenBoards,
    yielded: bool,
    /// The turns whose chance is written down.
    valued: u64,
}

impl<const N: usize, V: Variant> LiveGame<N, V> {
    /// `seen` only lends its memory.
    #[inline(always)]
    pub fn new(plan: &Plan, number: u64, mut seen: SeenBoards) -> LiveGame<N, V> {
        seen.clear();
        let (game, rng) = (plan.start(number).resized(), Rng::new(plan.seed, number));
        LiveGame { number, game, rng, seen, yielded: false, valued: 0 }
    }

    /// Plays on until the game is over or a policy is to move. Says whether it is over.
    #[inline(never)]
    pub fn play_bots(
        &mut self,
        plan: &Plan,
        caches: &mut Caches,
        games: &mut Games,
        stop: &Stop,
    ) -> Result<bool, Stopped> {
        fast!({
            while !self.game.is_over() {
                let played = self.game.turns_played();
                let bot = match &plan.bots[self.game.position().mover().index()] {
                    _ if played < plan.random_turns => &Bot::Random,
                    Some(bot) => bot,
                    None => return Ok(false),
                };
                if played % TURNS_A_CHECK == TURNS_A_CHECK - 1 {
                    stop.check()?;
                }
                let choice = bot.choose(&self.game, &self.seen, &mut self.rng, caches, stop)?;
                self.yielded |= choice.yielded;
                self.value(plan, choice.chance, games);
                for (place, &planned) in choice.turn.iter().enumerate() {
                    let is_random = choice.random >> place & 1 == 1;
                    let target = |t: &Self| targets::of(bot, &t.game, &t.seen, planned, caches);
                    if self.act(plan, planned, is_random, target, games) != planned {
                        break;
                    }
                }
            }
            games.close(self.number, &self.game, self.yielded);
            Ok(true)
        })
    }

    /// Writes down the chance of the turn in hand, unless it has one.
    #[inline(always)]
    pub fn value(&mut self, plan: &Plan, chance: Option<f32>, games: &mut Games) {
        if plan.values && self.valued <= self.game.turns_played() {
            games.chances.push(chance.unwrap_or(f32::NAN));
            self.valued += 1;
        }
    }

    /// Plays `planned`, or by chance a random action, and gives the one played.
    #[inline(always)]
    pub fn act(
        &mut self,
        plan: &Plan,
        planned: Action,
        is_random: bool,
        target: impl FnOnce(&Self) -> Target,
        games: &mut Games,
    ) -> Action {
        let strays = plan.epsilon > 0.0 && self.rng.chance(plan.epsilon);
        let action = if strays { self.game.choices().pick(&mut self.rng) } else { planned };
        games.actions.push(action.slot());
        if plan.marks_random {
            games.random.push((is_random | strays).into());
        }
        if plan.targets {
            games.targets.extend(target(self));
        }
        if plan.bots.iter().any(Option::is_some) {
            self.seen.step(&mut self.game, action);
        } else {
            crate::narrowed!(self.game, |game| self.game = game.stepped(action).resized());
        }
        action
    }
}
