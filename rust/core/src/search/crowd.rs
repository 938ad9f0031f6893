//! Three to six seats: a tree that grows where the network points, with a value for each seat.
//!
//! Alpha-beta needs the others to be one opponent, which in a crowd they are not. Here each seat
//! tries most the turns that have done best for it, by the rule PUCT of AlphaZero. A leaf is worth
//! what the network gives each seat after the best turn from there.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Mutex;

use super::beam::{Candidate, PackedTurn, Request, best_first};
use super::root::RootTurn;
use super::tactics::winning_turn;
use super::tree::{Tree, Worker};
use super::{MAX_NODES, SearchOptions};
use crate::board::action::Turn;
use crate::eval::{DECIDED, Fit, UNIT};
use crate::platform::threads::{Stop, in_parallel};
use crate::rules::{Afterstate, GameState, Seat, Variant};

/// How far the search strays from the turns that have done best so far.
const REACH: f32 = 0.25;
/// The turns kept of a position, and the width of the beam that finds them.
const CHILDREN: usize = 6;
const BEAM_WIDTH: usize = 3;
/// A turn that scores so much less than the best has a prior that is smaller by the factor e.
const WARMTH: f32 = 60.0;
/// Without a limit in time or nodes, the visits for each turn of depth.
const VISITS_A_TURN: u64 = 100;
/// A turn whose score is wanted gets this share of the visits of the favourite, at least.
const LEAST_SHARE: f32 = 0.25;
/// No mean of the shares is nearer to 0 or 1, so that it has a score.
const DOUBT: f32 = 1e-4;

/// Each seat's expected share of the game.
type Shares<const N: usize> = [f32; N];

/// A turn. Its own score counts as its first visit.
struct Node {
    turn: PackedTurn,
    visits: u32,
    /// Of what the visits were worth to the seat that plays it.
    total: f32,
    prior: f32,
    /// What the root seat pays for it, in log odds.
    price: f32,
    children: Range<u32>,
}

impl Node {
    fn mean(&self) -> f32 {
        self.total / self.visits as f32
    }
}

/// The nodes. The first are the roots, and of those the first `ranked` compete.
struct Forest {
    nodes: Vec<Node>,
    roots: usize,
    ranked: usize,
    lines: usize,
}

fn share_of(score: i32, players: usize) -> f32 {
    Fit::plain(players).chances(score, players).win
}

impl Forest {
    /// Adds turns, the best first.
    fn plant(&mut self, turns: impl Iterator<Item = Candidate>, players: usize) -> Range<u32> {
        let (first, mut best) = (self.nodes.len(), None);
        for Candidate { score, turn } in turns {
            let prior = libm::expf((score - *best.get_or_insert(score)).min(0) as f32 / WARMTH);
            let total = share_of(score, players);
            self.nodes.push(Node { turn, visits: 1, total, prior, price: 0.0, children: 0..0 });
        }
        let sum: f32 = self.nodes[first..].iter().map(|node| node.prior).sum();
        self.nodes[first..].iter_mut().for_each(|node| node.prior /= sum);
        first as u32..self.nodes.len() as u32
    }

    fn most_urgent(&self, among: Range<usize>) -> usize {
        let nodes = &self.nodes[among.clone()];
        let visits = nodes.iter().map(|node| node.visits).sum::<u32>() as f32;
        // A step in log odds moves a share least where it is near 0 or 1.
        let mean = (nodes.iter().map(|node| node.total).sum::<f32>() / visits).clamp(0.01, 0.99);
        let slope = mean * (1.0 - mean);
        let reach = 4.0 * REACH * visits.sqrt();
        let urge = |node: &Node| {
            node.mean() + slope * (reach * node.prior / node.visits as f32 - node.price)
        };
        among
            .max_by(|&a, &b| urge(&self.nodes[a]).total_cmp(&urge(&self.nodes[b])).then(b.cmp(&a)))
            .expect("a position has a turn")
    }

    fn next_root(&self) -> usize {
        let visits = |root: &usize| self.nodes[*root].visits;
        let most = (0..self.ranked).map(|root| visits(&root)).max().unwrap_or(0);
        let shown = 0..if self.lines > 1 { self.lines.min(self.ranked) } else { 0 };
        let is_neglected = |root: &usize| (visits(root) as f32) < LEAST_SHARE * most as f32;
        shown
            .chain(self.ranked..self.roots)
            .find(is_neglected)
            .unwrap_or_else(|| self.most_urgent(0..self.ranked))
    }

    /// The way to a leaf. Its visits count at once, so that another thread goes elsewhere.
    fn descend(&mut self, path: &mut Vec<(usize, PackedTurn)>) {
        let mut next = Some(self.next_root());
        while let Some(index) = next {
            let Range { start, end } = self.nodes[index].children;
            path.push((index, self.nodes[index].turn));
            next = (start < end).then(|| self.most_urgent(start as usize..end as usize));
            self.nodes[index].visits += 1;
        }
    }

