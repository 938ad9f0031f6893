//! Three to six seats: each root turn is worth the mean of short games played on from it.
//!
//! A minimax tree does badly in a crowd. It stakes all on one guess at what each opponent will do,
//! and picks the turn that is luckiest under that guess. Here the opponents' turns are sampled,
//! and the samples go to the turns that could still be best.

use std::cmp::Reverse;

use super::beam::{Request, best_first};
use super::judge::{DECIDED, UNIT};
use super::root::Root;
use super::tree::{Halt, Tree, Worker};
use crate::action::{Action, Turn};
use crate::bots::greedy;
use crate::bots::tactics::winning_turn;
use crate::cpu::fast;
use crate::position::Position;
use crate::rng::Rng;
use crate::threads::{Stop, in_parallel, queue};

/// What the networks take a narrow win to be worth.
const WON: i32 = 3 * UNIT;
const GAMES_A_PASS: u64 = 4;
/// A rough guess at how much one game's value varies.
const SPREAD: i32 = 150;
/// A board's own value counts as this many games, so that a few lucky ones do not outweigh it.
const PRIOR_GAMES: i64 = 16;

struct Sample {
    root: Root,
    games: i64,
    total: i64,
}

impl Sample {
    fn mean(&self) -> i32 {
        (self.total / self.games) as i32
    }

    /// About one standard error.
    fn doubt(&self) -> i32 {
        SPREAD / self.games.isqrt() as i32
    }
}

/// The root seat's value after `turns` more turns, which are added to `played`. An opponent either
/// races or plays by the evaluation, at the toss of a coin.
fn play_on<const N: usize>(
    tree: &mut Tree,
    mut board: Position<N>,
    turns: u32,
    rng: &mut Rng,
    played: &mut Vec<Turn>,
) -> i32 {
    let Worker { beam, slopes, .. } = &mut *tree.worker;
    for _ in 0..turns {
        let position = board.handed_on();
        let seat = position.mover();
        let turn = if seat != tree.root && rng.chance(0.5) {
            tree.nodes += greedy::USUAL_NODES;
            greedy::turn(&position, tree.past, rng, slopes)
        } else if let Some(win) = winning_turn(&position, slopes) {
            win
        } else {
            let (request, found) = (Request { seat, width: 3, enough: i32::MAX }, &mut tree.stack);
            found.clear();
            beam.grow(&position, request, &tree.judge, slopes, found);
            tree.nodes += found.len() as u64;
            best_first(found, 1);
            found[0].path.turn(&position)
        };
        board = position.left_by(&turn);
        played.push(turn);
        if let Some(winner) = board.winner() {
            let margin = UNIT / 5 * i32::from(board.distance(tree.root));
            return if winner == tree.root { WON } else { -WON - margin };
        }
    }
    fast!(tree.judge.look(&board, tree.root, slopes).value(Action::END, &board)).min(WON)
}

/// Ranks `roots` anew by games of `turns` turns, in up to `passes` passes. The last `kept` roots
/// are sampled in every pass, and stay last.
pub(super) fn rank<const N: usize>(
    trees: &mut [Tree],
    position: &Position<N>,
    roots: &mut Vec<Root>,
    (turns, passes, kept): (u32, u64, usize),
    seed: u64,
    stop: &Stop,
) {
    let games = PRIOR_GAMES;
    let sample = |root: Root| Sample { games, total: games * i64::from(root.value.min(WON)), root };
    let mut samples: Vec<Sample> = roots.drain(..).map(sample).collect();
    let free = samples.len() - kept;
    for pass in 0..passes {
        samples[..free].sort_by_key(|sample| Reverse(sample.mean()));
        let bar = samples[0].mean() - samples[0].doubt();
        let hopeful = |(rank, sample): &(usize, &mut Sample)| {
            let hope = *rank < 2 || *rank >= free || sample.mean() + sample.doubt() >= bar;
            hope && sample.root.value.abs() < DECIDED
        };
        let next = queue(samples.iter_mut().enumerate().filter(hopeful));
        let results = in_parallel(trees, stop, |tree| {
            tree.check_limits()?;
            while let Some((_, sample)) = next() {
                let board = sample.root.path.board(position);
                for game in pass * GAMES_A_PASS..(pass + 1) * GAMES_A_PASS {
                    tree.check_limits()?;
                    // Every root meets the same coins, so that luck cancels between them.
                    let (rng, played) = (&mut Rng::new(seed, game), &mut sample.root.expected);
                    played.clear();
                    sample.total += i64::from(play_on(tree, board, turns, rng, played));
                    (sample.games, sample.root.depth) = (sample.games + 1, turns + 1);
                }
            }
            Ok::<(), Halt>(())
        });
        if results.iter().any(Result::is_err) {
            break;
        }
    }
    // A turn that was little sampled must not win on doubt alone.
    samples[..free].sort_by_key(|sample| Reverse(sample.mean() - sample.doubt() / 2));
    let mut ceiling = i32::MAX;
    for (rank, sample) in samples.into_iter().enumerate() {
        let value =
            if sample.root.value.abs() < DECIDED { sample.mean() } else { sample.root.value };
        ceiling = if rank < free { ceiling.min(value) } else { value };
        roots.push(Root { value: ceiling, ..sample.root });
    }
}
