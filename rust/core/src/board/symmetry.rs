//! The twelve symmetries of the hexagon.

use std::sync::LazyLock;

use super::action::Action;
use super::{CELL_BITS, RING_CELLS, ROW_BITS, TOWERS, Tower, bits};

/// A turn of the whole board by a multiple of 60 degrees, perhaps after a flip from top to bottom.
pub struct Symmetry {
    cells: [u8; 64],
    anchors: [u8; 64],
    mirrors: bool,
    sixths: usize,
}

pub const SYMMETRY_COUNT: usize = 12;

/// Numbers 0 to 5 turn clockwise by that many sixths; 6 to 11 flip first.
pub static SYMMETRIES: LazyLock<[Symmetry; SYMMETRY_COUNT]> =
    LazyLock::new(|| std::array::from_fn(Symmetry::new));

/// The symmetries leave four kinds of tower. These stand for a corner, an edge, an inner tower and
/// the centre.
pub const KINDS: [Tower; 4] = [Tower::L, Tower::B, Tower::K, Tower::J];

/// A tower's kind, and a turn of the board that takes it to the tower of that kind.
#[derive(Clone, Copy)]
pub struct Frame {
    pub kind: usize,
    pub symmetry: &'static Symmetry,
}

static FRAMES: LazyLock<[Frame; TOWERS]> = LazyLock::new(|| {
    let mut frames = Tower::all().filter_map(|tower| {
        let kind = |symmetry: &Symmetry| KINDS.iter().position(|&k| k == symmetry.tower(tower));
        SYMMETRIES.iter().find_map(|symmetry| Some(Frame { kind: kind(symmetry)?, symmetry }))
    });
    [(); TOWERS].map(|()| frames.next().expect("every tower is of some kind"))
});

impl Frame {
    #[inline(always)]
    pub fn of(tower: Tower) -> Frame {
        FRAMES[tower.index()]
    }
}

/// A cell's centre seen from the board's: x in half edges, y (downwards) in thirds of a row.
fn centre(bit: u8) -> (i32, i32) {
    let (row, column) = (i32::from(bit) / ROW_BITS as i32, i32::from(bit) % ROW_BITS as i32);
    let points_up = (row + column) % 2 == 0;
    (column - 5, 3 * (row - 3) + if points_up { 2 } else { 1 })
}

impl Symmetry {
    fn new(number: usize) -> Symmetry {
        let (mirrors, sixths) = (number >= 6, number % 6);
        let mut symmetry = Symmetry { cells: [0; 64], anchors: [0; 64], mirrors, sixths };
        for bit in CELL_BITS {
            let (mut x, mut y) = centre(bit);
            if mirrors {
                y = -y;
            }
            for _ in 0..sixths {
                (x, y) = ((x - y) / 2, (3 * x + y) / 2);
            }
            let image = CELL_BITS.into_iter().find(|&other| centre(other) == (x, y));
            symmetry.cells[bit as usize] = image.expect("a symmetry maps cells to cells");
        }
        for tower in Tower::all() {
            symmetry.anchors[tower.0 as usize] =
                symmetry.cells(tower.ring()).trailing_zeros() as u8;
        }
        symmetry
    }

    /// Its place in [`SYMMETRIES`].
    pub fn number(&self) -> u8 {
        6 * u8::from(self.mirrors) + self.sixths as u8
    }

    /// A flip that leaves `tower` where it is.
    pub fn flip_through(tower: Tower) -> &'static Symmetry {
        let found = SYMMETRIES.iter().find(|flip| flip.mirrors && flip.tower(tower) == tower);
        found.expect("every tower lies on an axis")
    }

    /// The symmetry that takes this one back. One that flips is its own.
    pub fn inverse(&self) -> &Symmetry {
        if self.mirrors { self } else { &SYMMETRIES[(6 - self.sixths) % 6] }
    }

    #[inline(always)]
    pub fn cells(&self, cells: u64) -> u64 {
        bits(cells).fold(0, |image, bit| image | 1 << self.cells[bit as usize])
    }

    /// The same for exactly six cells, with no branch.
    #[inline(always)]
    pub(crate) fn routers(&self, mut routers: u64) -> u64 {
        let mut image = 0;
        for _ in 0..RING_CELLS {
            image |= 1 << self.cells[routers.trailing_zeros() as usize & 63];
            routers &= routers.wrapping_sub(1);
        }
        image
    }

    #[inline(always)]
    pub fn tower(&self, tower: Tower) -> Tower {
        Tower(self.anchors[tower.0 as usize & 63])
    }

    #[inline(always)]
    pub fn action(&self, action: Action) -> Action {
        action.tower().map_or(action, |tower| {
            Action::turn(self.tower(tower), action.is_anticlockwise() != self.mirrors)
        })
    }
}
