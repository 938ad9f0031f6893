//! Pips: the steps across sides of cells that take a seat's routers on to its target's ring.
//! Where fewer routers make the goal, the nearest ones count.

use super::{Placing, Position, RelativeSeat, Seat, Variant};
use crate::board::{ANCHORS, RING_CELLS, TOWERS, Tower, neighbours};

/// No cell is 16 steps from a ring.
const PLANES: usize = 4;

/// By a target's anchor: each cell's steps to its ring, as bit planes.
static STEPS: [[u64; PLANES]; 64] = {
    let (mut planes, mut tower) = ([[0; PLANES]; 64], 0);
    while tower < TOWERS {
        let anchor = ANCHORS[tower];
        let (mut reached, mut steps) = (Tower(anchor).ring(), 1);
        while steps < 1 << PLANES {
            let (fresh, mut plane) = (neighbours(reached) & !reached, 0);
            while plane < PLANES {
                planes[anchor as usize][plane] |= fresh * (steps >> plane & 1);
                plane += 1;
            }
            (reached, steps) = (reached | fresh, steps + 1);
        }
        tower += 1;
    }
    planes
};

impl Placing {
    #[inline(always)]
    pub fn pips(self) -> u8 {
        let (planes, mut nearest) = (&STEPS[usize::from(self.target.0) & 63], self.routers);
        for _ in u32::from(self.goal)..RING_CELLS {
            let farthest = planes.iter().rev().fold(nearest, |left, cells| {
                std::hint::select_unpredictable(left & cells == 0, left, left & cells)
            });
            nearest ^= farthest & farthest.wrapping_neg();
        }
        let mut pips = 0;
        for (plane, cells) in planes.iter().enumerate() {
            pips += (nearest & cells).count_ones() << plane;
        }
        pips as u8
    }
}

impl<const N: usize, V: Variant> Position<N, V> {
    /// By seat. Where there is no seat, more than any can have.
    #[inline(always)]
    pub(crate) fn all_pips(&self) -> [u8; N] {
        let mut pips = [u8::MAX; N];
        if N == 2 {
            let first = self.placing(RelativeSeat::MOVER).pips();
            let second = self.placing(RelativeSeat::NEXT).pips();
            (pips[0], pips[1]) = if self.mover == 0 { (first, second) } else { (second, first) };
        } else {
            self.seats().for_each(|seat| pips[seat.index()] = self.pips(seat));
        }
        pips
    }

    #[inline(always)]
    pub fn pips(&self, seat: Seat) -> u8 {
        self.placing(self.relative(seat)).pips()
    }
}
