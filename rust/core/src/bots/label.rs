//! The option `name=`, which any bot takes. It is what results call the bot, and changes no move.

use super::BotSpec;
use crate::rules::text::{NotationError, quoted, refuse, unquoted};

const LONGEST: usize = 40;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Label(pub Option<String>);

impl Label {
    /// Takes it out of a bot's text, and reads the rest.
    pub fn parted(text: &str) -> Result<(BotSpec, Label), NotationError> {
        let Some((family, options)) = text.split_once(':') else {
            return Ok((text.parse()?, Label(None)));
        };
        let (mut names, mut others) = (Vec::new(), Vec::new());
        for option in options.split(',') {
            match option.split_once('=') {
                Some((key, name)) if key.trim().eq_ignore_ascii_case("name") => {
                    names.push(unquoted(name))
                }
                _ => others.push(option),
            }
        }
        let name = match names[..] {
            [] => return Ok((text.parse()?, Label(None))),
            [name] => name,
            _ => refuse!("name is given twice"),
        };
        if !(1..=LONGEST).contains(&name.chars().count()) || name.contains(char::is_control) {
            refuse!("name must be 1 to {LONGEST} printable characters, not {}", quoted(name));
        }
        Ok((format!("{family}:{}", others.join(",")).parse()?, Label(Some(name.to_owned()))))
    }

    /// The text that `parted` reads as these two.
    pub fn joined(&self, spec: &BotSpec) -> String {
        let text = spec.to_string();
        match &self.0 {
            Some(name) => {
                format!("{text}{}name={name}", if text.contains(':') { ',' } else { ':' })
            }
            None => text,
        }
    }
}
