//! Bots by name: `name`, `name:key=value,key=value`, `py:module:name` or `ugi:COMMAND`.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use super::{Amateur, Bot, Sprint};
use crate::eval::{Evaluation, HAND, Network, Weights};
use crate::rules::text::{NotationError, quoted, refuse, tidied, unquoted};
use crate::search::{self, SearchOptions};

/// A name for people, and the bot that it stands for.
pub struct Level {
    pub name: &'static str,
    pub bot: &'static str,
}

/// Weakest first. `benches/strength.py levels` measures the steps between the numbered ones.
pub const LEVELS: [Level; 21] = [
    Level { name: "beginner", bot: "quick:slip=0.3" },
    Level { name: "level1", bot: "quick:slip=0.22" },
    Level { name: "level2", bot: "amateur:sense=0,width=1,error=1500" },
    Level { name: "level3", bot: "amateur:sense=14,width=1,error=410" },
    Level { name: "casual", bot: "quick" },
    Level { name: "club", bot: "greedy" },
    Level { name: "level4", bot: "amateur:sense=35,width=1,error=285" },
    Level { name: "level5", bot: "amateur:sense=52,width=1,error=225" },
    Level { name: "strong", bot: "search:nodes=30000,eval=hand,own=50,rival=60" },
    Level { name: "level6", bot: "amateur:sense=69,width=1,error=182" },
    Level { name: "level7", bot: "amateur:sense=83,width=1,error=158" },
    Level { name: "level8", bot: "amateur:sense=100,width=1,error=95" },
    Level { name: "level9", bot: "amateur:sense=100,width=5,error=20" },
    Level { name: "level10", bot: "search:nodes=180,eval=ladder" },
    Level { name: "level11", bot: "search:nodes=700,eval=ladder" },
    Level { name: "expert", bot: "search:nodes=650,eval=ladder" },
    Level { name: "level12", bot: "search:nodes=3500,eval=ladder" },
    Level { name: "level13", bot: "search:nodes=13000,eval=ladder" },
    Level { name: "level14", bot: "search:nodes=60000,eval=ladder" },
    Level { name: "level15", bot: "search:nodes=150000" },
    Level { name: "master", bot: "search:ms=500" },
];

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Family {
    name: &'static str,
    options: &'static [&'static str],
}

const MAX_WEIGHT: i32 = 200;

static FAMILIES: [Family; 8] = [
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
    Family { name: "sprint", options: &["width", "sure", "net"] },
    Family { name: "alphabeta", options: &["own", "rival"] },
    Family { name: "blocker", options: &[] },
];

/// A bot's name in its one canonical form. Parsing it reads no file and runs no code.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum BotSpec {
    BuiltIn {
        level: Option<&'static str>,
        options: Options,
    },
    /// A player of the user's own, as `module:name`.
    Python(String),
    /// The command of another program.
    Program(String),
}

/// A family of bots, and the value of each of its options that is given.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    family: &'static Family,
    values: Vec<Option<String>>,
}

/// A number as Rust writes it, or a word in lower case. A path keeps its case and its dashes.
fn canonical(key: &str, value: &str) -> Result<String, NotationError> {
    if key == "net" {
        return Ok(unquoted(value).to_owned());
    }
    let tidy = tidied(value)?;
    let fraction = || tidy.parse::<f64>().ok().filter(|_| key == "slip").map(|n| n.to_string());
    Ok(tidy.parse::<u64>().ok().map(|n| n.to_string()).or_else(fraction).unwrap_or(tidy))
}

impl Options {
    fn parse(family: &'static Family, text: &str) -> Result<Options, NotationError> {
        let mut options = Options { family, values: vec![None; family.options.len()] };
        for pair in text.split(',').filter(|pair| !pair.trim().is_empty()) {
            let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
            let key = tidied(key)?;
            if options.slot(&key)?.replace(canonical(&key, value)?).is_some() {
                refuse!("{}: {key} is given twice", family.name);
            }
        }
        Ok(options)
    }

