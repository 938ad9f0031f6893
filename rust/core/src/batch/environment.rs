//! Many games stepped in one call.

use super::observation::{Shape, mask, observe, size};
use super::slot::{EnvOptions, Opponent, PolicyError, Slot};
use crate::board::action::{Action, Actions};
use crate::bots::Caches;
use crate::bots::answers::{BadAnswer, checked};
use crate::distance;
use crate::platform::cpu::fast;
use crate::platform::rng::Rng;
use crate::platform::threads::{Stop, Stopped};
use crate::rules::{GameState, Outcome, Reason, Variant};

/// How many games in a row may end before the learner moves.
const MOST_RESTARTS: usize = 100;
const ABANDONED: Outcome = Outcome { winner: None, reason: Reason::Abandoned };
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
    #[error("game {0}: {1}")]
    Learner(usize, BadAnswer),
    #[error("the opponent in game {0}: {1}")]
    Opponent(usize, BadAnswer),
    #[error(transparent)]
    Policy(PolicyError),
    #[error("games from this start end before the learner gets to move")]
    NoMove,
    #[error(transparent)]
    Stopped(#[from] Stopped),
}

pub struct Environment {
    pub options: EnvOptions,
    pub slots: Vec<Slot>,
    caches: Caches,
}

impl Environment {
    pub fn new(options: EnvOptions) -> Environment {
        Environment { options, slots: Vec::new(), caches: Caches::default() }
    }

    pub fn reset(
        &mut self,
        games: usize,
        seed: u64,
        out: &mut Outputs,
        stop: &Stop,
    ) -> Result<(), StepError> {
        let EnvOptions { ref starts, shaping, start_distance, ref opponent, .. } = self.options;
        let thinks = matches!(opponent, Some(Opponent::Bot(bot)) if bot.needs_tables());
        if shaping != 0.0 || start_distance.is_some() || thinks {
            distance::prepare_all(starts, stop)?;
        }
        let slots = (0..games).map(|row| Slot::new(&self.options, Rng::new(seed, row as u64)));
        let fresh = slots.collect();
        let before = std::mem::replace(&mut self.slots, fresh);
        self.restart((0..games).collect(), out, stop).inspect_err(|_| self.slots = before)?;
        out.final_observation.copy_from_slice(out.observation);
        out.rewards.fill(0.0);
        out.terminated.fill(0);
        out.drawn.fill(0);
        out.truncated.fill(0);
        Ok(())
    }

    /// Plays one action in each game. After an error no game has moved. `rests` may have a byte for
    /// each game: with 1 the game takes no action, and with 2 it is abandoned.
    pub fn step(
        &mut self,
        ids: &[i64],
        rests: &[u8],
        out: &mut Outputs,
        stop: &Stop,
    ) -> Result<(), StepError> {
        crate::shaped!(self.options.starts[0], |N, V| self.step_as::<N, V>(ids, rests, out, stop))
    }

    fn step_as<const N: usize, V: Variant>(
        &mut self,
        ids: &[i64],
        rests: &[u8],
        out: &mut Outputs,
        stop: &Stop,
    ) -> Result<(), StepError> {
        let mut actions = Vec::with_capacity(ids.len());
        fast!({
            for (row, (slot, &id)) in self.slots.iter().zip(ids).enumerate() {
                let known = Action::from_id(id as usize).filter(|&a| slot.legal.contains(a));
                let known = known.or_else(|| (rests.get(row) > Some(&0)).then_some(Action::END));
                let action = known.map_or_else(|| checked(id, &slot.game), Ok);
                actions.push(action.map_err(|cause| StepError::Learner(row, cause))?);
            }
            Ok::<(), StepError>(())
        })?;
        // Only opponents and searched starts can fail halfway.
        let may_fail = self.options.opponent.is_some() || self.options.start_distance.is_some();
        let before = may_fail.then(|| self.slots.clone());
        let result = fast!(self.advance::<N, V>(&actions, rests, out, stop));
        if let (Err(_), Some(before)) = (&result, before) {
            self.slots = before;
        }
        result
    }

