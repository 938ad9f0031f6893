//! What bots remember of a game. A turn can often be undone by the next, so bots that forget
//! shuffle between the same boards for ever.

use rustc_hash::FxHashSet;

use crate::board::action::Action;
use crate::board::symmetry::Symmetry;
use crate::rules::{Afterstate, GameState, Standoff, Variant};

/// The hashes of the boards that each seat has left at the end of its turns.
#[derive(Clone, Default)]
pub struct SeenBoards(pub FxHashSet<u64>);

impl SeenBoards {
    /// Plays a legal action, and remembers the board if that ends the turn.
    #[inline(always)]
    pub fn play<const N: usize, V: Variant>(&mut self, game: &mut GameState<N, V>, action: Action) {
        let board = game.position().acted(action);
        if board.is_closed_by(action) {
            self.0.insert(board.board_key());
            *game = game.after_turn(&board);
        } else {
            *game = game.at(*board);
        }
    }

    /// The same, for a caller that never reads the progress, which only a standoff rule needs.
    #[inline(always)]
    pub(crate) fn step<const N: usize, V: Variant>(
        &mut self,
        game: &mut GameState<N, V>,
        action: Action,
    ) {
        let board = game.position().acted(action);
        if board.is_closed_by(action) {
            self.0.insert(board.board_key());
            *game = match game.standoff() {
                Standoff::Off => game.at(board.handed_on()),
                _ => game.after_turn(&board),
            };
        } else {
            *game = game.at(*board);
        }
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    /// Whether the seat that has left `board` has left it before.
    #[inline(always)]
    pub(crate) fn contains<const N: usize, V: Variant>(&self, board: &Afterstate<N, V>) -> bool {
        self.0.contains(&board.board_key())
    }

    /// For a game on the board as it lies.
    #[inline(always)]
    pub fn view(&self) -> Seen<'_> {
        Seen { boards: Some(self), back: None }
    }
}

/// A view of [`SeenBoards`], perhaps from a turned or flipped board. By default it is empty.
#[derive(Clone, Copy, Default)]
pub struct Seen<'a> {
    boards: Option<&'a SeenBoards>,
    back: Option<&'a Symmetry>,
}

impl<'a> Seen<'a> {
    pub(super) fn under(self, symmetry: &'a Symmetry) -> Seen<'a> {
        Seen { back: Some(symmetry.inverse()), ..self }
    }

    #[inline(always)]
    pub(super) fn contains<const N: usize, V: Variant>(&self, board: &Afterstate<N, V>) -> bool {
        match (self.boards, self.back) {
            (None, _) => false,
            (Some(boards), None) => boards.contains(board),
            (Some(boards), Some(back)) => boards.contains(&board.transformed(back)),
        }
    }
}
