//! Fitting the chances: games of the search against itself, and what became of each of its scores.

use bytemuck::{Pod, Zeroable};

use super::Recipe;
use crate::bots::Caches;
use crate::eval::{Calibration, Clock, DECIDED, Evaluation, Fit, logistic};
use crate::platform::rng::Rng;
use crate::platform::threads::{Stop, Stopped};
use crate::search::{self, Query, SearchOptions, SeenBoards};

const STALLED_ROUNDS: u16 = 10;
const NODES: u64 = 300;
/// A slope that the games cannot tell from 0 stands as this, so that a better score is a better chance.
const LEAST_SLOPE: f32 = 0.02;

/// A score that the search gave the mover, and how the game ended for that seat.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Forecast {
    score: i32,
    /// 1, 0 or -1.
    result: i16,
    players: u8,
    has_clock: u8,
}

/// Plays one game of `recipe`.
pub fn forecasts(
    recipe: &Recipe,
    evaluation: &Evaluation,
    rng: &mut Rng,
    caches: &mut Caches,
    stop: &Stop,
) -> Result<Vec<Forecast>, Stopped> {
    let (mut game, mut seen, mut scores) =
        (recipe.game(STALLED_ROUNDS, rng), SeenBoards::default(), Vec::new());
    let evaluation = evaluation.clone();
    let options = SearchOptions {
        time: None,
        nodes: NODES,
        evaluation,
        mb: search::MB_A_THREAD,
        ..SearchOptions::default()
    };
    let (opener, opening) = recipe.opening(game.players(), rng);
    crate::distance::prepare(game.position(), stop)?;
    while !game.is_over() {
        let turn = if game.turns_played() < opening {
            opener.turn(&game, &seen, rng, caches, stop)?.turn
        } else {
            let query =
                Query { game: &game, seen: seen.view(), lines: 1, played: None, varies: true };
            let mut found = search::analyse(query, &options, rng, &mut caches.search, stop)?;
            scores.push((game.position().mover(), found.lines[0].score));
            found.lines[0].principal_variation.swap_remove(0)
        };
        turn.into_iter().for_each(|action| seen.play(&mut game, action));
    }
    let (players, has_clock) = (game.players() as u8, Clock::runs_under(game.standoff()).into());
    let forecast = |(seat, score)| {
        let result = game.outcome().map_or(0, |outcome| outcome.sign_for(seat)).into();
        Forecast { score, result, players, has_clock }
    };
    Ok(scores.into_iter().map(forecast).filter(|found| found.score.abs() < DECIDED / 4).collect())
}

/// The fits that explain `forecasts` best.
pub fn calibration(forecasts: &[Forecast]) -> Calibration {
    let mut calibration = Calibration::zeroed();
    for (has_clock, fits) in (0..).zip(&mut calibration.0) {
        for (players, fit) in (2..).zip(fits) {
            let wanted =
                |found: &&Forecast| (found.has_clock, found.players) == (has_clock, players);
            let sample: Vec<Forecast> = forecasts.iter().filter(wanted).copied().collect();
            if !sample.is_empty() {
                *fit = fitted(&sample, players.into());
            }
        }
    }
    calibration
}

/// Two logistic regressions that share their slopes, by damped Newton steps on each number in turn.
fn fitted(sample: &[Forecast], players: usize) -> Fit {
    /// The plain meaning of a score counts as much as about ten times so many forecasts.
    const PRIOR: f64 = 2.0;
    let plain = Fit::plain(players);
    let prior = [plain.slope, plain.slope, plain.slope, plain.win, plain.no_loss];
    let mut numbers = [0.5, 0.5, 0.5, plain.win, plain.no_loss];
    for moved in (0..numbers.len()).cycle().take(30 * numbers.len()) {
        let (mut slope, mut curvature) = (PRIOR * f64::from(prior[moved] - numbers[moved]), PRIOR);
        for forecast in sample {
            let parts = Fit::parts(forecast.score);
            let rise: f32 = parts.iter().zip(numbers).map(|(part, slope)| part * slope).sum();
            for (threshold, happened) in [(3, forecast.result > 0), (4, forecast.result >= 0)] {
                let input = parts.get(moved).copied().unwrap_or(f32::from(moved == threshold));
                if input != 0.0 {
                    let chance = logistic(rise + numbers[threshold]);
                    slope += f64::from(input * (f32::from(happened) - chance));
                    curvature += f64::from(input * input * chance * (1.0 - chance));
                }
            }
        }
        numbers[moved] += ((slope / curvature) as f32).clamp(-0.5, 0.5);
    }
    let [slope, below, above, win, no_loss] = numbers;
    let outer_slopes = [below, above].map(|slope| slope.max(LEAST_SLOPE));
    Fit { slope: slope.max(LEAST_SLOPE), win, no_loss: no_loss.max(win), outer_slopes }
}
