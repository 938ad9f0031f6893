//! The chief rival: among several, the one with the fewest pips when the turn begins.
//!
//! To the other features all rivals look alike. These tell a network where the routers are that are
//! worth blocking, and whether one of them is held already.

use super::features::{CHIEF, View};
use crate::board::{TOWERS, Tower};
use crate::rules::{Afterstate, MAX_PLAYERS, Position, RelativeSeat, Variant};

const PATTERNS: usize = 1 << 6;
/// Pips are counted in twos, and all from 46 on are alike.
const PIP_BANDS: usize = 24;
// The first row of each feature.
const RINGS: usize = CHIEF;
const TARGET: usize = RINGS + TOWERS * PATTERNS;
const SEATING: usize = TARGET + TOWERS;
const HELD_AND_PIPS: usize = SEATING + MAX_PLAYERS * MAX_PLAYERS;
const OTHERS_PIPS: usize = HELD_AND_PIPS + 3 * PIP_BANDS;
pub const END: usize = OTHERS_PIPS + PIP_BANDS;

#[derive(Clone, Copy)]
pub struct Chief(RelativeSeat);

fn ring_row(view: &View, index: usize, routers: u64) -> u16 {
    (RINGS + index * PATTERNS) as u16 + u16::from(view.turned[view.towers[index].pattern(routers)])
}

/// Puts in `rows` the row that takes the place of each of these features' in the view `flipped`.
pub fn flip(flipped: &View, rows: &mut [u16]) {
    for (index, tower) in Tower::all().enumerate() {
        for pattern in 0..PATTERNS {
            let cells = ((pattern & 7 | (pattern & 0o70) << 8) as u64) << tower.0;
            rows[RINGS + index * PATTERNS + pattern] =
                ring_row(flipped, flipped.index(tower), cells);
        }
        rows[TARGET + index] = (TARGET + flipped.index(tower)) as u16;
    }
}

impl Chief {
    /// That of `seat` for the turn that begins at `position`. Of equals, it is the next to move.
    #[inline(always)]
    pub fn of<const N: usize, V: Variant>(
        position: &Position<N, V>,
        seat: RelativeSeat,
    ) -> Option<Chief> {
        if position.players() <= 2 {
            return None;
        }
        let rivals = position.relative_seats().filter(|&other| other != seat);
        rivals.min_by_key(|&rival| position.placing(rival).pips()).map(Chief)
    }

    #[inline(always)]
    pub fn ring<const N: usize, V: Variant>(
        self,
        view: &View,
        index: usize,
        board: &Afterstate<N, V>,
    ) -> u16 {
        ring_row(view, index, board.placing(self.0).routers)
    }

    /// Where it is heading, and when it and `seat` move.
    #[inline(always)]
    pub fn constants<const N: usize, V: Variant>(
        self,
        view: &View,
        board: &Afterstate<N, V>,
        seat: RelativeSeat,
    ) -> [u16; 2] {
        let target = TARGET + view.index(board.placing(self.0).target);
        [target, SEATING + MAX_PLAYERS * seat.index() + self.0.index()].map(|row| row as u16)
    }

    /// Its held routers with its pips, and the fewest pips among the other rivals of `seat`.
    #[inline(always)]
    pub fn counters<const N: usize, V: Variant>(
        self,
        board: &Afterstate<N, V>,
        seat: RelativeSeat,
    ) -> [u16; 2] {
        let band = |seat| usize::from(board.placing(seat).pips() / 2).min(PIP_BANDS - 1);
        let mut least = PIP_BANDS - 1;
        for other in board.relative_seats().filter(|&other| other != seat && other != self.0) {
            least = least.min(band(other));
        }
        let held = board.held(self.0).count_ones().min(2) as usize;
        [HELD_AND_PIPS + PIP_BANDS * held + band(self.0), OTHERS_PIPS + least].map(|row| row as u16)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::symmetry::{KINDS, Symmetry};
    use crate::eval::Distances;
    use crate::eval::features::FLIPPED;
    use crate::platform::rng::Rng;
    use crate::rules::{House, Rules};

    fn sorted_rows(position: &Position, mapped: impl Fn(u16) -> u16) -> Vec<u16> {
        let (board, seat) = (position.left_by(&[]), RelativeSeat::MOVER);
        let (distances, chief) = (Distances { own: 9, rival: 9 }, Chief::of(position, seat));
        let view = View::of(board.placing(seat).target);
        let mut rows =
            view.features(&board, seat, distances, None, House::RULEBOOK, chief).map(mapped);
        rows.sort_unstable();
        rows.to_vec()
    }

    #[test]
    fn a_flipped_board_picks_the_flipped_rows() {
        let mut position = Rules::default().start(Some(4), None, None).unwrap();
        let rng = &mut Rng::new(0, 0);
        for _ in 0..300 {
            position = position.after(position.legal_actions().pick(rng));
            let frame = &View::of(position.target(position.mover())).frame;
            let framed = position.transformed(frame.symmetry);
            let flipped = framed.transformed(Symmetry::flip_through(KINDS[frame.kind]));
            let expected = sorted_rows(&framed, |row| FLIPPED[frame.kind][usize::from(row)]);
            assert_eq!(sorted_rows(&flipped, |row| row), expected);
        }
    }
}
