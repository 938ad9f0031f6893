//! A position as bytes, from the mover's side. Seats come in the order in which they will move.
//!
//! 54 cells for each seat; 19 towers for each seat, with its target set; each seat's controllers;
//! then actions used, actions left, whether the turn is paid for, the mode, and the mover's seat.
//!
//! In Crossing Advanced, 54 cells follow with the riders on routers, and 19 towers for each seat
//! with its claims.
//!
//! The standoff clock can follow: each seat's record; for each seat, whether it would win if the
//! clock ran out; and the turns on the clock, as a high and a low byte.

use std::array::from_fn;
use std::ops::Range;

use crate::board::action::Action;
use crate::board::{CELL_BITS, CELLS, TOWERS, Tower};
use crate::rules::text::{NotationError, refuse};
use crate::rules::{
    Choices, GameState, Minority, Position, Riders, Rules, Seat, SeatSetup, Setup, Variant,
};

const COUNTERS: usize = 5;

/// What the length of an observation, and of a mask, depends on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    pub players: usize,
    pub is_advanced: bool,
}

impl Shape {
    #[inline(always)]
    pub fn of<const N: usize, V: Variant>(position: &Position<N, V>) -> Shape {
        Shape { players: position.players(), is_advanced: position.is_advanced() }
    }

    #[inline(always)]
    pub fn slots(self) -> usize {
        if self.is_advanced { Action::SLOTS } else { Action::COUNT }
    }
}

#[inline(always)]
pub const fn size(Shape { players, is_advanced }: Shape, with_clock: bool) -> usize {
    players * (CELLS + TOWERS + 1)
        + COUNTERS
        + if is_advanced { CELLS + players * TOWERS } else { 0 }
        + if with_clock { 2 * players + size_of::<u16>() } else { 0 }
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
pub fn observe<const N: usize, V: Variant>(
    game: &GameState<N, V>,
    with_clock: bool,
    out: &mut [u8],
) {
    observe_position(game.position(), out);
    let shape = Shape::of(game.position());
    if shape.is_advanced {
        observe_riders(
            game.position(),
            &mut out[size(Shape { is_advanced: false, ..shape }, false)..],
        );
    }
    if with_clock {
        observe_clock(game, &mut out[size(shape, false)..]);
    }
}

#[inline(always)]
fn observe_riders<const N: usize, V: Variant>(position: &Position<N, V>, out: &mut [u8]) {
    spread::<CELLS>(packed(position.variant.riders().mounted, CELL_RUNS), out);
    out[CELLS..][..position.players() * TOWERS].fill(0);
    for seat in position.seats() {
        let towers = &mut out[CELLS + position.relative(seat).index() * TOWERS..];
        position.claimed(seat).for_each(|tower| towers[tower.index()] = 1);
    }
}

#[inline(always)]
fn observe_clock<const N: usize, V: Variant>(game: &GameState<N, V>, out: &mut [u8]) {
    let (players, verdict) = (game.players(), game.standoff().verdict(game.progress()));
    for seat in game.position().seats() {
        let i = game.position().relative(seat).index();
        out[i] = game.progress().record(seat);
        out[players + i] = (verdict.winner == Some(seat)).into();
    }
    out[2 * players..][..2].copy_from_slice(&(game.clock().unwrap_or(0) as u16).to_be_bytes());
}

#[inline(always)]
fn observe_position<const N: usize, V: Variant>(position: &Position<N, V>, out: &mut [u8]) {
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

/// One byte for each slot. `out` is just so long.
#[inline(always)]
pub fn mask<V: Variant>(choices: Choices<V>, out: &mut [u8]) {
    spread::<{ Action::COUNT }>(packed(choices.plain.0, ACTION_RUNS), out);
    if V::HAS_RIDERS {
        for (word, out) in choices.rides.into_iter().zip(out[Action::COUNT..].chunks_exact_mut(64))
        {
            spread::<64>(word, out);
        }
    }
}

/// The game that has this observation, under the house rules and limits of `rules`. Its turn is the
/// first that fits.
pub fn observed(bytes: &[u8], shape: Shape, rules: Rules) -> Result<GameState, NotationError> {
    let (players, Rules { house, limits, .. }) = (shape.players, rules);
    let (cells, rest) = bytes.split_at(players * CELLS);
    let (targets, rest) = rest.split_at(players * TOWERS);
    let (controllers, rest) = rest.split_at(players);
    let (counters, clock) = (&rest[..COUNTERS], &bytes[size(shape, false)..]);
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
            controllers: controllers[i].min(house.controllers_under(minority)),
        }
    };
    let first = (used + left + 1).saturating_sub(house.opening.into()).max(1);
    let fits =
        |turn: &u64| used + left < house.actions.into() || (turn - 1) % players as u64 == mover;
    let turn = (first..).take(players).find(fits).unwrap_or(first);
    let seats = (0..players).map(relative).map(seat).collect();
    let mut riders = Riders::default();
    if shape.is_advanced {
        let (mounted, claims) = rest[COUNTERS..].split_at(CELLS);
        let taken = |cell: &usize| {
            mounted[*cell] != 0 && (0..players).any(|i| cells[i * CELLS + cell] != 0)
        };
        riders = Riders::in_play()
            .carried((0..CELLS).filter(taken).map(|cell| 1 << CELL_BITS[cell]).sum());
        for seat in 0..players {
            let towers = Tower::all().zip(&claims[relative(seat) * TOWERS..]);
            towers
                .filter(|&(_, &byte)| byte != 0)
                .for_each(|(tower, _)| riders.set_owner(tower, Seat::from_index(seat)));
        }
    }
    let position =
        Setup { seats, turn, used, minority, paid: paid != 0, riders, house }.validate()?;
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
