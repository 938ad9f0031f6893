//! What a game teaches.
//!
//! A board should be worth what the next seat's best turn leaves, blended with what became of the
//! game: Watkins's Q(λ). A turn that is not over should promise the most that one more action can
//! make of it.

use super::teacher::FATAL;
use super::{Example, Teacher};
use crate::board::action::{Action, Turn};
use crate::eval::features::{self, View};
use crate::eval::{Clock, Distances, Evaluator, Fit, WIN};
use crate::platform::cpu::fast;
use crate::platform::rng::Rng;
use crate::rules::{Afterstate, GameState, RelativeSeat, Seat, Variant};
use crate::search::beam::PackedTurn;

/// For half a round.
const LAMBDA: f32 = 0.6;
/// Without the clock most games stall, so the race must go on guiding.
const GUIDANCE_WITHOUT_CLOCK: f32 = 0.025;
/// Where the race guides the learning, a seat's share is inversely as its distance plus this. So no
/// lead is worth nearly as much as a win.
const HEAD_START: f32 = 6.0;

/// A board is taught twice where the reply to it changed the mover's share by more than this.
const TURNING: f32 = 0.1;

/// Each seat's expected share of the game.
type Shares<const N: usize> = [f32; N];

/// One turn of a game.
pub(super) struct Step<const N: usize, V: Variant> {
    pub before: GameState<N, V>,
    pub board: Afterstate<N, V>,
    /// After the best turn that the network found.
    pub best: Shares<N>,
    /// Whether the turn played was about as good, so that the rest of the game says something.
    pub follows: bool,
}

fn chance(score: i32, players: usize) -> f32 {
    Fit::plain(players).chances(score, players).win
}

fn normalised<const N: usize>(shares: Shares<N>) -> Shares<N> {
    let sum: f32 = shares.iter().sum();
    shares.map(|share| share / sum.max(f32::MIN_POSITIVE))
}

fn by_seat<const N: usize, V: Variant>(
    game: &GameState<N, V>,
    mut share: impl FnMut(Seat) -> f32,
) -> Shares<N> {
    let mut shares = [0.0; N];
    game.position().seats().for_each(|seat| shares[seat.index()] = share(seat));
    shares
}

fn blend<const N: usize>(from: Shares<N>, to: Shares<N>, part: f32) -> Shares<N> {
    std::array::from_fn(|seat| from[seat] + part * (to[seat] - from[seat]))
}

impl Teacher<'_> {
    /// The shares if the turn in `game` ends on `board`, where the mover's score is `score`.
    pub(super) fn shares<const N: usize, V: Variant>(
        &mut self,
        game: &GameState<N, V>,
        board: &Afterstate<N, V>,
        score: i32,
        evaluator: &Evaluator,
    ) -> Shares<N> {
        let (players, gradients) = (game.players(), &mut self.caches.gradients);
        let winner = game.after_turn(board).outcome().and_then(|outcome| outcome.winner);
        let sure = winner.or((score == FATAL).then(|| board.handed_on().mover()));
        normalised(by_seat(game, |seat| match sure {
            Some(winner) => f32::from(seat == winner),
            None if seat == board.mover() => chance(score, players),
            None if players == 2 => chance(-score, players),
            None => chance(evaluator.score(game, board, seat, gradients), players),
        }))
    }

    fn add<const N: usize, V: Variant>(
        &mut self,
        game: &GameState<N, V>,
        board: &Afterstate<N, V>,
        seat: Seat,
        actions_left: u64,
        target: f32,
    ) {
        let (view, clock) = (View::of(board.target(seat)), Clock::of(game, board, seat));
        self.examples.push(Example {
            rows: view.rows(board, board.relative(seat), Distances::of(board, seat), clock),
            head: features::head(clock, actions_left) as u8,
            kind: view.frame.kind as u8,
            players: game.players() as u16,
            target,
        });
    }

    /// Adds what the beginning of `turn` promises, perhaps with another last action.
    pub(super) fn add_promise<const N: usize, V: Variant>(
        &mut self,
        game: &GameState<N, V>,
        turn: PackedTurn,
        evaluator: &Evaluator,
        rng: &mut Rng,
    ) {
        let (position, mover) = (game.position(), game.position().mover());
        let kept = rng.below(position.actions_left().saturating_sub(1)) as usize;
        let mut actions = turn.actions();
        let prefix: Turn = actions.by_ref().take(kept).collect();
        let before = position.left_by(&prefix);
        let others = evaluator.choices(&before, prefix.last().copied());
        if others.size() == 0 || before.actions_left() == 0 {
            return;
        }
        let last = actions.next().filter(|_| rng.chance(0.5)).unwrap_or_else(|| others.pick(rng));
        let board = before.acted(last);
        if board.actions_left() == 0 || board.is_won() {
            return;
        }
        let gradients = &mut self.caches.gradients;
        let best = fast!({
            let incremental = evaluator.incremental(game, &board, mover, gradients);
            let mut best = incremental.scores(Action::END, &board).end;
            for action in evaluator.choices(&board, Some(last)) {
                let next = board.acted(action);
                let scores = incremental.scores(action, &next);
                best = best.max(match next.winner() {
                    Some(winner) if winner == mover => WIN,
                    Some(_) => -WIN,
                    None if next.actions_left() == 0 => scores.end,
                    None => scores.promise,
                });
            }
            best
        });
        self.add(game, &board, mover, board.actions_left(), chance(best, game.players()));
    }

    fn guided<const N: usize, V: Variant>(
        &self,
        game: &GameState<N, V>,
        board: &Afterstate<N, V>,
        shares: Shares<N>,
    ) -> Shares<N> {
        let ahead = |seat| 1.0 / (f32::from(board.distance(seat)) + HEAD_START);
        let least = if Clock::runs_under(game.standoff()) { 0.0 } else { GUIDANCE_WITHOUT_CLOCK };
        let part = (self.guidance + least) / game.players() as f32;
        blend(shares, normalised(by_seat(game, ahead)), part)
    }

    /// Adds the worth of each board of a finished game, from the last to the first.
    pub(super) fn add_returns<const N: usize, V: Variant>(
        &mut self,
        steps: &[Step<N, V>],
        evaluator: &Evaluator,
        rng: &mut Rng,
    ) {
        let Some(Step { before, board, .. }) = steps.last() else { return };
        let players = before.players();
        let lambda = libm::powf(LAMBDA, 2.0 / players as f32);
        let score = evaluator.score(before, board, board.mover(), &mut self.caches.gradients);
        let mut future = self.shares(before, board, score, evaluator);
        for (Step { before, board, best, .. }, next) in steps.iter().zip(&steps[1..]).rev() {
            let outlook = blend(next.best, future, if next.follows { lambda } else { 0.0 });
            future = self.guided(before, board, outlook);
            let mover = board.mover().index();
            let has_turned = (next.best[mover] - best[mover]).abs() > TURNING;
            let other = 1 + rng.below(players as u64 - 1) as usize;
            for seat in board.seats() {
                let relative = board.relative(seat);
                if relative == RelativeSeat::MOVER || players > 2 && relative.index() == other {
                    self.add(before, board, seat, 0, future[seat.index()]);
                    if has_turned {
                        self.examples.extend_from_within(self.examples.len() - 1..);
                    }
                }
            }
        }
    }
}