    fn slot(&mut self, key: &str) -> Result<&mut Option<String>, NotationError> {
        let Family { name, options: known } = self.family;
        match known.iter().position(|&option| option == key) {
            Some(place) => Ok(&mut self.values[place]),
            None if known.is_empty() => refuse!("{name} has no options, so not {}", quoted(key)),
            None => {
                refuse!(
                    "{name} has no option {}; its options are {}",
                    quoted(key),
                    known.join(", ")
                )
            }
        }
    }

    fn given(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let pairs = self.family.options.iter().zip(&self.values);
        pairs.filter_map(|(&key, value)| Some((key, value.as_deref()?)))
    }

    fn text(&self, key: &str) -> Option<&str> {
        self.given().find(|&(name, _)| name == key).map(|(_, value)| value)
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

    /// With `net=`, it is the shipped one until [`BotSpec::bot`] has read the file.
    fn evaluation(&self) -> Result<Evaluation, NotationError> {
        let weighted = self.text("own").or(self.text("rival")).is_some();
        let kind = self.text("eval").unwrap_or(if weighted { "hand" } else { "learned" });
        Ok(match (kind, self.text("net")) {
            ("learned" | "rulebook" | "ladder", _) if weighted => {
                refuse!("own and rival belong to eval=hand")
            }
            ("hand", Some(_)) => refuse!("net cannot go with eval=hand, own or rival"),
            ("rulebook" | "ladder", Some(_)) => refuse!("net cannot go with eval={kind}"),
            ("hand", None) => Evaluation::Hand(self.weights(HAND)?),
            ("rulebook", None) => Evaluation::Rulebook,
            ("ladder", None) => Evaluation::Ladder,
            ("learned", Some("")) => {
                refuse!("net needs the path of a network's file, as in net=edges.tnn")
            }
            ("learned", _) => Evaluation::Shipped,
            (other, _) => {
                refuse!("eval must be learned, hand, rulebook or ladder, not {}", quoted(other))
            }
        })
    }

    fn search(&self) -> Result<SearchOptions, NotationError> {
        let usual = SearchOptions::default();
        let nodes = self.number("nodes", 1..=search::MAX_NODES)?;
        let depth = self.number("depth", 1..=search::MAX_DEPTH)?;
        let unlimited = nodes.is_none() && depth.is_none();
        let threads = self.number("threads", 1..=search::MAX_THREADS)?.unwrap_or(usual.threads);
        let least_mb = threads * search::MB_A_THREAD;
        let mb = self.number("mb", search::MB_A_THREAD..=search::MAX_MB)?;
        if let Some(mb) = mb.filter(|&mb| mb < least_mb) {
            refuse!("threads={threads} needs at least mb={least_mb}, not mb={mb}");
        }
        Ok(SearchOptions {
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
                    .map_err(|error| NotationError(format!("{error}; it can also be never")))?,
            },
            rides: match self.text("riders") {
                None | Some("on") => true,
                Some("off") => false,
                Some(other) => refuse!("riders must be on or off, not {}", quoted(other)),
            },
            evaluation: self.evaluation()?,
        })
    }

    fn bot(&self) -> Result<Bot, NotationError> {
        Ok(match self.family.name {
            "random" => Bot::Random,
            "quick" => Bot::Quick { slip: self.number("slip", 0.0..=1.0)?.unwrap_or(0.0) },
            "greedy" => Bot::Greedy,
            "amateur" => Bot::Amateur(Amateur {
                sense: self.number("sense", 0..=100)?.unwrap_or(50),
                width: self.number("width", 1..=100)?.unwrap_or(2),
                error: self.number("error", 0..=10_000)?.unwrap_or(100),
            }),
            "sprint" => Bot::Sprint(Sprint {
                width: self.number("width", 1..=100)?.unwrap_or(2),
                sure: self.number("sure", 0..=30_000)?.unwrap_or(400),
                evaluation: self.evaluation()?,
            }),
            "alphabeta" => Bot::AlphaBeta(self.weights(Weights { own: 6, rival: 4 })?),
            "blocker" => Bot::AlphaBeta(Weights { own: 0, rival: 4 }),
            _ => Bot::Search(self.search()?),
        })
    }
}

