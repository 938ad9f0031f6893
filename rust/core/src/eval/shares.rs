//! Each seat's expected share of a game, as training and the search for several seats count it.

use super::{Fit, UNIT};

/// By seat. They add up to 1.
pub(crate) type Shares<const N: usize> = [f32; N];

/// No share is taken to be nearer to 0 or 1, so that it has a score.
const EPSILON: f32 = 1e-4;

/// What a network's score stands for.
pub(crate) fn share_of(score: i32, players: usize) -> f32 {
    Fit::plain(players).chances(score, players).win
}

pub(crate) fn score_of(share: f32, players: usize) -> i32 {
    let share = share.clamp(EPSILON, 1.0 - EPSILON);
    ((libm::logf(share / (1.0 - share)) - Fit::plain(players).win) * UNIT as f32) as i32
}

/// Shares in the same proportions as `parts`.
pub(crate) fn normalised<const N: usize>(parts: [f32; N]) -> Shares<N> {
    let sum: f32 = parts.iter().sum();
    parts.map(|part| part / sum.max(f32::MIN_POSITIVE))
}
