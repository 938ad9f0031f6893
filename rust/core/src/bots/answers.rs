//! What a policy gives for a batch of games. A policy is a player outside the core.

use super::targets::{self, Target};
use crate::board::action::Action;
use crate::narrowed;
use crate::platform::rng::Rng;
use crate::rules::{GameState, IllegalAction, Variant};

/// One row for each game.
pub enum Answers {
    Ids(Vec<i64>),
    /// A weight for every id. A legal action is drawn in proportion, and the others are ignored.
    Weights(Vec<f32>),
}

#[derive(Debug, thiserror::Error)]
pub enum BadAnswer {
    #[error("action ids run from 0 to {1}, not {0}")]
    NoSuchAction(i64, usize),
    #[error(transparent)]
    Illegal(#[from] IllegalAction),
    #[error("the weights of the legal actions must be finite and not negative, and one above 0")]
    Weights,
}

/// The action with this id, if it is legal in `game`.
#[inline(always)]
pub fn checked<const N: usize, V: Variant>(
    id: i64,
    game: &GameState<N, V>,
) -> Result<Action, BadAnswer> {
    let slots = game.position().slots();
    let action = usize::try_from(id).ok().filter(|&slot| slot < slots).and_then(Action::from_slot);
    let action = action.ok_or(BadAnswer::NoSuchAction(id, slots - 1))?;
    if !game.choices().contains(action) {
        game.play(action)?;
    }
    Ok(action)
}

#[inline(always)]
fn weighted<'a>(
    weights: &'a [f32],
    row: usize,
    game: &GameState,
) -> impl Iterator<Item = (Action, f32)> + Clone + use<'a> {
    let weights = &weights[row * game.position().slots()..];
    game.choices().map(move |action| (action, weights[usize::from(action.slot())]))
}

impl Answers {
    #[inline(always)]
    pub fn action(&self, row: usize, game: &GameState, rng: &mut Rng) -> Result<Action, BadAnswer> {
        let weights = match self {
            Answers::Ids(ids) => return narrowed!(game, |game| checked(ids[row], &game)),
            Answers::Weights(weights) => weighted(weights, row, game),
        };
        let add = |(total, least): (f64, f32), (_, weight)| {
            (total + f64::from(weight), least.min(weight))
        };
        let (total, least) = weights.clone().fold((0.0, 0.0), add);
        if !(total.is_finite() && total > 0.0 && least >= 0.0) {
            return Err(BadAnswer::Weights);
        }
        let (goal, mut passed) = (total * rng.fraction(), 0.0);
        let mut running = weights.filter_map(|(action, weight)| {
            passed += f64::from(weight);
            (passed > goal).then_some(action)
        });
        running.next().ok_or(BadAnswer::Weights)
    }

    /// The policy target of a row from which `action` drew `planned`.
    pub(crate) fn target(&self, row: usize, game: &GameState, planned: Action) -> Target {
        match self {
            Answers::Ids(_) => targets::even(game.position(), [planned]),
            Answers::Weights(weights) => {
                targets::scaled(game.position(), weighted(weights, row, game))
            }
        }
    }
}
