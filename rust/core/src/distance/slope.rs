//! What every rotation does to one seat's distance, and a memo of that.
//!
//! Bots ask about the same few placings over and over. One line of the memo answers for all 38
//! rotations, in place of some twenty scattered reads of the table.

use bytemuck::{Pod, Zeroable};

use super::rank::rank;
use crate::action::{Action, Actions};
use crate::board::{Tower, towers_touching};
use crate::cpu::{fast, prefetch};
use crate::pages::Pages;

#[derive(Clone, Copy, Default)]
pub struct Slope {
    pub distance: i32,
    pub closer: Actions,
    pub farther: Actions,
}

/// Where a table has a placing's own distance, at index 0, and that after each rotation.
struct Probe {
    distances: &'static [u8],
    /// By the action's code.
    ranks: [u32; 64],
    moving: Actions,
}

impl Probe {
    #[inline(always)]
    fn new(routers: u64, target: Tower) -> Probe {
        let (distances, symmetry) = super::table(target);
        let (image, moving) = (symmetry.cells(routers), Actions::turning(towers_touching(routers)));
        let mut ranks = [rank(image) as u32; 64];
        for action in moving.iter() {
            let moved = symmetry.action(action).rotation().apply(image);
            ranks[action.0 as usize & 63] = rank(moved) as u32;
        }
        Probe { distances, ranks, moving }
    }

    /// It has no branch on what it reads, so that the cache misses overlap.
    #[inline(always)]
    fn read(&self) -> Slope {
        let distance = self.distances[self.ranks[0] as usize];
        let mut slope = Slope { distance: distance.into(), ..Slope::default() };
        for action in self.moving.iter() {
            let found = self.distances[self.ranks[action.0 as usize & 63] as usize];
            slope.closer.0 |= u64::from(found < distance) << action.0;
            slope.farther.0 |= u64::from(found > distance) << action.0;
        }
        slope
    }

    #[inline(always)]
    fn prefetch(&self) {
        prefetch(&self.distances[self.ranks[0] as usize]);
        for action in self.moving.iter() {
            prefetch(&self.distances[self.ranks[action.0 as usize & 63] as usize]);
        }
    }
}

impl Slope {
    pub fn of(routers: u64, target: Tower) -> Slope {
        fast!(Probe::new(routers, target).read())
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
pub struct Slopes {
    lines: Pages<Line>,
    probes: Vec<Probe>,
}

impl Default for Slopes {
    fn default() -> Slopes {
        Slopes { lines: Pages::zeroed(1 << LINE_BITS), probes: Vec::new() }
    }
}

impl Line {
    #[inline(always)]
    fn new(routers: u64, target: Tower, Slope { distance, closer, farther }: Slope) -> Line {
        Line { routers, closer: closer.0, farther: farther.0, target: target.0.into(), distance }
    }

    #[inline(always)]
    fn is_of(&self, routers: u64, target: Tower) -> bool {
        (self.routers == routers) & (self.target == u32::from(target.0))
    }
}

impl Slopes {
    #[inline(always)]
    fn line(&mut self, routers: u64, target: Tower) -> &mut Line {
        let hash =
            (routers ^ routers >> 29 ^ u64::from(target.0)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        &mut self.lines[(hash >> (64 - LINE_BITS)) as usize]
    }

    /// The distance alone, which costs one read of the table at most.
    #[inline(always)]
    pub fn distance(&mut self, routers: u64, target: Tower) -> i32 {
        let line = self.line(routers, target);
        if line.is_of(routers, target) {
            line.distance
        } else {
            super::distance(routers, target).into()
        }
    }

    #[inline(always)]
    pub fn get(&mut self, routers: u64, target: Tower) -> Slope {
        let line = self.line(routers, target);
        if !line.is_of(routers, target) {
            *line = Line::new(routers, target, Slope::of(routers, target));
        }
        Slope {
            distance: line.distance,
            closer: Actions(line.closer),
            farther: Actions(line.farther),
        }
    }

    /// Starts loading a line that `warm` will soon be asked for.
    #[inline(always)]
    pub fn expect(&mut self, routers: u64, target: Tower) {
        prefetch(self.line(routers, target));
    }

    /// Brings many slopes into the memo and the cache at once. It uses `wanted` up.
    #[inline(always)]
    pub fn warm(&mut self, wanted: &mut [(u64, Tower)]) {
        let mut missing = 0;
        for i in 0..wanted.len() {
            let (routers, target) = wanted[i];
            wanted[missing] = (routers, target);
            missing += usize::from(!self.line(routers, target).is_of(routers, target));
        }
        self.probes.clear();
        for &(routers, target) in &wanted[..missing] {
            let probe = Probe::new(routers, target);
            probe.prefetch();
            self.probes.push(probe);
        }
        for (i, &(routers, target)) in wanted[..missing].iter().enumerate() {
            *self.line(routers, target) = Line::new(routers, target, self.probes[i].read());
        }
    }
}
