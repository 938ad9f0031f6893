//! A game's state: the one place that says whether a game is over, and why.

use super::{
    Advanced, Afterstate, Choices, House, IllegalAction, MAX_PLAYERS, MAX_TURN, Outcome, Position,
    Progress, Reason, Seat, Standoff, Variant,
};
use crate::board::action::{Action, Actions};
use crate::board::symmetry::Symmetry;

pub const MAX_TURN_CAP: u64 = 100_000;

/// What can end a game before a seat is home. By default nothing does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Limits {
    /// The turn cap: after so many turns the game is unfinished.
    pub max_turns: Option<u64>,
    pub standoff: Standoff,
}

impl Limits {
    pub fn capped(max_turns: u64) -> Limits {
        Limits { max_turns: Some(max_turns), ..Limits::default() }
    }
}

/// A position, what the rules need of the game's past, and the game's limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameState<const N: usize = MAX_PLAYERS, V: Variant = Advanced> {
    position: Position<N, V>,
    standoff: Standoff,
    progress: Progress,
    first_turn: u32,
    /// The last turn that may be played. It is 0 once there is an `ending`, so that one comparison
    /// finds every end but a win on the board.
    last_turn: u32,
    /// An end that is neither on the board nor at the turn cap.
    ending: Option<Outcome>,
}

const UNCAPPED: u32 = u32::MAX;

/// All of a state but its position, for copying the state to another process.
pub struct Snapshot {
    pub standoff: Standoff,
    pub progress: Progress,
    pub first_turn: u32,
    pub last_turn: u32,
    pub ending: Option<Outcome>,
}

impl<const N: usize, V: Variant> GameState<N, V> {
    pub fn new(start: Position<N, V>, limits: Limits) -> Self {
        let last_turn = |max_turns: u64| (start.turn + max_turns).min(MAX_TURN) as u32 - 1;
        GameState {
            position: start,
            standoff: limits.standoff,
            progress: Progress::new(&start),
            first_turn: start.turn as u32,
            last_turn: limits.max_turns.map_or(UNCAPPED, last_turn),
            ending: None,
        }
    }

    #[inline(always)]
    pub fn position(&self) -> &Position<N, V> {
        &self.position
    }

    #[inline(always)]
    pub fn players(&self) -> usize {
        self.position.players()
    }

    #[inline(always)]
    pub fn standoff(&self) -> Standoff {
        self.standoff
    }

    #[inline(always)]
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// The standoff clock: after so many more turns without progress, the rule ends the game.
    #[inline(always)]
    pub fn clock(&self) -> Option<u32> {
        self.standoff.turns(self.players()).map(|turns| turns.saturating_sub(self.progress.stalled))
    }

    /// The turns that have ended since the game's start, and the one that won it on the board.
    #[inline(always)]
    pub fn turns_played(&self) -> u64 {
        self.position.turn - u64::from(self.first_turn) + u64::from(self.position.is_won())
    }

    #[inline(always)]
    fn is_past_last_turn(&self) -> bool {
        // Signed numbers compare faster in SIMD lanes.
        self.position.turn as i64 > i64::from(self.last_turn)
    }

    /// Whether there is an [`outcome`](Self::outcome), found with no branch.
    #[inline(always)]
    pub fn is_over(&self) -> bool {
        self.position.is_won() | self.is_past_last_turn()
    }

    /// How the game ended, or none while it goes on. A win on the board comes first, then the
    /// standoff rule, then the turn cap.
    #[inline(always)]
    pub fn outcome(&self) -> Option<Outcome> {
        if let Some(winner) = self.position.winner() {
            Some(Outcome { winner: Some(winner), reason: Reason::Home })
        } else if self.is_past_last_turn() {
            self.ending.or(Some(Outcome { winner: None, reason: Reason::Cap }))
        } else {
            None
        }
    }

    #[inline(always)]
    pub fn legal_actions(&self) -> Actions {
        self.position.legal_actions().when(!self.is_past_last_turn())
    }

    #[inline(always)]
    pub fn choices(&self) -> Choices<V> {
        if self.is_past_last_turn() { Choices::of(Actions::NONE) } else { self.position.choices() }
    }

    #[inline(always)]
    pub fn is_advanced(&self) -> bool {
        self.position.is_advanced()
    }

    #[inline(always)]
    pub fn house(&self) -> House {
        self.position.house()
    }

