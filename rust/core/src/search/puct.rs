//! Three to six seats: a tree that grows where the network points, with a value for each seat.
//!
//! Alpha-beta needs the others to be one opponent, which among several seats they are not. Here each seat
//! tries most the turns that have done best for it, by the rule PUCT of AlphaZero. A leaf is worth
//! what the network gives each seat after the best turn from there.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Mutex;

use super::generator::{Candidate, Request};
use super::packed::PackedTurn;
use super::root::RootTurn;
use super::tactics::winning_turn;
use super::tree::Tree;
use super::{MAX_NODES, SearchOptions};
use crate::board::action::Turn;
use crate::eval::{DECIDED, Fit, UNIT};
use crate::platform::threads::{Stop, in_parallel};
use crate::rules::{Afterstate, GameState, Seat, Variant};

/// PUCT's constant c: how far the search strays from the turns that have done best so far.
const EXPLORATION: f32 = 0.25;
/// The turns kept of a position, and the lines that the generator follows to find them.
const CHILDREN: usize = 6;
const WIDTH: usize = 3;
/// A turn that scores so much less than the best has a prior that is smaller by the factor e.
const POLICY_TEMPERATURE: f32 = 60.0;
/// Without a limit in time or nodes, the visits for each turn of depth.
const VISITS_A_TURN: u64 = 100;
/// A turn whose score is wanted gets this share of the visits of the favourite, at least.
const LEAST_SHARE: f32 = 0.25;
/// No mean of the shares is nearer to 0 or 1, so that it has a score.
const EPSILON: f32 = 1e-4;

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
struct PuctTree {
    nodes: Vec<Node>,
    roots: usize,
    ranked: usize,
    lines: usize,
}

fn share_of(score: i32, players: usize) -> f32 {
    Fit::plain(players).chances(score, players).win
}

impl PuctTree {
    /// Adds turns, the best first.
    fn add_nodes(&mut self, turns: impl Iterator<Item = Candidate>, players: usize) -> Range<u32> {
        let (first, mut best) = (self.nodes.len(), None);
        for Candidate { score, turn } in turns {
            let prior =
                libm::expf((score - *best.get_or_insert(score)).min(0) as f32 / POLICY_TEMPERATURE);
            let total = share_of(score, players);
            self.nodes.push(Node { turn, visits: 1, total, prior, price: 0.0, children: 0..0 });
        }
        let sum: f32 = self.nodes[first..].iter().map(|node| node.prior).sum();
        self.nodes[first..].iter_mut().for_each(|node| node.prior /= sum);
        first as u32..self.nodes.len() as u32
    }

    fn select(&self, among: Range<usize>) -> usize {
        let nodes = &self.nodes[among.clone()];
        let visits = nodes.iter().map(|node| node.visits).sum::<u32>() as f32;
        // A step in log odds moves a share least where it is near 0 or 1.
        let mean = (nodes.iter().map(|node| node.total).sum::<f32>() / visits).clamp(0.01, 0.99);
        let slope = mean * (1.0 - mean);
        let exploration = 4.0 * EXPLORATION * visits.sqrt();
        let priority = |node: &Node| {
            node.mean() + slope * (exploration * node.prior / node.visits as f32 - node.price)
        };
        among
            .max_by(|&a, &b| {
                priority(&self.nodes[a]).total_cmp(&priority(&self.nodes[b])).then(b.cmp(&a))
            })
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
            .unwrap_or_else(|| self.select(0..self.ranked))
    }

    /// The way to a leaf. Its visits count at once, so that another thread goes elsewhere.
    fn descend(&mut self, path: &mut Vec<(usize, PackedTurn)>) {
        let mut next = Some(self.next_root());
        while let Some(index) = next {
            let Range { start, end } = self.nodes[index].children;
            path.push((index, self.nodes[index].turn));
            next = (start < end).then(|| self.select(start as usize..end as usize));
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
    let (players, own) = (game.players(), game.position().mover());
    let mut puct = PuctTree { nodes: Vec::new(), roots: roots.len(), ranked, lines };
    puct.add_nodes(
        roots.iter().map(|root| Candidate { score: root.score, turn: root.turn }),
        players,
    );
    for (node, root) in
        puct.nodes.iter_mut().zip(&*roots).filter(|(_, root)| root.score.abs() < DECIDED)
    {
        node.price = (root.estimate - root.score) as f32 / UNIT as f32;
        node.total = share_of(root.estimate, players);
    }
    let is_limited = options.time.is_some() || options.nodes < MAX_NODES;
    let visits = if is_limited { u64::MAX } else { VISITS_A_TURN * u64::from(options.depth) };
    let (room, threads) =
        ((options.table_bytes() / size_of::<Node>() / 2) as u64, trees.len() as u64);
    let puct = Mutex::new(puct);
    let lock = || puct.lock().expect("nothing panics under the lock");
    in_parallel(trees, stop, |tree| {
        let (mut path, mut children) = (Vec::new(), Vec::new());
        for _ in 0..visits.min(u64::from(u32::MAX >> 8)).div_ceil(threads) {
            if tree.check_limits().is_err() {
                break;
            }
            path.clear();
            let has_room = {
                let mut puct = lock();
                puct.descend(&mut path);
                (puct.nodes.len() as u64) < room
            };
            let (&(last, turn), before) = path.split_last().expect("it begins at a root");
            let step = |now: GameState<N, V>, &(_, turn): &(usize, PackedTurn)| {
                now.after_turn(&turn.board(now.position()))
            };
            let now = before.iter().fold(*game, step);
            let grows = has_room && path.len() < options.depth as usize;
            let found = leaf(tree, &now, &turn.board(now.position()), grows, &mut children);
            tree.nodes += 4 * path.len() as u64;
            let mut puct = lock();
            if puct.nodes[last].children.is_empty() {
                puct.nodes[last].children = puct.add_nodes(children.iter().copied(), players);
            }
            for (ply, &(index, _)) in path.iter().enumerate() {
                let seat = (own.index() + ply) % players;
                puct.nodes[index].total += found[seat];
            }
        }
    });
    let puct = lock();
    let mut order: Vec<usize> = (0..roots.len()).collect();
    order[..ranked].sort_by_key(|&root| Reverse(puct.nodes[root].visits));
    let (before, mut ceiling) = (roots.to_vec(), i32::MAX);
    for (rank, &index) in order.iter().enumerate() {
        let (node, root) = (&puct.nodes[index], &before[index]);
        let share = node.mean().clamp(EPSILON, 1.0 - EPSILON);
        let log_odds = libm::logf(share / (1.0 - share)) - Fit::plain(players).win;
        let score =
            if root.score.abs() < DECIDED { (log_odds * UNIT as f32) as i32 } else { root.score };
        ceiling = if rank < ranked { ceiling.min(score) } else { score };
        let replies = puct.line(node, game.after_turn(&root.turn.board(game.position())));
        roots[rank] =
            RootTurn { score: ceiling, depth: 1 + replies.len() as u32, replies, ..*root };
    }
}
