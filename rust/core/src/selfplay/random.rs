//! Random games side by side. One game's steps wait on each other; many games fill SIMD lanes.

use std::array::from_fn;
use std::ops::Range;

use super::{Games, Settings};
use crate::action::{Action, Actions};
use crate::lanes::{Column, LANES, Lanes, in_each_mode};
use crate::position::{Minority, Position};
use crate::rng::Rng;

/// Each step's action in each lane.
pub(super) type Trace = Vec<[u8; LANES]>;

struct Crowd<const N: usize> {
    lanes: Lanes<N>,
    rng: Column,
    steps: Column,
}

impl<const N: usize> Crowd<N> {
    /// Plays one action in every game that goes on, and says whether there was one. Three short
    /// loops beat one long one, because the CPU then overlaps their rounds.
    #[inline(always)]
    fn step(&mut self, rules: &Position<N>, last_turn: u64, played: &mut [u8; LANES]) -> bool {
        let (mut any, mut legal, mut codes) = (0, [0; LANES], [0; LANES]);
        for (lane, legal) in legal.iter_mut().enumerate() {
            let position = self.lanes.get(lane, rules);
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
            let acted = self.lanes.get(lane, rules).acted_by_code(codes[lane]);
            let closed = (legal[lane] != 0) & acted.is_closed_by(Action(codes[lane] as u8));
            self.lanes.set(lane, &if closed { acted.handed_on() } else { acted });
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
    let rng = from_fn(|lane| Rng::new(settings.seed, numbers.start + lane as u64).0);
    let mut crowd = Crowd { lanes: Lanes::filled(start), rng, steps: [0; LANES] };
    let last_turn = start.last_turn(settings.max_turns);
    trace.resize(4 * settings.max_turns as usize + 1, [0; LANES]);
    in_each_mode!(start, |rules| for played in trace.iter_mut() {
        if !crowd.step(rules, last_turn, played) {
            break;
        }
    });
    for lane in 0..LANES.min((numbers.end - numbers.start) as usize) {
        games.actions.extend(trace[..crowd.steps[lane] as usize].iter().map(|played| played[lane]));
        games.close(start, &crowd.lanes.get(lane, start));
    }
}
