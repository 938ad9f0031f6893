//! The games that a network is trained for.

use crate::board::symmetry::{KINDS, SYMMETRIES, SYMMETRY_COUNT};
use crate::board::{TOWERS, Tower};
use crate::bots::Bot;
use crate::eval::Clock;
use crate::eval::network::Scope;
use crate::platform::rng::Rng;
use crate::rules::{GameState, House, Limits, Majority, Minority, Position, Rules, Standoff};

/// The share of games under the other kind of rule, so that a network is lost under neither.
const OTHER_RULE: f64 = 0.2;
/// Where the targets vary, the share of the set-ups that people are most likely to choose.
const EVEN_DUELS: f64 = 0.6;
/// Where the rules vary, the share of games with no clock. Most of those stall, and teach less.
const WITHOUT_CLOCK: f64 = 0.25;
/// Where the house rules vary, the shares of the rulebook and of `tournament`.
const RULEBOOK_GAMES: f64 = 0.5;
const TOURNAMENT_GAMES: f64 = 0.15;
/// Where the variant varies, the share of Crossing Advanced.
const ADVANCED_GAMES: f64 = 0.12;
const USUAL_ROUNDS: u16 = 10;
const MOST_ROUNDS: u64 = 100;
pub(super) const SLOPPY: Bot = Bot::Quick { slip: 0.3 };

/// What changes from game to game.
#[derive(Clone, Copy, Default)]
pub struct Varied {
    /// The minority rule and the standoff rule.
    pub rules: bool,
    /// The standard starts for three to six.
    pub players: bool,
    /// Any starts and targets, for two to six.
    pub targets: bool,
    /// The house rules.
    pub house: bool,
    /// Crossing or Crossing Advanced.
    pub variant: bool,
}

pub struct Recipe {
    pub start: Position,
    /// Even starts of that set-up. If there are any, each game draws one, and has no other opening.
    pub book: Vec<Position>,
    pub standoff: Standoff,
    pub varied: Varied,
    /// The bot that has all the seats but one, if the network is to learn to beat it.
    pub opponent: Option<Bot>,
}

fn pick<T: Copy>(choices: &[T], rng: &mut Rng) -> T {
    choices[rng.below(choices.len() as u64) as usize]
}

/// The rulebook's two starts, with targets that lie alike for both.
fn even_duel(rules: Rules, rng: &mut Rng) -> Position {
    loop {
        let target = SYMMETRIES[rng.below(6) as usize].tower(pick(&KINDS, rng));
        let targets = format!("{target}{}", target.opposite());
        if let Ok(start) = rules.start(Some(2), None, Some(&targets)) {
            return start;
        }
    }
}

/// Starts at the rim if there are many, and targets of all four kinds equally often.
fn improvised(players: usize, rules: Rules, rng: &mut Rng) -> Position {
    loop {
        let turned = |tower, rng: &mut Rng| SYMMETRIES[rng.below(6) as usize].tower(tower);
        let (mut starts, mut targets, mut taken) = (String::new(), String::new(), 0);
        while let Some(start) = (0..TOWERS)
            .map(|_| turned(pick(&[Tower::L, Tower::L, Tower::B, Tower::K], rng), rng))
            .find(|start| start.ring() & taken == 0)
            .filter(|_| starts.len() < players)
        {
            let anywhere = turned(pick(&KINDS, rng), rng);
            let target = if rng.chance(0.3) { start.opposite() } else { anywhere };
            starts += &start.to_string();
            targets += &target.to_string();
            taken |= start.ring();
        }
        if let Ok(start) = rules.start(Some(players), Some(&starts), Some(&targets)) {
            return start;
        }
    }
}

/// The rulebook, `tournament` or any mix. Komi is left out, since a network sees it in the pips.
fn any_house(minority: Minority, rng: &mut Rng) -> House {
    let lot = rng.fraction();
    if lot < RULEBOOK_GAMES {
        return House::RULEBOOK;
    }
    if lot < RULEBOOK_GAMES + TOURNAMENT_GAMES {
        return House::tournament();
    }
    let actions = pick(&[1, 2, 2, 3, 3, 4, 4, 4], rng);
    let (controllers, renewed) = match minority {
        Minority::Off => (House::RULEBOOK.controllers, false),
        _ => pick(&[(1, false), (2, false), (3, false), (1, true)], rng),
    };
    House {
        goal: pick(&[3, 4, 5, 6], rng),
        majority: pick(
            &[
                Majority::Shared,
                Majority::Shared,
                Majority::Strict,
                Majority::Strict,
                Majority::None,
            ],
            rng,
        ),
        safe: rng.chance(0.5),
        actions,
        opening: pick(&[1, 1, 2, 4], rng).min(actions),
        controllers,
        renewed,
        komi: 0,
    }
}

