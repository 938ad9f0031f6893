//! Breadth-first search over all placings, on bit matrices.
//!
//! A placing is a row (its cells in one half of the board) and a column (its cells in the other).
//! A tower inside the row's half moves a whole row of placings with one OR, 64 to a word. Two
//! threads each take one half for their rows, and so seven towers; the five towers on the middle
//! line go bit by bit, one direction to each thread. After each level they swap what they found,
//! transposed.

use std::ops::Range;

use super::rank::{PLACINGS, WHOLE_BOARD, Weights, choose};
use crate::action::Action;
use crate::board::{CELL_BITS, CELLS, Rotation, Tower, bits};
use crate::cpu::fast;
use crate::pages::Pages;
use crate::threads::{Stop, Stopped, in_parallel};

const HALF: usize = CELLS / 2;
const CROSSINGS: usize = 5;

/// The top or the bottom three rows.
struct Half {
    cells: u64,
    weights: Weights,
    /// The sets of each size, in order of rank.
    sets: [Vec<u64>; 7],
}

impl Half {
    fn new(first: usize) -> Half {
        let mut sets: [Vec<u64>; 7] = Default::default();
        sets[0].push(0);
        let own = &CELL_BITS[first..first + HALF];
        for size in 1..=6 {
            for (below, bit) in own.iter().enumerate() {
                let (smaller, larger) = sets.split_at_mut(size);
                let rests = &smaller[size - 1][..choose(below, size - 1)];
                larger[0].extend(rests.iter().map(|rest| rest | 1 << bit));
            }
        }
        let cells = own.iter().fold(0, |cells, bit| cells | 1 << bit);
        Half { cells, weights: Weights::from_cell(first), sets }
    }
}

/// The matrix of the placings with `size` routers in the rows' half.
#[derive(Clone, Copy)]
struct Block {
    start: usize,
    rows: usize,
    words: usize,
}

const BLOCKS: [Block; 7] = {
    let (mut blocks, mut size, mut start) = ([Block { start: 0, rows: 0, words: 0 }; 7], 0, 0);
    while size <= 6 {
        let (rows, words) = (choose(HALF, size), choose(HALF, 6 - size).div_ceil(64));
        blocks[size] = Block { start, rows, words };
        start += rows * words;
        size += 1;
    }
    blocks
};
const WORDS: usize = BLOCKS[6].start + BLOCKS[6].rows * BLOCKS[6].words;

impl Block {
    #[inline(always)]
    fn row(self, row: usize) -> Range<usize> {
        self.start + row * self.words..self.start + (row + 1) * self.words
    }
}

/// One thread's view of the search.
struct Side<'a> {
    rows: &'a Half,
    inner: Vec<Rotation>,
    crossing: [Rotation; CROSSINGS],
    /// By the row's size, the column and the crossing, without and with a router coming from the
    /// row: twice the new column, plus 1 if a router leaves for the row.
    columns: [Vec<[[u32; 2]; CROSSINGS]>; 7],
    seen: Pages<u64>,
    frontier: Pages<u64>,
}

