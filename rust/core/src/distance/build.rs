//! Breadth-first search over all placings, on bit matrices.
//!
//! A tower inside the rows' half moves a whole row of placings with one OR, 64 to a word; the five
//! towers on the middle line go bit by bit, clockwise. The other rotations are the mirror images of
//! these, so they come transposed from the search that starts at the mirrored target. For a target
//! on the middle line that is the same search, and the work halves.

use super::Home;
use super::halves::{Halves, MIDDLE_TOWERS, crossed, mirrored};
use super::matrix::{Band, WORDS, bands, bit_of, start_of};
use super::rank::{PLACINGS, rank};
use crate::board::{CELL_BITS, RING_CELLS, bits};
use crate::platform::cpu::fast;
use crate::platform::pages::Pages;
use crate::platform::threads::{Stop, Stopped, in_parallel, queue};

const THREADS: usize = 2;

/// What each thread has found in this level.
type Reached = [Pages<u64>; THREADS];

struct Search {
    frontier: Pages<u64>,
    seen: Pages<u64>,
}

/// Calls `found` with `routers` and each choice of `count` more from `cells`.
fn each_choice(routers: u64, cells: u64, count: u32, found: &mut impl FnMut(u64)) {
    if count == 0 {
        return found(routers);
    }
    for bit in bits(cells) {
        each_choice(routers | 1 << bit, cells & ((1 << bit) - 1), count - 1, found);
    }
}

impl Search {
    /// From all placings with at least `goal` routers on `ring`.
    fn from(ring: u64, goal: u8) -> Search {
        let (mut frontier, mut seen) = (Pages::<u64>::zeroed(WORDS), Pages::<u64>::zeroed(WORDS));
        let elsewhere = CELL_BITS.iter().map(|bit| 1 << bit).sum::<u64>() & !ring;
        for home in goal.into()..=RING_CELLS {
            each_choice(0, ring, home, &mut |routers| {
                each_choice(routers, elsewhere, RING_CELLS - home, &mut |placing| {
                    let bit = bit_of(placing);
                    frontier[bit / 64] |= 1 << (bit % 64);
                    seen[bit / 64] |= 1 << (bit % 64);
                })
            });
        }
        Search { frontier, seen }
    }

    /// Each row of a band that has placings in the frontier, with its words.
    #[inline(always)]
    fn rows<'a>(
        &'a self,
        halves: &'a Halves,
        band: Band,
    ) -> impl Iterator<Item = (u64, &'a [u64])> {
        let lines = self.frontier[band.start..].chunks_exact(band.words).take(band.rows);
        let rows = halves.sets[band.size][band.first_row..].iter().copied();
        rows.zip(lines).filter(|(_, line)| line.iter().any(|&word| word != 0))
    }

    /// Fills `reached` with the placings one of this search's rotations away from the frontier.
    /// One thread does `aside` first.
    fn expand(
        &self,
        halves: &Halves,
        reached: &mut Reached,
        aside: Option<impl FnOnce() + Send>,
        stop: &Stop,
    ) {
        let (aside, next) = (queue(aside.into_iter()), queue(bands()));
        in_parallel(reached, stop, |reached| {
            reached.fill(0);
            if let Some(aside) = aside() {
                aside();
            }
            fast!(while let Some(band) = next() {
                for (row, line) in self.rows(halves, band) {
                    expand_row(halves, row, line, reached);
                }
            })
        });
    }

    /// Makes the next frontier of what this search and its mirror image reached.
    fn advance(&mut self, own: &Reached, mirror: &Reached, stop: &Stop) {
        let (mut frontier, mut seen) = (&mut self.frontier[..], &mut self.seen[..]);
        let next = queue(bands().map_while(move |band| {
            let part = ..band.rows * band.words;
            Some((band, frontier.split_off_mut(part)?, seen.split_off_mut(part)?))
        }));
        let [own, mirror] = [own, mirror].map(|[one, other]| (&one[..], &other[..]));
        in_parallel(&mut [(); THREADS], stop, |()| {
            fast!(while let Some((band, frontier, seen)) = next() {
                let reached = own.0[band.start..].iter().zip(&own.1[band.start..]);
                frontier.iter_mut().zip(reached).for_each(|(word, (a, b))| *word = a | b);
                band.add_transposed(frontier, |word| mirror.0[word] | mirror.1[word]);
                for (word, seen) in frontier.iter_mut().zip(seen) {
                    (*word, *seen) = (*word & !*seen, *word | *seen);
                }
            })
        });
    }

    /// Writes `level` for the frontier. A row is one run of ranks.
    fn record(&self, halves: &Halves, level: u8, distances: &mut [u8]) {
        fast!(for band in bands() {
            for (row, line) in self.rows(halves, band) {
                let first = rank(mirrored(row) | halves.sets[6 - band.size][0]);
                for (&word, distances) in line.iter().zip(distances[first..].chunks_mut(64)) {
                    bits(word).for_each(|bit| distances[bit as usize] = level);
                }
            }
        });
    }
}

#[inline(always)]
fn expand_row(halves: &Halves, row: u64, line: &[u64], reached: &mut [u64]) {
    for rotation in &halves.inner {
        let moved = rotation.apply(row);
        if moved != row {
            let words = reached[start_of(moved)..].iter_mut();
            words.zip(line).for_each(|(word, new)| *word |= new);
        }
    }
    let (mut leaves, mut starts) = ([0; MIDDLE_TOWERS], [[0; 2]; MIDDLE_TOWERS]);
    // In the mirror, a clockwise crossing goes the other way.
    for (i, &rotation) in halves.anticlockwise.iter().enumerate() {
        let ([without, with], goes) = crossed(row, rotation);
        (leaves[i], starts[i]) = (usize::from(goes), [start_of(without), start_of(with)]);
    }
    let columns = &halves.clockwise[6 - row.count_ones() as usize];
    for (&word, columns) in line.iter().zip(columns.chunks(64)) {
        for bit in bits(word) {
            let moves = &columns[bit as usize];
            for i in 0..MIDDLE_TOWERS {
                let entry = moves[i][leaves[i] & 1] as usize;
                reached[starts[i][entry & 1] + entry / 128] |= 1 << (entry / 2 % 64);
            }
        }
    }
}

/// Every placing's distance from home, by rank. It takes two threads.
pub fn build(Home { target, goal }: Home, stop: &Stop) -> Result<Pages<u8>, Stopped> {
    let halves = fast!(Halves::new());
    let mut rings = vec![target.ring(), mirrored(target.ring())];
    rings.dedup();
    let mut searches = Vec::from_iter(rings.into_iter().map(|ring| Search::from(ring, goal)));
    let mut reached: Vec<Reached> =
        searches.iter().map(|_| [(); THREADS].map(|()| Pages::zeroed(WORDS))).collect();
    let (mut distances, mut level) = (Pages::zeroed(PLACINGS), 0);
    while searches[0].frontier.iter().any(|&word| word != 0) {
        stop.check()?;
        let mut record = Some(|| searches[0].record(&halves, level, &mut distances));
        for (search, reached) in searches.iter().zip(&mut reached) {
            search.expand(&halves, reached, record.take(), stop);
        }
        for (i, search) in searches.iter_mut().enumerate() {
            search.advance(&reached[i], &reached[reached.len() - 1 - i], stop);
        }
        level += 1;
    }
    Ok(distances)
}
