//! Finished games, in the columns in which they are stored.

use crate::board::action::Action;
use crate::rules::{GameState, MAX_PLAYERS, Outcome, Reason, Seat};

/// The code of a game without a winner, and of a mark that was never stored.
const NONE: i8 = -1;

/// Lists lie end to end, and `ends` says where each stops, as in Arrow.
#[derive(Clone, Default)]
pub struct Games {
    /// Action ids.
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
}

pub struct StoredGame<'a> {
    pub actions: &'a [u8],
    pub outcome: Outcome,
    pub turns: u32,
    /// Whether a bot gave up a hold, if that is known.
    pub yielded: Option<bool>,
}

impl Games {
    /// Whether columns from outside fit together. The actions are checked when they are replayed.
    pub fn is_sound(&self) -> bool {
        let lengths =
            [self.winners.len(), self.reasons.len(), self.turns.len(), self.yielded.len()];
        let turns = self.turns.iter().map(|&turns| turns as usize).sum();
        self.ends.is_sorted()
            && self.ends.last().copied().unwrap_or(0) == self.actions.len() as u64
            && lengths == [self.ends.len(); 4]
            && [0, turns].contains(&self.chances.len())
            && self.winners.iter().all(|winner| (NONE..MAX_PLAYERS as i8).contains(winner))
            && self.reasons.iter().all(|&reason| usize::from(reason) < Reason::ALL.len())
    }

    pub(super) fn clear(&mut self) {
        self.actions.clear();
        self.ends.clear();
        self.winners.clear();
        self.reasons.clear();
        self.turns.clear();
        self.yielded.clear();
        self.chances.clear();
    }

    /// Ends the game whose actions were pushed last. It must be over.
    #[inline(always)]
    pub(super) fn close<const N: usize>(&mut self, end: &GameState<N>, yielded: bool) {
        let Outcome { winner, reason } = end.outcome().expect("games are played to their end");
        self.ends.push(self.actions.len() as u64);
        self.winners.push(winner.map_or(NONE, |seat| seat.index() as i8));
        self.reasons.push(reason as u8);
        self.turns.push(end.turns_played() as u32);
        self.yielded.push(yielded.into());
    }

    pub fn extend(&mut self, more: &Games) {
        let before = self.actions.len() as u64;
        self.ends.extend(more.ends.iter().map(|end| before + end));
        self.actions.extend(&more.actions);
        self.winners.extend(&more.winners);
        self.reasons.extend(&more.reasons);
        self.turns.extend(&more.turns);
        self.yielded.extend(&more.yielded);
        self.chances.extend(&more.chances);
    }

    pub fn get(&self, index: usize) -> Option<StoredGame<'_>> {
        let end = *self.ends.get(index)? as usize;
        let first = index.checked_sub(1).map_or(0, |before| self.ends[before] as usize);
        let winner = usize::try_from(self.winners[index]).ok().and_then(Seat::from_index);
        Some(StoredGame {
            actions: &self.actions[first..end],
            outcome: Outcome { winner, reason: Reason::ALL[usize::from(self.reasons[index])] },
            turns: self.turns[index],
            yielded: (self.yielded[index] != NONE).then(|| self.yielded[index] != 0),
        })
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
        if game.outcome() == Some(self.outcome) { Ok(()) } else { Err(Unplayable) }
    }
}
