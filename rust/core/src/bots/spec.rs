//! Bots by name: `name` or `name:key=value,key=value`.

use std::collections::HashMap;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use super::Bot;
use crate::eval::{HAND, Weights};
use crate::rules::text::{NotationError, quoted, refuse, tidied};
use crate::search::{self, Settings};

/// A name for people, and the bot that it stands for.
pub struct Level {
    pub name: &'static str,
    pub bot: &'static str,
}

/// Weakest first.
pub const LEVELS: [Level; 6] = [
    Level { name: "beginner", bot: "quick:slip=0.3" },
    Level { name: "casual", bot: "quick" },
    Level { name: "club", bot: "greedy" },
    Level { name: "strong", bot: "search:depth=2,eval=hand" },
    Level { name: "expert", bot: "search:depth=2" },
    Level { name: "master", bot: "search:ms=500,patience=never" },
];

struct Family {
    name: &'static str,
    options: &'static [&'static str],
}

const MAX_WEIGHT: i32 = 200;

const FAMILIES: [Family; 6] = [
    Family { name: "random", options: &[] },
    Family { name: "quick", options: &["slip"] },
    Family { name: "greedy", options: &[] },
    Family {
        name: "search",
        options: &["ms", "nodes", "depth", "threads", "mb", "patience", "eval", "own", "rival"],
    },
    Family { name: "alphabeta", options: &["own", "rival"] },
    Family { name: "blocker", options: &[] },
];

struct Options<'a>(HashMap<&'a str, &'a str>);

impl<'a> Options<'a> {
    fn parse(name: &str, known: &[&str], text: &'a str) -> Result<Options<'a>, NotationError> {
        let mut options = Options(HashMap::new());
        for pair in text.split(',').filter(|pair| !pair.trim().is_empty()) {
            let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
            let (key, value) = (key.trim(), value.trim());
            if known.is_empty() {
                refuse!("{name} has no options, so not {}", quoted(key));
            }
            if !known.contains(&key) {
                refuse!(
                    "{name} has no option {}; its options are {}",
                    quoted(key),
                    known.join(", ")
                );
            }
            if options.0.insert(key, value).is_some() {
                refuse!("{name}: {key} is given twice");
            }
        }
        Ok(options)
    }

    fn text(&self, key: &str) -> Option<&'a str> {
        self.0.get(key).copied()
    }

    fn number<T>(&self, key: &str, range: RangeInclusive<T>) -> Result<Option<T>, NotationError>
    where
        T: FromStr + PartialOrd + Display,
    {
        let Some(text) = self.text(key) else { return Ok(None) };
        match text.parse() {
            Ok(number) if range.contains(&number) => Ok(Some(number)),
            _ => refuse!(
                "{key} must be from {} to {}, not {}",
                range.start(),
                range.end(),
                quoted(text)
            ),
        }
    }

    fn weights(&self, usual: Weights) -> Result<Weights, NotationError> {
        let own = self.number("own", 0..=MAX_WEIGHT)?.unwrap_or(usual.own);
        Ok(Weights { own, rival: self.number("rival", 0..=MAX_WEIGHT)?.unwrap_or(usual.rival) })
    }

    fn search(&self) -> Result<Settings, NotationError> {
        let usual = Settings::default();
        let nodes = self.number("nodes", 1..=search::MAX_NODES)?;
        let depth = self.number("depth", 1..=search::MAX_DEPTH)?;
        let unlimited = nodes.is_none() && depth.is_none();
        let weighted = self.text("own").or(self.text("rival")).is_some();
        let learned = match self.text("eval") {
            Some("learned") if weighted => refuse!("own and rival belong to eval=hand"),
            None | Some("learned") => !weighted,
            Some("hand") => false,
            Some(other) => refuse!("eval must be learned or hand, not {}", quoted(other)),
        };
        let most_threads = search::MAX_MB / search::MB_A_THREAD;
        let threads = self.number("threads", 1..=most_threads)?.unwrap_or(usual.threads);
        let least_mb = threads * search::MB_A_THREAD;
        let mb = self.number("mb", search::MB_A_THREAD..=search::MAX_MB)?;
        if let Some(mb) = mb.filter(|&mb| mb < least_mb) {
            refuse!("threads={threads} needs at least mb={least_mb}, not mb={mb}");
        }
        Ok(Settings {
            time: self
                .number("ms", 1..=search::MAX_MS)?
                .map(Duration::from_millis)
                .or(usual.time.filter(|_| unlimited)),
            time_is_default: self.text("ms").is_none(),
            nodes: nodes.unwrap_or(usual.nodes),
            depth: depth.unwrap_or(usual.depth),
            threads,
            mb: mb.unwrap_or(usual.mb.max(least_mb)),
            patience: match self.text("patience") {
                Some("never") => None,
                _ => self
                    .number("patience", 0..=search::MAX_PATIENCE)
                    .map_err(|error| NotationError(format!("{error}; it can also be never")))?
                    .or(usual.patience),
            },
            weights: self.weights(if learned { usual.weights } else { HAND })?,
            learned,
            ..usual
        })
    }
}

impl FromStr for Bot {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Bot, NotationError> {
        let tidy = tidied(text)?;
        let (name, options) = tidy.split_once(':').unwrap_or((&tidy, ""));
        let name = name.trim();
        if let Some(Level { bot, .. }) = LEVELS.iter().find(|level| level.name == name) {
            return Options::parse(name, &[], options).and_then(|_| bot.parse());
        }
        let Some(family) = FAMILIES.iter().find(|family| family.name == name) else {
            let (bots, levels) =
                (FAMILIES.map(|f| f.name).join(", "), LEVELS.map(|l| l.name).join(", "));
            refuse!(
                "no bot is called {}; the bots are {bots}, and the levels {levels}",
                quoted(name)
            );
        };
        let options = Options::parse(name, family.options, options)?;
        Ok(match name {
            "random" => Bot::Random,
            "quick" => Bot::Quick { slip: options.number("slip", 0.0..=1.0)?.unwrap_or(0.0) },
            "greedy" => Bot::Greedy,
            "alphabeta" => Bot::AlphaBeta(options.weights(Weights { own: 6, rival: 4 })?),
            "blocker" => Bot::AlphaBeta(Weights { own: 0, rival: 4 }),
            _ => Bot::Search(options.search()?),
        })
    }
}
