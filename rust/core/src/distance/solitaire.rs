//! The game for one player, which the tables solve.

use super::tables::fetch;
use super::{Gradient, rank};
use crate::board::Tower;
use crate::board::action::Action;
use crate::platform::rng::Rng;
use crate::platform::threads::{Stop, Stopped};
use crate::rules::{House, Placing, Position, SeatSetup, Setup};

/// A shortest win for a seat that has the board to itself.
pub fn solve(mut placing: Placing) -> Vec<Action> {
    let step = || {
        let action = Gradient::of(placing).closer.iter().next()?;
        placing.routers = action.rotation().apply(placing.routers);
        Some(action)
    };
    std::iter::from_fn(step).collect()
}

/// A one-player position that is exactly `par` actions from `l`, for a par up to `MAX_DISTANCE`.
pub fn puzzle(par: u8, seed: u64, stop: &Stop) -> Result<Position, Stopped> {
    let distances = fetch(0, House::RULEBOOK.goal, stop)?;
    let count = distances.iter().filter(|&&distance| distance == par).count();
    let pick = Rng::new(seed, par.into()).below(count as u64) as usize;
    let mut ranks = (0..distances.len()).filter(|&rank| distances[rank] == par);
    let routers = rank::placing(ranks.nth(pick).expect("every par has a placing"));
    let seats = vec![SeatSetup { routers, target: Tower::L, controllers: 0 }];
    Ok(Setup::of(seats).validate().expect("six routers"))
}
