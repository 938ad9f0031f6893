//! Counting action sequences, with no hashing. The last two actions are played in SIMD lanes.

use super::lanes::{LANES, Lanes, in_each_mode};
use super::{Minority, Position};
use crate::board::ALL_TOWERS;
use crate::board::action::Action;
use crate::narrowed;
use crate::platform::cpu::fast;
use crate::platform::threads::{Stop, Stopped};

pub const MAX_DEPTH: u32 = 64;

/// The number of legal action sequences of exactly `depth` actions.
pub fn perft(position: &Position, depth: u32, stop: &Stop) -> Result<u64, Stopped> {
    match depth {
        0 => Ok(1),
        1 => Ok(position.legal_actions().len() as u64),
        _ => narrowed!(position, |start| {
            let mut count = Count { lanes: Lanes::filled(&start), waiting: 1, total: 0 };
            if depth > 2 {
                count.waiting = 0;
                count.walk(&start, depth, stop)?;
            }
            count.flush(&start);
            Ok(count.total)
        }),
    }
}

struct Count<const N: usize> {
    /// The first `waiting` hold positions that are two actions from the end.
    lanes: Lanes<N>,
    waiting: usize,
    total: u64,
}

impl<const N: usize> Count<N> {
    fn walk(&mut self, position: &Position<N>, depth: u32, stop: &Stop) -> Result<(), Stopped> {
        if depth >= 5 {
            stop.check()?;
        }
        fast!({
            for action in position.legal_actions().iter() {
                let next = position.after(action);
                if depth > 3 {
                    self.walk(&next, depth - 1, stop)?;
                    continue;
                }
                self.lanes.set(self.waiting % LANES, &next);
                self.waiting += 1;
                if self.waiting == LANES {
                    self.flush(position);
                }
            }
            Ok(())
        })
    }

    #[inline(never)]
    fn flush(&mut self, position: &Position<N>) {
        let waiting = std::mem::take(&mut self.waiting);
        self.total += in_each_mode!(position, |rules| pairs(&self.lanes, waiting, rules));
    }
}

/// Sequences of two actions from the first `waiting` lanes. Each round, every lane turns its next
/// tower both ways.
#[inline(always)]
fn pairs<const N: usize>(lanes: &Lanes<N>, waiting: usize, rules: &Position<N>) -> u64 {
    let (mut towers, mut total, mut any) = ([0; LANES], 0, 0);
    for (lane, towers) in towers.iter_mut().enumerate() {
        let position = lanes.get(lane, rules);
        let legal = position.legal_actions().when(lane < waiting);
        total += position
            .left_by(&[])
            .handed_on()
            .legal_actions()
            .when(legal.contains(Action::END))
            .len() as u64;
        *towers = legal.0 & ALL_TOWERS;
        any |= *towers;
    }
    while std::mem::take(&mut any) != 0 {
        for (lane, towers) in towers.iter_mut().enumerate() {
            let (position, code) =
                (lanes.get(lane, rules), u64::from(towers.trailing_zeros()) & 62);
            for anticlockwise in 0..2 {
                let acted = position.acted_by_code(code | anticlockwise);
                // If the action wins, nobody has a reply either way.
                let next = if acted.actions_left() == 0 { acted.handed_on() } else { *acted };
                total += next.legal_actions().when(*towers != 0).len() as u64;
            }
            *towers &= towers.wrapping_sub(1);
            any |= *towers;
        }
    }
    total
}
