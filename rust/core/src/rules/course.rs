//! When two games are the same game.
//!
//! A game's course is the board after each of its turns, up to its last progress or its win on the
//! board. A game and its turned or flipped image have the same course.

use std::hash::BuildHasher;

use arrayvec::ArrayVec;
use rustc_hash::FxBuildHasher;

use super::{Position, Progress, Variant};
use crate::board::action::Action;
use crate::board::bits;
use crate::board::symmetry::{SYMMETRIES, SYMMETRY_COUNT, Symmetry};
use crate::platform::rng::mix;

/// The rounds of a game that make its opening line.
const OPENING_ROUNDS: u32 = 3;

/// The hashes of a course.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Course {
    pub key: u64,
    /// The turns up to the last progress.
    pub turns: u32,
    /// The hash of the first rounds alone.
    pub opening: u64,
}

/// Two random games have the same course for so many actions once in a thousand million pairs.
const RANDOM_ACTIONS: usize = 14;

/// What is known of a game, and saves reading all of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Known {
    Nothing,
    /// It was won on the board, so its last turn is its last progress.
    Won,
    /// Its actions were drawn at random. If it makes progress after its first ones, it is taken to
    /// differ from every game whose next actions differ.
    Random,
}

/// A symmetry that takes a start's targets to their least image, and the start as it leaves it.
struct Frame<const N: usize, V: Variant> {
    symmetry: &'static Symmetry,
    start: Position<N, V>,
}

/// What the courses from one start share.
pub struct Courses<const N: usize, V: Variant> {
    start: Position<N, V>,
    progress: Progress,
    /// Those in which the start's board has its least hash.
    frames: ArrayVec<Frame<N, V>, SYMMETRY_COUNT>,
    first_key: u64,
}

/// The action in a slot. Damaged data is found when it is replayed in full, and until then it must
/// do no harm.
#[inline(always)]
fn action_in<const N: usize, V: Variant>(position: &Position<N, V>, slot: u8) -> Option<Action> {
    let action = Action::from_slot(slot.into())?;
    let is_harmful =
        V::HAS_RIDERS && action.ride().is_some() && !position.choices().contains(action);
    (!is_harmful).then_some(action)
}

impl<const N: usize, V: Variant> Courses<N, V> {
    pub fn from(start: &Position<N, V>) -> Self {
        let rank = |image: &Position<N, V>| (image.homes, image.state_key());
        let all = SYMMETRIES
            .each_ref()
            .map(|symmetry| Frame { symmetry, start: start.transformed(symmetry) });
        let least @ (homes, board) =
            all.iter().map(|frame| rank(&frame.start)).min().expect("there are twelve");
        let frames = all.into_iter().filter(|frame| rank(&frame.start) == least).collect();
        let rules = start.turn << 8 | start.used << 4 | (start.minority as u64) << 1;
        let targets = homes[..start.players()].iter().fold(rules, |key, home| mix(key ^ home));
        let first_key = mix(targets ^ u64::from(start.paid) ^ board);
        Courses { start: *start, progress: Progress::new(start), frames, first_key }
    }

    /// The frame in which a game is the same as all of its images are in theirs. The first boards
    /// that are not symmetric decide that.
    #[inline(always)]
    fn frame_of(&self, slots: &[u8]) -> &Frame<N, V> {
        let (mut position, mut tied) = (self.start, (1u64 << self.frames.len()) - 1);
        for &slot in slots {
            let Some(action) = action_in(&position, slot).filter(|_| tied.count_ones() > 1) else {
                break;
            };
            let board = position.acted(action);
            position = *board;
            if board.is_closed_by(action) | board.is_won() {
                let mut least = u64::MAX;
                for frame in bits(std::mem::take(&mut tied)) {
                    let key = board.image_key(self.frames[frame as usize].symmetry);
                    if key < least {
                        (least, tied) = (key, 0);
                    }
                    tied |= u64::from(key == least) << frame;
                }
                position = board.handed_on();
            }
        }
        &self.frames[tied.trailing_zeros() as usize]
    }

    /// The course of the game whose actions are in these slots.
    #[inline(always)]
    pub fn of(&self, slots: &[u8], known: Known) -> Course {
        // Turning each action costs less than turning each board, but a ride cannot be turned alone.
        let Frame { symmetry, start } = self.frame_of(slots);
        let mut position = if V::HAS_RIDERS { self.start } else { *start };
        let opening_turns = OPENING_ROUNDS * self.start.players() as u32;
        let (mut progress, mut key, mut turns) = (self.progress, self.first_key, 0);
        let mut course = Course { key, turns, opening: key };
        for (played, &slot) in slots.iter().enumerate() {
            let Some(action) = action_in(&position, slot) else { break };
            let action = if V::HAS_RIDERS { action } else { symmetry.action(action) };
            let board = position.acted(action);
            position = *board;
            if !(board.is_closed_by(action) || played + 1 == slots.len() && board.is_won()) {
                continue;
            }
            let board_key =
                if V::HAS_RIDERS { board.image_key(symmetry) } else { board.state_key() };
            (key, turns, position) = (mix(key ^ board_key), turns + 1, board.handed_on());
            if turns <= opening_turns {
                course.opening = key;
            }
            if known != Known::Won {
                progress = progress.after(&board);
            }
            if progress.stalled == 0 {
                (course.key, course.turns) = (key, turns);
                if known == Known::Random && played >= RANDOM_ACTIONS {
                    let next = &slots[played + 1..slots.len().min(played + 1 + RANDOM_ACTIONS)];
                    course.key = mix(key ^ FxBuildHasher.hash_one(next));
                    break;
                }
            }
        }
        course
    }
}
