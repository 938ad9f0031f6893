//! Three to six seats: a tree that grows where the network points, with a value for each seat.
//!
//! Alpha-beta needs the others to be one opponent, which among several seats they are not. Here each seat
//! tries most the turns that have done best for it, by the rule PUCT of AlphaZero. A leaf is worth
//! what the network gives each seat after the best turn from there.

use std::cmp::Reverse;
use std::sync::Mutex;

use super::node::{self, Node};
use super::packed::PackedTurn;
use super::request::{Candidate, Request};
use super::root::RootTurn;
use super::tactics::winning_turn;
use super::tree::Tree;
use super::{MAX_NODES, SearchOptions};
use crate::eval::shares::{Shares, normalised, score_of, share_of};
use crate::eval::{DECIDED, UNIT};
use crate::platform::threads::{Stop, in_parallel};
use crate::rules::{Afterstate, GameState, Seat, Variant};

/// The turns kept of a position, and the lines that the generator follows to find them.
const CHILDREN: usize = 6;
const WIDTH: usize = 3;
/// Without a limit in time or nodes, the visits for each turn of depth.
const VISITS_A_TURN: u64 = 100;
/// A turn whose score is wanted gets this share of the visits of the favourite, at least.
const LEAST_SHARE: f32 = 0.25;

struct PuctTree<const N: usize> {
    /// The first `ranked` of them compete, and the best `lines` of those are to be shown.
    roots: Vec<Node<N>>,
    ranked: usize,
    lines: usize,
    /// The seat that plays the roots.
    own: usize,
    players: usize,
    nodes: usize,
}

/// The way to a leaf: each turn, with its place among its siblings.
type Path = Vec<(usize, PackedTurn)>;

impl<const N: usize> PuctTree<N> {
    fn next_root(&self) -> usize {
        let visits = |root: usize| self.roots[root].visits + self.roots[root].pending;
        let most = (0..self.ranked).map(visits).max().unwrap_or(0);
        let shown = 0..if self.lines > 1 { self.lines.min(self.ranked) } else { 0 };
        let is_neglected = |&root: &usize| (visits(root) as f32) < LEAST_SHARE * most as f32;
        shown
            .chain(self.ranked..self.roots.len())
            .find(is_neglected)
            .unwrap_or_else(|| node::select(&self.roots[..self.ranked], self.own))
    }

    fn descend(&mut self, path: &mut Path) {
        path.clear();
        let (mut place, mut siblings) = (self.next_root(), &mut self.roots);
        loop {
            let node = &mut siblings[place];
            node.pending += 1;
            path.push((place, node.turn));
            if node.children.is_empty() {
                return;
            }
            siblings = &mut node.children;
            place = node::select(siblings, (self.own + path.len()) % self.players);
        }
    }

    /// Ends the visit along `path`, which has found the leaf's worth and its `children`.
    fn back_up(&mut self, path: &Path, found: Shares<N>, children: &[Candidate]) {
        let children = node::nodes(children, (self.own + path.len()) % self.players, self.players);
        self.nodes += children.len();
        back_up(&mut self.roots, path, [self.own, self.players], (found, children));
    }
}

/// The seat `mover` plays the turns of `siblings`.
fn back_up<const N: usize>(
    siblings: &mut [Node<N>],
    path: &[(usize, PackedTurn)],
    [mover, players]: [usize; 2],
    leaf: (Shares<N>, Vec<Node<N>>),
) {
    let (node, next) = (&mut siblings[path[0].0], (mover + 1) % players);
    if path.len() == 1 {
        node.evaluate(leaf.0, leaf.1);
    } else {
        back_up(&mut node.children, &path[1..], [next, players], leaf);
        node.update(next);
    }
    (node.visits, node.pending) = (node.visits + 1, node.pending - 1);
}

fn shares<const N: usize, V: Variant>(
    tree: &mut Tree,
    game: &GameState<N, V>,
    board: &Afterstate<N, V>,
) -> Shares<N> {
    let mut shares = [0.0; N];
    for seat in board.seats() {
        let score = tree.evaluator.score(game, board, seat, &mut tree.worker.gradients);
        shares[seat.index()] = share_of(score, game.players());
    }
    tree.nodes += game.players() as u64;
    normalised(shares)
}

