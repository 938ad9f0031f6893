//! Many games stepped in one call.

use super::observation::{mask, observe, size};
use super::slot::{Settings, Slot};
use crate::board::action::Action;
use crate::bots::Caches;
use crate::platform::cpu::fast;
use crate::platform::rng::Rng;
use crate::platform::threads::{Stop, Stopped};
use crate::rules::{GameState, IllegalAction, Outcome, Position};
use crate::{distance, narrowed};

pub const MAX_GAMES: usize = 1 << 20;

/// Where a step is written. Each slice has one row for each game.
pub struct Outputs<'a> {
    pub observation: &'a mut [u8],
    pub legal: &'a mut [u8],
    pub mover: &'a mut [i8],
    pub rewards: &'a mut [f32],
    pub terminated: &'a mut [u8],
    pub drawn: &'a mut [u8],
    pub truncated: &'a mut [u8],
    pub final_observation: &'a mut [u8],
}

#[derive(Debug, thiserror::Error)]
pub enum StepError {
    #[error("game {game}: action ids run from 0 to 38, not {id}")]
    NoSuchAction { game: usize, id: i64 },
    #[error("game {game}: {cause}")]
    Illegal { game: usize, cause: IllegalAction },
    #[error("games from this start end before the learner gets to move")]
    NoMove,
    #[error(transparent)]
    Stopped(#[from] Stopped),
}

pub struct Environment {
    pub settings: Settings,
    pub slots: Vec<Slot>,
    caches: Caches,
}

impl Environment {
    pub fn new(settings: Settings) -> Environment {
        Environment { settings, slots: Vec::new(), caches: Caches::default() }
    }

    pub fn reset(
        &mut self,
        games: usize,
        seed: u64,
        out: &mut Outputs,
        stop: &Stop,
    ) -> Result<(), StepError> {
        let Settings { start, shaping, start_distance, ref opponent, .. } = self.settings;
        if shaping != 0.0
            || start_distance.is_some()
            || opponent.as_ref().is_some_and(|bot| bot.needs_tables())
        {
            distance::prepare(&start, stop)?;
        }
        let slot = |row| {
            let mut slot = Slot::new(&self.settings, Rng::new(seed, row as u64));
            if !slot.restart(&self.settings, &mut self.caches, stop)? {
                return Err(StepError::NoMove);
            }
            out.show(&slot.game, self.settings.with_clock, row);
            Ok(slot)
        };
        self.slots = (0..games).map(slot).collect::<Result<_, StepError>>()?;
        out.final_observation.copy_from_slice(out.observation);
        out.rewards.fill(0.0);
        out.terminated.fill(0);
        out.drawn.fill(0);
        out.truncated.fill(0);
        Ok(())
    }

    /// Plays one action in each game. After an error no game has moved.
    pub fn step(&mut self, ids: &[i64], out: &mut Outputs, stop: &Stop) -> Result<(), StepError> {
        narrowed!(self.settings.start, |start| self.step_from(&start, ids, out, stop))
    }

    fn step_from<const N: usize>(
        &mut self,
        start: &Position<N>,
        ids: &[i64],
        out: &mut Outputs,
        stop: &Stop,
    ) -> Result<(), StepError> {
        let actions = fast!(self.checked::<N>(ids))?;
        // Only bots and searched starts can fail halfway.
        let may_fail = self.settings.opponent.is_some() || self.settings.start_distance.is_some();
        let before = may_fail.then(|| self.slots.clone());
        let result = fast!(self.advance(start, &actions, out, stop));
        if let (Err(_), Some(before)) = (&result, before) {
            self.slots = before;
        }
        result
    }

    #[inline(always)]
    fn checked<const N: usize>(&self, ids: &[i64]) -> Result<Vec<Action>, StepError> {
        let mut actions = Vec::with_capacity(ids.len());
        for (game, (slot, &id)) in self.slots.iter().zip(ids).enumerate() {
            let Some(action) = usize::try_from(id).ok().and_then(Action::from_id) else {
                return Err(StepError::NoSuchAction { game, id });
            };
            if !slot.game.position().resized::<N>().legal_actions().contains(action) {
                slot.game.play(action).map_err(|cause| StepError::Illegal { game, cause })?;
            }
            actions.push(action);
        }
        Ok(actions)
    }

    #[inline(always)]
    fn advance<const N: usize>(
        &mut self,
        start: &Position<N>,
        actions: &[Action],
        out: &mut Outputs,
        stop: &Stop,
    ) -> Result<(), StepError> {
        let (settings, players) = (&self.settings, start.players());
        let size = size(players, settings.with_clock);
        for (row, (slot, &action)) in self.slots.iter_mut().zip(actions).enumerate() {
            let rewards = &mut out.rewards[row * players..][..players];
            let shape = |rewards: &mut [f32], game: &GameState, sign: f32| {
                for seat in start.seats().filter(|_| settings.shaping != 0.0) {
                    rewards[seat.index()] += sign * f32::from(game.position().distance(seat));
                }
            };
            rewards.fill(0.0);
            shape(rewards, &slot.game, 1.0);
            slot.step::<N>(action, settings, &mut self.caches, stop)?;
            shape(rewards, &slot.game, -1.0);
            let game = slot.game.resized::<N>();
            let outcome = game.outcome();
            for (seat, reward) in start.seats().zip(rewards) {
                let result = outcome.map_or(0, |outcome| outcome.sign_for(seat));
                *reward = *reward * settings.shaping + f32::from(result);
            }
            out.terminated[row] = outcome.is_some_and(|outcome| !outcome.is_unfinished()).into();
            out.drawn[row] = outcome.is_some_and(Outcome::is_draw).into();
            out.truncated[row] = outcome.is_some_and(Outcome::is_unfinished).into();
            if outcome.is_some() {
                observe(&game, settings.with_clock, &mut out.final_observation[row * size..]);
                slot.ended = Some(Box::new(slot.game));
                if !slot.restart(settings, &mut self.caches, stop)? {
                    return Err(StepError::NoMove);
                }
                out.show(&slot.game, settings.with_clock, row);
            } else {
                out.show(&game, settings.with_clock, row);
                let shown = &out.observation[row * size..][..size];
                out.final_observation[row * size..][..size].copy_from_slice(shown);
            }
        }
        Ok(())
    }
}

impl Outputs<'_> {
    /// Writes a game that goes on.
    #[inline(always)]
    fn show<const N: usize>(&mut self, game: &GameState<N>, with_clock: bool, row: usize) {
        let position = game.position();
        observe(game, with_clock, &mut self.observation[row * size(game.players(), with_clock)..]);
        mask(position.legal_actions(), &mut self.legal[row * Action::COUNT..]);
        self.mover[row] = position.mover().index() as i8;
    }
}
