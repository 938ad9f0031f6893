//! The rulebook's optional minority rule.

/// What a controller buys: nothing, the rest of a turn, or one action.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Minority {
    #[default]
    Off,
    Turn,
    Action,
}
