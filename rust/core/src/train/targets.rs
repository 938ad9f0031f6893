//! What a game teaches.
//!
//! A board should be worth what the next seat's best turn leaves, blended with what became of the
//! game: Watkins's Q(λ). The potential of a turn that is not over should be the best score among
//! its next actions, and the policy should favour the actions that come near that score.

use bytemuck::Zeroable;

use super::Example;
use super::example::{ActionTarget, POLICY_ACTIONS};
use crate::board::action::Action;
use crate::distance::GradientCache;
use crate::eval::features::View;
use crate::eval::shares::{Shares, normalised, share_of};
use crate::eval::{Accumulators, Clock, Evaluator, WIN, policy};
use crate::platform::cpu::fast;
use crate::platform::rng::Rng;
use crate::rules::{Afterstate, GameState, RelativeSeat, Seat, Variant};
use crate::search::packed::PackedTurn;

/// The score of a turn after which the next seat wins.
pub(super) const LOSING_SCORE: i32 = -WIN + 1;
/// For each turn.
const LAMBDA: f32 = 0.6;
/// Without the clock most games stall, so the race must go on guiding.
const GUIDANCE_WITHOUT_CLOCK: f32 = 0.025;
/// Where the race guides the learning, a seat's share is inversely as its distance plus this. So no
/// lead is worth nearly as much as a win.
const HEAD_START: f32 = 6.0;

/// An action that scores so much less than the best gets 1/e of its probability.
const POLICY_TEMPERATURE: f32 = 30.0;
/// A board is taught twice where the reply to it changed the mover's share by more than this.
const SURPRISE: f32 = 0.1;

/// One turn of a game.
pub(super) struct Step<const N: usize, V: Variant> {
    pub before: GameState<N, V>,
    pub board: Afterstate<N, V>,
    /// After the best turn that the network found.
    pub best: Shares<N>,
    /// Whether the turn played was about as good, so that the rest of the game says something.
    pub follows: bool,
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

/// The shares if the turn in `game` ends on `board`, where the mover's score is `score`.
pub(super) fn shares<const N: usize, V: Variant>(
    game: &GameState<N, V>,
    board: &Afterstate<N, V>,
    score: i32,
    evaluator: &Evaluator,
    gradients: &mut GradientCache,
) -> Shares<N> {
    let players = game.players();
    let winner = game.after_turn(board).outcome().and_then(|outcome| outcome.winner);
    let sure = winner.or((score == LOSING_SCORE).then(|| board.handed_on().mover()));
    normalised(by_seat(game, |seat| match sure {
        Some(winner) => f32::from(seat == winner),
        None if seat == board.mover() => share_of(score, players),
        None if players == 2 => share_of(-score, players),
        None => share_of(evaluator.score(game, board, seat, gradients), players),
    }))
}

/// The examples that games have given so far.
pub(super) struct Labeller {
    /// The share of a board's worth, for each round, that comes from the race alone. It starts the
    /// learning, since aimless games never end. A little of it makes a seat prefer a quick win.
    pub guidance: f32,
    pub accumulators: Accumulators,
    pub examples: Vec<Example>,
}

impl Labeller {
    /// Adds the potential of the board that `prefix` leaves, and the policy there.
    pub(super) fn add_potential<const N: usize, V: Variant>(
        &mut self,
        game: &GameState<N, V>,
        prefix: PackedTurn,
        evaluator: &Evaluator,
        gradients: &mut GradientCache,
    ) {
        let (board, mover) = (prefix.board(game.position()), game.position().mover());
        let (view, costly) = (View::of(board.target(mover)), board.costly_actions());
        let mut targets = [ActionTarget::zeroed(); POLICY_ACTIONS];
        let mut scores = [-WIN; POLICY_ACTIONS];
        let accumulators = &mut self.accumulators;
        let end = fast!({
            let scorer = evaluator.of_turn(game, mover);
            let race = scorer.race(&board, gradients);
            let end = scorer.first(&board, race.distances(), accumulators).end;
            for action in evaluator.choices(&board, prefix.last()) {
                let (next, mut code) =
                    (board.acted(action), policy::effect(&race, action) as u8 + 1);
                let mut index = POLICY_ACTIONS - 1;
                if let Some(tower) = action.tower() {
                    index = 2 * view.index(tower) + usize::from(action.is_anticlockwise());
                    if costly.contains(action) {
                        code |= ActionTarget::COSTS;
                    }
                }
                let found = scorer.next(action, &next, &race, [0, 1], accumulators);
                targets[index].code = code;
                scores[index] = scores[index].max(match next.winner() {
                    Some(winner) if winner == mover => WIN,
                    Some(_) => -WIN,
                    None if next.actions_left() == 0 => found.end,
                    None => found.potential,
                });
            }
            end
        });
        let best = scores.into_iter().fold(-WIN, i32::max);
        for (target, score) in targets.iter_mut().zip(scores).filter(|(it, _)| it.code != 0) {
            target.weight = (255.0 * libm::expf((score - best) as f32 / POLICY_TEMPERATURE)) as u8;
        }
        let may_end = board.legal_actions().contains(Action::END);
        let potential = share_of(if may_end { best.max(end) } else { best }, game.players());
        let example = Example::new(game, &board, mover, board.actions_left(), potential);
        self.examples.push(Example { actions: targets, ..example });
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
        gradients: &mut GradientCache,
        rng: &mut Rng,
    ) {
        let Some(Step { before, board, .. }) = steps.last() else { return };
        let players = before.players();
        let score = evaluator.score(before, board, board.mover(), gradients);
        let mut future = shares(before, board, score, evaluator, gradients);
        for (Step { before, board, best, .. }, next) in steps.iter().zip(&steps[1..]).rev() {
            let outlook = blend(next.best, future, if next.follows { LAMBDA } else { 0.0 });
            future = self.guided(before, board, outlook);
            let mover = board.mover().index();
            let has_turned = (next.best[mover] - best[mover]).abs() > SURPRISE;
            let other = 1 + rng.below(players as u64 - 1) as usize;
            for seat in board.seats() {
                let relative = board.relative(seat);
                if relative == RelativeSeat::MOVER || players > 2 && relative.index() == other {
                    self.examples.push(Example::new(before, board, seat, 0, future[seat.index()]));
                    if has_turned {
                        self.examples.extend_from_within(self.examples.len() - 1..);
                    }
                }
            }
        }
    }
}
