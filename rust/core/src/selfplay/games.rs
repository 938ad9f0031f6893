//! Finished games, in the columns in which they are stored.

use std::sync::Arc;

use crate::board::action::Action;
use crate::platform::cpu::fast;
use crate::rules::{
    Course, Courses, GameState, Known, MAX_PLAYERS, Outcome, Reason, Seat, Variant,
};

/// The code of a game without a winner, and of a mark that was never stored.
const NONE: i8 = -1;

/// Lists lie end to end, and `ends` says where each stops, as in Arrow.
#[derive(Clone, Default)]
pub struct Games {
    /// What `start_indices` point into.
    pub starts: Arc<[GameState]>,
    pub start_indices: Vec<u32>,
    /// Each game's number in its run.
    pub numbers: Vec<u64>,
    /// Each action's slot, which for a rotation or `end` is its id.
    pub actions: Vec<u8>,
    pub ends: Vec<u64>,
    pub winners: Vec<i8>,
    /// The codes of [`Reason`].
    pub reasons: Vec<u8>,
    pub turns: Vec<u32>,
    /// 1 if a bot gave up a hold, 0 if none did, or `NONE`.
    pub yielded: Vec<i8>,
    /// One for each turn of each game, or none at all.
    pub chances: Vec<f32>,
    /// For each action, 1 if it was drawn at random; or none at all.
    pub random: Vec<u8>,
    /// For each action, a weight for every slot; or none at all.
    pub targets: Vec<u8>,
}

/// One game's part of each column.
#[derive(Clone, Copy)]
pub struct StoredGame<'a> {
    pub number: u64,
    pub start: &'a GameState,
    pub start_index: u32,
    pub actions: &'a [u8],
    pub outcome: Outcome,
    pub turns: u32,
    /// Whether a bot gave up a hold, if that is known.
    pub yielded: Option<bool>,
    pub chances: &'a [f32],
    pub random: &'a [u8],
    pub targets: &'a [u8],
}

impl Games {
    pub fn new(starts: Arc<[GameState]>) -> Games {
        Games { starts, ..Games::default() }
    }

    fn slots(&self) -> usize {
        self.starts.first().map_or(0, |start| start.position().slots())
    }

    /// Whether columns from outside fit together. The actions are checked when they are replayed.
    pub fn is_sound(&self) -> bool {
        let (games, actions) = (self.ends.len(), self.actions.len());
        let turns = self.turns.iter().map(|&turns| turns as usize).sum();
        let is_fresh = |start: &GameState| !start.is_over() && start.turns_played() == 0;
        self.ends.is_sorted()
            && self.ends.last().copied().unwrap_or(0) == actions as u64
            && [self.start_indices.len(), self.numbers.len(), self.winners.len()] == [games; 3]
            && [self.reasons.len(), self.turns.len(), self.yielded.len()] == [games; 3]
            && [0, turns].contains(&self.chances.len())
            && [0, actions].contains(&self.random.len())
            && [0, actions * self.slots()].contains(&self.targets.len())
            && self.starts.iter().all(|s| is_fresh(s) && s.players() == self.starts[0].players())
            && self.starts.iter().all(|start| start.position().slots() == self.slots())
            && self.start_indices.iter().all(|&index| (index as usize) < self.starts.len())
            && self.winners.iter().all(|winner| (NONE..MAX_PLAYERS as i8).contains(winner))
            && self.reasons.iter().all(|&reason| usize::from(reason) < Reason::ALL.len())
    }

    pub(super) fn clear(&mut self) {
        self.start_indices.clear();
        self.numbers.clear();
        self.actions.clear();
        self.ends.clear();
        self.winners.clear();
        self.reasons.clear();
        self.turns.clear();
        self.yielded.clear();
        self.chances.clear();
        self.random.clear();
        self.targets.clear();
    }

    /// Ends the game whose actions were pushed last. It must be over.
    #[inline(always)]
    pub(super) fn close<const N: usize, V: Variant>(
        &mut self,
        number: u64,
        end: &GameState<N, V>,
        yielded: bool,
    ) {
        let outcome = end.outcome().expect("games are played to their end");
        self.start_indices.push((number % self.starts.len() as u64) as u32);
        self.add_row(number, outcome, end.turns_played() as u32, Some(yielded));
    }

    #[inline(always)]
    fn add_row(&mut self, number: u64, outcome: Outcome, turns: u32, yielded: Option<bool>) {
        self.numbers.push(number);
        self.ends.push(self.actions.len() as u64);
        self.winners.push(outcome.winner.map_or(NONE, |seat| seat.index() as i8));
        self.reasons.push(outcome.reason as u8);
        self.turns.push(turns);
        self.yielded.push(yielded.map_or(NONE, i8::from));
    }

