//! Bots by name: `name` or `name:key=value,key=value`.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::{Bot, Weights};
use crate::notation::{NotationError, quoted, refuse, tidied};
use crate::search::{self, Settings};
use crate::threads::MAX_THREADS;

/// Opponents for people, weakest first, and the bots that they stand for.
pub const LEVELS: [(&str, &str); 6] = [
    ("beginner", "quick:slip=0.3"),
    ("casual", "quick"),
    ("club", "greedy"),
    ("strong", "search:depth=2,eval=hand"),
    ("expert", "search:depth=2"),
    ("master", "search:ms=500,patience=60"),
];

const BOTS: [(&str, &[&str]); 6] = [
    ("random", &[]),
    ("quick", &["slip"]),
    ("greedy", &[]),
    ("search", &["ms", "nodes", "depth", "threads", "mb", "patience", "eval", "own", "rival"]),
    ("alphabeta", &["own", "rival"]),
    ("blocker", &[]),
];

struct Options<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Options<'a> {
    fn parse(name: &str, known: &[&str], text: &'a str) -> Result<Options<'a>, NotationError> {
        let mut options = Options(Vec::new());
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
            if options.text(key).is_some() {
                refuse!("{name}: {key} is given twice");
            }
            options.0.push((key, value));
        }
        Ok(options)
    }

    fn text(&self, key: &str) -> Option<&'a str> {
        self.0.iter().find(|option| option.0 == key).map(|option| option.1)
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
        let own = self.number("own", 0..=200)?.unwrap_or(usual.own);
        Ok(Weights { own, rival: self.number("rival", 0..=200)?.unwrap_or(usual.rival) })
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
        Ok(Settings {
            ms: self.number("ms", 1..=search::MAX_MS)?.or(usual.ms.filter(|_| unlimited)),
            nodes: nodes.unwrap_or(usual.nodes),
            depth: depth.unwrap_or(usual.depth),
            threads: self.number("threads", 1..=MAX_THREADS)?.unwrap_or(usual.threads),
            mb: self.number("mb", search::MB_A_THREAD..=search::MAX_MB)?.unwrap_or(usual.mb),
            patience: self.number("patience", 0..=search::MAX_PATIENCE)?.unwrap_or(usual.patience),
            weights: self.weights(if learned { usual.weights } else { search::judge::HAND })?,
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
        if let Some((_, bot)) = LEVELS.iter().find(|level| level.0 == name) {
            return Options::parse(name, &[], options).and_then(|_| bot.parse());
        }
        let Some((_, known)) = BOTS.iter().find(|bot| bot.0 == name) else {
            let (bots, levels) = (BOTS.map(|b| b.0).join(", "), LEVELS.map(|l| l.0).join(", "));
            refuse!(
                "no bot is called {}; the bots are {bots}, and the levels {levels}",
                quoted(name)
            );
        };
        let options = Options::parse(name, known, options)?;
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
