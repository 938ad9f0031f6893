//! Bots by name: `name` or `name:key=value,key=value`.

use std::collections::HashMap;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use super::{Amateur, Bot};
use crate::eval::{Evaluation, HAND, Network, Weights};
use crate::rules::text::{NotationError, quoted, refuse, tidied, unquoted};
use crate::search::{self, Settings};

/// A name for people, and the bot that it stands for.
pub struct Level {
    pub name: &'static str,
    pub bot: &'static str,
}

/// Weakest first. `benches/strength.py levels` measures the steps between the numbered ones.
pub const LEVELS: [Level; 18] = [
    Level { name: "beginner", bot: "quick:slip=0.3" },
    Level { name: "level1", bot: "amateur:sense=0,width=1,error=1000" },
    Level { name: "level2", bot: "amateur:sense=0,width=1,error=480" },
    Level { name: "level3", bot: "amateur:sense=15,width=1,error=420" },
    Level { name: "casual", bot: "quick" },
    Level { name: "club", bot: "greedy" },
    Level { name: "level4", bot: "amateur:sense=40,width=1,error=150" },
    Level { name: "level5", bot: "amateur:sense=65,width=1,error=190" },
    Level { name: "strong", bot: "search:depth=2,eval=hand" },
    Level { name: "level6", bot: "amateur:sense=80,width=1,error=155" },
    Level { name: "level7", bot: "amateur:sense=95,width=1,error=120" },
    Level { name: "level8", bot: "amateur:sense=100,width=2,error=85" },
    Level { name: "level9", bot: "amateur:sense=100,width=4,error=25" },
    Level { name: "level10", bot: "search:nodes=1000" },
    Level { name: "level11", bot: "search:nodes=4500" },
    Level { name: "expert", bot: "search:depth=2" },
    Level { name: "level12", bot: "search:nodes=20000" },
    Level { name: "master", bot: "search:ms=500,patience=never" },
];

struct Family {
    name: &'static str,
    options: &'static [&'static str],
}

const MAX_WEIGHT: i32 = 200;

const FAMILIES: [Family; 7] = [
    Family { name: "random", options: &[] },
    Family { name: "quick", options: &["slip"] },
    Family { name: "greedy", options: &[] },
    Family {
        name: "search",
        options: &[
            "ms", "nodes", "depth", "threads", "mb", "patience", "eval", "net", "own", "rival",
            "riders",
        ],
    },
    Family { name: "amateur", options: &["sense", "width", "error"] },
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

    /// `untidied` is the bot's name as it was typed, which has the path of a network.
    fn evaluation(&self, untidied: &str) -> Result<Evaluation, NotationError> {
        let weighted = self.text("own").or(self.text("rival")).is_some();
        let is_hand_made = match self.text("eval") {
            Some("learned") if weighted => refuse!("own and rival belong to eval=hand"),
            None | Some("learned") => weighted,
            Some("hand") => true,
            Some(other) => refuse!("eval must be learned or hand, not {}", quoted(other)),
        };
        Ok(match (is_hand_made, self.text("net")) {
            (true, Some(_)) => refuse!("net cannot go with eval=hand, own or rival"),
            (true, None) => Evaluation::Hand(self.weights(HAND)?),
            (false, None) => Evaluation::Shipped,
            (false, Some(_)) => Evaluation::Network(network_in(untidied)?),
        })
    }

    fn search(&self, untidied: &str) -> Result<Settings, NotationError> {
        let usual = Settings::default();
        let nodes = self.number("nodes", 1..=search::MAX_NODES)?;
        let depth = self.number("depth", 1..=search::MAX_DEPTH)?;
        let unlimited = nodes.is_none() && depth.is_none();
        let threads = self.number("threads", 1..=search::MAX_THREADS)?.unwrap_or(usual.threads);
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
            rides: match self.text("riders") {
                None | Some("on") => true,
                Some("off") => false,
                Some(other) => refuse!("riders must be on or off, not {}", quoted(other)),
            },
            evaluation: self.evaluation(untidied)?,
        })
    }
}

/// The network that `net=` names in a bot's name. A path keeps its case and its dashes.
fn network_in(name: &str) -> Result<Arc<Network>, NotationError> {
    let options = name.split_once(':').map_or("", |(_, options)| options).split(',');
    let mut pairs = options.filter_map(|pair| pair.split_once('='));
    let found = pairs.find(|(key, _)| tidied(key).is_ok_and(|key| key == "net"));
    let path = unquoted(found.map_or("", |(_, path)| path));
    if path.is_empty() {
        refuse!("net needs the path of a network's file, as in net=edges.tnn");
    }
    let at_home = path.strip_prefix("~/").and_then(|rest| Some(dirs::home_dir()?.join(rest)));
    Network::read(&at_home.unwrap_or_else(|| path.into())).map_err(|cause| {
        NotationError(format!("cannot use the network {}: {cause}", path.escape_debug()))
    })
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
            "amateur" => Bot::Amateur(Amateur {
                sense: options.number("sense", 0..=100)?.unwrap_or(50),
                width: options.number("width", 1..=100)?.unwrap_or(2),
                error: options.number("error", 0..=10_000)?.unwrap_or(100),
            }),
            "alphabeta" => Bot::AlphaBeta(options.weights(Weights { own: 6, rival: 4 })?),
            "blocker" => Bot::AlphaBeta(Weights { own: 0, rival: 4 }),
            _ => Bot::Search(options.search(text)?),
        })
    }
}