    pub fn iter(&self) -> impl Iterator<Item = StoredGame<'_>> {
        self.iter_from(0)
    }

    pub fn iter_from(&self, row: usize) -> impl Iterator<Item = StoredGame<'_>> {
        let mut turn: usize = self.turns.iter().take(row).map(|&turns| turns as usize).sum();
        (row..self.ends.len()).map(move |row| {
            let first = row.checked_sub(1).map_or(0, |before| self.ends[before] as usize);
            let (end, turns) = (self.ends[row] as usize, self.turns[row] as usize);
            let winner = usize::try_from(self.winners[row]).ok().and_then(Seat::from_index);
            let weights = first * self.slots()..end * self.slots();
            turn += turns;
            StoredGame {
                number: self.numbers[row],
                start: &self.starts[self.start_indices[row] as usize],
                start_index: self.start_indices[row],
                actions: &self.actions[first..end],
                outcome: Outcome { winner, reason: Reason::ALL[usize::from(self.reasons[row])] },
                turns: self.turns[row],
                yielded: (self.yielded[row] != NONE).then(|| self.yielded[row] != 0),
                chances: self.chances.get(turn - turns..turn).unwrap_or_default(),
                random: self.random.get(first..end).unwrap_or_default(),
                targets: self.targets.get(weights).unwrap_or_default(),
            }
        })
    }

    /// Each game's course. `are_random` says that every action was drawn at random.
    pub fn courses(&self, are_random: bool) -> Vec<Course> {
        let Some(start) = self.starts.first() else { return Vec::new() };
        crate::shaped!(start, |N, V| self.courses_as::<N, V>(are_random))
    }

    fn courses_as<const N: usize, V: Variant>(&self, are_random: bool) -> Vec<Course> {
        let (mut found, mut shared) = (Vec::with_capacity(self.ends.len()), None);
        fast!(for game in self.iter() {
            shared.take_if(|(index, _)| *index != game.start_index);
            let (_, courses) = shared.get_or_insert_with(|| {
                (game.start_index, Courses::<N, V>::from(&game.start.position().resized()))
            });
            let known = match game.outcome.reason {
                _ if are_random => Known::Random,
                Reason::Home => Known::Won,
                _ => Known::Nothing,
            };
            found.push(courses.of(game.actions, known));
        });
        found
    }

    /// These games in order of number.
    pub fn sorted(self) -> Games {
        if self.numbers.is_sorted() {
            return self;
        }
        let (mut games, mut sorted) =
            (Vec::from_iter(self.iter()), Games::new(self.starts.clone()));
        games.sort_by_key(|game| game.number);
        sorted.extend(games);
        sorted
    }

    /// These games, and then `more`, which may have other starts.
    pub fn joined(&self, more: &Games) -> Games {
        let starts = [&self.starts[..], &more.starts].concat().into();
        let (mut games, before) = (Games { starts, ..self.clone() }, self.starts.len() as u32);
        games.extend(more.iter().map(|g| StoredGame { start_index: g.start_index + before, ..g }));
        games
    }
}

/// The games must point into the same starts.
impl<'a> Extend<StoredGame<'a>> for Games {
    fn extend<T: IntoIterator<Item = StoredGame<'a>>>(&mut self, games: T) {
        for game in games {
            self.actions.extend(game.actions);
            self.chances.extend(game.chances);
            self.random.extend(game.random);
            self.targets.extend(game.targets);
            self.start_indices.push(game.start_index);
            self.add_row(game.number, game.outcome, game.turns, game.yielded);
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("a game's actions are illegal or do not lead to its result")]
pub struct Unplayable;

impl StoredGame<'_> {
    /// Calls `visit` with each state, its action and the next state.
    #[inline(always)]
    pub fn replay(
        &self,
        mut visit: impl FnMut(&GameState, Action, &GameState),
    ) -> Result<(), Unplayable> {
        let mut game = *self.start;
        for &id in self.actions {
            let action = Action::from_slot(id.into()).ok_or(Unplayable)?;
            if !game.choices().contains(action) {
                return Err(Unplayable);
            }
            let next = game.after(action);
            visit(&game, action, &next);
            game = next;
        }
        // A game from a record may have ended away from the board.
        let is_declared =
            !matches!(self.outcome.reason, Reason::Home | Reason::Standoff | Reason::Cap);
        let fits = game.outcome().map_or(is_declared, |outcome| outcome == self.outcome)
            && game.turns_played() == self.turns.into();
        if fits { Ok(()) } else { Err(Unplayable) }
    }

    /// Every seat's distance after each turn, seat A first.
    pub fn distances(&self, out: &mut Vec<u8>) -> Result<(), Unplayable> {
        self.replay(|state, _, next| {
            if next.turns_played() != state.turns_played() {
                out.extend(next.position().seats().map(|seat| next.position().distance(seat)));
            }
        })
    }
}
