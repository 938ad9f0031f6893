//! The standoff rule `nearest` makes a game a contest for the lowest record. This is how that stands.

use crate::rules::{Afterstate, GameState, Seat, Standoff, Variant};

/// The contest as one seat sees it.
#[derive(Clone, Copy)]
pub(crate) struct Clock {
    /// 1 if the clock would make the seat the winner, -1 if a rival, and otherwise 0.
    pub lead: i32,
    /// The turns until it does, and those on a full clock.
    pub left: u32,
    pub full: u32,
    pub own: Standing,
    /// The lowest pips and the lowest record among the rivals.
    pub rival: Standing,
}

#[derive(Clone, Copy)]
pub(crate) struct Standing {
    pub pips: u8,
    pub record: u8,
}

impl Clock {
    pub fn runs_under(standoff: Standoff) -> bool {
        matches!(standoff, Standoff::Nearest { .. })
    }

    /// For `seat` if the turn in `game` ends on `board`. Only `nearest` has such a clock.
    #[inline(always)]
    pub fn of<const N: usize, V: Variant>(
        game: &GameState<N, V>,
        board: &Afterstate<N, V>,
        seat: Seat,
    ) -> Option<Clock> {
        let standoff = Some(game.standoff()).filter(|&rule| Clock::runs_under(rule))?;
        let (full, pips) = (standoff.turns(game.players())?, board.all_pips());
        let progress = game.progress().after_pips(&pips, board.house());
        let [mut own, mut rival] = [Standing { pips: u8::MAX, record: u8::MAX }; 2];
        for (index, (pips, record)) in pips.into_iter().zip(progress.records).enumerate() {
            let handicap = board.house().handicap(index);
            let [pips, record] = [pips, record].map(|pips| pips.saturating_add(handicap));
            if index == seat.index() {
                own = Standing { pips, record };
            } else {
                rival = Standing { pips: rival.pips.min(pips), record: rival.record.min(record) };
            }
        }
        let lead =
            2 * i32::from(progress.leader == Some(seat)) - i32::from(progress.leader.is_some());
        let left = full.saturating_sub(progress.stalled);
        Some(Clock { lead, left, full, own, rival })
    }
}
