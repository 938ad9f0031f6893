//! A position as bytes, from the mover's side. Seats come in the order in which they will move.
//!
//! 54 cells for each seat; 19 towers for each seat, with its target set; each seat's controllers;
//! then actions used, actions left, whether the turn is paid for, the mode, and the mover's seat.
//!
//! The standoff clock can follow: each seat's record; for each seat, whether it would win if the
//! clock ran out; and the turns on the clock, as a high and a low byte.

use std::array::from_fn;
use std::ops::Range;

use crate::board::action::{Action, Actions};
use crate::board::{CELL_BITS, CELLS, TOWERS, Tower};
use crate::rules::text::{NotationError, refuse};
use crate::rules::{
    CONTROLLERS, FULL_TURN, GameState, Limits, Minority, Position, SeatSetup, Setup,
};

const COUNTERS: usize = 5;

const fn position_size(players: usize) -> usize {
    players * (CELLS + TOWERS + 1) + COUNTERS
}

pub const fn size(players: usize, with_clock: bool) -> usize {
    position_size(players) + if with_clock { 2 * players + size_of::<u16>() } else { 0 }
}

/// Writes the low bits of `bits`, one to a byte, as two vectors of 32 that overlap.
#[inline(always)]
fn spread<const LEN: usize>(bits: u64, out: &mut [u8]) {
    for first in [0, LEN - 32] {
        let nibble = |i: usize| (bits >> first) as u32 >> (4 * i) & 15;
        let words: [u32; 8] = from_fn(|i| ((nibble(i) * 0x20_4081) & 0x0101_0101).to_le());
        out[..LEN][first..first + 32].copy_from_slice(bytemuck::bytes_of(&words));
    }
}

/// The bits of the cells in each row, and of the actions in each row of towers.
const CELL_RUNS: [Range<usize>; 6] = [2..9, 12..21, 22..33, 33..44, 45..54, 57..64];
const ACTION_RUNS: [Range<usize>; 5] = [2..8, 12..20, 22..32, 34..42, 46..53];

/// Closes the gaps between runs of bits.
#[inline(always)]
fn packed<const RUNS: usize>(bits: u64, runs: [Range<usize>; RUNS]) -> u64 {
    runs.iter()
        .rev()
        .fold(0, |word, run| word << run.len() | bits >> run.start & ((1 << run.len()) - 1))
}

#[inline(always)]
pub fn observe<const N: usize>(game: &GameState<N>, with_clock: bool, out: &mut [u8]) {
    observe_position(game.position(), out);
    if with_clock {
        observe_clock(game, &mut out[position_size(game.players())..]);
    }
}

#[inline(always)]
fn observe_clock<const N: usize>(game: &GameState<N>, out: &mut [u8]) {
    let (players, verdict) = (game.players(), game.standoff().verdict(game.progress()));
    for seat in game.position().seats() {
        let i = game.position().relative(seat).index();
        out[i] = game.progress().record(seat);
        out[players + i] = (verdict.winner == Some(seat)).into();
    }
    out[2 * players..][..2].copy_from_slice(&(game.clock().unwrap_or(0) as u16).to_be_bytes());
}

#[inline(always)]
fn observe_position<const N: usize>(position: &Position<N>, out: &mut [u8]) {
    let players = position.players();
    let (cells, rest) = out.split_at_mut(players * CELLS);
    let (targets, counters) = rest.split_at_mut(players * TOWERS);
    for seat in position.relative_seats() {
        let (i, placing) = (seat.index(), position.placing(seat));
        spread::<CELLS>(packed(placing.routers, CELL_RUNS), &mut cells[i * CELLS..]);
        targets[i * TOWERS..][..TOWERS].fill(0);
        targets[i * TOWERS + placing.target.index()] = 1;
        counters[i] = position.controllers_of(seat);
    }
    let (used, left) = (position.used as u8, position.actions_left() as u8);
    let last = [used, left, position.paid.into(), position.minority as u8, position.mover as u8];
    counters[players..players + COUNTERS].copy_from_slice(&last);
}

/// One byte for each action id.
#[inline(always)]
pub fn mask(actions: Actions, out: &mut [u8]) {
    spread::<{ Action::COUNT }>(packed(actions.0, ACTION_RUNS), out);
}

/// The game that has this observation. Its turn is the first that fits.
pub fn observed(bytes: &[u8], players: usize, limits: Limits) -> Result<GameState, NotationError> {
    let (cells, rest) = bytes.split_at(players * CELLS);
    let (targets, rest) = rest.split_at(players * TOWERS);
    let (controllers, rest) = rest.split_at(players);
    let (counters, clock) = rest.split_at(COUNTERS);
    let [used, left, paid, mode, mover] = from_fn(|i| u64::from(counters[i]));
    let minority = *[Minority::Turn, Minority::Action]
        .get(mode.wrapping_sub(1) as usize)
        .unwrap_or(&Minority::Off);
    let relative = |seat: usize| (seat + players - mover as usize % players) % players;
    let seat = |i: usize| {
        let taken = CELL_BITS.iter().zip(&cells[i * CELLS..]).filter(|&(_, &byte)| byte != 0);
        let target = Tower::all().zip(&targets[i * TOWERS..]).find(|&(_, &byte)| byte != 0);
        SeatSetup {
            routers: taken.fold(0, |routers, (bit, _)| routers | 1 << bit),
            target: target.map_or(Tower::L, |(tower, _)| tower),
            controllers: if minority == Minority::Off {
                0
            } else {
                controllers[i].min(CONTROLLERS)
            },
        }
    };
    let fits = |turn: &u64| used + left < FULL_TURN || (turn - 1) % players as u64 == mover;
    let turn = (used + left..).take(players).find(fits).unwrap_or(FULL_TURN);
    let seats = (0..players).map(relative).map(seat).collect();
    let position = Setup { seats, turn, used, minority, paid: paid != 0 }.validate()?;
    if position.occupied().count_ones() as usize != 6 * players {
        refuse!("two routers share a cell");
    }
    let mut game = GameState::new(position, limits);
    if let (Some(full), [.., high, low]) = (game.clock(), clock) {
        let mut progress = *game.progress();
        progress.stalled = full.saturating_sub(u16::from_be_bytes([*high, *low]).into());
        progress.leader = position.seats().find(|s| clock[players + relative(s.index())] != 0);
        (0..players).for_each(|seat| progress.records[seat] = clock[relative(seat)]);
        game = game.with_progress(progress);
    }
    let mut again = vec![0; bytes.len()];
    observe(&game, !clock.is_empty(), &mut again);
    match again.iter().zip(bytes).position(|(ours, theirs)| ours != theirs) {
        Some(place) => refuse!("byte {place} cannot be {} beside the others", bytes[place]),
        None => Ok(game),
    }
}
