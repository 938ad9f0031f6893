//! What happens inside games, found by replaying them.

use rustc_hash::FxHashMap;

use super::{Games, StoredGame, Unplayable};
use crate::board::action::Action;
use crate::board::bits;
use crate::platform::cpu::fast;
use crate::rules::{CONTROLLERS, GameState, MAX_PLAYERS, Seat};

/// How many turns make an opening.
const OPENING_TURNS: u64 = 2;
/// From the middle of a game two turns have millions of forms, so an opening is no longer than this.
const OPENING_ACTIONS: usize = 3;

/// Some games, and how many of them one seat won.
#[derive(Clone, Copy, Default)]
pub struct WinCount {
    pub games: u64,
    pub wins: u64,
}

impl WinCount {
    fn add(&mut self, game: &StoredGame, seat: Seat) {
        self.games += 1;
        self.wins += u64::from(game.outcome.winner == Some(seat));
    }
}

pub struct Census {
    start: GameState,
    /// By the actions of the first turns, for the seat that moves first.
    pub openings: FxHashMap<Vec<Action>, WinCount>,
    /// By seat, and by the controllers that it spent in a game.
    pub spending: [[WinCount; CONTROLLERS as usize + 1]; MAX_PLAYERS],
    /// By seat and bit: at how many ends of its own turns it had a router there.
    pub visits: [[u64; 64]; MAX_PLAYERS],
}

impl Census {
    pub fn new(start: GameState) -> Census {
        let visits = [[0; 64]; MAX_PLAYERS];
        Census { start, openings: FxHashMap::default(), spending: Default::default(), visits }
    }

    pub fn add(&mut self, games: &Games) -> Result<(), Unplayable> {
        let (start, mut opening) = (*self.start.position(), Vec::new());
        fast!({
            for game in games.iter() {
                let mut end = start;
                opening.clear();
                game.replay(
                    &self.start,
                    #[inline(always)]
                    |state, action, next| {
                        if opening.len() < OPENING_ACTIONS && state.turns_played() < OPENING_TURNS {
                            opening.push(action);
                        }
                        if next.turns_played() != state.turns_played() {
                            let seat = state.position().mover();
                            end = *next.position();
                            bits(end.routers(seat))
                                .for_each(|bit| self.visits[seat.index()][bit as usize] += 1);
                        }
                    },
                )?;
                if !self.openings.contains_key(&opening) {
                    self.openings.insert(opening.clone(), WinCount::default());
                }
                if let Some(count) = self.openings.get_mut(&opening) {
                    count.add(&game, start.mover());
                }
                for seat in start.seats() {
                    let spent = usize::from(start.controllers(seat) - end.controllers(seat));
                    self.spending[seat.index()][spent].add(&game, seat);
                }
            }
            Ok(())
        })
    }
}
