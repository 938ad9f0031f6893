//! Finished games, in the columns in which they are stored.

use crate::board::action::Action;
use crate::rules::{GameState, MAX_PLAYERS, Seat};

/// Lists lie end to end, and `ends` says where each stops, as in Arrow.
#[derive(Clone, Default)]
pub struct Games {
    /// Action ids.
    pub actions: Vec<u8>,
    pub ends: Vec<u64>,
    /// -1 for an unfinished game.
    pub winners: Vec<i8>,
    pub turns: Vec<u32>,
    /// One for each turn of each game, or none at all.
    pub chances: Vec<f32>,
    closed_chances: usize,
}

pub struct StoredGame<'a> {
    pub actions: &'a [u8],
    pub winner: Option<Seat>,
    pub turns: u32,
}

impl Games {
    /// Games from outside, if the columns fit together. The moves are checked when replayed.
    pub fn from_columns(
        actions: Vec<u8>,
        ends: Vec<u64>,
        winners: Vec<i8>,
        turns: Vec<u32>,
    ) -> Option<Games> {
        let fit = ends.is_sorted()
            && ends.last().copied().unwrap_or(0) == actions.len() as u64
            && [winners.len(), turns.len()] == [ends.len(); 2]
            && winners.iter().all(|winner| (-1..MAX_PLAYERS as i8).contains(winner));
        fit.then(|| Games { actions, ends, winners, turns, ..Games::default() })
    }

    pub(super) fn clear(&mut self) {
        self.actions.clear();
        self.ends.clear();
        self.winners.clear();
        self.turns.clear();
        self.chances.clear();
        self.closed_chances = 0;
    }

    pub(super) fn chances_in_play(&self) -> usize {
        self.chances.len() - self.closed_chances
    }

    /// Ends the game whose actions were pushed last.
    #[inline(always)]
    pub(super) fn close<const N: usize>(&mut self, end: &GameState<N>) {
        self.ends.push(self.actions.len() as u64);
        self.winners
            .push(end.outcome().and_then(|o| o.winner).map_or(-1, |seat| seat.index() as i8));
        self.turns.push(end.turns_played() as u32);
        self.closed_chances = self.chances.len();
    }

    pub fn extend(&mut self, more: &Games) {
        let before = self.actions.len() as u64;
        self.ends.extend(more.ends.iter().map(|end| before + end));
        self.actions.extend(&more.actions);
        self.winners.extend(&more.winners);
        self.turns.extend(&more.turns);
        self.chances.extend(&more.chances);
    }

    pub fn get(&self, index: usize) -> Option<StoredGame<'_>> {
        let end = *self.ends.get(index)? as usize;
        let first = index.checked_sub(1).map_or(0, |before| self.ends[before] as usize);
        let winner = usize::try_from(self.winners[index]).ok().and_then(Seat::from_index);
        Some(StoredGame { actions: &self.actions[first..end], winner, turns: self.turns[index] })
    }

    pub fn iter(&self) -> impl Iterator<Item = StoredGame<'_>> {
        (0..).map_while(|index| self.get(index))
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
        start: &GameState,
        mut visit: impl FnMut(&GameState, Action, &GameState),
    ) -> Result<(), Unplayable> {
        let mut game = *start;
        for &id in self.actions {
            let action = Action::from_id(id.into()).ok_or(Unplayable)?;
            if !game.legal_actions().contains(action) {
                return Err(Unplayable);
            }
            let next = game.after(action);
            visit(&game, action, &next);
            game = next;
        }
        if game.outcome().map(|o| o.winner) == Some(self.winner) { Ok(()) } else { Err(Unplayable) }
    }
}