fn decided<const N: usize>(winner: Option<Seat>, players: usize) -> Shares<N> {
    std::array::from_fn(|seat| {
        winner.map_or(1.0 / players as f32, |won| f32::from(won.index() == seat))
    })
}

/// What it is worth if the turn in `game` ends on `board`. With `grows`, the turns that may follow
/// are left in `children`.
fn leaf<const N: usize, V: Variant>(
    tree: &mut Tree,
    game: &GameState<N, V>,
    board: &Afterstate<N, V>,
    grows: bool,
    children: &mut Vec<Candidate>,
) -> Shares<N> {
    let (next, (generator, gradients)) = (game.after_turn(board), tree.worker.at(0));
    let mover = next.position().mover();
    children.clear();
    if let Some(outcome) = next.outcome() {
        return decided(outcome.winner, game.players());
    }
    if winning_turn(next.position(), gradients).is_some() {
        return decided(Some(mover), game.players());
    }
    if !grows {
        return shares(tree, game, board);
    }
    generator.start(Request::of_width(mover, WIDTH));
    generator.best(&next, &tree.evaluator, gradients, CHILDREN, children);
    tree.nodes += generator.evaluated as u64;
    shares(tree, &next, &children[0].turn.board(next.position()))
}

/// Ranks the first `ranked` of `roots` anew. Any others are only scored, and stay last.
pub(super) fn rank<const N: usize, V: Variant>(
    trees: &mut [Tree],
    game: &GameState<N, V>,
    roots: &mut [RootTurn],
    [ranked, lines]: [usize; 2],
    options: &SearchOptions,
    stop: &Stop,
) {
    let (players, own) = (game.players(), game.position().mover().index());
    let turns = roots.iter().map(|root| Candidate { score: root.score, turn: root.turn });
    let mut nodes = node::nodes(&Vec::from_iter(turns), own, players);
    for (node, root) in nodes.iter_mut().zip(&*roots).filter(|(_, it)| it.score.abs() < DECIDED) {
        node.price = (root.estimate - root.score) as f32 / UNIT as f32;
        node.shares[own] = share_of(root.estimate, players);
    }
    let is_limited = options.time.is_some() || options.nodes < MAX_NODES;
    let visits = if is_limited { u64::MAX } else { VISITS_A_TURN * u64::from(options.depth) };
    let (room, threads) = (options.tree_bytes() / size_of::<Node<N>>(), trees.len() as u64);
    let puct = Mutex::new(PuctTree { roots: nodes, ranked, lines, own, players, nodes: 0 });
    let lock = || puct.lock().expect("nothing panics under the lock");
    in_parallel(trees, stop, |tree| {
        let (mut path, mut children) = (Vec::new(), Vec::new());
        for _ in 0..visits.min(u64::from(u32::MAX >> 8)).div_ceil(threads) {
            if tree.check_limits().is_err() {
                break;
            }
            let has_room = {
                let mut puct = lock();
                puct.descend(&mut path);
                puct.nodes < room
            };
            let (&(_, turn), before) = path.split_last().expect("it begins at a root");
            let step = |now: GameState<N, V>, &(_, turn): &(usize, PackedTurn)| {
                now.after_turn(&turn.board(now.position()))
            };
            let now = before.iter().fold(*game, step);
            let grows = has_room && path.len() < options.depth as usize;
            let found = leaf(tree, &now, &turn.board(now.position()), grows, &mut children);
            tree.nodes += 4 * path.len() as u64;
            lock().back_up(&path, found, &children);
        }
    });
    let puct = lock();
    let mut order: Vec<usize> = (0..roots.len()).collect();
    order[..ranked].sort_by_key(|&root| Reverse(puct.roots[root].visits));
    let (before, mut ceiling) = (roots.to_vec(), i32::MAX);
    for (rank, &index) in order.iter().enumerate() {
        let (node, root) = (&puct.roots[index], &before[index]);
        let is_open = root.score.abs() < DECIDED;
        let score = if is_open { score_of(node.shares[own], players) } else { root.score };
        ceiling = if rank < ranked { ceiling.min(score) } else { score };
        let replies = node.line(game.after_turn(&root.turn.board(game.position())));
        roots[rank] =
            RootTurn { score: ceiling, depth: 1 + replies.len() as u32, replies, ..*root };
    }
}
