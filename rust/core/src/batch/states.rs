//! A batch of games that is gathered, branched and stepped as a whole.

use super::observation::{Shape, mask, observe, size};
use crate::board::action::Action;
use crate::board::symmetry::SYMMETRIES;
use crate::bots::answers::{BadAnswer, checked};
use crate::distance::distance;
use crate::platform::cpu::fast;
use crate::rules::GameState;
use crate::{narrowed, shaped};

/// The id that leaves a game as it is.
const NO_ACTION: i64 = -1;

/// All games have the same number of seats, and the same variant.
pub struct States {
    pub games: Vec<GameState>,
    pub shape: Shape,
}

/// Every legal action of every game: the game's row, the action's id, and what it leads to.
pub struct Children {
    pub parents: Vec<i64>,
    pub actions: Vec<i64>,
    pub states: States,
}

impl States {
    pub fn with(&self, games: Vec<GameState>) -> States {
        States { games, shape: self.shape }
    }

    /// One id for each game. An error has the game's row.
    pub fn play(&self, ids: &[i64]) -> Result<States, (usize, BadAnswer)> {
        let mut games = self.games.clone();
        fast!({
            for (row, (game, &id)) in games.iter_mut().zip(ids).enumerate() {
                if id != NO_ACTION {
                    let action =
                        narrowed!(game, |game| checked(id, &game)).map_err(|cause| (row, cause))?;
                    shaped!(game, |N, V| game.step::<N, V>(action));
                }
            }
            Ok(())
        })?;
        Ok(self.with(games))
    }

    pub fn count_children(&self) -> usize {
        fast!({
            let mut count = 0;
            for game in &self.games {
                count += narrowed!(game, |game| game.choices().size());
            }
            count
        })
    }

    /// `count` is what `count_children` gives.
    pub fn children(&self, count: usize) -> Children {
        let (mut parents, mut actions) = (Vec::with_capacity(count), Vec::with_capacity(count));
        let mut games = Vec::with_capacity(count);
        fast!(for (row, game) in self.games.iter().enumerate() {
            narrowed!(game, |game| for action in game.choices() {
                parents.push(row as i64);
                actions.push(action.slot().into());
                games.push(game.stepped(action).resized());
            })
        });
        Children { parents, actions, states: self.with(games) }
    }

    pub fn observe(&self, with_clock: bool, out: &mut [u8]) {
        let rows = out.chunks_exact_mut(size(self.shape, with_clock));
        fast!(for (game, row) in self.games.iter().zip(rows) {
            narrowed!(game, |game| observe(&game, with_clock, row));
        });
    }

    /// By game, the seats in the order in which they will move.
    pub fn distances(&self) -> Vec<u8> {
        let mut distances = Vec::with_capacity(self.games.len() * self.shape.players);
        fast!(for position in self.games.iter().map(GameState::position) {
            for seat in position.relative_seats() {
                distances.push(distance(position.placing(seat)));
            }
        });
        distances
    }

    /// By game and slot, the slot of the action's image. One that is not legal stays as it is.
    pub fn images(&self, symmetries: &[u8]) -> Vec<i64> {
        let mut images = Vec::with_capacity(self.games.len() * self.shape.slots());
        for (game, &number) in self.games.iter().zip(symmetries) {
            let (legal, symmetry) = (game.choices(), &SYMMETRIES[usize::from(number)]);
            images.extend((0..self.shape.slots()).filter_map(Action::from_slot).map(|action| {
                let is_known = action.ride().is_none() || legal.contains(action);
                i64::from(
                    if is_known { game.position().image_of(action, symmetry) } else { action }
                        .slot(),
                )
            }));
        }
        images
    }

    pub fn mask(&self, out: &mut [u8]) {
        fast!(for (game, row) in self.games.iter().zip(out.chunks_exact_mut(self.shape.slots())) {
            narrowed!(game, |game| mask(game.choices(), row));
        });
    }
}
