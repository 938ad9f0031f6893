//! What the standoff rule `nearest` adds to a board's score. A seat that would lose on the clock
//! scores worse with every turn, so it comes to prefer any risk that may bring a new record.

use super::UNIT;
use crate::rules::{Afterstate, GameState, Seat};

// Tuned by SPSA, on two seats under `nearest:10`. The optimum is flat.
/// For being the seat that the clock would make the winner, and more as the clock runs down.
const LEAD: i32 = 45;
const LEAD_AS_THE_CLOCK_ENDS: i32 = 230;
/// For each pip by which the seat is ahead of its best rival: in records, and on this board.
const RECORD_PIP: i32 = 10;
const PIP: i32 = 25;

/// The bonus for `seat` if the turn in `game` ends on `board`. The full clock has `turns`.
#[inline(always)]
pub(super) fn bonus<const N: usize>(
    game: &GameState<N>,
    board: &Afterstate<N>,
    seat: Seat,
    turns: u32,
) -> i32 {
    let progress = game.progress().after(board);
    let elapsed = UNIT * progress.stalled as i32 / turns as i32;
    let (mut rival_record, mut rival_pips) = (u8::MAX, u8::MAX);
    for rival in board.rivals(seat) {
        rival_record = rival_record.min(progress.record(rival));
        rival_pips = rival_pips.min(board.pips(rival));
    }
    let lead = i32::from(game.standoff().verdict(&progress).sign_for(seat));
    lead * (LEAD + LEAD_AS_THE_CLOCK_ENDS * elapsed / UNIT)
        + RECORD_PIP * (i32::from(rival_record) - i32::from(progress.record(seat)))
        + PIP * (i32::from(rival_pips) - i32::from(board.pips(seat)))
}
