//! Three to six seats: each root turn is worth the mean of short games played on from it.
//!
//! A minimax tree does badly in a crowd. It stakes all on one guess at what each opponent will do,
//! and picks the turn that is luckiest under that guess. Here the opponents' turns are sampled,
//! and the samples go to the turns that could still be best.

use std::cmp::Reverse;

use super::beam::{Request, best_first};
use super::root::RootTurn;
use super::tactics::winning_turn;
use super::tree::{LimitReached, Tree, Worker};
use super::{MAX_NODES, SearchOptions, greedy};
use crate::board::action::Turn;
use crate::eval::{DECIDED, UNIT};
use crate::platform::rng::Rng;
use crate::platform::threads::{Stop, in_parallel, queue};
use crate::rules::{Afterstate, GameState, Variant};

/// What the networks take a narrow win to be worth.
const WON: i32 = 3 * UNIT;
/// What each step that a loser still had to go adds to its loss.
const MARGIN_A_STEP: i32 = UNIT / 5;
/// How often an opponent only races.
const RACING_SHARE: f64 = 0.3;
const BEAM_WIDTH: usize = 3;
/// Without a limit in time or nodes, the passes for each turn of depth.
const PASSES_A_TURN: u64 = 2;
const ROLLOUTS_A_PASS: u64 = 4;
/// A rough guess at how much one rollout's score varies.
const SPREAD: i32 = 150;
/// A board's own score counts as this many rollouts, so that a few lucky ones do not outweigh it.
const PRIOR_ROLLOUTS: i64 = 16;

struct Sample {
    root: RootTurn,
    rollouts: i64,
    total: i64,
}

impl Sample {
    fn mean(&self) -> i32 {
        (self.total / self.rollouts) as i32
    }

    fn standard_error(&self) -> i32 {
        SPREAD / self.rollouts.isqrt() as i32
    }
}

/// The root seat's score after `turns` more turns, which are added to `played`. An opponent either
/// races or plays by the evaluation, by chance.
fn roll_out<const N: usize, V: Variant>(
    tree: &mut Tree,
    mut game: GameState<N, V>,
    mut board: Afterstate<N, V>,
    turns: u32,
    rng: &mut Rng,
    played: &mut Vec<Turn>,
) -> i32 {
    let Worker { beam, gradients } = &mut *tree.worker;
    for _ in 0..turns {
        game = game.after_turn(&board);
        if game.is_over() {
            break;
        }
        let position = game.position();
        let seat = position.mover();
        let turn = if seat != tree.root && rng.chance(RACING_SHARE) {
            tree.nodes += greedy::USUAL_NODES;
            greedy::turn(position, tree.seen, rng, gradients)
        } else if let Some(win) = winning_turn(position, gradients) {
            win
        } else {
            let (request, found) = (Request::full(seat, BEAM_WIDTH), &mut tree.stack);
            found.clear();
            beam.grow(&game, request, &tree.evaluator, gradients, found);
            tree.nodes += found.len() as u64;
            best_first(found, 1);
            found[0].turn.unpacked(position)
        };
        board = position.left_by(&turn);
        played.push(turn);
    }
    let outcome = game.outcome().or_else(|| game.after_turn(&board).outcome());
    match outcome.map(|outcome| outcome.sign_for(tree.root)) {
        None => tree.evaluator.score(&game, &board, tree.root, gradients).min(WON),
        Some(1) => WON,
        Some(0) => tree.evaluator.draw_score(),
        Some(_) => -WON - MARGIN_A_STEP * i32::from(board.distance(tree.root)),
    }
}

#[derive(Clone, Copy)]
pub(super) struct Plan {
    /// The length of a rollout.
    turns: u32,
    passes: u64,
    /// How many of the roots compete. Any others are sampled in every pass, and stay last.
    ranked: usize,
    seed: u64,
}

impl Plan {
    pub fn new(options: &SearchOptions, players: usize, ranked: usize, rng: &mut Rng) -> Plan {
        // One round ahead at most: further on, the noise outgrows what there is to see.
        let turns = (options.depth - 1).min(players as u32);
        let limited = options.time.is_some() || options.nodes < MAX_NODES;
        let passes = if limited { u64::MAX } else { PASSES_A_TURN * u64::from(options.depth) };
        Plan { turns, passes, ranked, seed: rng.draw() }
    }
}

/// Ranks `roots` anew by rollouts.
pub(super) fn rank<const N: usize, V: Variant>(
    trees: &mut [Tree],
    game: &GameState<N, V>,
    roots: &mut Vec<RootTurn>,
    Plan { turns, passes, ranked, seed }: Plan,
    stop: &Stop,
) {
    let sample = |root: RootTurn| {
        let total = PRIOR_ROLLOUTS * i64::from(root.score.min(WON));
        Sample { root, rollouts: PRIOR_ROLLOUTS, total }
    };
    let mut samples: Vec<Sample> = roots.drain(..).map(sample).collect();
    for pass in 0..passes {
        samples[..ranked].sort_by_key(|sample| Reverse(sample.mean()));
        let threshold = samples[0].mean() - samples[0].standard_error();
        let hopeful = |(rank, sample): &(usize, &mut Sample)| {
            let hope = *rank < 2
                || *rank >= ranked
                || sample.mean() + sample.standard_error() >= threshold;
            hope && sample.root.score.abs() < DECIDED
        };
        if !samples.iter_mut().enumerate().any(|sample| hopeful(&sample)) {
            break;
        }
        let next = queue(samples.iter_mut().enumerate().filter(hopeful));
        let results = in_parallel(trees, stop, |tree| {
            tree.check_limits()?;
            while let Some((_, sample)) = next() {
                let board = sample.root.turn.board(game.position());
                for rollout in pass * ROLLOUTS_A_PASS..(pass + 1) * ROLLOUTS_A_PASS {
                    tree.check_limits()?;
                    // Every root meets the same coins, so that luck cancels between them.
                    let (rng, played) = (&mut Rng::new(seed, rollout), &mut sample.root.replies);
                    played.clear();
                    let nodes = tree.nodes;
                    sample.total += i64::from(roll_out(tree, *game, board, turns, rng, played));
                    // A rollout that ends at once counts too, or a limit in nodes is never met.
                    tree.nodes = tree.nodes.max(nodes + 1);
                    (sample.rollouts, sample.root.depth) = (sample.rollouts + 1, turns + 1);
                }
            }
            Ok::<(), LimitReached>(())
        });
        if results.iter().any(Result::is_err) {
            break;
        }
    }
    // A turn that was little sampled must not win on luck alone.
    samples[..ranked].sort_by_key(|sample| Reverse(sample.mean() - sample.standard_error() / 2));
    let mut ceiling = i32::MAX;
    for (rank, sample) in samples.into_iter().enumerate() {
        let score =
            if sample.root.score.abs() < DECIDED { sample.mean() } else { sample.root.score };
        ceiling = if rank < ranked { ceiling.min(score) } else { score };
        roots.push(RootTurn { score: ceiling, ..sample.root });
    }
}
