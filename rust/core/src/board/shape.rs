//! Where cells and towers lie in a picture of the board.

use super::{CELL_BITS, ROW_BITS, Tower};

/// `x` counts half edges from the left (0 to 12), and `y` rows from the top (0 to 6).
#[derive(Clone, Copy)]
pub struct Point {
    pub x: usize,
    pub y: usize,
}

/// A cell's tip, and then the left and right ends of its base.
pub fn corners(cell: usize) -> [Point; 3] {
    let bit = usize::from(CELL_BITS[cell]);
    let (y, x) = (bit / ROW_BITS, bit % ROW_BITS);
    let (tip, base) = if (x + y) % 2 == 0 { (y, y + 1) } else { (y + 1, y) };
    [Point { x: x + 1, y: tip }, Point { x, y: base }, Point { x: x + 2, y: base }]
}

pub fn point(tower: Tower) -> Point {
    let anchor = usize::from(tower.0);
    Point { x: anchor % ROW_BITS + 2, y: anchor / ROW_BITS + 1 }
}
