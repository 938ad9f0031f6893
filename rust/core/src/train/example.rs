//! A training example: one seat's view of one board, and what the network should make of it.

use bytemuck::{Pod, Zeroable};

use crate::board::TOWERS;
use crate::eval::chief::Chief;
use crate::eval::features::{Features, View};
use crate::eval::heads::{self, Head, STAGES};
use crate::eval::{Clock, Distances};
use crate::rules::{Afterstate, GameState, Seat, Variant};

/// The rotations, numbered as the seat's view has them, and then all rides as one.
pub(super) const POLICY_ACTIONS: usize = 2 * TOWERS + 1;

/// The policy's target for one action. That of an illegal action is all zeros.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ActionTarget {
    /// 1 more than the action's effect, and `COSTS` more if it spends a controller.
    pub code: u8,
    /// Its share of the probability is in proportion to this.
    pub weight: u8,
}

impl ActionTarget {
    pub const COSTS: u8 = 0x80;
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Example {
    /// The share of a win that the head should give.
    pub(super) target: f32,
    pub(super) features: Features,
    pub(super) head: u8,
    pub(super) mix: u8,
    pub(super) kind: u16,
    pub(super) players: u16,
    /// Only an example of a potential has these.
    pub(super) actions: [ActionTarget; POLICY_ACTIONS],
}

impl Example {
    /// For the head of `actions_left`, where the turn in `game` has led to `board`.
    pub(super) fn new<const N: usize, V: Variant>(
        game: &GameState<N, V>,
        board: &Afterstate<N, V>,
        seat: Seat,
        actions_left: u64,
        target: f32,
    ) -> Example {
        let (view, clock) = (View::of(board.target(seat)), Clock::of(game, board, seat));
        let (relative, distances) = (board.relative(seat), Distances::of(board, seat));
        let mut features = view.features(board, relative, distances, clock, board.house());
        if let Some(chief) = Chief::of(game.position(), relative) {
            chief.add_to(&mut features, view, board, relative);
        }
        Example {
            target,
            features,
            head: heads::number(clock, actions_left) as u8,
            mix: heads::mix(board.house()) as u8,
            kind: view.frame.kind as u16,
            players: game.players() as u16,
            actions: Zeroable::zeroed(),
        }
    }

    #[inline(always)]
    pub(super) fn actions_left(&self) -> u64 {
        u64::from(self.head) % STAGES as u64
    }

    #[inline(always)]
    pub(super) fn head(&self) -> Head {
        Head::new(self.head.into(), heads::situation(&self.features), self.mix.into())
    }
}
