//! Training games, and the TD(lambda) targets that they give.
//!
//! A game is worth more than its result: the margin counts, every round costs a little, and each
//! target is pulled a little towards the hand-made evaluation. Trained on results alone, seats drift
//! into games that nobody wins, from which they learn nothing.

use tactrics_core::board::symmetry::SYMMETRIES;
use tactrics_core::bots::{Bot, Caches};
use tactrics_core::eval::network::View;
use tactrics_core::eval::{Distances, PRIOR, UNIT, Weights, hand_made};
use tactrics_core::narrowed;
use tactrics_core::platform::rng::Rng;
use tactrics_core::platform::threads::Stop;
use tactrics_core::rules::{Afterstate, GameState, Limits, Minority, Position, Seat};
use tactrics_core::search::{SeenBoards, Settings};

use crate::model::{Example, Input, Model};

const LAMBDA: f32 = 0.7;
const WIN: f32 = 2.0;
const PER_STEP_OF_MARGIN: f32 = 0.2;
const PER_ROUND: f32 = 0.04;
const ROUNDS: u64 = 40;
const EXPLORATION: f64 = 0.03;

/// One turn of a training game.
struct Step {
    board: Afterstate,
    /// Whether the turn was a random one.
    explores: bool,
}

fn input(board: &Afterstate, seat: Seat) -> Input {
    let (relative, distances) = (board.relative(seat), Distances::of(board, seat));
    let view = View::of(board.target(seat)).expect("standard targets are corners");
    let prior = hand_made(PRIOR, board, relative, distances) as f32 / UNIT as f32;
    Input { rows: view.rows(board, relative, distances), prior }
}

fn final_value(end: &Afterstate, seat: Seat) -> f32 {
    let Distances { own, rival } = Distances::of(end, seat);
    let result = end.winner().map_or(-0.5, |winner| if winner == seat { 1.0 } else { -1.0 });
    WIN * result + PER_STEP_OF_MARGIN * (rival - own) as f32
}

fn play(start: Position, bots: &[Bot], rng: &mut Rng, caches: &mut Caches) -> Vec<Step> {
    let mut game = GameState::new(start, Limits::capped(ROUNDS * bots.len() as u64));
    let (mut seen, mut steps) = (SeenBoards::default(), Vec::new());
    let opening = rng.below(2 * bots.len() as u64);
    while !game.is_over() {
        let explores = game.turns_played() < opening || rng.chance(EXPLORATION);
        let seated = bots[game.position().mover().index()];
        let bot = if explores { Bot::Quick { slip: 0.5 } } else { seated };
        let choice = narrowed!(game, |game| bot.choose(&game, &seen, rng, caches, &Stop::never()));
        let turn = choice.expect("nothing stops it").turn;
        steps.push(Step { board: game.position().left_by(&turn), explores });
        turn.into_iter().for_each(|action| seen.play(&mut game, action));
    }
    steps
}

/// Plays one game and adds its examples. `prior_weight` is the hand-made evaluation's share a round.
pub fn add_examples(
    players: usize,
    prior_weight: f32,
    model: &Model,
    rng: &mut Rng,
    caches: &mut Caches,
    examples: &mut Vec<Example>,
) {
    let modes = [Minority::Turn, Minority::Action];
    let minority = modes.get(rng.below(12) as usize).copied().unwrap_or_default();
    let start = Position::start(Some(players), None, None, minority).expect("a standard set-up");
    let settings = Settings {
        patience: None,
        time: None,
        depth: 1,
        breadth: Some(6),
        mb: 10,
        ..Settings::default()
    };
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
    let steps = play(start, &bots, rng, caches);
    let Some((last, before)) = steps.split_last() else { return };
    for seat in start.seats().filter(|seat| bots[seat.index()] == learner) {
        let mut future = final_value(&last.board, seat);
        for (Step { board, .. }, next) in before.iter().zip(&steps[1..]).rev() {
            // The board's mirror image is as good, and teaches the mirrored patterns.
            let input = input(&board.transformed(&SYMMETRIES[6 * rng.below(2) as usize]), seat);
            let estimate = model.value(&input);
            let target =
                future + (prior_weight * (input.prior - future) - PER_ROUND) / players as f32;
            if !next.explores {
                examples.push(Example { input, target });
            }
            future =
                if next.explores { estimate } else { LAMBDA * target + (1.0 - LAMBDA) * estimate };
        }
    }
}
