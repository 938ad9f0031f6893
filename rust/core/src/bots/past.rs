//! What bots remember of a game. A turn can often be undone by the next, so bots that forget
//! shuffle between the same boards for ever.

use rustc_hash::FxHashSet;

use crate::action::Action;
use crate::illegal::IllegalAction;
use crate::position::Position;

/// The boards that each seat has left at the end of its turns.
#[derive(Clone, Default)]
pub struct Past(pub FxHashSet<u64>);

impl Past {
    /// Replays a game, and gives where it stands and what it has been through.
    pub fn of(start: &Position, actions: &[Action]) -> Result<(Position, Past), IllegalAction> {
        let (mut position, mut past) = (*start, Past::default());
        for &action in actions {
            position.play(action)?;
            position = past.play(&position, action);
        }
        Ok((position, past))
    }

    /// Plays a legal action, and remembers the board if that ends the turn.
    #[inline(always)]
    pub fn play<const N: usize>(&mut self, position: &Position<N>, action: Action) -> Position<N> {
        let acted = position.acted(action);
        if !acted.is_closed_by(action) {
            return acted;
        }
        self.0.insert(acted.board_key());
        acted.handed_on()
    }

    /// Whether the seat that comes first in `board` has left it before.
    #[inline(always)]
    pub(crate) fn has<const N: usize>(&self, board: &Position<N>) -> bool {
        self.0.contains(&board.board_key())
    }
}