    /// The turns most visited after `node`, which leads to `game`.
    fn line<const N: usize, V: Variant>(
        &self,
        node: &Node,
        mut game: GameState<N, V>,
    ) -> Vec<Turn> {
        let (mut turns, mut node) = (Vec::new(), node);
        let children =
            |node: &Node| &self.nodes[node.children.start as usize..node.children.end as usize];
        while let Some(next) = children(node).iter().min_by_key(|child| Reverse(child.visits)) {
            turns.push(next.turn.unpacked(game.position()));
            (game, node) = (game.after_turn(&next.turn.board(game.position())), next);
        }
        turns
    }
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
    let sum: f32 = shares.iter().sum();
    shares.map(|share| share / sum.max(f32::MIN_POSITIVE))
}

fn decided<const N: usize>(winner: Option<Seat>, players: usize) -> Shares<N> {
    std::array::from_fn(|seat| {
        winner.map_or(1.0 / players as f32, |won| f32::from(won.index() == seat))
    })
}

/// What it is worth if the turn in `game` ends on `board`. With `grows`, the turns that may follow
/// are left on the tree's stack.
fn leaf<const N: usize, V: Variant>(
    tree: &mut Tree,
    game: &GameState<N, V>,
    board: &Afterstate<N, V>,
    grows: bool,
) -> Shares<N> {
    let (next, Worker { beam, gradients }) = (game.after_turn(board), &mut *tree.worker);
    let mover = next.position().mover();
    tree.stack.clear();
    if let Some(outcome) = next.outcome() {
        return decided(outcome.winner, game.players());
    }
    if winning_turn(next.position(), gradients).is_some() {
        return decided(Some(mover), game.players());
    }
    if !grows {
        return shares(tree, game, board);
    }
    beam.grow(&next, Request::full(mover, BEAM_WIDTH), &tree.evaluator, gradients, &mut tree.stack);
    tree.nodes += tree.stack.len() as u64;
    let kept = best_first(&mut tree.stack, CHILDREN);
    tree.stack.truncate(kept);
    shares(tree, &next, &tree.stack[0].turn.board(next.position()))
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
    let (players, own) = (game.players(), game.position().mover());
    let mut forest = Forest { nodes: Vec::new(), roots: roots.len(), ranked, lines };
    forest
        .plant(roots.iter().map(|root| Candidate { score: root.score, turn: root.turn }), players);
    for (node, root) in
        forest.nodes.iter_mut().zip(&*roots).filter(|(_, root)| root.score.abs() < DECIDED)
    {
        node.price = (root.estimate - root.score) as f32 / UNIT as f32;
        node.total = share_of(root.estimate, players);
    }
    let is_limited = options.time.is_some() || options.nodes < MAX_NODES;
    let visits = if is_limited { u64::MAX } else { VISITS_A_TURN * u64::from(options.depth) };
    let (room, threads) =
        ((options.table_bytes() / size_of::<Node>() / 2) as u64, trees.len() as u64);
    let forest = Mutex::new(forest);
    let lock = || forest.lock().expect("nothing panics under the lock");
    in_parallel(trees, stop, |tree| {
        let mut path = Vec::new();
        for _ in 0..visits.min(u64::from(u32::MAX >> 8)).div_ceil(threads) {
            if tree.check_limits().is_err() {
                break;
            }
            path.clear();
            let has_room = {
                let mut forest = lock();
                forest.descend(&mut path);
                (forest.nodes.len() as u64) < room
            };
            let (&(last, turn), before) = path.split_last().expect("it begins at a root");
            let step = |now: GameState<N, V>, &(_, turn): &(usize, PackedTurn)| {
                now.after_turn(&turn.board(now.position()))
            };
            let now = before.iter().fold(*game, step);
            let grows = has_room && path.len() < options.depth as usize;
            let found = leaf(tree, &now, &turn.board(now.position()), grows);
            tree.nodes += 4 * path.len() as u64;
            let mut forest = lock();
            if forest.nodes[last].children.is_empty() {
                forest.nodes[last].children = forest.plant(tree.stack.iter().copied(), players);
            }
            for (ply, &(index, _)) in path.iter().enumerate() {
                let seat = (own.index() + ply) % players;
                forest.nodes[index].total += found[seat];
            }
        }
    });
    let forest = lock();
    let mut order: Vec<usize> = (0..roots.len()).collect();
    order[..ranked].sort_by_key(|&root| Reverse(forest.nodes[root].visits));
    let (before, mut ceiling) = (roots.to_vec(), i32::MAX);
    for (rank, &index) in order.iter().enumerate() {
        let (node, root) = (&forest.nodes[index], &before[index]);
        let share = node.mean().clamp(DOUBT, 1.0 - DOUBT);
        let log_odds = libm::logf(share / (1.0 - share)) - Fit::plain(players).win;
        let score =
            if root.score.abs() < DECIDED { (log_odds * UNIT as f32) as i32 } else { root.score };
        ceiling = if rank < ranked { ceiling.min(score) } else { score };
        let replies = forest.line(node, game.after_turn(&root.turn.board(game.position())));
        roots[rank] =
            RootTurn { score: ceiling, depth: 1 + replies.len() as u32, replies, ..*root };
    }
}
