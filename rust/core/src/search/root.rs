//! The root of a search: which turns stand, and deepening on them.

use std::cmp::Reverse;
use std::sync::Mutex;

use rustc_hash::FxHashSet;

use super::beam::{PackedTurn, Request, best_first};
use super::tactics::winning_turn;
use super::tree::{Step, Tree, Window, Worker};
use super::turns::all_turns;
use crate::board::action::{Action, Turn};
use crate::board::symmetry::Symmetry;
use crate::eval::{DECIDED, WIN};
use crate::platform::rng::Rng;
use crate::platform::threads::{Stop, in_parallel};
use crate::rules::{GameState, Variant};

/// The beam's turns that are looked at for each one that is to stand. Some are unsafe.
const LOOKED_AT: usize = 4;
/// The beam's width at the root, in percent of the tree's breadth.
const WIDTH_PERCENT: usize = 40;
/// A guess at alpha lies so far below the score that the last depth gave.
const DOUBT: i32 = 20;

#[derive(Clone)]
pub(super) struct RootTurn {
    pub turn: PackedTurn,
    /// Its static score.
    pub estimate: i32,
    pub score: i32,
    /// Turns searched, this one included.
    pub depth: u32,
    /// The rest of the principal variation.
    pub replies: Vec<Turn>,
}

impl RootTurn {
    fn step<const N: usize, V: Variant>(&self, game: &GameState<N, V>) -> Step<N, V> {
        Step { board: self.turn.board(game.position()), estimate: self.estimate }
    }
}

/// Where to look for turns, until one is found that is safe.
enum Source {
    Best,
    /// The turns that set the next seat back furthest.
    Hindering,
    All,
}

impl Source {
    fn turns<const N: usize, V: Variant>(
        &self,
        tree: &mut Tree,
        game: &GameState<N, V>,
    ) -> Vec<PackedTurn> {
        let position = game.position();
        let (seat, evaluator) = match self {
            Source::Best => (tree.root, tree.evaluator),
            // With controllers there can be 200,000 turns. Only a deadline is a reason not to try all.
            Source::Hindering if tree.deadline.is_none() => return Vec::new(),
            Source::Hindering => {
                (position.left_by(&[]).handed_on().mover(), tree.evaluator.of_distance())
            }
            Source::All => {
                return all_turns(position)
                    .iter()
                    .filter(|end| tree.evaluator.allows(position, &end.rotations))
                    .map(|end| PackedTurn::of(&end.rotations))
                    .collect();
            }
        };
        let (Worker { beam, gradients }, mut found) = (&mut *tree.worker, Vec::new());
        let request = Request::full(seat, 2 + tree.breadth * WIDTH_PERCENT / 100);
        beam.grow(game, request, &evaluator, gradients, &mut found);
        tree.nodes += found.len() as u64;
        let ranked = best_first(&mut found, LOOKED_AT * tree.breadth);
        found[..ranked].iter().map(|candidate| candidate.turn).collect()
    }
}

/// As many turns as the tree is broad, best first. If any turn stops the next seat from winning,
/// only such turns stand. Of turns that one of the `mirrors` makes alike, only one does.
pub(super) fn candidates<const N: usize, V: Variant>(
    tree: &mut Tree,
    game: &GameState<N, V>,
    mirrors: &[&Symmetry],
    rng: &mut Rng,
) -> Vec<RootTurn> {
    let (position, count) = (game.position(), tree.breadth);
    let root =
        |turn, estimate, score| RootTurn { turn, estimate, score, depth: 1, replies: Vec::new() };
    let win = winning_turn(position, &mut tree.worker.gradients);
    if let Some(win) = win.filter(|win| tree.evaluator.allows(position, win)) {
        return vec![root(PackedTurn::of(&win), WIN, WIN)];
    }
    let (mut roots, mut boards, mut safe) = (Vec::new(), FxHashSet::default(), 0);
    for source in [Source::Best, Source::Hindering, Source::All] {
        for turn in source.turns(tree, game) {
            let board = turn.board(position);
            let images = mirrors.iter().map(|mirror| board.image_key(mirror));
            if !boards.insert(images.fold(board.state_key(), u64::min)) {
                continue;
            }
            let step = Step { board, estimate: tree.estimate(game, &board) };
            let score = tree.probe(game, &step, 0, 0, Window::FULL).unwrap_or(step.estimate);
            roots.push(root(turn, step.estimate, score));
            safe += usize::from(score >= -DECIDED);
            if safe == count {
                break;
            }
        }
        if safe > 0 {
            break;
        }
    }
    roots.sort_by_cached_key(|root| Reverse((root.score, rng.draw())));
    roots.truncate(if safe > 0 { safe } else { count });
    roots
}

