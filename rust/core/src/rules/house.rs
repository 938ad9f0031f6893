//! House rules. They are ours, and their defaults are the rulebook's game.

use std::fmt;
use std::str::FromStr;

use super::Minority;
use super::text::{NotationError, quoted, refuse, tidied};
use crate::board::RING_CELLS;

/// What the name `tournament` stands for.
const TOURNAMENT: &str = "goal=3,majority=strict,safe=on,actions=3";
pub const LEAST_GOAL: u8 = 3;
/// No turn has more actions, and no seat more controllers, under any rules.
pub const MAX_ACTIONS: u8 = 4;
pub const MAX_CONTROLLERS: u8 = 3;
const MAX_KOMI: i8 = 9;

/// The rules in the order in which they are written, each with the values that it takes.
const RULES: [(&str, &str); 7] = [
    ("goal", "3, 4, 5 or 6"),
    ("majority", "shared, strict or none"),
    ("safe", "off or on"),
    ("actions", "1, 2, 3 or 4"),
    ("opening", "1, 2, 3 or 4, and no more than actions"),
    ("controllers", "1, 2, 3 or each"),
    ("komi", "a whole number from -9 to 9"),
];

/// What makes a tower free, besides a router of the mover's on its ring.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Majority {
    /// No opponent has more routers there.
    Shared,
    /// Each opponent has fewer.
    Strict,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(align(8))]
pub struct House {
    /// A seat is home with so many routers on its target's ring.
    pub(crate) goal: u8,
    pub(crate) majority: Majority,
    /// Whether a router on its own target's ring locks its towers for the other seats.
    pub(crate) safe: bool,
    /// The allowance of a full turn, and that of turn 1.
    pub(crate) actions: u8,
    pub(crate) opening: u8,
    /// How many each seat starts with under a minority rule.
    pub(crate) controllers: u8,
    /// Whether a seat has its one controller back when its turn ends.
    pub(crate) renewed: bool,
    /// Under `nearest`, this is added to seat A's record before the records are compared.
    pub(crate) komi: i8,
}

impl Default for House {
    fn default() -> House {
        House::RULEBOOK
    }
}

impl House {
    pub const RULEBOOK: House = House {
        goal: RING_CELLS as u8,
        majority: Majority::Shared,
        safe: false,
        actions: MAX_ACTIONS,
        opening: 1,
        controllers: 2,
        renewed: false,
        komi: 0,
    };

    pub fn tournament() -> House {
        TOURNAMENT.parse().expect("it is tested")
    }

    #[inline(always)]
    pub fn is_rulebook(self) -> bool {
        self == House::RULEBOOK
    }

    /// The text, or words for the rulebook, which has none.
    pub fn name(self) -> String {
        if self.is_rulebook() {
            "the rulebook".to_owned()
        } else {
            format!("the house rules {self}")
        }
    }

    /// Every rule with its value, defaults too.
    pub fn values(self) -> [(&'static str, String); RULES.len()] {
        let values = [
            self.goal.to_string(),
            format!("{:?}", self.majority).to_lowercase(),
            if self.safe { "on" } else { "off" }.to_owned(),
            self.actions.to_string(),
            self.opening.to_string(),
            if self.renewed { "each".to_owned() } else { self.controllers.to_string() },
            self.komi.to_string(),
        ];
        std::array::from_fn(|rule| (RULES[rule].0, values[rule].clone()))
    }

    /// The controllers with which a seat starts.
    pub(crate) fn controllers_under(self, minority: Minority) -> u8 {
        if minority == Minority::Off { 0 } else { self.controllers }
    }

    pub(crate) fn needs_minority_rule(self) -> bool {
        self.controllers != House::RULEBOOK.controllers
    }

    /// What is added to a seat's pips before they are compared. A komi below 0 is added to the
    /// other seats, so that no sum is negative.
    #[inline(always)]
    pub(crate) fn handicap(self, seat: usize) -> u8 {
        if seat == 0 { self.komi } else { -self.komi }.max(0) as u8
    }

    /// Sets one rule, if it takes that value.
    fn set(&mut self, rule: &str, value: &str) -> Option<()> {
        let within = |least, most| value.parse().ok().filter(|n| (least..=most).contains(n));
        match (rule, value) {
            ("goal", _) => self.goal = within(LEAST_GOAL, RING_CELLS as u8)?,
            ("majority", "shared") => self.majority = Majority::Shared,
            ("majority", "strict") => self.majority = Majority::Strict,
            ("majority", "none") => self.majority = Majority::None,
            ("safe", "off" | "on") => self.safe = value == "on",
            ("actions", _) => self.actions = within(1, MAX_ACTIONS)?,
            ("opening", _) => self.opening = within(1, MAX_ACTIONS)?,
            ("controllers", "each") => (self.controllers, self.renewed) = (1, true),
            ("controllers", _) => self.controllers = within(1, MAX_CONTROLLERS)?,
            ("komi", _) => {
                self.komi = value.parse().ok().filter(|n| (-MAX_KOMI..=MAX_KOMI).contains(n))?
            }
            _ => return None,
        }
        Some(())
    }
}

impl FromStr for House {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<House, NotationError> {
        let tidy = tidied(text)?.split(['=', ':']).map(str::trim).collect::<Vec<_>>().join("=");
        let words = tidy.split(|c: char| c == ',' || c == ';' || c.is_whitespace());
        let settings = words.flat_map(|word| match word {
            "tournament" => TOURNAMENT.split(',').collect(),
            "" | "rulebook" => vec![],
            _ => vec![word],
        });
        let (mut house, mut given) = (House::RULEBOOK, [None; RULES.len()]);
        for setting in settings {
            let (key, value) = setting.split_once('=').unwrap_or((setting, ""));
            let Some(number) = RULES.iter().position(|&(rule, _)| rule == key) else {
                let rules = RULES.map(|(rule, _)| rule).join(", ");
                refuse!(
                    "house rules: {} is not one; they are {rules}, as in goal=4,safe=on, or the name tournament",
                    quoted(key)
                );
            };
            if house.set(key, value).is_none() {
                refuse!("house rules: {key} must be {}; not {}", RULES[number].1, quoted(value));
            }
            if let Some(before) = given[number].replace(value).filter(|&before| before != value) {
                refuse!("house rules: {key} is given twice, as {before} and as {value}");
            }
        }
        if house.opening > house.actions {
            let House { opening, actions, .. } = house;
            refuse!(
                "house rules: with actions={actions}, opening must be from 1 to {actions}; not {opening}"
            );
        }
        Ok(house)
    }
}

impl fmt::Display for House {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let changed = self.values().into_iter().zip(House::RULEBOOK.values());
        let changed = changed.filter(|(own, usual)| own != usual);
        let settings = changed.map(|((rule, value), _)| format!("{rule}={value}"));
        f.write_str(&Vec::from_iter(settings).join(","))
    }
}
