//! Choosing a turn, and giving up a hold.
//!
//! Under the rulebook two good players can each hold a router of the other for ever. A search
//! that is given a patience begins to race once that is over, unless it leads.

use super::frame::canonical;
use super::{Query, SearchOptions, SeenBoards, Workers, search};
use crate::board::action::Turn;
use crate::distance;
use crate::eval::{DECIDED, Racing};
use crate::platform::rng::Rng;
use crate::platform::threads::{Stop, Stopped};
use crate::rules::{GameState, Variant};

pub struct Choice {
    pub turn: Turn,
    /// The mover's chance with its best turn, if the bot has an opinion.
    pub chance: Option<f32>,
    /// Whether the bot gave up a hold: it raced, and so left its best turn unplayed.
    pub yielded: bool,
    /// A bit for each action of the turn that was drawn at random, the first lowest.
    pub random: u8,
}

/// Which round past the search's patience this is, from 1.
fn overdue<const N: usize, V: Variant>(
    game: &GameState<N, V>,
    options: &SearchOptions,
) -> Option<u64> {
    let rounds = game.turns_played() / game.players() as u64;
    Some(rounds.checked_sub(options.patience_in(game)?)? + 1)
}

/// The turn of the bot `search` in a game that is not over.
pub(crate) fn choose<const N: usize, V: Variant>(
    game: &GameState<N, V>,
    seen: &SeenBoards,
    options: &SearchOptions,
    rng: &mut Rng,
    workers: &mut Workers,
    stop: &Stop,
) -> Result<Choice, Stopped> {
    distance::prepare(game.position(), stop)?;
    let symmetry = canonical(game.position(), rng);
    let query = Query { game, seen: seen.view(), lines: 1, played: None, varies: true };
    let racing = overdue(game, options)
        .and_then(|round| workers.racing(&game.transformed(symmetry), options, round));
    // A seat that races searches twice, so that its chance and `yielded` are true.
    let options = &if racing.is_some() { options.with_half_the_time() } else { options.clone() };
    let mut racing_rng = *rng;
    let best =
        search(query, symmetry, options, Racing::NONE, rng, workers, stop)?.lines.swap_remove(0);
    let (mut turn, mut yielded) = (best.principal_variation[0].clone(), false);
    if let Some(racing) = racing.filter(|_| best.score < DECIDED) {
        let raced = search(query, symmetry, options, racing, &mut racing_rng, workers, stop)?;
        let raced = &raced.lines[0].principal_variation[0];
        let board = |turn: &Turn| game.position().left_by(turn).state_key();
        if board(raced) != board(&turn) {
            (turn, yielded) = (raced.clone(), true);
        }
    }
    Ok(Choice { turn, chance: Some(best.chances.share), yielded, random: 0 })
}
