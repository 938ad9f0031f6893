//! Many games stepped in one call.

use super::observation::{mask, observe, size};
use crate::action::Action;
use crate::bots::{Bot, Memory, Past};
use crate::cpu::fast;
use crate::illegal::IllegalAction;
use crate::position::Position;
use crate::rng::Rng;
use crate::threads::{Stop, Stopped};
use crate::{distance, narrowed};

pub const MAX_GAMES: usize = 1 << 20;

pub struct Settings {
    pub start: Position,
    pub max_turns: u64,
    /// The reward for each step closer to home.
    pub shaping: f32,
    /// Start each game where sloppy play first brings a seat this close to home.
    pub start_distance: Option<u8>,
    /// The bot in all seats but the learner's.
    pub opponent: Option<Bot>,
    /// The learner's seat; if none, drawn anew for each game.
    pub seat: Option<usize>,
}

#[derive(Clone)]
pub struct Slot {
    pub position: Position,
    pub rng: Rng,
    pub last_turn: u64,
    pub learner: usize,
    pub past: Past,
}

/// Where a step is written. Each slice has one row for each game.
pub struct Outputs<'a> {
    pub observation: &'a mut [u8],
    pub legal: &'a mut [u8],
    pub mover: &'a mut [i8],
    pub rewards: &'a mut [f32],
    pub terminated: &'a mut [u8],
    pub truncated: &'a mut [u8],
    pub final_observation: &'a mut [u8],
}

#[derive(Debug, thiserror::Error)]
pub enum BatchError {
    #[error("game {0}: action ids run from 0 to 38, not {1}")]
    NoSuchAction(usize, i64),
    #[error("game {0}: {1}")]
    Illegal(usize, IllegalAction),
    #[error("games from this start end before the learner gets to move")]
    NoMove,
    #[error(transparent)]
    Stopped(#[from] Stopped),
}

pub struct Batch {
    pub settings: Settings,
    pub slots: Vec<Slot>,
    memory: Memory,
}

impl Batch {
    pub fn new(settings: Settings) -> Batch {
        Batch { settings, slots: Vec::new(), memory: Memory::default() }
    }

    pub fn reset(
        &mut self,
        games: usize,
        seed: u64,
        out: &mut Outputs,
        stop: &Stop,
    ) -> Result<(), BatchError> {
        let Settings { start, shaping, start_distance, opponent, .. } = self.settings;
        if shaping != 0.0
            || start_distance.is_some()
            || opponent.is_some_and(|bot| bot.needs_tables())
        {
            distance::prepare(&start, stop)?;
        }
        let slot = |game| {
            let rng = Rng::new(seed, game as u64);
            let mut slot =
                Slot { position: start, rng, last_turn: 0, learner: 0, past: Past::default() };
            slot.restart(&self.settings, &mut self.memory, stop)?;
            show(&slot.position, game, out);
            Ok(slot)
        };
        self.slots = (0..games).map(slot).collect::<Result<_, BatchError>>()?;
        out.final_observation.copy_from_slice(out.observation);
        out.rewards.fill(0.0);
        out.terminated.fill(0);
        out.truncated.fill(0);
        Ok(())
    }

    /// Plays one action in each game. After an error no game has moved.
    pub fn step(&mut self, ids: &[i64], out: &mut Outputs, stop: &Stop) -> Result<(), BatchError> {
        narrowed!(self.settings.start, |start| self.step_from(&start, ids, out, stop))
    }

