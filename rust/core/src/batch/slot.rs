//! One game of an environment, and how it starts.

use crate::board::action::Actions;
use crate::bots::answers::Answers;
use crate::bots::{Bot, Caches};
use crate::platform::rng::Rng;
use crate::platform::threads::{Stop, Stopped};
use crate::rules::{GameState, Limits, Position, Seat};
use crate::search::SeenBoards;

/// The bot that plays towards `start_distance`, and the turns that it gets.
const SLOPPY: Bot = Bot::Quick { slip: 0.3 };
const APPROACH_TURNS: u64 = 10_000;

pub type PolicyError = Box<dyn std::error::Error + Send + Sync>;
pub type Policy = dyn Fn(Vec<GameState>) -> Result<Answers, PolicyError> + Send + Sync;

pub enum Opponent {
    Bot(Bot),
    Policy(Box<Policy>),
}

pub struct EnvOptions {
    /// Each game draws one. They have the same seats and limits.
    pub starts: Vec<GameState>,
    pub limits: Limits,
    /// Whether observations hold the standoff clock.
    pub with_clock: bool,
    /// The reward for each step closer to home.
    pub shaping: f32,
    /// Start each game where sloppy play first brings a seat this close to home.
    pub start_distance: Option<u8>,
    /// Who plays all seats but the learner's.
    pub opponent: Option<Opponent>,
    /// The learner's seat; if none, drawn anew for each game.
    pub seat: Option<Seat>,
}

#[derive(Clone)]
pub struct Slot {
    pub game: GameState,
    /// The legal actions that the last step showed, if they are known.
    pub legal: Actions,
    pub rng: Rng,
    pub learner: Seat,
    pub seen: SeenBoards,
    /// The game before this one, if the last step ended it.
    pub ended: Option<Box<GameState>>,
}

impl Slot {
    /// A slot that waits for its first `restart`.
    pub(super) fn new(options: &EnvOptions, rng: Rng) -> Slot {
        let (game, seen) = (options.starts[0], SeenBoards::default());
        Slot { game, legal: Actions::NONE, rng, learner: Seat::A, seen, ended: None }
    }

    pub(super) fn waits_for_opponent(&self) -> bool {
        !self.game.is_over() && self.game.position().mover() != self.learner
    }

    /// Lets `bot` move until the learner is to.
    pub(super) fn answer(
        &mut self,
        bot: &Bot,
        caches: &mut Caches,
        stop: &Stop,
    ) -> Result<(), Stopped> {
        while self.waits_for_opponent() {
            stop.check()?;
            for action in bot.turn(&self.game, &self.seen, &mut self.rng, caches, stop)?.turn {
                self.seen.play(&mut self.game, action);
            }
        }
        Ok(())
    }

    /// Sets up the next game. The opponent may have to move first.
    pub(super) fn restart(
        &mut self,
        options: &EnvOptions,
        caches: &mut Caches,
        stop: &Stop,
    ) -> Result<(), Stopped> {
        self.seen.clear();
        self.game = match &options.starts[..] {
            [only] => *only,
            starts => starts[self.rng.below(starts.len() as u64) as usize],
        };
        if let Some(distance) = options.start_distance {
            let start = self.approach(*self.game.position(), distance, caches, stop)?;
            self.game = GameState::new(start, options.limits);
        }
        let drawn = || Seat::from_index(self.rng.below(self.game.players() as u64) as usize);
        self.learner = options.seat.or_else(drawn).unwrap_or(Seat::A);
        Ok(())
    }

    /// An action changes a distance by one at most, so some seat reaches `distance` before it wins.
    fn approach(
        &mut self,
        start: Position,
        distance: u8,
        caches: &mut Caches,
        stop: &Stop,
    ) -> Result<Position, Stopped> {
        let mut game = GameState::new(start, Limits::capped(APPROACH_TURNS));
        stop.check()?;
        while !game.is_over() {
            for action in SLOPPY.turn(&game, &self.seen, &mut self.rng, caches, stop)?.turn {
                if start.seats().any(|seat| game.position().distance(seat) <= distance) {
                    return Ok(*game.position());
                }
                self.seen.play(&mut game, action);
            }
        }
        Ok(*game.position())
    }
}