impl<'a> Side<'a> {
    fn new(rows: &'a Half, other: &Half, anticlockwise: bool, goal: u64) -> Side<'a> {
        let inside = |half: &Half, tower: &Tower| tower.ring() & !half.cells == 0;
        let inner = Tower::all().filter(|tower| inside(rows, tower));
        let inner = inner.flat_map(|t| [false, true].map(|way| Action::turn(t, way).rotation()));
        let mut middle = Tower::all().filter(|t| !inside(rows, t) && !inside(other, t));
        let crossing = [(); CROSSINGS]
            .map(|()| Action::turn(middle.next().expect("five towers"), anticlockwise).rotation());
        let columns = std::array::from_fn(|size| {
            let moved = |column: u64, rotation: Rotation| {
                [0, rows.cells].map(|incoming| {
                    let rank = other.weights.rank(rotation.apply(column | incoming) & other.cells);
                    2 * rank as u32 + u32::from(rotation.apply(column) & rows.cells != 0)
                })
            };
            other.sets[6 - size].iter().map(|&column| crossing.map(|r| moved(column, r))).collect()
        });
        let (seen, frontier) = (Pages::zeroed(WORDS), Pages::zeroed(WORDS));
        let mut side = Side { rows, inner: inner.collect(), crossing, columns, seen, frontier };
        let bit = 64 * side.start_of(goal & rows.cells) + other.weights.rank(goal & other.cells);
        side.frontier[bit / 64] = 1 << (bit % 64);
        side.seen[bit / 64] = 1 << (bit % 64);
        side
    }

    /// The first word of a row.
    #[inline(always)]
    fn start_of(&self, row: u64) -> usize {
        BLOCKS[(row.count_ones() as usize).min(6)].row(self.rows.weights.rank(row)).start
    }

    /// Fills `reached` with the new placings one of this side's rotations away from the frontier.
    #[inline(always)]
    fn expand(&self, reached: &mut [u64]) {
        reached.fill(0);
        for (size, block) in BLOCKS.iter().enumerate() {
            let lines = self.frontier[block.start..].chunks_exact(block.words);
            for (&row, line) in self.rows.sets[size].iter().zip(lines) {
                if line.iter().any(|&word| word != 0) {
                    self.expand_row(row, line, &self.columns[size], reached);
                }
            }
        }
        reached.iter_mut().zip(self.seen.iter()).for_each(|(word, seen)| *word &= !seen);
    }

    #[inline(always)]
    fn expand_row(&self, row: u64, line: &[u64], columns: &[[[u32; 2]; 5]], reached: &mut [u64]) {
        for rotation in &self.inner {
            let moved = rotation.apply(row);
            if moved != row {
                let words = reached[self.start_of(moved)..].iter_mut();
                words.zip(line).for_each(|(word, new)| *word |= new);
            }
        }
        let (cells, own) = (self.rows.cells, self.start_of(row));
        let (mut leaves, mut starts) = ([0; CROSSINGS], [[0; 2]; CROSSINGS]);
        for (i, rotation) in self.crossing.iter().enumerate() {
            leaves[i] = usize::from(rotation.apply(row) & !cells != 0);
            let moved = rotation.apply(row) & cells;
            starts[i][0] = if moved == row { own } else { self.start_of(moved) };
            starts[i][1] = self.start_of(rotation.apply(row | !cells) & cells);
        }
        for (&word, columns) in line.iter().zip(columns.chunks(64)) {
            for bit in bits(word) {
                let moves = &columns[bit as usize];
                for i in 0..CROSSINGS {
                    let entry = moves[i][leaves[i] & 1] as usize;
                    reached[starts[i][entry & 1] + entry / 128] |= 1 << (entry / 2 % 64);
                }
            }
        }
    }

    /// Makes the next frontier of what this side and the other reached.
    #[inline(always)]
    fn merge(&mut self, own: &[u64], other: &[u64]) {
        let frontier = &mut self.frontier[..];
        frontier.copy_from_slice(own);
        for (from, to) in BLOCKS.iter().zip(BLOCKS.iter().rev()) {
            for (down, across) in (0..to.words).flat_map(|d| (0..from.words).map(move |a| (d, a))) {
                let mut tile = [0; 64];
                for (word, row) in tile.iter_mut().zip(64 * down..from.rows) {
                    *word = other[from.row(row).start + across];
                }
                if tile != [0; 64] {
                    transpose(&mut tile);
                    for (word, row) in tile.iter().zip(64 * across..to.rows) {
                        frontier[to.row(row).start + down] |= word;
                    }
                }
            }
        }
        self.seen.iter_mut().zip(frontier).for_each(|(seen, word)| *seen |= *word);
    }

    /// Writes `level` for the frontier. With the bottom half for rows, a row is one run of ranks.
    #[inline(always)]
    fn record(&self, top: &Half, level: u8, distances: &mut [u8]) {
        for (size, block) in BLOCKS.iter().enumerate() {
            let lines = self.frontier[block.start..].chunks_exact(block.words);
            for (&row, line) in self.rows.sets[size].iter().zip(lines) {
                for (i, &word) in line.iter().enumerate().filter(|&(_, &word)| word != 0) {
                    let first = WHOLE_BOARD.rank(row | top.sets[6 - size][0]) + 64 * i;
                    bits(word).for_each(|bit| distances[first + bit as usize] = level);
                }
            }
        }
    }
}

#[inline(always)]
fn transpose(tile: &mut [u64; 64]) {
    #[inline(always)]
    fn swap_quarters<const WIDTH: usize>(tile: &mut [u64; 64]) {
        let low = u64::MAX / ((1 << WIDTH) + 1);
        for rows in tile.chunks_exact_mut(2 * WIDTH) {
            for i in 0..WIDTH {
                let differing = (rows[i] >> WIDTH ^ rows[i + WIDTH]) & low;
                rows[i] ^= differing << WIDTH;
                rows[i + WIDTH] ^= differing;
            }
        }
    }
    swap_quarters::<32>(tile);
    swap_quarters::<16>(tile);
    swap_quarters::<8>(tile);
    swap_quarters::<4>(tile);
    swap_quarters::<2>(tile);
    swap_quarters::<1>(tile);
}

/// Every placing's distance from `target`, by rank. It takes two threads.
pub fn build(target: Tower, stop: &Stop) -> Result<Pages<u8>, Stopped> {
    let halves = [Half::new(0), Half::new(HALF)];
    let mut sides = in_parallel(&mut [0, 1], stop, |&mut i| {
        (i, fast!(Side::new(&halves[i], &halves[1 - i], i == 1, target.ring())))
    });
    sides.sort_by_key(|&(i, _)| i);
    let mut reached = [Pages::<u64>::zeroed(WORDS), Pages::zeroed(WORDS)];
    let mut distances = Pages::zeroed(PLACINGS);
    for level in 0.. {
        stop.check()?;
        let [top_reached, bottom_reached] = &mut reached;
        let mut tasks = [(0, top_reached, Some(&mut distances)), (1, bottom_reached, None)];
        in_parallel(&mut tasks, stop, |(i, reached, distances)| {
            fast!(sides[*i].1.expand(reached));
            if let Some(distances) = distances {
                fast!(sides[1].1.record(&halves[0], level, distances));
            }
        });
        if reached.iter().all(|words| words.iter().all(|&word| word == 0)) {
            break;
        }
        in_parallel(&mut sides, stop, |(i, side)| {
            fast!(side.merge(&reached[*i], &reached[1 - *i]))
        });
    }
    Ok(distances)
}
