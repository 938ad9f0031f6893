//! What a turn generator is asked for, and what it hands out.

use super::packed::PackedTurn;
use crate::rules::Seat;

/// The margin of a request that names only its width, and the boards that each line may take.
const USUAL_MARGIN: i32 = 55;
const BOARDS_A_LINE: usize = 16;

/// A whole turn with its static score. Candidates are ordered by that score.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Candidate {
    pub score: i32,
    pub turn: PackedTurn,
}

/// What a generator is to look for, and how hard.
#[derive(Clone, Copy)]
pub(crate) struct Request {
    /// Whose score ranks the turns. If it is not the mover's, its opposite does.
    pub seat: Seat,
    /// How far a prefix may turn out better than its potential.
    pub margin: i32,
    /// The margin shrinks with each board that is evaluated. After so many it is 0.
    pub budget: usize,
    /// Whether speed counts for so much that the hand-made evaluation gets no further credit.
    pub is_glance: bool,
}

impl Request {
    pub fn new(seat: Seat, margin: i32, budget: usize) -> Request {
        Request { seat, margin, budget, is_glance: false }
    }

    /// For a look at about `width` lines through the turn.
    pub fn of_width(seat: Seat, width: usize) -> Request {
        Request::new(seat, USUAL_MARGIN, BOARDS_A_LINE * width)
    }
}

/// Which scores are of interest when the next turn is asked for.
#[derive(Clone, Copy)]
pub(crate) struct Wanted {
    /// No turn of this score or less is wanted.
    pub floor: i32,
    /// A turn of this score is taken at once, without a look for a better one.
    pub enough: i32,
}

impl Wanted {
    pub const BEST: Wanted = Wanted { floor: i32::MIN, enough: i32::MAX };
}
