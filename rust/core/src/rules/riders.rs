//! Where the riders of Crossing Advanced are.

use super::Seat;
use crate::board::symmetry::Symmetry;
use crate::board::{Tower, bits};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Riders {
    /// Whether the game is Crossing Advanced. It may be so with no rider at all.
    pub(crate) in_play: bool,
    /// The cells whose routers carry one.
    pub(crate) mounted: u64,
    /// At each tower's anchor, in three bit planes: 0, or 1 more than the seat that has claimed it.
    owners: [u64; 3],
}

impl Riders {
    /// Crossing Advanced, with no rider yet.
    pub(crate) fn in_play() -> Riders {
        Riders { in_play: true, ..Riders::default() }
    }

    #[inline(always)]
    pub(crate) fn carried(self, mounted: u64) -> Riders {
        Riders { mounted, ..self }
    }

    /// The anchors of the towers that carry a rider.
    #[inline(always)]
    pub(crate) fn claimed(&self) -> u64 {
        self.owners[0] | self.owners[1] | self.owners[2]
    }

    #[inline(always)]
    pub(crate) fn claimed_by(&self, seat: Seat) -> u64 {
        let agreeing = |plane: usize| {
            self.owners[plane] ^ (u64::from((seat.0 + 1) >> plane & 1).wrapping_sub(1))
        };
        agreeing(0) & agreeing(1) & agreeing(2)
    }

    #[inline(always)]
    pub(crate) fn owner(&self, tower: Tower) -> Option<Seat> {
        let bit = |plane: usize| ((self.owners[plane] >> tower.0 & 1) as u8) << plane;
        (bit(0) | bit(1) | bit(2)).checked_sub(1).map(Seat)
    }

    #[inline(always)]
    pub(crate) fn set_owner(&mut self, tower: Tower, owner: Option<Seat>) {
        let number = owner.map_or(0, |seat| u64::from(seat.0) + 1);
        for (plane, towers) in self.owners.iter_mut().enumerate() {
            *towers = *towers & !(1 << tower.0) | (number >> plane & 1) << tower.0;
        }
    }

    #[inline(always)]
    pub(crate) fn transformed(&self, symmetry: &Symmetry) -> Riders {
        let moved = |towers| bits(towers).map(|at| 1 << symmetry.tower(Tower(at as u8)).0).sum();
        Riders { mounted: symmetry.cells(self.mounted), owners: self.owners.map(moved), ..*self }
    }

    #[inline(always)]
    pub(crate) fn key(&self) -> u64 {
        let [first, second, third] = self.owners;
        let towers = first ^ second.rotate_left(1) ^ third.rotate_left(33);
        self.mounted.wrapping_mul(0x94d0_49bb_1331_11eb)
            ^ towers.wrapping_mul(0xd6e8_feb8_6659_fd93)
    }
}
