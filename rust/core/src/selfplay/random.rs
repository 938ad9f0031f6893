//! Random games side by side. One game's steps wait on each other; many games fill SIMD lanes.

use std::array::from_fn;
use std::ops::Range;

use super::{Games, Plan};
use crate::board::action::Action;
use crate::platform::cpu::{drawn_bits, fast};
use crate::platform::rng::Rng;
use crate::rules::lanes::{Column, LANES, Lanes, in_each_mode};
use crate::rules::{Crossing, GameState, Housed, Minority, Position, Variant};

/// A game that is over picks this code or a higher one, which moves nothing.
const OVER: u8 = 62;

/// Each lane's action codes, eight steps to a word.
pub(super) type Trace = Vec<Column>;

/// Plays one action in every game that goes on, and says whether there was one. Short loops beat
/// one long one, because the CPU then overlaps their rounds.
#[inline(always)]
fn step<const N: usize, V: Variant>(
    lanes: &mut Lanes<N>,
    rngs: &mut Column,
    rules: &Position<N, V>,
    start: &GameState<N, V>,
    played: &mut Column,
) -> bool {
    let (mut any, mut legal) = (0, [0; LANES]);
    for (lane, legal) in legal.iter_mut().enumerate() {
        *legal = start.at(lanes.get(lane, rules)).legal_actions().0;
        any |= *legal;
    }
    let mut codes = [0; LANES];
    for (code, state) in codes.iter_mut().zip(rngs) {
        let mut rng = Rng(*state);
        (*code, *state) = (rng.word(), rng.0);
    }
    if !drawn_bits(&legal, &mut codes) {
        codes = pick(&legal, &codes);
    }
    let mut closing = [0; LANES];
    for lane in 0..LANES {
        let acted = lanes.get(lane, rules).acted_by_code(codes[lane]);
        let closed = (legal[lane] != 0) & acted.is_closed_by(Action(codes[lane] as u8));
        closing[lane] = u64::from(closed).wrapping_neg();
        lanes.set(lane, &acted);
        played[lane] = played[lane] >> 8 | codes[lane] << 56;
    }
    lanes.hand_on(&closing, rules);
    any != 0
}

/// The codes that `Actions::pick` makes of each lane's random word. Rotations come in
/// pairs, so it finds the pair: first its byte, by running totals, and then by halving.
#[inline(always)]
fn pick(legal: &Column, words: &Column) -> Column {
    const BYTES: u64 = 0x0101_0101_0101_0101;
    let [mut totals, mut draws, mut skips, mut codes] = [[0; LANES]; 4];
    let pairs = |lane: usize| legal[lane] & (0x55 * BYTES);
    let nibbles = |lane| (pairs(lane) + (pairs(lane) >> 2)) & (0x33 * BYTES);
    for lane in 0..LANES {
        let bytes = (nibbles(lane) + (nibbles(lane) >> 4)) & (0x0f * BYTES);
        totals[lane] = bytes.wrapping_mul(BYTES);
        let count = 2 * (totals[lane] >> 56) - (legal[lane] >> Action::END.0);
        draws[lane] = ((words[lane] & 0xffff_ffff) * (count & 0xff)) >> 32;
    }
    for lane in 0..LANES {
        let skip = draws[lane] >> 1;
        // A byte keeps its top bit if the pairs up to it are all skipped.
        let passed = (((skip * BYTES) | (0x80 * BYTES)) - totals[lane]) & (0x80 * (BYTES >> 8));
        codes[lane] = 8 * u64::from(passed.count_ones());
        skips[lane] = skip - (totals[lane] << 8 >> codes[lane] & 0xff);
    }
    for lane in 0..LANES {
        let (mut skip, mut at) = (skips[lane], codes[lane]);
        for (counts, width) in [(nibbles(lane), 4), (pairs(lane), 2)] {
            let beyond = skip.wrapping_sub(counts >> (at & 63) & 3);
            if beyond as i64 >= 0 {
                (skip, at) = (beyond, at + width);
            }
        }
        codes[lane] = at | draws[lane] & 1;
    }
    codes
}

/// Lanes keep no riders and no records of pips, and share one mode and one last turn.
fn fit_in_lanes(plan: &Plan, numbers: Range<u64>) -> bool {
    let shared = |number| {
        let position = plan.start(number).position();
        (position.minority(), position.turn())
    };
    let first = shared(numbers.start);
    !plan.starts[0].is_advanced()
        && plan.starts[0].clock().is_none()
        && numbers.into_iter().all(|other| shared(other) == first)
}

/// Plays up to [`LANES`] games.
pub(super) fn play<const N: usize, V: Variant>(
    plan: &Plan,
    numbers: Range<u64>,
    trace: &mut Trace,
    games: &mut Games,
) {
    if !fit_in_lanes(plan, numbers.clone()) {
        one_by_one::<N, V>(plan, numbers, games);
    } else if plan.starts[0].house().is_rulebook() {
        in_lanes::<Crossing>(plan, numbers, trace, games);
    } else {
        in_lanes::<Housed>(plan, numbers, trace, games);
    }
    if plan.marks_random {
        games.random.resize(games.actions.len(), 1);
    }
}

/// With room for just as many seats as the games have.
fn in_lanes<V: Variant>(plan: &Plan, numbers: Range<u64>, trace: &mut Trace, games: &mut Games) {
    let play = [
        play_as::<1, V>,
        play_as::<2, V>,
        play_as::<3, V>,
        play_as::<4, V>,
        play_as::<5, V>,
        play_as::<6, V>,
    ];
    play[plan.bots.len() - 1](plan, numbers, trace, games)
}

fn one_by_one<const N: usize, V: Variant>(plan: &Plan, numbers: Range<u64>, games: &mut Games) {
    fast!(for number in numbers {
        let mut game = plan.start(number).resized::<N, V>();
        let mut rng = Rng::new(plan.seed, number);
        while !game.is_over() {
            let action = game.choices().pick(&mut rng);
            games.actions.push(action.slot());
            game = game.stepped(action);
        }
        games.close(number, &game, false);
    });
}

fn play_as<const N: usize, V: Variant>(
    plan: &Plan,
    numbers: Range<u64>,
    trace: &mut Trace,
    games: &mut Games,
) {
    let start = &plan.start(numbers.start).resized::<N, V>();
    let mut rngs = from_fn(|lane| Rng::new(plan.seed, numbers.start + lane as u64).0);
    let mut lanes = Lanes::filled(start.position());
    for (lane, number) in numbers.clone().enumerate() {
        lanes.set(lane, &plan.start(number).position().resized::<N, V>());
    }
    trace.clear();
    in_each_mode!(start.position(), |rules| {
        let rules = &Position { players: N as u8, ..*rules };
        let (mut played, mut going) = ([0; LANES], true);
        while going {
            for _ in 0..8 {
                going = step(&mut lanes, &mut rngs, rules, start, &mut played);
            }
            trace.push(played);
        }
    });
    fast!(for (lane, number) in numbers.enumerate() {
        let first = games.actions.len();
        games.actions.extend(trace.iter().flat_map(|played| played[lane].to_le_bytes()));
        let length = games.actions[first..].partition_point(|&code| code < OVER);
        games.actions.truncate(first + length);
        games.actions[first..].iter_mut().for_each(|code| *code = Action(*code).id());
        games.close(number, &start.at(lanes.get(lane, start.position())), false);
    });
}
