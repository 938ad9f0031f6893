//! Finished games, in the columns in which they are stored.

use crate::action::Action;
use crate::position::Position;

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

pub struct Game<'a> {
    pub actions: &'a [u8],
    pub winner: Option<usize>,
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
            && winners.iter().all(|winner| (-1..6).contains(winner));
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
    pub(super) fn close<const N: usize>(&mut self, start: &Position<N>, end: &Position<N>) {
        self.ends.push(self.actions.len() as u64);
        self.winners.push(end.winner().map_or(-1, |seat| seat as i8));
        self.turns.push((end.turn - start.turn) as u32 + u32::from(end.is_won()));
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

    pub fn get(&self, index: usize) -> Option<Game<'_>> {
        let end = *self.ends.get(index)? as usize;
        let first = index.checked_sub(1).map_or(0, |before| self.ends[before] as usize);
        let winner = usize::try_from(self.winners[index]).ok();
        Some(Game { actions: &self.actions[first..end], winner, turns: self.turns[index] })
    }

    pub fn iter(&self) -> impl Iterator<Item = Game<'_>> {
        (0..).map_while(|index| self.get(index))
    }
}

#[derive(Debug, thiserror::Error)]
#[error("a game's actions are illegal or do not lead to its result")]
pub struct Unplayable;

impl Game<'_> {
    /// Calls `visit` with each position, its action and the next position.
    #[inline(always)]
    pub fn replay(
        &self,
        start: &Position,
        mut visit: impl FnMut(&Position, Action, &Position),
    ) -> Result<(), Unplayable> {
        let mut position = *start;
        for &id in self.actions {
            let action = Action::from_id(id.into()).ok_or(Unplayable)?;
            if !position.legal_actions().contains(action) {
                return Err(Unplayable);
            }
            let next = position.after(action);
            visit(&position, action, &next);
            position = next;
        }
        if position.winner() == self.winner { Ok(()) } else { Err(Unplayable) }
    }
}