fn network_at(path: &str) -> Result<Arc<Network>, NotationError> {
    let at_home = path.strip_prefix("~/").and_then(|rest| Some(dirs::home_dir()?.join(rest)));
    Network::read(&at_home.unwrap_or_else(|| path.into())).map_err(|cause| {
        NotationError(format!("cannot use the network {}: {cause}", path.escape_debug()))
    })
}

impl BotSpec {
    fn options(&self) -> Result<&Options, NotationError> {
        match self {
            BotSpec::BuiltIn { options, .. } => Ok(options),
            _ => refuse!("{} is no built-in bot", quoted(&self.to_string())),
        }
    }

    /// What kind of bot it is, as `search` for `level10`; `py` and `ugi` for the user's own.
    pub fn family(&self) -> &'static str {
        match self {
            BotSpec::BuiltIn { options, .. } => options.family.name,
            BotSpec::Python(_) => "py",
            BotSpec::Program(_) => "ugi",
        }
    }

    pub fn option(&self, key: &str) -> Option<&str> {
        self.options().ok()?.text(key)
    }

    /// The same built-in bot with one option set, or with none at its default.
    pub fn with(&self, key: &str, value: Option<&str>) -> Result<BotSpec, NotationError> {
        let mut options = self.options()?.clone();
        if value.is_some_and(|value| value.contains(',')) {
            refuse!("{key} cannot hold a comma, which parts a bot's options");
        }
        *options.slot(key)? = value.map(|value| canonical(key, value)).transpose()?;
        options.bot().map(|_| BotSpec::BuiltIn { level: None, options })
    }

    /// The built-in bot, with its network read from the file.
    pub fn bot(&self) -> Result<Bot, NotationError> {
        let mut bot = self.options()?.bot()?;
        if let (
            Bot::Search(SearchOptions { evaluation, .. }) | Bot::Sprint(Sprint { evaluation, .. }),
            Some(path),
        ) = (&mut bot, self.option("net"))
        {
            *evaluation = Evaluation::Network(network_at(path)?);
        }
        Ok(bot)
    }
}

impl FromStr for BotSpec {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<BotSpec, NotationError> {
        tidied(text)?;
        let (name, rest) = text.split_once(':').unwrap_or((text, ""));
        let name = tidied(name)?;
        if let Some(level) = LEVELS.iter().find(|level| level.name == name) {
            if !unquoted(rest).is_empty() {
                refuse!("{name} has no options, so not {}", quoted(rest));
            }
            let options = level.bot.parse::<BotSpec>()?.options()?.clone();
            return Ok(BotSpec::BuiltIn { level: Some(level.name), options });
        }
        match (&*name, FAMILIES.iter().find(|family| family.name == name)) {
            ("py", _) => Ok(BotSpec::Python(rest.trim().to_owned())),
            ("ugi", _) => Ok(BotSpec::Program(rest.trim().to_owned())),
            (_, Some(family)) => {
                let options = Options::parse(family, unquoted(rest))?;
                options.bot().map(|_| BotSpec::BuiltIn { level: None, options })
            }
            (_, None) => refuse!(
                "no bot is called {}; the bots are {}, and the levels {}",
                quoted(&name),
                FAMILIES.each_ref().map(|family| family.name).join(", "),
                LEVELS.map(|level| level.name).join(", ")
            ),
        }
    }
}

impl Display for BotSpec {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            BotSpec::BuiltIn { level: Some(level), .. } => f.write_str(level),
            BotSpec::BuiltIn { options, .. } => {
                f.write_str(options.family.name)?;
                let marks = std::iter::once(':').chain(std::iter::repeat(','));
                let mut given = marks.zip(options.given());
                given.try_for_each(|(mark, (key, value))| write!(f, "{mark}{key}={value}"))
            }
            BotSpec::Python(place) => write!(f, "py:{place}"),
            BotSpec::Program(command) => write!(f, "ugi:{command}"),
        }
    }
}
