//! Why two games of one bot differ. An evaluation that never ties would play the same game from
//! every seed. So in a game's first rounds each turn has a small handicap that the seed decides,
//! and the bot plays one of the turns that are nearly as good as its best.

use crate::eval::{Evaluator, UNIT};
use crate::platform::rng::{Rng, mix};
use crate::rules::{Afterstate, GameState, Variant};

// At 500 nodes a turn, these cost 2 Elo (95% interval: a loss of 10 to a gain of 6).
const ROUNDS: u64 = 6;
/// For a network, about three points of winning chance.
const LEARNED_MARGIN: i32 = UNIT / 8;
/// The hand-made scores go in steps of about this size, so a smaller margin would only break ties.
const HAND_MARGIN: i32 = 100;

#[derive(Clone, Copy, Default)]
pub(crate) struct Variety {
    salt: u64,
    /// Every handicap is below this.
    margin: u32,
}

impl Variety {
    pub fn new<const N: usize, V: Variant>(
        game: &GameState<N, V>,
        evaluator: &Evaluator,
        rng: &mut Rng,
    ) -> Variety {
        Variety::below(if evaluator.is_learned() { LEARNED_MARGIN } else { HAND_MARGIN }, game, rng)
    }

    pub fn below<const N: usize, V: Variant>(
        margin: i32,
        game: &GameState<N, V>,
        rng: &mut Rng,
    ) -> Variety {
        let turns = ROUNDS * game.players() as u64;
        // A late position with no past may be any turn of a long game.
        let is_early = game.position().turn() <= turns || (1..turns).contains(&game.turns_played());
        let margin = if is_early && game.players() > 1 { margin as u32 } else { 0 };
        Variety { salt: mix(rng.draw()), margin }
    }

    /// What it costs to end the turn on `board`.
    #[inline(always)]
    pub fn handicap<const N: usize, V: Variant>(self, board: &Afterstate<N, V>) -> i32 {
        (((mix(self.salt ^ board.state_key()) >> 32) * u64::from(self.margin)) >> 32) as i32
    }
}
