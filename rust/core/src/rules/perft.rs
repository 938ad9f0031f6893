//! Counting action sequences, with no hashing. The last two actions are played in SIMD lanes.

use super::lanes::{LANES, Lanes, in_each_mode};
use super::{Crossing, Housed, MAX_PLAYERS, Minority, Position, Variant};
use crate::board::action::Action;
use crate::board::{ALL_TOWERS, TOWERS};
use crate::platform::threads::{Stop, Stopped};

pub const MAX_DEPTH: u32 = 64;

/// The number of legal action sequences of exactly `depth` actions.
pub fn perft(position: &Position, depth: u32, stop: &Stop) -> Result<u64, Stopped> {
    match depth {
        0 => Ok(1),
        1 => Ok(position.choices().size() as u64),
        _ if position.is_advanced() => {
            stop.check()?;
            position.choices().map(|action| perft(&position.after(action), depth - 1, stop)).sum()
        }
        _ => match (position.house().is_rulebook(), position.players()) {
            (true, 2) => in_lanes::<2, Crossing>(position.resized(), depth, stop),
            (true, _) => in_lanes::<MAX_PLAYERS, Crossing>(position.resized(), depth, stop),
            (false, 2) => in_lanes::<2, Housed>(position.resized(), depth, stop),
            (false, _) => in_lanes::<MAX_PLAYERS, Housed>(position.resized(), depth, stop),
        },
    }
}

fn in_lanes<const N: usize, V: Variant>(
    start: Position<N, V>,
    depth: u32,
    stop: &Stop,
) -> Result<u64, Stopped> {
    let empty = || Queue { lanes: Lanes::filled(&start), waiting: 0 };
    let mut count = Count { queues: (0..QUEUES).map(|_| empty()).collect(), total: 0 };
    if depth > 2 {
        count.walk(&start, depth, stop)?;
    } else {
        count.add(&start);
    }
    (0..QUEUES).for_each(|queue| count.flush(queue, &start));
    Ok(count.total)
}

/// Positions share a queue if they have as many towers to turn, and if a rotation ends the turn in
/// all or in none of them. Then no lane waits for another.
const QUEUES: usize = 2 * (TOWERS + 1);

/// The first `waiting` lanes hold positions that are two actions from the end.
struct Queue<const N: usize> {
    lanes: Lanes<N>,
    waiting: usize,
}

struct Count<const N: usize> {
    queues: Vec<Queue<N>>,
    total: u64,
}

impl<const N: usize> Count<N> {
    fn walk<V: Variant>(
        &mut self,
        position: &Position<N, V>,
        depth: u32,
        stop: &Stop,
    ) -> Result<(), Stopped> {
        if depth >= 5 {
            stop.check()?;
        }
        in_each_mode!(position, |position| {
            for action in position.legal_actions().iter() {
                let next = position.after(action);
                if depth > 3 {
                    self.walk(&next, depth - 1, stop)?;
                } else {
                    self.add(&next);
                }
            }
            Ok(())
        })
    }

    #[inline(always)]
    fn add<V: Variant>(&mut self, position: &Position<N, V>) {
        let towers = position.legal_actions().len() / 2;
        let number = 2 * towers + usize::from(position.actions_left() == 1);
        let queue = &mut self.queues[number];
        queue.lanes.set(queue.waiting % LANES, position);
        queue.waiting += 1;
        if queue.waiting == LANES {
            self.flush(number, position);
        }
    }

    #[inline(never)]
    fn flush<V: Variant>(&mut self, number: usize, position: &Position<N, V>) {
        let Queue { lanes, waiting } = &mut self.queues[number];
        let (waiting, towers) = (std::mem::take(waiting), number / 2);
        self.total += match number % 2 {
            _ if waiting == 0 => 0,
            0 => in_each_mode!(position, |rules| pairs(lanes, waiting, towers, false, rules)),
            _ => in_each_mode!(position, |rules| pairs(lanes, waiting, towers, true, rules)),
        };
    }
}

/// Sequences of two actions from the first `waiting` lanes. In each of the `rounds`, every lane
/// turns its next tower both ways.
#[inline(always)]
fn pairs<const N: usize, V: Variant>(
    lanes: &Lanes<N>,
    waiting: usize,
    rounds: usize,
    ends_turn: bool,
    rules: &Position<N, V>,
) -> u64 {
    let (mut towers, mut totals) = ([0; LANES], [0; LANES]);
    for lane in 0..LANES {
        let position = lanes.get(lane, rules);
        let (legal, passed) = (position.legal_actions(), position.left_by(&[]).handed_on());
        totals[lane] = passed.legal_actions().when(legal.contains(Action::END)).len() as u64;
        towers[lane] = legal.0 & ALL_TOWERS;
    }
    for _ in 0..rounds {
        for lane in 0..LANES {
            let (position, at) =
                (lanes.get(lane, rules), towers[lane] & towers[lane].wrapping_neg());
            // A loop over both ways could stay a loop, and only an innermost one is vectorised.
            totals[lane] += replies(&position, at, false, ends_turn);
            totals[lane] += replies(&position, at, true, ends_turn);
            towers[lane] ^= at;
        }
    }
    totals[..waiting].iter().sum()
}

#[inline(always)]
fn replies<const N: usize, V: Variant>(
    position: &Position<N, V>,
    at: u64,
    anticlockwise: bool,
    ends_turn: bool,
) -> u64 {
    let acted = position.acted_at(at, anticlockwise);
    // If the action wins, nobody has a reply either way.
    let next = if ends_turn { acted.handed_on() } else { *acted };
    next.legal_actions().len() as u64
}
