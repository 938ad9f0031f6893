//! What happens inside games, found by replaying them.

use rustc_hash::FxHashMap;

use super::{Games, Unplayable};
use crate::action::Action;
use crate::board::bits;
use crate::cpu::fast;
use crate::position::{MAX_PLAYERS, Position};

/// How many turns make an opening.
pub const OPENING_TURNS: u64 = 2;

pub struct Census {
    start: Position,
    /// By the actions of the first turns: wins by seat, and last the unfinished games.
    pub openings: FxHashMap<Vec<Action>, [u64; MAX_PLAYERS + 1]>,
    /// By seat and by the controllers that it spent in a game: those games, and its wins in them.
    pub spending: [[[u64; 2]; 3]; MAX_PLAYERS],
    /// By seat and bit: at how many ends of its own turns it had a router there.
    pub visits: [[u64; 64]; MAX_PLAYERS],
}

impl Census {
    pub fn new(start: Position) -> Census {
        let (spending, visits) = ([[[0; 2]; 3]; MAX_PLAYERS], [[0; 64]; MAX_PLAYERS]);
        Census { start, openings: FxHashMap::default(), spending, visits }
    }

    pub fn add(&mut self, games: &Games) -> Result<(), Unplayable> {
        let (start, mut opening) = (self.start, Vec::new());
        // From the middle of a game two turns have millions of forms; keep to three actions.
        let is_opening = |at: &Position, length| at.turn < start.turn + OPENING_TURNS && length < 3;
        fast!({
            for game in games.iter() {
                let mut end = start;
                opening.clear();
                game.replay(
                    &start,
                    #[inline(always)]
                    |position, action, next| {
                        if is_opening(position, opening.len()) {
                            opening.push(action);
                        }
                        if next.turn != position.turn || next.is_won() {
                            let seat = position.mover();
                            bits(next.routers(seat))
                                .for_each(|bit| self.visits[seat][bit as usize] += 1);
                            end = *next;
                        }
                    },
                )?;
                if !self.openings.contains_key(&opening) {
                    self.openings.insert(opening.clone(), Default::default());
                }
                if let Some(results) = self.openings.get_mut(&opening) {
                    results[game.winner.unwrap_or(MAX_PLAYERS)] += 1;
                }
                for seat in 0..start.players() {
                    let spent = usize::from(start.controllers(seat) - end.controllers(seat));
                    self.spending[seat][spent][0] += 1;
                    self.spending[seat][spent][1] += u64::from(game.winner == Some(seat));
                }
            }
            Ok(())
        })
    }
}
