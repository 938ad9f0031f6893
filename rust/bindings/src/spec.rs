//! `BotSpec`.

use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use pyo3::prelude::*;
use tactrics_core::bots::{self, Bot, Label};
use tactrics_core::rules;

use crate::convert::{SettingError, misspelt, text};
use crate::game::GameState;

/// A bot's name, parsed: `name`, `name:key=value,key=value`, `py:module:name` or `ugi:COMMAND`.
///
/// `str` gives its one canonical form. A network's file is read once, when it is first needed, so
/// the bot stays the same whatever happens to the file afterwards.
#[pyclass(frozen, eq, hash, module = "tactrics")]
pub struct BotSpec(bots::BotSpec, OnceLock<Bot>, Label);

impl PartialEq for BotSpec {
    fn eq(&self, other: &BotSpec) -> bool {
        self.0 == other.0 && self.2 == other.2
    }
}

impl Hash for BotSpec {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

impl BotSpec {
    fn bot(&self) -> PyResult<&Bot> {
        if let Some(bot) = self.1.get() {
            return Ok(bot);
        }
        let bot = self.0.bot().map_err(misspelt)?;
        Ok(self.1.get_or_init(|| bot))
    }

    /// The built-in bot, if it can play a game from each of `starts`.
    pub fn bot_for(&self, starts: &[rules::GameState]) -> PyResult<Bot> {
        let bot = self.bot()?;
        let checked = starts.iter().try_for_each(|start| bot.check(start));
        checked.map_err(|cause| SettingError::new_err(format!("{}: {cause}", self.0)))?;
        Ok(bot.clone())
    }
}

#[pymethods]
impl BotSpec {
    #[new]
    fn new(name: &Bound<PyAny>) -> PyResult<BotSpec> {
        let (spec, label) = Label::parted(&text(name, "a bot's name")?).map_err(misspelt)?;
        Ok(BotSpec(spec, OnceLock::new(), label))
    }

    /// What its option `name` says, if it has that.
    #[getter]
    fn label(&self) -> Option<&str> {
        self.2.0.as_deref()
    }

    /// The kind of bot, as "search" for level10; "py" or "ugi" for one of the user's own.
    #[getter]
    fn family(&self) -> &'static str {
        self.0.family()
    }

    #[getter]
    fn is_built_in(&self) -> bool {
        matches!(self.0, bots::BotSpec::BuiltIn { .. })
    }

    /// The level's name, if it is one.
    #[getter]
    fn level(&self) -> Option<&'static str> {
        if let bots::BotSpec::BuiltIn { level, .. } = self.0 { level } else { None }
    }

    /// What follows `py:` or `ugi:`; for a built-in bot, nothing.
    #[getter]
    fn source(&self) -> &str {
        match &self.0 {
            bots::BotSpec::Python(source) | bots::BotSpec::Program(source) => source,
            bots::BotSpec::BuiltIn { .. } => "",
        }
    }

    /// An option's value, if it is given.
    fn option(&self, key: &str) -> Option<&str> {
        self.0.option(key)
    }

    /// The same bot with one option changed. None gives the option its default.
    fn with_option(&self, key: &str, value: Option<&Bound<PyAny>>) -> PyResult<BotSpec> {
        let value = value.map(Bound::str).transpose()?;
        let value = value.as_ref().map(|value| text(value, key)).transpose()?;
        let spec = self.0.with(key, value.as_deref()).map_err(misspelt)?;
        Ok(BotSpec(spec, OnceLock::new(), self.2.clone()))
    }

    /// The checksum of the network in its file, if it has one. Raises if that cannot be read.
    fn checksum(&self) -> PyResult<Option<u32>> {
        Ok(self.bot()?.checksum())
    }

    /// Whether some of its actions are drawn at random.
    #[getter]
    fn rolls_dice(&self) -> bool {
        self.family() != "search" && self.bot().is_ok_and(Bot::rolls_dice)
    }

    /// Raises unless it can play from `start`, and if `strict` unless each option has an effect.
    #[pyo3(signature = (start, strict=true))]
    fn check(&self, start: &GameState, strict: bool) -> PyResult<()> {
        match self.bot_for(&[start.0])?.idle_option(&start.0).filter(|_| strict) {
            Some(cause) => Err(SettingError::new_err(format!("{}: {cause}", self.0))),
            None => Ok(()),
        }
    }

    fn __str__(&self) -> String {
        self.2.joined(&self.0)
    }

    fn __repr__(&self) -> String {
        format!("BotSpec({:?})", self.__str__())
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.__str__(),)
    }
}
