//! The hand-made evaluation: the race, the controllers and the standoff clock.

use super::{Clock, Distances, UNIT, Weights};
use crate::rules::{Afterstate, RelativeSeat, Seat, Variant};

/// The weights that did best in matches.
pub const HAND: Weights = Weights { own: 90, rival: 110 };
/// A guess: about a step and a half.
const CONTROLLER: i32 = 130;
/// Half of the standard crossing. Two seats at this distance score 0.
const MIDWAY: i32 = 12;

// Tuned by SPSA, on two seats under `nearest:10`. The optimum is flat.
/// For being the seat that the clock would make the winner, and more as the clock runs down. So a
/// seat that would lose on the clock comes to prefer any risk that may bring a new record.
const LEAD: i32 = 45;
const LEAD_AS_THE_CLOCK_ENDS: i32 = 230;
/// For each pip by which the seat is ahead of its best rival: in records, and on this board.
const RECORD_PIP: i32 = 10;
const PIP: i32 = 25;

#[inline(always)]
pub(super) fn score<const N: usize, V: Variant>(
    weights: Weights,
    board: &Afterstate<N, V>,
    seat: RelativeSeat,
    Distances { own, rival }: Distances,
) -> i32 {
    let [held, most] = board.controller_balance(seat);
    let tempo =
        if seat == RelativeSeat::MOVER { -1 } else { i32::from(seat == RelativeSeat::NEXT) };
    weights.score(Distances { own: own - MIDWAY, rival: rival - MIDWAY })
        + CONTROLLER * (i32::from(held) - i32::from(most))
        + tempo * (weights.own + weights.rival)
}

/// How much higher a search of two seats scores if its last turn is the root seat's own. The score
/// makes up for only half of what a turn gains, because the search plays worse with more.
pub(super) fn last_turn_bias(weights: Weights) -> i32 {
    2 * (weights.own + weights.rival)
}

#[inline(always)]
pub(super) fn clock_bonus(Clock { lead, left, full, own, rival }: Clock) -> i32 {
    let elapsed = UNIT * (full - left) as i32 / full as i32;
    lead * (LEAD + LEAD_AS_THE_CLOCK_ENDS * elapsed / UNIT)
        + RECORD_PIP * (i32::from(rival.record) - i32::from(own.record))
        + PIP * (i32::from(rival.pips) - i32::from(own.pips))
}

/// Guesses: a rider that can still capture, and one that locks the tower of another seat's target.
const MOUNTED: i32 = 30;
const LOCKED_TARGET: i32 = 150;

/// For an evaluation that has not learned about riders.
#[inline(always)]
pub(super) fn rider_bonus<const N: usize, V: Variant>(board: &Afterstate<N, V>, seat: Seat) -> i32 {
    let worth = |seat| {
        let is_locked = board.claimant(board.target(seat)).is_some_and(|owner| owner != seat);
        MOUNTED * board.mounted(seat).count_ones() as i32 - LOCKED_TARGET * i32::from(is_locked)
    };
    worth(seat) - board.rivals(seat).map(worth).max().unwrap_or(0)
}
