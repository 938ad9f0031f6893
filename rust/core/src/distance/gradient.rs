//! What every rotation does to one seat's distance, which is its gradient, and a cache of that.
//!
//! Bots ask about the same few placings over and over. One entry of the cache answers for all 38
//! rotations, in place of some twenty scattered reads of the table.

use bytemuck::{Pod, Zeroable};

use super::rank::rank;
use crate::board::action::{Action, Actions};
use crate::board::{Rotation, bits, towers_touching};
use crate::platform::cpu::{fast, prefetch};
use crate::platform::pages::Pages;
use crate::rules::Placing;

#[derive(Clone, Copy, Default)]
pub struct Gradient {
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
    fn new(placing @ Placing { routers, .. }: Placing) -> Probe {
        let (distances, symmetry) = super::table(placing);
        let (image, moving) = (symmetry.cells(routers), Actions::turning(towers_touching(routers)));
        let mut ranks = [rank(image) as u32; 64];
        for anchor in bits(towers_touching(routers)) {
            let turned = symmetry.action(Action(anchor as u8));
            for anticlockwise in [false, true] {
                let moved = Rotation::new(1 << (turned.0 & 62), anticlockwise).apply(image);
                let code =
                    anchor as usize | usize::from(anticlockwise != turned.is_anticlockwise());
                ranks[code & 63] = rank(moved) as u32;
            }
        }
        Probe { distances, ranks, moving }
    }

    /// It has no branch on what it reads, so that the cache misses overlap.
    #[inline(always)]
    fn read(&self) -> Gradient {
        let distance = self.distances[self.ranks[0] as usize];
        let mut gradient = Gradient { distance: distance.into(), ..Gradient::default() };
        for action in self.moving.iter() {
            let found = self.distances[self.ranks[action.0 as usize & 63] as usize];
            gradient.closer.0 |= u64::from(found < distance) << action.0;
            gradient.farther.0 |= u64::from(found > distance) << action.0;
        }
        gradient
    }

    #[inline(always)]
    fn prefetch(&self) {
        prefetch(&self.distances[self.ranks[0] as usize]);
        for action in self.moving.iter() {
            prefetch(&self.distances[self.ranks[action.0 as usize & 63] as usize]);
        }
    }
}

impl Gradient {
    pub fn of(placing: Placing) -> Gradient {
        fast!(Probe::new(placing).read())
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
struct Entry {
    routers: u64,
    closer: u64,
    farther: u64,
    home: u32,
    distance: i32,
}

const INDEX_BITS: u32 = 18;
const LARGE_INDEX_BITS: u32 = 20;

/// A direct-mapped cache of gradients. Pages that are never touched cost nothing.
pub struct GradientCache {
    entries: Pages<Entry>,
    shift: u32,
    probes: Vec<Probe>,
}

impl GradientCache {
    pub const MEGABYTES: usize = size_of::<Entry>() << INDEX_BITS >> 20;

    fn sized(bits: u32) -> GradientCache {
        GradientCache { entries: Pages::zeroed(1 << bits), shift: 64 - bits, probes: Vec::new() }
    }

    /// Four times the room, which pays in long runs that prefetch.
    pub fn enlarge(&mut self) {
        if self.entries.len() < 1 << LARGE_INDEX_BITS {
            *self = GradientCache::sized(LARGE_INDEX_BITS);
        }
    }
}

impl Default for GradientCache {
    fn default() -> GradientCache {
        GradientCache::sized(INDEX_BITS)
    }
}

/// The target and the goal in one number.
#[inline(always)]
fn home(Placing { target, goal, .. }: Placing) -> u32 {
    u16::from_le_bytes([target.0, goal]).into()
}

impl Entry {
    #[inline(always)]
    fn new(placing @ Placing { routers, .. }: Placing, gradient: Gradient) -> Entry {
        let Gradient { distance, closer, farther } = gradient;
        Entry { routers, closer: closer.0, farther: farther.0, home: home(placing), distance }
    }

    #[inline(always)]
    fn is_of(&self, placing: Placing) -> bool {
        (self.routers == placing.routers) & (self.home == home(placing))
    }
}

impl GradientCache {
    #[inline(always)]
    fn entry(&mut self, Placing { routers, target, .. }: Placing) -> &mut Entry {
        let hash =
            (routers ^ routers >> 29 ^ u64::from(target.0)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        &mut self.entries[(hash >> self.shift) as usize]
    }

    /// The distance alone, which costs one read of the table at most.
    #[inline(always)]
    pub fn distance(&mut self, placing: Placing) -> i32 {
        let entry = self.entry(placing);
        if entry.is_of(placing) { entry.distance } else { super::distance(placing).into() }
    }

    #[inline(always)]
    pub fn get(&mut self, placing: Placing) -> Gradient {
        let entry = self.entry(placing);
        if !entry.is_of(placing) {
            *entry = Entry::new(placing, Gradient::of(placing));
        }
        Gradient {
            distance: entry.distance,
            closer: Actions(entry.closer),
            farther: Actions(entry.farther),
        }
    }

    /// Starts loading an entry that `warm` will soon be asked for.
    #[inline(always)]
    pub fn prefetch(&mut self, placing: Placing) {
        prefetch(self.entry(placing));
    }

    /// Brings many gradients into this cache and the CPU's at once. It uses `wanted` up.
    #[inline(always)]
    pub fn warm(&mut self, wanted: &mut [Placing]) {
        let mut missing = 0;
        for i in 0..wanted.len() {
            let placing = wanted[i];
            wanted[missing] = placing;
            missing += usize::from(!self.entry(placing).is_of(placing));
        }
        self.probes.clear();
        for &placing in &wanted[..missing] {
            let probe = Probe::new(placing);
            probe.prefetch();
            self.probes.push(probe);
        }
        for (i, &placing) in wanted[..missing].iter().enumerate() {
            *self.entry(placing) = Entry::new(placing, self.probes[i].read());
        }
    }
}
