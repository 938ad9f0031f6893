//! Which turns were played from each position of many games, and who won then.
//!
//! A turn takes twelve bytes: its position's hash, the game's result, and the actions. A query
//! finds a position's turns side by side, and adds them up.

use arrayvec::ArrayVec;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Games, Unplayable};
use crate::board::action::Turn;
use crate::board::symmetry::{SYMMETRIES, SYMMETRY_COUNT, Symmetry};
use crate::platform::cpu::fast;
use crate::platform::rng::mix;
use crate::rules::{Advanced, MAX_PLAYERS, Outcome, Position};
use crate::search::frame::transformed;
use crate::search::packed::PackedTurn;

/// The entries are kept apart by the top bits of their hashes, so that no list grows large.
const LIST_BITS: u32 = 8;
const RESULT_BITS: u32 = 3;
const DRAWN: usize = MAX_PLAYERS;
const UNFINISHED: usize = DRAWN + 1;

/// The games that each seat won, and then those drawn and those unfinished.
pub type Results = [u64; 1 << RESULT_BITS];

#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Entry {
    /// The hash, with the result in its lowest bits.
    key: u64,
    /// On the board's canonical image.
    turn: PackedTurn,
}

/// What the positions of one game share: the symmetries that take its targets to their least
/// image, and a hash of those and of the rules.
struct Frames(ArrayVec<&'static Symmetry, SYMMETRY_COUNT>, u64);

impl Frames {
    fn of(position: &Position) -> Frames {
        let targets = |symmetry: &Symmetry| {
            let target = |seat| symmetry.tower(position.target(seat)).index() as u64;
            position.seats().fold(1, |all, seat| all << 5 | target(seat))
        };
        let least = SYMMETRIES.iter().map(targets).min().expect("there are twelve");
        let rules = (least, position.minority(), position.house(), position.is_advanced());
        let key = std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, rules);
        Frames(SYMMETRIES.iter().filter(|&symmetry| targets(symmetry) == least).collect(), mix(key))
    }

    /// A hash that all images of `position` share, and the symmetry to the one that stands for them.
    /// The turn's number counts only by the actions that it allows.
    #[inline(always)]
    fn key(&self, position: &Position) -> (u64, &'static Symmetry) {
        let counters = position.allowance() << 8 | position.actions_used() << 1;
        let mut least = (u64::MAX, self.0[0]);
        for &symmetry in &self.0 {
            let key = position.image_key(symmetry);
            least = if key < least.0 { (key, symmetry) } else { least };
        }
        (mix(least.0 ^ mix(self.1 ^ counters ^ u64::from(position.paid()))) >> RESULT_BITS, least.1)
    }
}

pub struct Explorer {
    lists: Vec<Vec<Entry>>,
    is_sorted: bool,
    /// So many of each game's first turns are kept.
    depth: u64,
}

fn result_of(outcome: Outcome) -> usize {
    outcome.winner.map_or(if outcome.is_draw() { DRAWN } else { UNFINISHED }, |seat| seat.index())
}

fn list_of(key: u64) -> usize {
    (key >> (u64::BITS - RESULT_BITS - LIST_BITS)) as usize
}

impl Explorer {
    pub fn new(depth: u64) -> Explorer {
        Explorer { lists: vec![Vec::new(); 1 << LIST_BITS], is_sorted: true, depth }
    }

    pub fn add(&mut self, games: &Games) -> Result<(), Unplayable> {
        let frames = Vec::from_iter(games.starts.iter().map(|start| Frames::of(start.position())));
        self.is_sorted = false;
        // A game that comes back to a position counts there once, with the turn that it played first.
        let mut visited = FxHashSet::default();
        fast!(games.iter().try_for_each(
            #[inline(always)]
            |game| {
                let (frames, result) =
                    (&frames[game.start_index as usize], result_of(game.outcome));
                let (mut from, mut turn) = (*game.start.position(), Turn::new());
                visited.clear();
                game.replay(
                    #[inline(always)]
                    |state, action, next| {
                        if state.turns_played() >= self.depth {
                            return;
                        }
                        turn.extend(action.tower().is_some().then_some(action));
                        turn.extend(action.ride().map(|_| action));
                        if next.turns_played() != state.turns_played() {
                            let (key, symmetry) = frames.key(&from);
                            let turn =
                                PackedTurn::of(&transformed(&mut from, &turn.take(), symmetry));
                            let entry = Entry { key: key << RESULT_BITS | result as u64, turn };
                            if visited.insert(key) {
                                self.lists[list_of(key)].push(entry);
                            }
                            from = *next.position();
                        }
                    },
                )
            }
        ))
    }

    /// Makes it ready for queries, which otherwise the first one does.
    pub fn sort(&mut self) {
        if !std::mem::replace(&mut self.is_sorted, true) {
            self.lists.iter_mut().for_each(|list| list.sort_unstable_by_key(|entry| entry.key));
        }
    }

    /// The turns played from `position`, the most frequent first. Turns that lead to one position,
    /// or to images of one, count as the most frequent of them.
    pub fn turns(&mut self, position: &Position) -> Vec<(Turn, Results)> {
        self.sort();
        let frames = Frames::of(position);
        let (key, symmetry) = frames.key(position);
        let list = &self.lists[list_of(key)];
        let until = |key| list.partition_point(|entry| entry.key >> RESULT_BITS < key);
        let mut counts = FxHashMap::<PackedTurn, Results>::default();
        for &Entry { key, turn } in &list[until(key)..until(key + 1)] {
            counts.entry(turn).or_default()[key as usize % (1 << RESULT_BITS)] += 1;
        }
        let rarity = |results: &Results| std::cmp::Reverse(results.iter().sum::<u64>());
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|(turn, results)| (rarity(results), *turn));
        let image: Position<MAX_PLAYERS, Advanced> = position.transformed(symmetry);
        let (mut places, mut found) = (FxHashMap::default(), Vec::<(Turn, Results)>::new());
        for (turn, results) in counts {
            // Only a clash of hashes brings a turn that is not legal.
            let Some(board) = turn.played(&image) else { continue };
            let reached = frames.key(&board.transformed(symmetry.inverse()).handed_on()).0;
            let place = *places.entry(reached).or_insert_with(|| {
                let turn = transformed(&mut { image }, &turn.unpacked(&image), symmetry.inverse());
                found.push((turn, Results::default()));
                found.len() - 1
            });
            found[place].1.iter_mut().zip(results).for_each(|(sum, count)| *sum += count);
        }
        found.sort_by_key(|(_, results)| rarity(results));
        found
    }
}
