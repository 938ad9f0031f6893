//! The tree of PUCT: what each turn is worth to every seat, and which turn to look at next.

use std::cmp::Reverse;

use super::packed::PackedTurn;
use super::request::Candidate;
use crate::board::action::Turn;
use crate::eval::shares::{Shares, normalised, share_of};
use crate::rules::{GameState, Variant};

// These were chosen by how good a much longer search found the turns that they led to.
/// PUCT's constant c: how far the search strays from the turns that have done best so far.
const EXPLORATION: f32 = 0.2;
/// A turn that scores so much less than the best has a prior that is smaller by the factor e.
const POLICY_TEMPERATURE: f32 = 60.0;
/// The static score of a turn that has not been visited is too high by so much, in log odds.
const OPTIMISM: f32 = 0.06;
/// A turn that lies so far behind the best, in log odds, has 1/e of its weight in their parent.
const VALUE_TEMPERATURE: f32 = 0.2;

/// A turn.
pub(super) struct Node<const N: usize> {
    pub turn: PackedTurn,
    /// Those that have come back.
    pub visits: u32,
    /// Those that some thread is still on. They count as lost, so that others go elsewhere.
    pub pending: u32,
    /// Before the first visit, it has only the share of the seat that plays the turn.
    pub shares: Shares<N>,
    /// What the first visit found.
    first: Shares<N>,
    prior: f32,
    /// What the root seat pays for it, in log odds.
    pub price: f32,
    pub children: Vec<Node<N>>,
}

/// What a step in log odds does to a share. That is least near 0 and 1.
fn slope(share: f32) -> f32 {
    (share * (1.0 - share)).max(0.01)
}

/// The nodes for the `turns` of the seat `mover`, which come best first.
pub(super) fn nodes<const N: usize>(
    turns: &[Candidate],
    mover: usize,
    players: usize,
) -> Vec<Node<N>> {
    let node = |&Candidate { score, turn }: &Candidate| {
        let mut shares = [0.0; N];
        shares[mover] = share_of(score, players);
        let prior = libm::expf((score - turns[0].score).min(0) as f32 / POLICY_TEMPERATURE);
        let children = Vec::new();
        Node { turn, visits: 0, pending: 0, shares, first: shares, prior, price: 0.0, children }
    };
    let mut nodes: Vec<Node<N>> = turns.iter().map(node).collect();
    let sum: f32 = nodes.iter().map(|node| node.prior).sum();
    nodes.iter_mut().for_each(|node| node.prior /= sum);
    nodes
}

/// The place of the turn that `mover` most wants to look at.
pub(super) fn select<const N: usize>(nodes: &[Node<N>], mover: usize) -> usize {
    let tries = |node: &Node<N>| (node.visits + node.pending + 1) as f32;
    let all: f32 = nodes.iter().map(tries).sum();
    let mean = nodes.iter().map(|node| tries(node) * node.shares[mover]).sum::<f32>() / all;
    let (slope, exploration) = (slope(mean), 4.0 * EXPLORATION * all.sqrt());
    let mut best = (f32::MIN, 0);
    for (place, node) in nodes.iter().enumerate() {
        let share = node.shares[mover] * (node.visits + 1) as f32 / tries(node);
        let doubt = if node.visits == 0 { OPTIMISM } else { 0.0 };
        let priority =
            share + slope * (exploration * node.prior / tries(node) - node.price - doubt);
        if priority > best.0 {
            best = (priority, place);
        }
    }
    best.1
}

impl<const N: usize> Node<N> {
    /// Takes in a visit that ended here, with the turns that may follow if it looked for them.
    pub fn evaluate(&mut self, found: Shares<N>, children: Vec<Node<N>>) {
        if self.children.is_empty() {
            (self.first, self.shares, self.children) = (found, found, children);
        }
    }

    /// Takes in a visit that went on to a child. It is worth the mean of its children's present
    /// worth, in which those count most that `mover` has tried most and likes best.
    pub fn update(&mut self, mover: usize) {
        let visited = || self.children.iter().filter(|child| child.visits > 0);
        let best = visited().map(|child| child.shares[mover]).fold(0.0, f32::max);
        let mut sums = self.first;
        for child in visited() {
            let behind = (child.shares[mover] - best) / slope(best);
            let weight = child.visits as f32 * libm::expf(behind / VALUE_TEMPERATURE);
            sums.iter_mut().zip(child.shares).for_each(|(sum, share)| *sum += weight * share);
        }
        self.shares = normalised(sums);
    }

    /// The turns most visited after this one, which leads to `game`.
    pub fn line<V: Variant>(&self, mut game: GameState<N, V>) -> Vec<Turn> {
        let (mut turns, mut node) = (Vec::new(), self);
        while let Some(next) = node.children.iter().min_by_key(|child| Reverse(child.visits)) {
            turns.push(next.turn.unpacked(game.position()));
            (game, node) = (game.after_turn(&next.turn.board(game.position())), next);
        }
        turns
    }
}
