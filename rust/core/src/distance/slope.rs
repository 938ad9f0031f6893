//! What every rotation does to one seat's distance, and a memo of that.
//!
//! Bots ask about the same few placings over and over. One line of the memo answers for all 38
//! rotations, in place of some twenty scattered reads of the table.

use bytemuck::{Pod, Zeroable};

use super::rank::WHOLE_BOARD;
use crate::action::{Action, Actions};
use crate::board::{Tower, towers_touching};
use crate::cpu::fast;
use crate::pages::Pages;

#[derive(Clone, Copy, Default)]
pub struct Slope {
    pub distance: i32,
    pub closer: Actions,
    pub farther: Actions,
}

impl Slope {
    pub fn of(routers: u64, target: Tower) -> Slope {
        fast!({
            let (distances, symmetry) = super::table(target);
            let image = symmetry.cells(routers);
            let distance = distances[WHOLE_BOARD.rank(image)];
            let mut slope = Slope { distance: distance.into(), ..Slope::default() };
            // All the reads first and the comparisons after, so that the cache misses overlap.
            let (mut found, towers) = ([distance; 64], towers_touching(routers));
            for tower in Tower::among(towers) {
                for action in [Action::turn(tower, false), Action::turn(tower, true)] {
                    let moved = symmetry.action(action).rotation().apply(image);
                    found[action.0 as usize & 63] = distances[WHOLE_BOARD.rank(moved)];
                }
            }
            for (bit, &found) in found.iter().enumerate() {
                slope.closer.0 |= u64::from(found < distance) << bit;
                slope.farther.0 |= u64::from(found > distance) << bit;
            }
            slope
        })
    }

    /// The actions that change the distance by `step`: -1, 0 or 1.
    #[inline(always)]
    pub fn changing(&self, step: i32) -> Actions {
        [self.closer, !(self.closer | self.farther), self.farther][(step + 1) as usize]
    }

    #[inline(always)]
    pub fn after(&self, action: Action) -> i32 {
        self.distance + i32::from(self.farther.contains(action))
            - i32::from(self.closer.contains(action))
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Line {
    routers: u64,
    closer: u64,
    farther: u64,
    target: u32,
    distance: i32,
}

const LINE_BITS: u32 = 18;

/// A direct-mapped memo of slopes, 8 MB. Pages that are never touched cost nothing.
pub struct Slopes(Pages<Line>);

impl Default for Slopes {
    fn default() -> Slopes {
        Slopes(Pages::zeroed(1 << LINE_BITS))
    }
}

impl Slopes {
    #[inline(always)]
    fn line(&mut self, routers: u64, target: Tower) -> (&mut Line, bool) {
        let anchor = u32::from(target.0);
        let hash =
            (routers ^ routers >> 29 ^ u64::from(anchor)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let line = &mut self.0[(hash >> (64 - LINE_BITS)) as usize];
        let known = line.routers == routers && line.target == anchor;
        (line, known)
    }

    /// The distance alone, which costs one read of the table at most.
    #[inline(always)]
    pub fn distance(&mut self, routers: u64, target: Tower) -> i32 {
        let (line, known) = self.line(routers, target);
        if known { line.distance } else { super::distance(routers, target).into() }
    }

    #[inline(always)]
    pub fn get(&mut self, routers: u64, target: Tower) -> Slope {
        let (line, known) = self.line(routers, target);
        if !known {
            let Slope { distance, closer, farther } = Slope::of(routers, target);
            let (closer, farther, target) = (closer.0, farther.0, target.0.into());
            *line = Line { routers, closer, farther, target, distance };
        }
        Slope {
            distance: line.distance,
            closer: Actions(line.closer),
            farther: Actions(line.farther),
        }
    }
}
