//! What happens inside games, found by replaying them.

use rustc_hash::FxHashMap;

use super::{Games, StoredGame, Unplayable};
use crate::board::bits;
use crate::platform::cpu::fast;
use crate::rules::{MAX_CONTROLLERS, MAX_PLAYERS, NamedAction, Position, Seat};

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
    /// By the actions of the first turns, for the seat that moves first.
    pub openings: FxHashMap<Vec<NamedAction>, WinCount>,
    /// By seat, and by the controllers that it spent in a game. The last count takes in any more.
    pub spending: [[WinCount; MAX_CONTROLLERS as usize + 1]; MAX_PLAYERS],
    /// By seat and bit: at how many ends of its own turns it had a router there.
    pub visits: [[u64; 64]; MAX_PLAYERS],
    /// The games in which the lead changed so many times.
    pub lead_changes: FxHashMap<u32, u64>,
    /// The games whose winner had been a whole turn's actions behind.
    pub comebacks: u64,
}

/// The race in one game, seen after each whole round, when all seats have moved equally often.
#[derive(Default)]
struct Lead {
    /// The last seat to have been nearer to home than all others.
    leader: Option<Seat>,
    changes: u32,
    /// By seat, the furthest that it has been behind.
    deficits: [u8; MAX_PLAYERS],
}

impl Lead {
    #[inline(always)]
    fn see(&mut self, position: &Position) {
        let mut distances = [u8::MAX; MAX_PLAYERS];
        position.seats().for_each(|seat| distances[seat.index()] = position.distance(seat));
        let least = distances.into_iter().fold(u8::MAX, u8::min);
        for (deficit, distance) in self.deficits.iter_mut().zip(distances) {
            *deficit = (distance - least).max(*deficit);
        }
        let mut nearest = position.seats().filter(|seat| distances[seat.index()] == least);
        if let (Some(seat), None) = (nearest.next(), nearest.next()) {
            self.changes += u32::from(self.leader.replace(seat).is_some_and(|last| last != seat));
        }
    }
}

impl Default for Census {
    fn default() -> Census {
        Census {
            openings: FxHashMap::default(),
            spending: Default::default(),
            visits: [[0; 64]; MAX_PLAYERS],
            lead_changes: FxHashMap::default(),
            comebacks: 0,
        }
    }
}

impl Census {
    pub fn add(&mut self, games: &Games) -> Result<(), Unplayable> {
        let mut opening = Vec::new();
        fast!({
            for game in games.iter() {
                let start = *game.start.position();
                let (mut lead, mut spent) = (Lead::default(), [0u8; MAX_PLAYERS]);
                opening.clear();
                game.replay(
                    #[inline(always)]
                    |state, action, next| {
                        if opening.len() < OPENING_ACTIONS && state.turns_played() < OPENING_TURNS {
                            opening.push(state.position().named(action));
                        }
                        let (seat, end) = (state.position().mover(), next.position());
                        if action.ride().is_none()
                            && state.position().costly_actions().contains(action)
                        {
                            spent[seat.index()] = MAX_CONTROLLERS.min(spent[seat.index()] + 1);
                        }
                        if next.turns_played() != state.turns_played() {
                            bits(end.routers(seat))
                                .for_each(|bit| self.visits[seat.index()][bit as usize] += 1);
                            if end.mover() == start.mover() || end.is_won() {
                                lead.see(end);
                            }
                        }
                    },
                )?;
                *self.lead_changes.entry(lead.changes).or_default() += 1;
                let deficit = game.outcome.winner.map_or(0, |seat| lead.deficits[seat.index()]);
                self.comebacks += u64::from(deficit >= start.house().actions);
                if !self.openings.contains_key(&opening) {
                    self.openings.insert(opening.clone(), WinCount::default());
                }
                if let Some(count) = self.openings.get_mut(&opening) {
                    count.add(&game, start.mover());
                }
                for seat in start.seats() {
                    self.spending[seat.index()][usize::from(spent[seat.index()])].add(&game, seat);
                }
            }
            Ok(())
        })
    }
}
