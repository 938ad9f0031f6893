//! Facts about a game of two seats, found by trying every reply. A search only estimates.

use super::generator::Generator;
use super::packed::PackedTurn;
use super::request::Request;
use super::tactics::winning_turn;
use super::turns::{Detail, find_turn};
use crate::board::action::Turn;
use crate::distance::{self, GradientCache};
use crate::eval::{Evaluation, Evaluator};
use crate::platform::threads::{Stop, Stopped};
use crate::rules::{Afterstate, GameState, Position, RelativeSeat, Seat, Variant};

/// A proof gives up after so many boards.
const BOARDS: u64 = 2_000_000;
const MOST_TURNS: u32 = 3;
/// The winner's turns that are tried at each step, and the lines that are followed to find them.
const PROOF_WIDTH: usize = 4;
const WIDTH: usize = 8;

/// What has been proved of a game. Nothing follows from what is missing.
#[derive(Default)]
pub struct Proof {
    /// The winner, and its turns at most until it has won.
    pub win: Option<(Seat, u32)>,
    pub hold: Option<Hold>,
}

/// The mover has a held router, and whatever it plays, one of `replies` leaves it one again.
pub struct Hold {
    /// The mover's turns, all of which were tried.
    pub turns: usize,
    /// The size of the table of replies that answers them all.
    pub replies: usize,
}

/// A shortest turn with which the mover brings its routers home.
pub fn win_at_once(
    position: &Position,
    gradients: &mut GradientCache,
    stop: &Stop,
) -> Result<Option<Turn>, Stopped> {
    distance::prepare(position, stop)?;
    Ok(if position.is_won() { None } else { winning_turn(position, gradients) })
}

/// `best` is a whole turn that the mover is thought to win with, if it wins at all.
pub fn prove(
    game: &GameState,
    best: &Turn,
    gradients: &mut GradientCache,
    stop: &Stop,
) -> Result<Proof, Stopped> {
    if game.players() != 2 {
        return Ok(Proof::default());
    }
    distance::prepare(game.position(), stop)?;
    let game = &game.uncapped().resized::<2, crate::rules::Advanced>();
    let evaluator = Evaluator::new(game, &Evaluation::Shipped);
    let mut prover =
        Prover { evaluator, gradients, generator: Generator::default(), boards: 0, stop };
    let (mover, after) = (game.position().mover(), game.after_turn(&game.position().left_by(best)));
    let rival = game.position().absolute(RelativeSeat::NEXT);
    let win = (1..=MOST_TURNS).find_map(|turns| {
        let wins = prover.cannot_escape(&after, mover, turns - 1);
        let loses = !wins && turns < MOST_TURNS && prover.cannot_escape(game, rival, turns);
        (wins || loses).then_some((if wins { mover } else { rival }, turns))
    });
    prover.boards = 0;
    let hold = if win.is_none() { prover.hold(game) } else { None };
    stop.check().map(|()| Proof { win, hold })
}

struct Prover<'a> {
    evaluator: Evaluator<'a>,
    gradients: &'a mut GradientCache,
    generator: Generator,
    boards: u64,
    stop: &'a Stop<'a>,
}

impl Prover<'_> {
    /// Counts so many boards, and says whether it is time to give up.
    fn is_spent(&mut self, boards: u64) -> bool {
        self.boards += boards;
        self.boards > BOARDS || self.boards % 1024 < boards && self.stop.check().is_err()
    }

    /// Whether `winner`, whose opponent is to move, has won or wins within so many `turns`.
    fn cannot_escape<V: Variant>(
        &mut self,
        game: &GameState<2, V>,
        winner: Seat,
        turns: u32,
    ) -> bool {
        if game.is_over() || turns == 0 {
            return has_won(game, winner);
        }
        let mut escapes = |board: &Afterstate<2, V>, _| {
            self.is_spent(1) || !self.wins(&game.after_turn(board), winner, turns)
        };
        find_turn(game.position(), Detail::Boards, &mut escapes).is_none()
    }

    /// The same with `winner` to move.
    fn wins<V: Variant>(&mut self, game: &GameState<2, V>, winner: Seat, turns: u32) -> bool {
        if game.is_over() {
            return has_won(game, winner);
        }
        let position = game.position();
        if winning_turn(position, self.gradients).is_some() {
            return true;
        }
        if turns == 1 && game.clock() != Some(1) {
            return false;
        }
        let mut found = Vec::new();
        self.generator.start(Request::of_width(winner, WIDTH));
        self.generator.best(game, &self.evaluator, self.gradients, PROOF_WIDTH, &mut found);
        !self.is_spent(self.generator.evaluated as u64)
            && found.iter().any(|candidate| {
                let after = game.after_turn(&candidate.turn.board(position));
                self.cannot_escape(&after, winner, turns - 1)
            })
    }

    /// A few replies answer nearly all turns, so those that have served are tried first.
    fn hold<V: Variant>(&mut self, game: &GameState<2, V>) -> Option<Hold> {
        let position = game.position();
        if position.held(RelativeSeat::MOVER) == 0 {
            return None;
        }
        let holds =
            |board: &Afterstate<2, V>| !board.is_won() && board.held(RelativeSeat::NEXT) != 0;
        let (mut turns, mut replies) = (0, Vec::<PackedTurn>::new());
        let mut breaks = |board: &Afterstate<2, V>, _| {
            let next = board.handed_on();
            turns += 1;
            if board.is_won() {
                return board.winner() == Some(position.mover());
            }
            let serves =
                |reply: &PackedTurn| reply.played(&next).is_some_and(|board| holds(&board));
            if let Some(place) = replies.iter().position(serves) {
                replies[..=place].rotate_right(1);
                return self.is_spent(1 + place as u64);
            }
            let mut tried = 0;
            let found = find_turn(&next, Detail::Useful, &mut |board, _| {
                tried += 1;
                holds(board)
            });
            replies.extend(found);
            found.is_none() || self.is_spent(tried)
        };
        let is_broken = find_turn(position, Detail::Boards, &mut breaks).is_some();
        (!is_broken).then_some(Hold { turns, replies: replies.len() })
    }
}

fn has_won<V: Variant>(game: &GameState<2, V>, seat: Seat) -> bool {
    game.outcome().is_some_and(|outcome| outcome.winner == Some(seat))
}
