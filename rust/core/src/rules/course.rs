//! When two games are the same game.
//!
//! A game's course is the board after each of its turns, up to its last progress or its win on the
//! board. A turned or flipped board counts as the same. Games of one course under the same rules
//! have the same winner, so together they are no more evidence than one of them.

use arrayvec::ArrayVec;

use super::{Afterstate, Position, Progress, Variant};
use crate::board::action::Action;
use crate::board::symmetry::{SYMMETRIES, SYMMETRY_COUNT, Symmetry};
use crate::platform::rng::mix;

/// A hash of a course, and how far the game had come at its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Course {
    pub key: u64,
    pub turns: u32,
}

/// What the courses from one start share.
pub struct Courses<const N: usize, V: Variant> {
    start: Position<N, V>,
    progress: Progress,
    /// The symmetries that take the targets to their least image. No other can make two boards alike.
    frames: ArrayVec<&'static Symmetry, SYMMETRY_COUNT>,
    first_key: u64,
}

impl<const N: usize, V: Variant> Courses<N, V> {
    pub fn from(start: &Position<N, V>) -> Self {
        let image = |symmetry: &Symmetry| start.transformed(symmetry).homes;
        let least = SYMMETRIES.iter().map(image).min().expect("there are twelve");
        let frames = SYMMETRIES.iter().filter(|&symmetry| image(symmetry) == least).collect();
        let rules = start.turn << 8 | start.used << 4 | (start.minority as u64) << 1;
        let targets = least[..start.players()].iter().fold(rules, |key, home| mix(key ^ home));
        let mut courses =
            Courses { start: *start, progress: Progress::new(start), frames, first_key: 0 };
        courses.first_key =
            mix(targets ^ u64::from(start.paid) ^ courses.key_of(&start.left_by(&[])));
        courses
    }

    #[inline(always)]
    fn key_of(&self, board: &Afterstate<N, V>) -> u64 {
        let mut least = u64::MAX;
        for symmetry in &self.frames {
            least = least.min(board.image_key(symmetry));
        }
        least
    }

    /// The course of the game that these actions make. It reads no further than the first
    /// progress after `enough` turns.
    #[inline(always)]
    pub fn of(&self, actions: impl Iterator<Item = Action>, enough: u32) -> Course {
        let (mut position, mut progress) = (self.start, self.progress);
        let mut now = Course { key: self.first_key, turns: 0 };
        let mut last = now;
        for action in actions {
            // Damaged data is found when it is replayed in full. Until then it must do no harm.
            if V::HAS_RIDERS && action.ride().is_some() && !position.choices().contains(action) {
                break;
            }
            let board = position.acted(action);
            position = *board;
            if board.is_closed_by(action) | board.is_won() {
                now = Course { key: mix(now.key ^ self.key_of(&board)), turns: now.turns + 1 };
                (position, progress) = (board.handed_on(), progress.after(&board));
                last = std::hint::select_unpredictable(progress.stalled == 0, now, last);
                if last.turns > enough {
                    break;
                }
            }
        }
        last
    }
}

impl Course {
    pub fn of(start: &Position, actions: &[Action]) -> Course {
        Courses::from(start).of(actions.iter().copied(), u32::MAX)
    }
}
