//! The board's geometry, with no rules in it.
//!
//! A set of cells is a `u64` with bit `11 * row + column`, rows centred. Every ring is then the
//! same shape shifted, and a tower is known by its *anchor*, the top left bit of its ring.

pub mod action;
pub mod shape;
pub mod symmetry;

use std::fmt;

pub const CELLS: usize = 54;
pub const TOWERS: usize = 19;
/// The cells round a tower, and so the routers of a seat.
pub const RING_CELLS: u32 = 6;
pub const ROW_LENGTHS: [usize; 6] = [7, 9, 11, 11, 9, 7];

/// The bits from a cell to the one below it.
const ROW_BITS: usize = 11;
const RING: u64 = 0b111 | 0b111 << 11;
pub(crate) const ANCHORS: [u8; TOWERS] =
    [2, 4, 6, 12, 14, 16, 18, 22, 24, 26, 28, 30, 34, 36, 38, 40, 46, 48, 50];

/// The bit of each cell, in reading order.
pub const CELL_BITS: [u8; CELLS] = {
    let (mut bits, mut cell, mut bit) = ([0; CELLS], 0, 0);
    while bit < 64 {
        let (row, column) = (bit / ROW_BITS, bit % ROW_BITS);
        let margin = (ROW_BITS - ROW_LENGTHS[row]) / 2;
        if column >= margin && column < ROW_BITS - margin {
            bits[cell] = bit as u8;
            cell += 1;
        }
        bit += 1;
    }
    bits
};

const ALL_CELLS: u64 = mask_of(&CELL_BITS);
/// The anchors of all towers.
pub const ALL_TOWERS: u64 = mask_of(&ANCHORS);

const fn mask_of(bits: &[u8]) -> u64 {
    let (mut mask, mut i) = (0, 0);
    while i < bits.len() {
        mask |= 1 << bits[i];
        i += 1;
    }
    mask
}

const INDEX_OF_ANCHOR: [u8; 64] = {
    let (mut index, mut i) = ([TOWERS as u8; 64], 0);
    while i < TOWERS {
        index[ANCHORS[i] as usize] = i as u8;
        i += 1;
    }
    index
};

/// One of the towers `a` to `s`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tower(pub(crate) u8);

impl Tower {
    /// The corner on the right.
    pub const L: Tower = Tower(30);
    /// The middle of the top edge.
    pub const B: Tower = Tower(4);
    /// The inner tower between the centre and `l`.
    pub const K: Tower = Tower(28);
    /// The centre.
    pub const J: Tower = Tower(26);

    pub fn all() -> impl Iterator<Item = Tower> + Clone {
        ANCHORS.into_iter().map(Tower)
    }

    pub fn from_index(index: usize) -> Option<Tower> {
        ANCHORS.get(index).copied().map(Tower)
    }

    pub fn from_letter(letter: char) -> Option<Tower> {
        Tower::from_index((letter.to_ascii_lowercase() as usize).checked_sub('a' as usize)?)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        INDEX_OF_ANCHOR[self.0 as usize & 63] as usize
    }

    #[inline(always)]
    pub const fn ring(self) -> u64 {
        RING << self.0
    }

    /// The ring's cell numbers, clockwise from the top left.
    pub fn cells(self) -> [usize; 6] {
        [0, 1, 2, 13, 12, 11].map(|offset| cell_of_bit(u32::from(self.0) + offset))
    }

    pub fn opposite(self) -> Tower {
        Tower(ANCHORS[TOWERS - 1 - self.index()])
    }

    /// The anchors of this tower and of those that share cells with it.
    #[inline(always)]
    pub(crate) fn neighbourhood(self) -> u64 {
        NEIGHBOURHOODS[self.0 as usize & 63]
    }

    /// What `cells` has on this ring, as six bits: the top three cells, then the bottom three.
    #[inline(always)]
    pub(crate) fn pattern(self, cells: u64) -> usize {
        let ring = cells >> self.0;
        (ring & 7 | ring >> 8 & 0o70) as usize
    }

