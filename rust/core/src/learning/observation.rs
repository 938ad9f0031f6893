//! A position as bytes, from the mover's side. Seats come in the order in which they will move.
//!
//! 54 cells for each seat; 19 towers for each seat, with its target set; each seat's controllers;
//! then actions used, actions left, whether the turn is paid for, the mode, and the mover's seat.

use crate::action::{Action, Actions};
use crate::board::{CELLS, ROW_LENGTHS, TOWERS};
use crate::position::Position;

pub const fn size(players: usize) -> usize {
    players * (CELLS + TOWERS + 1) + 5
}

/// Writes the low bits of `bits`, one to a byte.
#[inline(always)]
fn spread<const LEN: usize>(bits: u64, out: &mut [u8]) {
    let mut bytes = [0; 64];
    for (i, word) in bytes.chunks_exact_mut(8).enumerate().take(LEN.div_ceil(8)) {
        word.copy_from_slice(&SPREAD[(bits >> (8 * i)) as usize & 255]);
    }
    out[..LEN].copy_from_slice(&bytes[..LEN]);
}

static SPREAD: [[u8; 8]; 256] = {
    let (mut table, mut i) = ([[0; 8]; 256], 0);
    while i < 8 * 256 {
        table[i / 8][i % 8] = ((i / 8) >> (i % 8)) as u8 & 1;
        i += 1;
    }
    table
};

/// Closes the gaps between runs of bits, given as (first bit, length).
#[inline(always)]
fn packed<const RUNS: usize>(bits: u64, runs: [(usize, usize); RUNS]) -> u64 {
    runs.iter()
        .rev()
        .fold(0, |word, &(first, length)| word << length | bits >> first & ((1 << length) - 1))
}

#[inline(always)]
pub fn observe(position: &Position, out: &mut [u8]) {
    let players = position.players();
    let (cells, rest) = out.split_at_mut(players * CELLS);
    let (targets, counters) = rest.split_at_mut(players * TOWERS);
    let rows =
        [0, 1, 2, 3, 4, 5].map(|row| (11 * row + (11 - ROW_LENGTHS[row]) / 2, ROW_LENGTHS[row]));
    for i in 0..players {
        spread::<CELLS>(packed(position.routers[i], rows), &mut cells[i * CELLS..]);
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
