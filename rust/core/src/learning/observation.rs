//! A position as bytes, from the mover's side. Seats come in the order in which they will move.
//!
//! 54 cells for each seat; 19 towers for each seat, with its target set; each seat's controllers;
//! then actions used, actions left, whether the turn is paid for, the mode, and the mover's seat.

use crate::action::{Action, Actions};
use crate::board::{CELLS, TOWERS};
use crate::position::Position;

pub const fn size(players: usize) -> usize {
    players * (CELLS + TOWERS + 1) + 5
}

/// Writes the low bits of `bits`, one to a byte.
#[inline(always)]
fn spread<const LEN: usize>(bits: u64, out: &mut [u8]) {
    for i in 0..LEN.div_ceil(8) {
        // The last eight overlap those before, so that every store is a whole word.
        let first = (8 * i).min(LEN - 8);
        out[..LEN][first..first + 8].copy_from_slice(&SPREAD[(bits >> first) as usize & 255]);
    }
}

static SPREAD: [[u8; 8]; 256] = {
    let (mut table, mut i) = ([[0; 8]; 256], 0);
    while i < 8 * 256 {
        table[i / 8][i % 8] = ((i / 8) >> (i % 8)) as u8 & 1;
        i += 1;
    }
    table
};

const ROWS: [(usize, usize); 6] = [(2, 7), (12, 9), (22, 11), (33, 11), (45, 9), (57, 7)];

/// Closes the gaps between runs of bits, given as (first bit, length).
#[inline(always)]
fn packed<const RUNS: usize>(bits: u64, runs: [(usize, usize); RUNS]) -> u64 {
    runs.iter()
        .rev()
        .fold(0, |word, &(first, length)| word << length | bits >> first & ((1 << length) - 1))
}

#[inline(always)]
pub fn observe<const N: usize>(position: &Position<N>, out: &mut [u8]) {
    let players = position.players();
    let (cells, rest) = out.split_at_mut(players * CELLS);
    let (targets, counters) = rest.split_at_mut(players * TOWERS);
    for i in 0..players {
        spread::<CELLS>(packed(position.routers[i], ROWS), &mut cells[i * CELLS..]);
        spread::<TOWERS>(1 << position.target_at(i).index(), &mut targets[i * TOWERS..]);
        counters[i] = (position.controllers >> (2 * i) & 3) as u8;
    }
    let (used, left) = (position.used as u8, position.actions_left() as u8);
    let last = [used, left, position.paid.into(), position.minority as u8, position.mover as u8];
    counters[players..players + 5].copy_from_slice(&last);
}

/// One byte for each action id.
#[inline(always)]
pub fn mask(actions: Actions, out: &mut [u8]) {
    spread::<{ Action::COUNT }>(
        packed(actions.0, [(2, 6), (12, 8), (22, 10), (34, 8), (46, 7)]),
        out,
    );
}