    /// The cells of this ring that have that [`Tower::pattern`].
    pub(crate) fn cells_in(self, pattern: usize) -> u64 {
        ((pattern & 7 | (pattern & 0o70) << 8) as u64) << self.0
    }
}

const NEIGHBOURHOODS: [u64; 64] = {
    let (mut near, mut pair) = ([0; 64], 0);
    while pair < TOWERS * TOWERS {
        let (one, other) = (ANCHORS[pair / TOWERS], ANCHORS[pair % TOWERS]);
        if RING << one & RING << other != 0 {
            near[one as usize] |= 1 << other;
        }
        pair += 1;
    }
    near
};

impl fmt::Display for Tower {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", (b'a' + self.index() as u8) as char)
    }
}

/// The cells that share a side with any of `cells`.
pub(crate) const fn neighbours(cells: u64) -> u64 {
    // A cell at an even bit points up, and so has its level side at the bottom.
    const POINTING_UP: u64 = 0x5555_5555_5555_5555;
    // The two middle rows are full, so one's last bit lies next to the other's first.
    const ROW_END: u64 = 1 << (3 * ROW_BITS - 1);
    let beside = (cells & !ROW_END) << 1 | (cells >> 1 & !ROW_END);
    (beside | (cells & POINTING_UP) << ROW_BITS | (cells & !POINTING_UP) >> ROW_BITS) & ALL_CELLS
}

pub fn cell_of_bit(bit: u32) -> usize {
    CELL_BITS.partition_point(|&other| u32::from(other) < bit)
}

/// The set bits of `word`, lowest first.
#[inline(always)]
pub fn bits(mut word: u64) -> impl Iterator<Item = u32> + Clone {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros());
        word &= word.wrapping_sub(1);
        bit
    })
}

/// One step of one ring. It is two reflections: one in the ring's level axis, and then one in a
/// slanting axis, which decides the direction.
#[derive(Clone, Copy)]
pub(crate) struct Rotation {
    top: u64,
    slanting: u64,
    slant: u64,
}

impl Rotation {
    /// `at` has the anchor's bit. With no bit, the rotation moves nothing.
    #[inline(always)]
    pub fn new(at: u64, anticlockwise: bool) -> Rotation {
        let (pair, back) = (at | at << 1, u64::from(anticlockwise));
        Rotation { top: pair | at << 2, slanting: pair << (1 ^ back), slant: 10 + 2 * back }
    }

    #[inline(always)]
    pub fn apply(self, cells: u64) -> u64 {
        let swapped = |cells: u64, lower: u64, gap: u64| {
            let differing = (cells ^ cells >> gap) & lower;
            cells ^ differing ^ differing << gap
        };
        swapped(swapped(cells, self.top, ROW_BITS as u64), self.slanting, self.slant)
    }
}

/// The rings that hold at least one, two and three of some cells, read at the towers' anchors.
#[inline(always)]
pub(crate) fn rings_holding(cells: u64) -> [u64; 3] {
    let (left, middle, right) = (cells, cells >> 1, cells >> 2);
    let (odd, two) = (left ^ middle ^ right, left & middle | right & (left ^ middle));
    let (odd_below, two_below) = (odd >> ROW_BITS, two >> ROW_BITS);
    let (either, below) = (two | two_below, odd_below | two_below);
    [
        either | odd | odd_below,
        either | odd & odd_below,
        two & (below | odd) | two_below & (odd | odd_below),
    ]
}

/// The cells on the rings of the towers at `anchors`.
#[inline(always)]
pub(crate) fn rings_of(anchors: u64) -> u64 {
    let row = anchors | anchors << 1 | anchors << 2;
    row | row << 11
}

/// The anchors of the towers that have any of `cells` on their ring.
#[inline(always)]
pub(crate) fn towers_touching(cells: u64) -> u64 {
    let rows = cells | cells >> 1 | cells >> 2;
    (rows | rows >> 11) & ALL_TOWERS
}
