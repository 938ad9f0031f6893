//! Training games, and the TD(lambda) targets that they give.
//!
//! A game is worth more than its result: the margin counts, every round costs a little, and each
//! target leans a little towards the hand-made evaluation. Trained on results alone, seats drift
//! into games that nobody wins, from which they learn nothing.

use tactrics_core::bots::{Bot, Memory, Past, Weights};
use tactrics_core::narrowed;
use tactrics_core::position::{Minority, Position};
use tactrics_core::rng::Rng;
use tactrics_core::search::judge::{PRIOR, UNIT, hand_made};
use tactrics_core::search::net::View;
use tactrics_core::search::{MAX_PATIENCE, Settings};
use tactrics_core::symmetry::SYMMETRIES;
use tactrics_core::threads::Stop;

use crate::model::{Input, Model};

const LAMBDA: f32 = 0.7;
const WIN: f32 = 2.0;
const PER_STEP_OF_MARGIN: f32 = 0.2;
const PER_ROUND: f32 = 0.04;
const ROUNDS: u64 = 40;
const EXPLORATION: f64 = 0.03;

/// A board that a turn left, and whether that turn was a random one.
type Step = (Position, bool);

/// A seat's own distance, and its nearest rival's.
fn distances(board: &Position, seat: usize) -> (i32, i32) {
    let rivals = (0..board.players()).filter(|&other| other != seat);
    let rival = rivals.map(|other| board.distance(other)).min().unwrap_or(0);
    (board.distance(seat).into(), rival.into())
}

fn input(board: &Position, seat: usize) -> Input {
    let (index, distances) = (board.wait(seat), distances(board, seat));
    let view = View::of(board.target(seat)).expect("standard targets are corners");
    let prior = hand_made(PRIOR, board, index, distances) as f32 / UNIT as f32;
    Input { rows: view.rows(board, index, distances), prior }
}

fn worth(end: &Position, seat: usize) -> f32 {
    let (own, rival) = distances(end, seat);
    let result = end.winner().map_or(-0.5, |winner| if winner == seat { 1.0 } else { -1.0 });
    WIN * result + PER_STEP_OF_MARGIN * (rival - own) as f32
}

fn play(start: &Position, bots: &[Bot], rng: &mut Rng, memory: &mut Memory) -> Vec<Step> {
    let (mut position, mut past, mut steps) = (*start, Past::default(), Vec::new());
    let opening = rng.below(2 * bots.len() as u64);
    while !position.is_won() && position.turn() <= ROUNDS * bots.len() as u64 {
        let strays = position.turn() <= opening || rng.chance(EXPLORATION);
        let bot = if strays { Bot::Quick { slip: 0.5 } } else { bots[position.mover()] };
        let choice = narrowed!(position, |at| bot.choose(&at, &past, rng, memory, &Stop::never()));
        let turn = choice.expect("nothing stops it").turn;
        steps.push((position.left_by(&turn), strays));
        position = turn.iter().fold(position, |at, &action| past.play(&at, action));
    }
    steps
}

/// Plays one game and adds its examples. `lean` is the hand-made evaluation's share a round.
pub fn lesson(
    players: usize,
    lean: f32,
    model: &Model,
    rng: &mut Rng,
    memory: &mut Memory,
    examples: &mut Vec<(Input, f32)>,
) {
    let modes = [Minority::Turn, Minority::Action];
    let minority = modes.get(rng.below(12) as usize).copied().unwrap_or_default();
    let start = Position::start(Some(players), None, None, minority).expect("a standard set-up");
    let patience = MAX_PATIENCE;
    let settings =
        Settings { patience, ms: None, depth: 1, breadth: Some(6), mb: 10, ..Settings::default() };
    let learner = Bot::Search(settings);
    // Some opponents only race and some only block, so that the network has met both.
    let blocking = Weights { own: 0, ..PRIOR };
    let seat = |_| match rng.below(100) {
        0..=1 => Bot::Search(Settings { learned: false, weights: blocking, ..settings }),
        2..=9 => Bot::Greedy,
        10..=39 if players > 2 => Bot::Greedy,
        _ => learner,
    };
    let bots: Vec<Bot> = (0..players).map(seat).collect();
    let steps = play(&start, &bots, rng, memory);
    let Some(((last, _), before)) = steps.split_last() else { return };
    for seat in (0..players).filter(|&seat| bots[seat] == learner) {
        let mut future = worth(last, seat);
        for ((board, _), (_, next_strays)) in before.iter().zip(&steps[1..]).rev() {
            // The board's mirror image is as good, and teaches the mirrored patterns.
            let seen = input(&board.transformed(&SYMMETRIES[6 * rng.below(2) as usize]), seat);
            let estimate = model.value(&seen);
            let target = future + (lean * (seen.prior - future) - PER_ROUND) / players as f32;
            if !next_strays {
                examples.push((seen, target));
            }
            future =
                if *next_strays { estimate } else { LAMBDA * target + (1.0 - LAMBDA) * estimate };
        }
    }
}
