//! Half of the board: its sets of cells, and what rotations do to them.

use super::rank::{choose, rank};
use crate::board::action::Action;
use crate::board::{CELL_BITS, CELLS, Rotation, Tower};

pub const HALF: usize = CELLS / 2;
/// The towers on the middle line.
pub const MIDDLE_TOWERS: usize = 5;
pub const TOP: u64 = (1 << 33) - 1;

/// The same cells with top and bottom swapped.
#[inline(always)]
pub fn mirrored(cells: u64) -> u64 {
    (0..6).fold(0, |image, row| image | (cells >> (11 * row) & 0x7ff) << (11 * (5 - row)))
}

/// What a tower on the middle line leaves of the top half, without and with a router coming from
/// the other half; and whether a router goes there.
#[inline(always)]
pub fn crossed(half: u64, rotation: Rotation) -> ([u64; 2], bool) {
    let alone = rotation.apply(half);
    ([alone & TOP, rotation.apply(half | !TOP) & TOP], alone & !TOP != 0)
}

pub struct Halves {
    /// The sets of each size, in order of rank.
    pub sets: [Vec<u64>; 7],
    /// Both rotations of the towers inside the half.
    pub inner: Vec<Rotation>,
    pub anticlockwise: [Rotation; MIDDLE_TOWERS],
    /// By a set's size and rank, what `crossed` gives for each clockwise crossing: twice the new
    /// rank, plus 1 if a router leaves.
    pub clockwise: [Vec<[[u32; 2]; MIDDLE_TOWERS]>; 7],
}

impl Halves {
    #[inline(always)]
    pub fn new() -> Halves {
        let mut sets: [Vec<u64>; 7] = Default::default();
        sets[0].push(0);
        for size in 1..=6 {
            for (below, bit) in CELL_BITS[..HALF].iter().enumerate() {
                let (smaller, larger) = sets.split_at_mut(size);
                let rests = &smaller[size - 1][..choose(below, size - 1)];
                larger[0].extend(rests.iter().map(|rest| rest | 1 << bit));
            }
        }
        let turned = |tower, anticlockwise| Action::turn(tower, anticlockwise).rotation();
        let inner = Tower::all().filter(|tower| tower.ring() & !TOP == 0);
        let inner = inner.flat_map(|tower| [turned(tower, false), turned(tower, true)]).collect();
        let mut middle = Tower::all().filter(|tower| mirrored(tower.ring()) == tower.ring());
        let middle = [(); MIDDLE_TOWERS].map(|()| middle.next().expect("five towers"));
        let rotations = middle.map(|tower| turned(tower, false));
        let mut clockwise = sets.each_ref().map(|sets| vec![[[0; 2]; MIDDLE_TOWERS]; sets.len()]);
        for (entries, &set) in clockwise.iter_mut().flatten().zip(sets.iter().flatten()) {
            for (entry, rotation) in entries.iter_mut().zip(rotations) {
                let ([without, with], leaves) = crossed(set, rotation);
                let coded = |rank: usize| 2 * rank as u32 + u32::from(leaves);
                *entry = [coded(rank(without)), coded(rank(with))];
            }
        }
        Halves { sets, inner, anticlockwise: middle.map(|tower| turned(tower, true)), clockwise }
    }
}
