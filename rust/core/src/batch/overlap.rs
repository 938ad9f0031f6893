//! The positions that validation games share with training games.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::board::symmetry::{Frame, SYMMETRIES};
use crate::platform::rng::mix;
use crate::rules::{Position, RelativeSeat};
use crate::selfplay::{Games, Unplayable};

/// A hash that is blind to the board's symmetries, the mover's letter and the number of the turn.
fn key(position: &Position) -> u64 {
    let target = position.placing(RelativeSeat::MOVER).target;
    let goal = Frame::of(target).symmetry.tower(target);
    let images = SYMMETRIES.iter().filter(|symmetry| symmetry.tower(target) == goal);
    let hashes = images.map(|symmetry| {
        let image = position.transformed(symmetry);
        FxBuildHasher.hash_one(Position { turn: image.allowance(), mover: 0, ..image })
    });
    mix(hashes.fold(u64::MAX, u64::min))
}

/// Positions that have been added, and not removed since.
#[derive(Default)]
pub struct Unshared(FxHashSet<u64>);

impl Unshared {
    /// Adds or removes every position of `games`.
    pub fn update(&mut self, games: &Games, adding: bool) -> Result<(), Unplayable> {
        games.iter().try_for_each(|game| {
            game.replay(|state, _, _| {
                let key = key(state.position());
                if adding {
                    self.0.insert(key)
                } else {
                    self.0.remove(&key)
                };
            })
        })
    }

    pub fn contains(&self, position: &Position) -> bool {
        self.0.contains(&key(position))
    }
}
