//! How a seat gives up a hold: it blends in a score that counts its own distance and nothing else.

use super::{UNIT, Weights};

/// The share that each round past a seat's patience adds, and that each point of its lead removes.
const SHARE_A_ROUND: i32 = UNIT / 2;
const SHARE_A_POINT: i32 = 48;
/// In an even standoff the two seats' scores differ by less than this.
const NOISE: i32 = 64;
const MOST_OVERDUE: u64 = 1000;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Racing {
    /// The racing score's share, from 0 to `UNIT`.
    share: i32,
    /// The distance that scores 0.
    even: i32,
}

impl Racing {
    pub const NONE: Racing = Racing { share: 0, even: 0 };

    /// For a player who thinks so many percent of the race alone.
    pub fn percent(percent: i32) -> Racing {
        Racing { share: UNIT * percent / 100, even: 0 }
    }

    /// For a seat that is `overdue` rounds past its patience. One that leads can wait, and gets none.
    pub(super) fn overdue(overdue: u64, lead: i32, rival_distance: i32) -> Option<Racing> {
        let share = SHARE_A_ROUND * overdue.min(MOST_OVERDUE) as i32
            - SHARE_A_POINT * (lead - NOISE).max(0);
        (share > 0).then_some(Racing { share: share.min(UNIT), even: rival_distance })
    }

    #[inline(always)]
    pub(super) fn is_none(self) -> bool {
        self.share == 0
    }

    /// Three of four of the `actions_left` are taken to gain a step.
    #[inline(always)]
    pub(super) fn blended(
        self,
        score: i32,
        distance: i32,
        actions_left: i32,
        weights: Weights,
    ) -> i32 {
        if self.is_none() {
            return score;
        }
        let quarter_steps = 4 * (self.even - distance) + 3 * actions_left;
        let racing = quarter_steps * (weights.own + weights.rival) / 4;
        score + (racing - score) * self.share / UNIT
    }
}
