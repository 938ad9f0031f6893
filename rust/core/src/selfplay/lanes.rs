//! Random games side by side. One game's steps wait on each other; many games fill SIMD lanes.
//!
//! The rules are the scalar ones of [`Position`]: the compiler vectorises the loop over games.

use std::array::from_fn;
use std::ops::Range;

use super::{Games, Settings};
use crate::action::{Action, Actions};
use crate::cpu::fast;
use crate::position::{Minority, Position};
use crate::rng::Rng;

pub(super) const LANES: usize = 32;

/// Each step's action in each lane.
pub(super) type Trace = Vec<[u8; LANES]>;

type Column = [u64; LANES];

#[repr(align(64))]
struct Lanes<const N: usize> {
    routers: [Column; N],
    homes: [Column; N],
    controllers: Column,
    turn: Column,
    used: Column,
    mover: Column,
    paid: Column,
    rng: Column,
    steps: Column,
}

impl<const N: usize> Lanes<N> {
    #[inline(always)]
    fn get(&self, lane: usize, rules: &Position<N>) -> Position<N> {
        Position {
            routers: from_fn(|i| self.routers[i][lane]),
            homes: from_fn(|i| self.homes[i][lane]),
            controllers: self.controllers[lane],
            turn: self.turn[lane],
            used: self.used[lane],
            mover: self.mover[lane],
            paid: self.paid[lane] != 0,
            ..*rules
        }
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, position: &Position<N>) {
        for i in 0..N {
            (self.routers[i][lane], self.homes[i][lane]) = (position.routers[i], position.homes[i]);
        }
        (self.controllers[lane], self.paid[lane]) = (position.controllers, position.paid.into());
        (self.turn[lane], self.used[lane]) = (position.turn, position.used);
        self.mover[lane] = position.mover;
    }

    /// Plays one action in every game that goes on, and says whether there was one. Three short
    /// loops beat one long one, because the CPU then overlaps their rounds.
    #[inline(always)]
    fn step(&mut self, rules: &Position<N>, last_turn: u64, played: &mut [u8; LANES]) -> bool {
        let (mut any, mut legal, mut codes) = (0, [0; LANES], [0; LANES]);
        for (lane, legal) in legal.iter_mut().enumerate() {
            let position = self.get(lane, rules);
            *legal = position.legal_actions().when(position.turn as i64 <= last_turn as i64).0;
            self.steps[lane] += u64::from(*legal != 0);
            any |= *legal;
        }
        for lane in 0..LANES {
            let mut rng = Rng(self.rng[lane]);
            codes[lane] = Actions(legal[lane]).pick_code(&mut rng);
            self.rng[lane] = rng.0;
        }
        for lane in 0..LANES {
            // A game that is over picks code 63, which moves nothing, and is never handed on.
            let acted = self.get(lane, rules).acted_by_code(codes[lane]);
            let closed = (legal[lane] != 0) & acted.is_closed_by(Action(codes[lane] as u8));
            self.set(lane, &if closed { acted.handed_on() } else { acted });
        }
        *played = codes.map(|code| Action(code as u8).id());
        any != 0
    }
}

/// Plays up to [`LANES`] games.
pub(super) fn play<const N: usize>(
    settings: &Settings,
    start: &Position<N>,
    numbers: Range<u64>,
    trace: &mut Trace,
    games: &mut Games,
) {
    let zero = [0; LANES];
    let rng = from_fn(|lane| Rng::new(settings.seed, numbers.start + lane as u64).0);
    let (routers, homes, steps) = ([zero; N], [zero; N], zero);
    let (controllers, turn, used, mover, paid) = (zero, zero, zero, zero, zero);
    let mut lanes = Lanes { routers, homes, controllers, turn, used, mover, paid, rng, steps };
    (0..LANES).for_each(|lane| lanes.set(lane, start));
    let last_turn = start.last_turn(settings.max_turns);
    trace.resize(4 * settings.max_turns as usize + 1, [0; LANES]);
    // The mode is spelt out so that each gets a loop of its own, with no branch in it.
    macro_rules! under {
        ($minority:expr) => {
            fast!(for played in trace.iter_mut() {
                if !lanes.step(&Position { minority: $minority, ..*start }, last_turn, played) {
                    break;
                }
            })
        };
    }
    match start.minority {
        Minority::Off => under!(Minority::Off),
        Minority::Turn => under!(Minority::Turn),
        Minority::Action => under!(Minority::Action),
    }
    for lane in 0..LANES.min((numbers.end - numbers.start) as usize) {
        games.actions.extend(trace[..lanes.steps[lane] as usize].iter().map(|played| played[lane]));
        games.close(start, &lanes.get(lane, start));
    }
}
