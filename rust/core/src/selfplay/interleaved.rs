//! `quick` games, interleaved an action at a time. One game waits on memory for most of its time;
//! many games can wait together.

use std::ops::Range;

use super::{Games, Plan};
use crate::bots::quick;
use crate::distance::GradientCache;
use crate::platform::cpu::fast;
use crate::platform::rng::Rng;
use crate::platform::threads::{Stop, Stopped};
use crate::rules::Variant;
use crate::search::SeenBoards;

/// A long game asks this often whether to stop.
const ACTIONS_A_CHECK: usize = 1024;

/// What one game allocates, kept from one call to the next.
#[derive(Default)]
pub(super) struct Buffers {
    seen: SeenBoards,
    actions: Vec<u8>,
}

pub(super) fn play<const N: usize, V: Variant>(
    plan: &Plan,
    numbers: Range<u64>,
    buffers: &mut Vec<Buffers>,
    gradients: &mut GradientCache,
    games: &mut Games,
    stop: &Stop,
) -> Result<(), Stopped> {
    let state = |number| (plan.start(number).resized::<N, V>(), Rng::new(plan.seed, number));
    let mut states: Vec<_> = numbers.clone().map(state).collect();
    buffers.resize_with(states.len(), Default::default);
    for Buffers { seen, actions } in buffers.iter_mut() {
        seen.clear();
        actions.clear();
    }
    let (mut live, mut wanted): (Vec<usize>, _) = ((0..states.len()).collect(), Vec::new());
    while let Some(&first) = live.first() {
        if buffers[first].actions.len() % ACTIONS_A_CHECK == ACTIONS_A_CHECK - 1 {
            stop.check()?;
        }
        fast!({
            gradients.warm(&mut wanted);
            wanted.clear();
            let mut going = 0;
            for place in 0..live.len() {
                let index = live[place];
                let ((game, rng), Buffers { seen, actions }) =
                    (&mut states[index], &mut buffers[index]);
                let action = quick::action(game.position(), seen, rng, gradients);
                actions.push(action.slot());
                seen.step(game, action);
                for seat in game.position().relative_seats().take(2) {
                    wanted.push(game.position().placing(seat));
                    gradients.prefetch(game.position().placing(seat));
                }
                live[going] = index;
                going += usize::from(!game.is_over());
            }
            live.truncate(going);
        });
    }
    for (((end, _), Buffers { actions, .. }), number) in states.iter().zip(buffers).zip(numbers) {
        games.actions.extend_from_slice(actions);
        games.close(number, end, false);
    }
    Ok(())
}