    fn step_from<const N: usize>(
        &mut self,
        start: &Position<N>,
        ids: &[i64],
        out: &mut Outputs,
        stop: &Stop,
    ) -> Result<(), BatchError> {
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
    fn checked<const N: usize>(&self, ids: &[i64]) -> Result<Vec<Action>, BatchError> {
        let mut actions = Vec::with_capacity(ids.len());
        for (game, (slot, &id)) in self.slots.iter().zip(ids).enumerate() {
            let Some(action) = usize::try_from(id).ok().and_then(Action::from_id) else {
                return Err(BatchError::NoSuchAction(game, id));
            };
            if !slot.position.resized::<N>().legal_actions().contains(action) {
                slot.position.play(action).map_err(|why| BatchError::Illegal(game, why))?;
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
    ) -> Result<(), BatchError> {
        let (settings, players) = (&self.settings, start.players());
        for (game, (slot, &action)) in self.slots.iter_mut().zip(actions).enumerate() {
            let rewards = &mut out.rewards[game * players..][..players];
            let shape = |rewards: &mut [f32], position: &Position, sign: f32| {
                for (seat, reward) in
                    rewards.iter_mut().enumerate().filter(|_| settings.shaping != 0.0)
                {
                    *reward += sign * f32::from(position.distance(seat));
                }
            };
            rewards.fill(0.0);
            shape(rewards, &slot.position, 1.0);
            if settings.opponent.is_some() {
                slot.position = slot.past.play(&slot.position, action);
                slot.answer(settings, &mut self.memory, stop)?;
            } else {
                slot.position = slot.position.resized::<N>().after(action).resized();
            }
            shape(rewards, &slot.position, -1.0);
            let (position, row) = (slot.position.resized::<N>(), game * size(players));
            let (winner, over) = (position.winner(), slot.is_over());
            for (seat, reward) in rewards.iter_mut().enumerate() {
                let result = winner.map_or(0.0, |winner| if seat == winner { 1.0 } else { -1.0 });
                *reward = *reward * settings.shaping + result;
            }
            out.terminated[game] = winner.is_some().into();
            out.truncated[game] = (over && winner.is_none()).into();
            if over {
                observe(&position, &mut out.final_observation[row..]);
                slot.restart(settings, &mut self.memory, stop)?;
                show(&slot.position, game, out);
            } else {
                show(&position, game, out);
                let seen = &out.observation[row..][..size(players)];
                out.final_observation[row..][..size(players)].copy_from_slice(seen);
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn show<const N: usize>(position: &Position<N>, game: usize, out: &mut Outputs) {
    observe(position, &mut out.observation[game * size(position.players())..]);
    mask(position.legal_actions(), &mut out.legal[game * Action::COUNT..]);
    out.mover[game] = position.mover() as i8;
}

impl Slot {
    #[inline(always)]
    fn is_over(&self) -> bool {
        self.position.is_won() || self.position.turn > self.last_turn
    }

    /// Lets the bots move until the learner is to.
    fn answer(
        &mut self,
        settings: &Settings,
        memory: &mut Memory,
        stop: &Stop,
    ) -> Result<(), Stopped> {
        let Some(bot) = settings.opponent else { return Ok(()) };
        while !self.is_over() && self.position.mover() != self.learner {
            stop.check()?;
            for action in bot.choose(&self.position, &self.past, &mut self.rng, memory, stop)?.turn
            {
                self.position = self.past.play(&self.position, action);
            }
        }
        Ok(())
    }

    fn restart(
        &mut self,
        settings: &Settings,
        memory: &mut Memory,
        stop: &Stop,
    ) -> Result<(), BatchError> {
        for _ in 0..100 {
            self.position = settings.start;
            self.past.0.clear();
            if let Some(distance) = settings.start_distance {
                self.approach(distance, memory, stop)?;
            }
            let players = settings.start.players() as u64;
            self.learner = settings.seat.unwrap_or_else(|| self.rng.below(players) as usize);
            self.last_turn = self.position.last_turn(settings.max_turns);
            self.answer(settings, memory, stop)?;
            if !self.is_over() {
                return Ok(());
            }
        }
        Err(BatchError::NoMove)
    }

    /// An action changes a distance by one at most, so some seat reaches `distance` before it wins.
    fn approach(&mut self, distance: u8, memory: &mut Memory, stop: &Stop) -> Result<(), Stopped> {
        let (sloppy, last_turn) = (Bot::Quick { slip: 0.3 }, self.position.last_turn(10_000));
        stop.check()?;
        while self.position.turn < last_turn {
            for action in
                sloppy.choose(&self.position, &self.past, &mut self.rng, memory, stop)?.turn
            {
                if (0..self.position.players()).any(|seat| self.position.distance(seat) <= distance)
                {
                    return Ok(());
                }
                self.position = self.past.play(&self.position, action);
            }
        }
        Ok(())
    }
}
