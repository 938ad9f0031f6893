//! The root of a search: which turns stand.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::effort;
use super::packed::PackedTurn;
use super::request::{Request, Wanted};
use super::tactics::winning_turn;
use super::tree::{Step, Tree};
use super::turns::all_turns;
use super::window::Window;
use crate::board::action::{Action, Turn};
use crate::board::symmetry::Symmetry;
use crate::eval::{DECIDED, Evaluator, WIN};
use crate::platform::rng::Rng;
use crate::rules::{GameState, Variant};

/// The generator's turns that are looked at for each one that is to stand. Some are unsafe.
const LOOKED_AT: usize = 4;
/// The generator's margin where only the next seat's distance counts: about two steps.
const HINDERING_MARGIN: i32 = 1000;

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
    pub fn step<const N: usize, V: Variant>(&self, game: &GameState<N, V>) -> Step<N, V> {
        Step { board: self.turn.board(game.position()), estimate: self.estimate }
    }
}

/// The turns that stand at the root, as they are collected.
struct Roots<'a> {
    turns: Vec<RootTurn>,
    /// The keys of their boards. Of boards that one of the `mirrors` makes alike, only one stands.
    boards: FxHashSet<u64>,
    mirrors: &'a [&'a Symmetry],
    /// How many of them stop the next seat from winning.
    safe: usize,
}

impl Roots<'_> {
    /// `estimate` is the turn's static score, if that is known.
    fn add<const N: usize, V: Variant>(
        &mut self,
        tree: &mut Tree,
        game: &GameState<N, V>,
        turn: PackedTurn,
        estimate: Option<i32>,
    ) {
        let board = turn.board(game.position());
        let images = self.mirrors.iter().map(|mirror| board.image_key(mirror));
        if !self.boards.insert(images.fold(board.state_key(), u64::min)) {
            return;
        }
        let estimate = estimate.unwrap_or_else(|| tree.estimate(game, &board));
        let step = Step { board, estimate };
        let score = tree.probe(game, &step, 0, 0, Window::FULL).unwrap_or(estimate);
        self.turns.push(RootTurn { turn, estimate, score, depth: 1, replies: Vec::new() });
        self.safe += usize::from(score >= -DECIDED);
    }

    /// Adds the turns that `evaluator` likes best, until enough of them are safe.
    fn generate<const N: usize, V: Variant>(
        &mut self,
        tree: &mut Tree,
        game: &GameState<N, V>,
        evaluator: &Evaluator,
        request: Request,
    ) {
        tree.worker.at(0).0.start(request);
        for _ in 0..LOOKED_AT * tree.breadth {
            let (generator, gradients) = tree.worker.at(0);
            let Some(found) = generator.next(game, evaluator, gradients, Wanted::BEST) else {
                break;
            };
            let estimate = (request.seat == tree.root).then_some(found.score);
            self.add(tree, game, found.turn, estimate);
            if self.safe == tree.breadth {
                break;
            }
        }
        tree.nodes += tree.worker.at(0).0.evaluated as u64;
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
    let (position, evaluator) = (game.position(), tree.evaluator);
    let win = winning_turn(position, &mut tree.worker.gradients);
    if let Some(win) = win.filter(|win| evaluator.allows(position, win)) {
        let turn = PackedTurn::of(&win);
        return vec![RootTurn { turn, estimate: WIN, score: WIN, depth: 1, replies: Vec::new() }];
    }
    let mut roots = Roots { turns: Vec::new(), boards: FxHashSet::default(), mirrors, safe: 0 };
    let (margin, budget) = effort::at_root(game.players(), tree.breadth);
    roots.generate(tree, game, &evaluator, Request::new(tree.root, margin, budget));
    // With controllers there can be 200,000 turns. Only a deadline is a reason not to try them all.
    if roots.safe == 0 && tree.deadline.is_some() {
        let next = position.left_by(&[]).handed_on().mover();
        let hindering = Request { is_glance: true, ..Request::new(next, HINDERING_MARGIN, budget) };
        roots.generate(tree, game, &evaluator.of_distance(), hindering);
    }
    if roots.safe == 0 {
        for end in all_turns(position) {
            if roots.safe < tree.breadth && evaluator.allows(position, &end.rotations) {
                roots.add(tree, game, PackedTurn::of(&end.rotations), None);
            }
        }
    }
    let Roots { mut turns, safe, .. } = roots;
    turns.sort_by_cached_key(|root| Reverse((root.score, rng.draw())));
    turns.truncate(if safe > 0 { safe } else { tree.breadth });
    turns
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
