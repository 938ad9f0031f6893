//! `quick` games, an action of each in turn. One game waits on memory for most of its time; many
//! games can wait together.

use std::ops::Range;

use super::{Games, Settings};
use crate::bots::{Past, quick};
use crate::cpu::fast;
use crate::distance::Slopes;
use crate::position::Position;
use crate::rng::Rng;
use crate::threads::{Stop, Stopped};

/// Each game's past and action ids, kept for their allocations.
pub(super) type Strands = Vec<(Past, Vec<u8>)>;

pub(super) fn play<const N: usize>(
    settings: &Settings,
    start: &Position<N>,
    numbers: Range<u64>,
    (strands, slopes): (&mut Strands, &mut Slopes),
    games: &mut Games,
    stop: &Stop,
) -> Result<(), Stopped> {
    let mut states: Vec<_> = numbers.map(|game| (*start, Rng::new(settings.seed, game))).collect();
    strands.resize_with(states.len(), Default::default);
    for (past, actions) in strands.iter_mut() {
        past.0.clear();
        actions.clear();
    }
    let last_turn = start.last_turn(settings.max_turns);
    let (mut live, mut wanted): (Vec<usize>, _) = ((0..states.len()).collect(), Vec::new());
    while let Some(&first) = live.first() {
        if strands[first].1.len() % 1024 == 1023 {
            stop.check()?;
        }
        fast!({
            slopes.warm(&mut wanted);
            wanted.clear();
            for &game in &live {
                let ((position, rng), (past, actions)) = (&mut states[game], &mut strands[game]);
                let action = quick::action(position, past, rng, slopes);
                actions.push(action.id());
                *position = past.play(position, action);
                for index in 0..position.players().min(2) {
                    wanted.push((position.routers[index], position.target_at(index)));
                    slopes.expect(position.routers[index], position.target_at(index));
                }
            }
            live.retain(|&game| states[game].0.turn <= last_turn && !states[game].0.is_won());
        });
    }
    for ((end, _), (_, actions)) in states.iter().zip(strands) {
        games.actions.extend_from_slice(actions);
        games.close(start, end);
    }
    Ok(())
}