impl Recipe {
    pub fn scope(&self) -> Scope {
        let mut scope = Scope::of(&self.start);
        if self.varied.targets {
            (scope.kinds, scope.players) = (0b1111, 0b111_1100);
        } else if self.varied.players {
            (scope.kinds, scope.players) = (1, 0b111_1000);
        }
        if self.varied.house {
            scope.rules |= Scope::ANY_HOUSE;
        }
        if self.varied.variant {
            scope.rules |= Scope::BOTH_VARIANTS;
        }
        scope
    }

    /// Who plays a game's first turns, and how many: mostly a careless racer, and sometimes chance.
    pub(super) fn opening(&self, players: usize, rng: &mut Rng) -> (&'static Bot, u64) {
        let (bot, rounds) = pick(
            &[(&Bot::Random, 4), (&Bot::Random, 4), (&SLOPPY, 3), (&SLOPPY, 3), (&SLOPPY, 8)],
            rng,
        );
        (bot, if self.book.is_empty() { rng.below(rounds * players as u64) } else { 0 })
    }

    fn position(&self, rng: &mut Rng) -> Position {
        let start = if self.book.is_empty() { self.start } else { pick(&self.book, rng) };
        let is_advanced =
            if self.varied.variant { rng.chance(ADVANCED_GAMES) } else { self.start.is_advanced() };
        let modes = [if is_advanced { Minority::Action } else { Minority::Turn }, Minority::Action];
        let any = modes.get(rng.below(14) as usize).copied().unwrap_or_default();
        let is_possible = any != Minority::Off || !self.start.house().needs_minority_rule();
        let minority = if self.varied.rules && is_possible { any } else { self.start.minority() };
        let house = if self.varied.house { any_house(minority, rng) } else { self.start.house() };
        let rules = Rules { is_advanced, minority, house, ..Rules::default() };
        if self.varied.targets && rng.chance(EVEN_DUELS) {
            even_duel(rules, rng)
        } else if self.varied.targets {
            improvised(pick(&[2, 2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 4, 5, 6], rng), rules, rng)
        } else if self.varied.players {
            let players = pick(&[3, 3, 3, 4, 4, 5, 6], rng);
            rules.start(Some(players), None, None).expect("a standard start")
        } else if self.varied.house || self.varied.variant {
            // Such a recipe's start has each seat's routers round one tower.
            let around = |seat| Tower(start.routers(seat).trailing_zeros() as u8).to_string();
            let starts: String = start.seats().map(around).collect();
            let targets: String =
                start.seats().map(|seat| start.target(seat).to_string()).collect();
            rules.start(None, Some(&starts), Some(&targets)).expect("its rings are whole")
        } else if minority == self.start.minority() {
            start
        } else {
            start.under(minority)
        }
    }

    fn rule(&self, stalled: u16, rng: &mut Rng) -> Standoff {
        let (wanted, rounds) = (Clock::runs_under(self.standoff), USUAL_ROUNDS);
        match (self.varied.rules, wanted != rng.chance(OTHER_RULE)) {
            (true, _) if rng.chance(WITHOUT_CLOCK) => Standoff::Draw { rounds: stalled },
            (true, _) => Standoff::Nearest { rounds: pick(&[3, 5, 10, 10, 10, 10, 10, 12], rng) },
            (false, true) if wanted => self.standoff,
            (false, true) => Standoff::Nearest { rounds },
            (false, false) => Standoff::Draw { rounds: stalled },
        }
    }

    /// Without `nearest`, the game is stopped once it has been `stalled` for so many rounds.
    pub(super) fn game(&self, stalled: u16, rng: &mut Rng) -> GameState {
        let symmetry = &SYMMETRIES[rng.below(SYMMETRY_COUNT as u64) as usize];
        let start = self.position(rng).transformed(symmetry);
        let max_turns = Some(MOST_ROUNDS * start.players() as u64);
        GameState::new(start, Limits { max_turns, standoff: self.rule(stalled, rng) })
    }
}