/// One given turn, searched to `depth` however long that takes, unless the search is stopped.
pub(super) fn measure<const N: usize, V: Variant>(
    tree: &mut Tree,
    game: &GameState<N, V>,
    turn: &[Action],
    depth: u32,
) -> Option<RootTurn> {
    let limits = (tree.deadline.take(), std::mem::replace(&mut tree.node_limit, u64::MAX));
    let turn = PackedTurn::of(turn.strip_suffix(&[Action::END]).unwrap_or(turn));
    let board = turn.board(game.position());
    let estimate = tree.estimate(game, &board);
    let score = tree.probe(game, &Step { board, estimate }, depth - 1, 0, Window::FULL).ok()?;
    (tree.deadline, tree.node_limit) = limits;
    let replies = tree.principal_variation(game.after_turn(&board), depth - 1);
    Some(RootTurn { turn, estimate, score, depth, replies })
}

/// What the threads share while they search the roots to one depth.
struct Iteration<'a> {
    roots: &'a mut [RootTurn],
    next: usize,
    /// The scores found at this depth, best first.
    scores: Vec<i32>,
    /// The ranks of the roots that failed to beat a guess at alpha, each with that guess.
    unsettled: Vec<(usize, i32)>,
}

impl Iteration<'_> {
    /// The rank of the next root to search. One that failed against too high a guess comes again.
    fn take(&mut self, alpha: Option<i32>) -> usize {
        let is_due = |&(_, guess): &(usize, i32)| alpha.is_some_and(|alpha| alpha < guess);
        if let Some(place) = self.unsettled.iter().position(is_due) {
            return self.unsettled.remove(place).0;
        }
        self.next += 1;
        self.next - 1
    }
}

/// Searches every root to `depth`, the best `lines` of them exactly, and ranks them anew.
/// Returns whether it got through. Threads take roots in turn and share alpha.
pub(super) fn deepen<const N: usize, V: Variant>(
    trees: &mut [Tree],
    game: &GameState<N, V>,
    roots: &mut [RootTurn],
    depth: u32,
    lines: usize,
    stop: &Stop,
) -> bool {
    let before = roots.to_vec();
    let iteration =
        Mutex::new(Iteration { roots, next: 0, scores: Vec::new(), unsettled: Vec::new() });
    let lock = || iteration.lock().expect("nothing panics under the lock");
    let finished = in_parallel(trees, stop, |tree| {
        loop {
            let (rank, alpha) = {
                let mut iteration = lock();
                let alpha = iteration.scores.get(lines - 1).copied();
                (iteration.take(alpha), alpha)
            };
            let Some(former) = before.get(rank) else { return true };
            let step = former.step(game);
            let mut probe = |rank, alpha| {
                let window = Window { alpha, ..Window::FULL };
                tree.probe(game, &step, depth - 1, rank, window).ok().map(|score| (score, alpha))
            };
            // While another thread searches the favourite, its last score stands in for alpha.
            let guess = (alpha.is_none() && rank >= lines).then(|| before[lines - 1].score - DOUBT);
            let found = match alpha.or(guess) {
                Some(alpha) => probe(rank, alpha),
                None => probe(0, Window::FULL.alpha),
            };
            let Some((score, alpha)) = found else { return false };
            // A turn that failed to beat alpha keeps its place behind those that did.
            let mut root =
                RootTurn { score: Window::FULL.alpha, depth, replies: Vec::new(), ..*former };
            if score > alpha {
                root.score = score;
                root.replies = tree.principal_variation(game.after_turn(&step.board), depth - 1);
            }
            let mut iteration = lock();
            if score > alpha {
                iteration.scores.push(score);
                iteration.scores.sort_by_key(|&score| Reverse(score));
            } else if guess.is_some() {
                iteration.unsettled.push((rank, alpha));
            }
            iteration.roots[rank] = root;
        }
    });
    let Iteration { roots, .. } = iteration.into_inner().expect("nothing panics under the lock");
    let through = finished.into_iter().all(|finished| finished);
    // Part of an iteration still counts once it has measured the former favourite.
    if through || lines == 1 && roots[0].depth == depth {
        roots.sort_by_key(|root| Reverse((root.depth, root.score)));
    } else {
        roots.clone_from_slice(&before);
    }
    through
}
