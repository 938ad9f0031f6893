//! Counting action sequences, with no hashing.

use crate::action::Action;
use crate::board::ALL_TOWERS;
use crate::cpu::fast;
use crate::narrowed;
use crate::position::{Minority, Position};
use crate::threads::{Stop, Stopped};

pub const MAX_DEPTH: u32 = 64;
const LANES: usize = 8;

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

/// Sequences of two actions, with the first action's towers side by side in SIMD lanes.
#[inline(always)]
fn count_pairs<const N: usize>(position: &Position<N>) -> u64 {
    let legal = position.legal_actions();
    let (mut towers, mut total) = (legal.0 & ALL_TOWERS, 0);
    if legal.contains(Action::END) {
        total += position.after(Action::END).legal_actions().len() as u64;
    }
    while towers != 0 {
        let mut anchors = [0; LANES];
        for anchor in &mut anchors {
            *anchor = u64::from(towers.trailing_zeros());
            towers &= towers.wrapping_sub(1);
        }
        // An opaque length keeps this a loop, which the compiler vectorises more surely.
        for &anchor in &anchors[..std::hint::black_box(LANES)] {
            let replies = replies(position, anchor, 0) + replies(position, anchor, 1);
            total += if anchor < 64 { replies } else { 0 };
        }
    }
    total
}

#[inline(always)]
fn replies<const N: usize>(position: &Position<N>, anchor: u64, direction: u64) -> u64 {
    position.after(Action((anchor & 62 | direction) as u8)).legal_actions().len() as u64
}