    /// The state after `action`, or the rule that forbids it.
    pub fn play(&self, action: Action) -> Result<Self, IllegalAction> {
        if let Some(outcome) = self.outcome() {
            let reason = format!("the game is over, {outcome}");
            return Err(match self.position.choices().contains(action) {
                true => IllegalAction::new(self.position.named(action), reason),
                false => IllegalAction::new(action, reason),
            });
        }
        self.position.resized::<MAX_PLAYERS, Advanced>().check(action)?;
        Ok(self.after(action))
    }

    /// After `action`, which must be legal.
    #[inline(always)]
    pub fn after(&self, action: Action) -> Self {
        let board = self.position.acted(action);
        if board.is_closed_by(action) { self.after_turn(&board) } else { self.at(*board) }
    }

    /// The same, for a caller that never reads the progress. So that is kept only if the standoff
    /// rule needs it.
    #[inline(always)]
    pub(crate) fn stepped(&self, action: Action) -> Self {
        match self.standoff {
            Standoff::Off => self.at(self.position.after(action)),
            _ => self.after(action),
        }
    }

    /// The same in place, in a game of `M` seats at most.
    #[inline(always)]
    pub(crate) fn step<const M: usize, W: Variant>(&mut self, action: Action) {
        if self.standoff == Standoff::Off && !W::HAS_RIDERS {
            let Position { routers, homes, controllers, turn, used, mover, paid, .. } =
                self.position.resized::<M, W>().after(action);
            let position = &mut self.position;
            position.routers[..M].copy_from_slice(&routers);
            position.homes[..M].copy_from_slice(&homes);
            (position.controllers, position.turn, position.used) = (controllers, turn, used);
            (position.mover, position.paid) = (mover, paid);
        } else {
            *self = self.resized::<M, W>().stepped(action).resized();
        }
    }

    /// After the mover has ended its turn on `board`.
    #[inline(always)]
    pub fn after_turn(&self, board: &Afterstate<N, V>) -> Self {
        if board.is_won() {
            return self.at(**board);
        }
        self.at(board.handed_on()).with_progress(self.progress.after(board))
    }

    /// The same position after another past, which may have ended the game.
    #[inline(always)]
    pub(crate) fn with_progress(&self, progress: Progress) -> Self {
        let next = GameState { progress, ..*self };
        if next.clock() == Some(0) {
            next.ended(self.standoff.verdict(&next.progress))
        } else {
            next
        }
    }

    #[inline(always)]
    fn ended(&self, outcome: Outcome) -> Self {
        GameState { last_turn: 0, ending: Some(outcome), ..*self }
    }

    /// The same past and limits, at another position.
    #[inline(always)]
    pub(crate) fn at<const M: usize, W: Variant>(
        &self,
        position: Position<M, W>,
    ) -> GameState<M, W> {
        GameState::restored(position, self.snapshot())
    }

    /// The same state with room for `M` seats, which must be enough.
    #[inline(always)]
    pub fn resized<const M: usize, W: Variant>(&self) -> GameState<M, W> {
        self.at(self.position.resized())
    }

    /// The same game on a turned or flipped board.
    pub fn transformed(&self, symmetry: &Symmetry) -> Self {
        self.at(self.position.transformed(symmetry))
    }

    /// The same board and past as `seat` would find them if its turn came next. An observation of
    /// a finished game is made of this, so that it is that seat's view as all before it were.
    pub fn seen_by(&self, seat: Seat) -> Self {
        let mut position = self.position;
        while position.mover() != seat && seat.index() < self.players() {
            position = position.left_by(&[]).handed_on();
        }
        self.at(position)
    }

    /// A game that goes on, with its turn cap lifted.
    pub fn uncapped(&self) -> Self {
        GameState { last_turn: UNCAPPED, ..*self }
    }

    /// The game, ended away from the board. One that is already over keeps its outcome.
    pub fn declared(&self, outcome: Outcome) -> Self {
        if self.is_over() { *self } else { self.ended(outcome) }
    }

    /// The game, given up by `loser`. Of two seats the other wins; of more, nobody does.
    pub fn conceded(&self, loser: Seat, reason: Reason) -> Self {
        let winner = self.position.rivals(loser).next().filter(|_| self.players() == 2);
        self.declared(Outcome { winner, reason })
    }

    #[inline(always)]
    pub fn snapshot(&self) -> Snapshot {
        let GameState { standoff, progress, first_turn, last_turn, ending, .. } = *self;
        Snapshot { standoff, progress, first_turn, last_turn, ending }
    }

    #[inline(always)]
    pub fn restored(position: Position<N, V>, snapshot: Snapshot) -> Self {
        let Snapshot { standoff, progress, first_turn, last_turn, ending } = snapshot;
        GameState { position, standoff, progress, first_turn, last_turn, ending }
    }
}
