//! Counting action sequences, with no hashing.

use crate::action::{Action, Actions};
use crate::board::{ANCHORS, TOWERS};
use crate::cpu::fast;
use crate::narrowed;
use crate::position::{Minority, Position};
use crate::threads::{Stop, Stopped};

pub const MAX_DEPTH: u32 = 64;

/// Every rotation's code, and two of no action to fill the last vector.
const ROTATIONS: [u64; 40] = {
    let (mut codes, mut id) = ([0; 40], 0);
    while id < 2 * TOWERS {
        codes[id] = (ANCHORS[id / 2] as usize + id % 2) as u64;
        id += 1;
    }
    codes
};

/// The number of legal action sequences of exactly `depth` actions.
pub fn perft(position: &Position, depth: u32, stop: &Stop) -> Result<u64, Stopped> {
    narrowed!(position, |start| match start.minority {
        Minority::Off => count::<_, true>(&start, depth, stop),
        _ => count::<_, false>(&start, depth, stop),
    })
}

/// `PLAIN` tells the compiler that the minority rule is off.
fn count<const N: usize, const PLAIN: bool>(
    position: &Position<N>,
    depth: u32,
    stop: &Stop,
) -> Result<u64, Stopped> {
    fast!({
        let minority = if PLAIN { Minority::Off } else { position.minority };
        let position = Position { minority, ..*position };
        let mut total = 0;
        match depth {
            0 => total = 1,
            1 => total = position.legal_actions().len() as u64,
            3 => {
                for action in position.legal_actions().iter() {
                    total += count_pairs(&position.after(action));
                }
            }
            _ => {
                if depth >= 5 {
                    stop.check()?;
                }
                for action in position.legal_actions().iter() {
                    total += count::<N, PLAIN>(&position.after(action), depth - 1, stop)?;
                }
            }
        }
        Ok(total)
    })
}

/// Sequences of two actions. All first rotations are played side by side in SIMD lanes, and the
/// illegal ones then dropped, which is quicker than picking out the legal ones.
#[inline(always)]
fn count_pairs<const N: usize>(position: &Position<N>) -> u64 {
    let (legal, mut total) = (position.legal_actions(), 0);
    if legal.contains(Action::END) {
        total += position.after(Action::END).legal_actions().len() as u64;
    }
    total
        + if position.actions_left() == 1 {
            count_replies::<N, true>(position, legal)
        } else {
            count_replies::<N, false>(position, legal)
        }
}

/// `LAST` says that a rotation uses up the turn. If it wins, nobody has a reply either way.
#[inline(always)]
fn count_replies<const N: usize, const LAST: bool>(position: &Position<N>, legal: Actions) -> u64 {
    let mut total = 0;
    // An opaque length keeps this a loop, which the compiler vectorises more surely.
    for &code in std::hint::black_box(&ROTATIONS[..]) {
        let acted = position.acted_by_code(code);
        let next = if LAST { acted.handed_on() } else { acted };
        total += next.legal_actions().len() as u64 & (legal.0 >> (code & 63) & 1).wrapping_neg();
    }
    total
}