    #[inline(always)]
    fn advance<const N: usize, V: Variant>(
        &mut self,
        actions: &[Action],
        rests: &[u8],
        out: &mut Outputs,
        stop: &Stop,
    ) -> Result<(), StepError> {
        out.rewards.fill(0.0);
        self.shape(1.0, out.rewards);
        for (row, (slot, &action)) in self.slots.iter_mut().zip(actions).enumerate() {
            slot.ended = None;
            match (rests.get(row), &self.options.opponent) {
                (Some(1), _) => {}
                (Some(2), _) => slot.game = slot.game.declared(ABANDONED),
                (_, Some(Opponent::Bot(_))) => slot.seen.play(&mut slot.game, action),
                _ => slot.game.step::<N, V>(action),
            }
        }
        self.answer(0..actions.len(), stop)?;
        self.shape(-1.0, out.rewards);
        out.rewards.iter_mut().for_each(|reward| *reward = *reward * self.options.shaping + 0.0);
        [&mut *out.terminated, out.drawn, out.truncated]
            .into_iter()
            .for_each(|flags| flags.fill(0));
        let (with_clock, players) = (self.options.with_clock, self.options.starts[0].players());
        let mut ended = Vec::new();
        for (row, slot) in self.slots.iter_mut().enumerate() {
            let game = slot.game.resized::<N, V>();
            slot.legal = out.show(&game, with_clock, row);
            if let Some(outcome) = game.is_over().then(|| slot.game.outcome()).flatten() {
                out.terminated[row] = (!outcome.is_unfinished()).into();
                out.drawn[row] = outcome.is_draw().into();
                out.truncated[row] = outcome.is_unfinished().into();
                for (seat, reward) in game.position().seats().zip(&mut out.rewards[row * players..])
                {
                    *reward += f32::from(outcome.sign_for(seat));
                }
                slot.ended = Some(Box::new(slot.game));
                ended.push(row);
            }
        }
        out.final_observation.copy_from_slice(out.observation);
        for &row in ended.iter().filter(|_| self.options.opponent.is_some()) {
            let Slot { game, learner, .. } = &self.slots[row];
            let first = row * size(Shape::of(game.position()), with_clock);
            observe(&game.seen_by(*learner), with_clock, &mut out.final_observation[first..]);
        }
        self.restart(ended, out, stop)
    }

    /// Adds each seat's distance, times `sign`.
    fn shape(&self, sign: f32, rewards: &mut [f32]) {
        let slots = self.slots.iter().take_while(|_| self.options.shaping != 0.0);
        let positions = slots.map(|slot| slot.game.position());
        let distances = positions.flat_map(|now| now.seats().map(|seat| now.distance(seat)));
        for (reward, distance) in rewards.iter_mut().zip(distances) {
            *reward += sign * f32::from(distance);
        }
    }

    /// Lets the opponent move in `rows` until the learner is to.
    fn answer(&mut self, rows: impl Iterator<Item = usize>, stop: &Stop) -> Result<(), StepError> {
        let Environment { options, slots, caches } = self;
        match &options.opponent {
            None => {}
            Some(Opponent::Bot(bot)) => {
                rows.into_iter().try_for_each(|row| slots[row].answer(bot, caches, stop))?
            }
            Some(Opponent::Policy(policy)) => {
                let mut rows: Vec<_> =
                    rows.filter(|&row| slots[row].waits_for_opponent()).collect();
                while !rows.is_empty() {
                    let games = rows.iter().map(|&row| slots[row].game).collect();
                    let answers = policy(games).map_err(StepError::Policy)?;
                    for (place, &row) in rows.iter().enumerate() {
                        let Slot { game, rng, .. } = &mut slots[row];
                        let action = answers.action(place, game, rng);
                        *game =
                            game.stepped(action.map_err(|cause| StepError::Opponent(row, cause))?);
                    }
                    rows.retain(|&row| slots[row].waits_for_opponent());
                }
            }
        }
        Ok(())
    }

    /// Starts a game in each of `rows` in which the learner gets to move, and shows it.
    fn restart(
        &mut self,
        mut rows: Vec<usize>,
        out: &mut Outputs,
        stop: &Stop,
    ) -> Result<(), StepError> {
        for _ in 0..MOST_RESTARTS {
            for &row in &rows {
                self.slots[row].restart(&self.options, &mut self.caches, stop)?;
            }
            self.answer(rows.iter().copied(), stop)?;
            for &row in &rows {
                let slot = &mut self.slots[row];
                slot.legal = out.show(&slot.game, self.options.with_clock, row);
            }
            rows.retain(|&row| self.slots[row].game.is_over());
            if rows.is_empty() {
                return Ok(());
            }
        }
        Err(StepError::NoMove)
    }
}

impl Outputs<'_> {
    /// Gives the legal rotations and `end`.
    #[inline(always)]
    fn show<const N: usize, V: Variant>(
        &mut self,
        game: &GameState<N, V>,
        with_clock: bool,
        row: usize,
    ) -> Actions {
        let (position, legal) = (game.position(), game.position().choices());
        let shape = Shape::of(position);
        observe(game, with_clock, &mut self.observation[row * size(shape, with_clock)..]);
        mask(legal, &mut self.legal[row * shape.slots()..][..shape.slots()]);
        self.mover[row] = position.mover().index() as i8;
        legal.plain
    }
}
