//! Training games, and the TD(lambda) targets that they give.

use tactrics_core::bots::{Bot, Memory, Past, Weights};
use tactrics_core::narrowed;
use tactrics_core::position::{Minority, Position};
use tactrics_core::rng::Rng;
use tactrics_core::search::Settings;
use tactrics_core::search::judge::{HAND_WEIGHTS, UNIT, hand_made};
use tactrics_core::search::net::{FEATURES, View};
use tactrics_core::symmetry::SYMMETRIES;
use tactrics_core::threads::Stop;

use crate::model::{Input, Model};

const LAMBDA: f32 = 0.7;
/// What a win is worth a round later. Below 1, it makes the bot press on and break blockades.
const DISCOUNT: f32 = 0.995;
const ROUNDS: u64 = 50;
const EXPLORATION: f64 = 0.03;

/// A board that a turn left, and whether that turn was a random one.
type Step = (Position, bool);

fn input(board: &Position, seat: usize) -> Input {
    let rivals = (0..board.players()).filter(|&other| other != seat);
    let rival = rivals.map(|other| board.distance(other)).min().unwrap_or(0);
    let (index, distances) = (board.wait(seat), (board.distance(seat).into(), rival.into()));
    let (mut rows, mut count) = ([0; FEATURES], 0);
    let view = View::of(board.target(seat)).expect("standard targets are corners");
    view.rows(board, index, distances, |row| (rows[count], count) = (row as u16, count + 1));
    Input { rows, prior: hand_made(HAND_WEIGHTS, board, index, distances) as f32 / UNIT as f32 }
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

/// Plays one game, with the learner looking `depth` turns ahead, and adds its examples.
pub fn lesson(
    (players, depth): (usize, u32),
    model: &Model,
    rng: &mut Rng,
    memory: &mut Memory,
    examples: &mut Vec<(Input, f32)>,
) {
    let modes = [Minority::Turn, Minority::Action];
    let minority = modes.get(rng.below(12) as usize).copied().unwrap_or_default();
    let start = Position::start(Some(players), None, None, minority).expect("a standard set-up");
    let settings = Settings { ms: None, depth, breadth: 6, mb: 10, ..Settings::default() };
    let learner = Bot::Search(settings);
    // Some opponents only race and some only block, so that the network has met both.
    let blocking = Weights { own: 0, ..HAND_WEIGHTS };
    let seat = |_| match rng.below(100) {
        0..=1 => Bot::Search(Settings { learned: false, weights: blocking, ..settings }),
        2..=9 => Bot::Greedy,
        10..=39 if players > 2 => Bot::Greedy,
        _ => learner,
    };
    let bots: Vec<Bot> = (0..players).map(seat).collect();
    let steps = play(&start, &bots, rng, memory);
    let Some(((last, _), before)) = steps.split_last() else { return };
    let discount = DISCOUNT.powf(1.0 / players as f32);
    for seat in (0..players).filter(|&seat| bots[seat] == learner) {
        let mut future = match last.winner() {
            Some(winner) => f32::from(winner == seat),
            None => model.chance(&input(last, seat)),
        };
        for ((board, _), (_, next_strays)) in before.iter().zip(&steps[1..]).rev() {
            // The board's mirror image is as good, and teaches the mirrored patterns.
            let seen = input(&board.transformed(&SYMMETRIES[6 * rng.below(2) as usize]), seat);
            let (estimate, target) = (model.chance(&seen), discount * future);
            if !next_strays {
                examples.push((seen, target));
            }
            future = if *next_strays { estimate } else { LAMBDA * target + (1.0 - LAMBDA) * estimate };
        }
    }
}
