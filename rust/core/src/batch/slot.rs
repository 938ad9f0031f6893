//! One game of an environment: how it starts, and the bots' turns in it.

use crate::board::action::Action;
use crate::bots::{Bot, Caches};
use crate::platform::rng::Rng;
use crate::platform::threads::{Stop, Stopped};
use crate::rules::{GameState, Limits, Position, Seat};
use crate::search::SeenBoards;

/// How many games in a row may end before the learner moves.
const MOST_RESTARTS: usize = 100;
/// The bot that plays towards `start_distance`, and the turns that it gets.
const SLOPPY: Bot = Bot::Quick { slip: 0.3 };
const APPROACH_TURNS: u64 = 10_000;

pub struct Settings {
    pub start: Position,
    pub limits: Limits,
    /// Whether observations hold the standoff clock.
    pub with_clock: bool,
    /// The reward for each step closer to home.
    pub shaping: f32,
    /// Start each game where sloppy play first brings a seat this close to home.
    pub start_distance: Option<u8>,
    /// The bot in all seats but the learner's.
    pub opponent: Option<Bot>,
    /// The learner's seat; if none, drawn anew for each game.
    pub seat: Option<Seat>,
}

#[derive(Clone)]
pub struct Slot {
    pub game: GameState,
    pub rng: Rng,
    pub learner: Seat,
    pub seen: SeenBoards,
    /// The game before this one, if the last step ended it.
    pub ended: Option<Box<GameState>>,
}

impl Slot {
    /// A slot that waits for its first `restart`.
    pub(super) fn new(settings: &Settings, rng: Rng) -> Slot {
        let game = GameState::new(settings.start, settings.limits);
        Slot { game, rng, learner: Seat::A, seen: SeenBoards::default(), ended: None }
    }

    /// Plays the learner's `action`, which must be legal, and the bots' turns that follow it.
    #[inline(always)]
    pub(super) fn step<const N: usize>(
        &mut self,
        action: Action,
        settings: &Settings,
        caches: &mut Caches,
        stop: &Stop,
    ) -> Result<(), Stopped> {
        self.ended = None;
        if settings.opponent.is_none() {
            self.game.step::<N>(action);
            return Ok(());
        }
        self.seen.play(&mut self.game, action);
        self.answer(settings, caches, stop)
    }

    /// Lets the bots move until the learner is to.
    fn answer(
        &mut self,
        settings: &Settings,
        caches: &mut Caches,
        stop: &Stop,
    ) -> Result<(), Stopped> {
        let Some(bot) = &settings.opponent else { return Ok(()) };
        while !self.game.is_over() && self.game.position().mover() != self.learner {
            stop.check()?;
            for action in bot.choose(&self.game, &self.seen, &mut self.rng, caches, stop)?.turn {
                self.seen.play(&mut self.game, action);
            }
        }
        Ok(())
    }

    /// Starts the next game, and says whether one was found in which the learner gets to move.
    pub(super) fn restart(
        &mut self,
        settings: &Settings,
        caches: &mut Caches,
        stop: &Stop,
    ) -> Result<bool, Stopped> {
        for _ in 0..MOST_RESTARTS {
            self.seen.0.clear();
            let start = match settings.start_distance {
                Some(distance) => self.approach(settings.start, distance, caches, stop)?,
                None => settings.start,
            };
            self.game = GameState::new(start, settings.limits);
            let drawn = || start.seats().nth(self.rng.below(start.players() as u64) as usize);
            self.learner = settings.seat.or_else(drawn).unwrap_or(Seat::A);
            self.answer(settings, caches, stop)?;
            if !self.game.is_over() {
                return Ok(true);
            }
        }
        Ok(false)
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
            for action in SLOPPY.choose(&game, &self.seen, &mut self.rng, caches, stop)?.turn {
                if start.seats().any(|seat| game.position().distance(seat) <= distance) {
                    return Ok(*game.position());
                }
                self.seen.play(&mut game, action);
            }
        }
        Ok(*game.position())
    }
}
