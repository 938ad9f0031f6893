//! The chief rival: among several, the one with the fewest pips when the turn begins.
//!
//! To the other features all rivals look alike. These tell a network where the routers are that are
//! worth blocking, and whether one of them is held already.

use super::features::{
    CHIEF_CONSTANTS, CHIEF_COUNTERS, CHIEF_RINGS, CHIEF_TARGET, Features, HELD_AND_PIPS,
    OTHERS_PIPS, PIP_BANDS, SEATING, View,
};
use crate::rules::{Afterstate, MAX_PLAYERS, Position, RelativeSeat, Variant};

#[derive(Clone, Copy)]
pub struct Chief(RelativeSeat);

/// Those of `features` that can be other than `NOTHING`.
#[inline(always)]
pub fn in_use(features: &Features, chief: Option<Chief>) -> &[u16] {
    if chief.is_some() { features } else { &features[..CHIEF_RINGS.start] }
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

    /// Puts its rows among the `features` that `seat` has on `board`.
    #[inline(always)]
    pub fn add_to<const N: usize, V: Variant>(
        self,
        features: &mut Features,
        view: &View,
        board: &Afterstate<N, V>,
        seat: RelativeSeat,
    ) {
        for (index, row) in features[CHIEF_RINGS].iter_mut().enumerate() {
            *row = self.ring(view, index, board);
        }
        features[CHIEF_CONSTANTS].copy_from_slice(&self.constants(view, board, seat));
        features[CHIEF_COUNTERS].copy_from_slice(&self.counters(board, seat));
    }

    #[inline(always)]
    pub fn ring<const N: usize, V: Variant>(
        self,
        view: &View,
        index: usize,
        board: &Afterstate<N, V>,
    ) -> u16 {
        view.chief_ring(index, board.placing(self.0).routers)
    }

    /// Where it is heading, and when it and `seat` move.
    #[inline(always)]
    fn constants<const N: usize, V: Variant>(
        self,
        view: &View,
        board: &Afterstate<N, V>,
        seat: RelativeSeat,
    ) -> [u16; 2] {
        let target = CHIEF_TARGET + view.index(board.placing(self.0).target);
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
        let (view, distances) =
            (View::of(board.placing(seat).target), Distances { own: 9, rival: 9 });
        let mut features = view.features(&board, seat, distances, None, House::RULEBOOK);
        Chief::of(position, seat).unwrap().add_to(&mut features, view, &board, seat);
        let mut rows = features.map(mapped);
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
