//! The turn generator. A turn has thousands of results, too many to evaluate, so they are found by
//! a best-first search over the turn's actions, and handed out one at a time, the best first.
//!
//! A prefix is the beginning of a turn. Its priority is the score that it is expected to lead to:
//! the network's potential, less what the policy thinks its best untried action gives away.
//! A turn is handed out once no prefix comes within a margin of it. So a search that needs only one
//! good turn pays for little more than that.

use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::ops::Range;

use super::packed::PackedTurn;
use super::ranked::Ranked;
use super::request::{Candidate, Request, Wanted};
use super::snapshot::{OpenPrefix, Snapshot};
use super::visited::Visited;
use crate::board::action::Action;
use crate::distance::GradientCache;
use crate::eval::layer::ONE;
use crate::eval::{Accumulators, Evaluator, Race, Scores, TurnEvaluator, WIN};
use crate::platform::cpu::fast;
use crate::platform::rng::Rng;
use crate::rules::{Afterstate, GameState, Seat, Variant};

/// A generator stops at so many times its budget, whatever it still hopes for.
const HARD_LIMIT: usize = 3;
/// With no policy, it takes so many times as many boards to find as much.
const WITHOUT_POLICY: usize = 4;
// These three were tuned with the margins of the tree.
/// An action whose logit is 1 lower is taken to give so much of the score away.
const SCORE_A_LOGIT: i32 = 55;
/// Actions within so much of the best untried one are tried with it.
const NEARLY_AS_GOOD: i32 = 20;
/// Each further action that a prefix has left adds so much to its priority.
const BONUS_AN_ACTION: i32 = 15;
/// The hand-made evaluation has no potential, so its prefixes are given so much more credit.
const HAND_MARGIN: i32 = 250;
const HAND_BONUS_AN_ACTION: i32 = 60;

struct Prefix {
    turn: PackedTurn,
    potential: i32,
    /// None until its actions are listed.
    race: Option<Race>,
    /// Its untried actions in `Generator::edges`, the best of them last.
    edges: Range<u32>,
    /// What the policy gives the best of all its actions.
    best_worth: i32,
}

pub(crate) struct Generator {
    request: Request,
    /// What each evaluated board takes off the margin, in 65,536ths.
    shrinking: i64,
    has_policy: bool,
    has_hand_credit: bool,
    /// The boards that were evaluated since the start.
    pub evaluated: usize,
    /// Each prefix has its accumulator in the slot of its own number.
    prefixes: Vec<Prefix>,
    accumulators: Accumulators,
    /// The first so many prefixes are a snapshot's. Their slots are filled when they are needed.
    restored: usize,
    /// Actions, each with the policy's worth for it, as a score, above its code.
    edges: Vec<i32>,
    /// The numbers of the prefixes that have untried actions.
    open: BinaryHeap<Ranked>,
    /// The whole turns that have not been handed out.
    turns: BinaryHeap<Ranked>,
    handed_out: Vec<Ranked>,
    visited: Visited,
}

impl Default for Generator {
    fn default() -> Generator {
        Generator {
            request: Request::of_width(Seat::A, 1),
            shrinking: 0,
            has_policy: false,
            has_hand_credit: false,
            evaluated: 0,
            prefixes: Vec::new(),
            accumulators: Accumulators::default(),
            restored: 0,
            edges: Vec::new(),
            open: BinaryHeap::new(),
            turns: BinaryHeap::new(),
            handed_out: Vec::new(),
            visited: Visited::default(),
        }
    }
}

/// Moves the greatest of `edges` to the end.
#[inline(always)]
fn best_last(edges: &mut [i32]) {
    let Some(last) = edges.len().checked_sub(1) else { return };
    let mut best = edges[last];
    for edge in &mut edges[..last] {
        (*edge, best) = (best.min(*edge), best.max(*edge));
    }
    edges[last] = best;
}

impl Generator {
    /// Begins on the turn in `game`, in which the mover must have no win.
    pub fn start(&mut self, request: Request) {
        (self.request, self.evaluated, self.restored) = (request, 0, 0);
        self.prefixes.clear();
        self.edges.clear();
        self.open.clear();
        self.turns.clear();
        self.handed_out.clear();
        self.visited.clear();
    }

    pub(super) fn snapshot(&self) -> Snapshot {
        let open = self.open.iter().map(|ranked| {
            let Prefix { turn, potential, .. } = self.prefixes[ranked.number() as usize];
            OpenPrefix { turn, potential, priority: ranked.priority() }
        });
        Snapshot {
            has_policy: self.has_policy,
            has_hand_credit: self.has_hand_credit,
            evaluated: self.evaluated,
            open: open.collect(),
            turns: [&self.handed_out, self.turns.as_slice()].concat().into(),
            visits: self.visited.visits.as_slice().into(),
        }
    }

    /// After `start`, takes up earlier work on the same turn. All its turns are handed out anew.
    pub(super) fn restore(&mut self, snapshot: &Snapshot) {
        (self.has_policy, self.has_hand_credit) = (snapshot.has_policy, snapshot.has_hand_credit);
        (self.evaluated, self.restored) = (snapshot.evaluated, snapshot.open.len());
        self.widen(self.request);
        for &OpenPrefix { turn, potential, priority } in &snapshot.open {
            self.open_prefix(turn, potential, priority);
        }
        self.turns.extend(&snapshot.turns);
        snapshot.visits.iter().for_each(|&visit| self.visited.insert(visit));
    }

    /// Goes on with the budget of `request`, which is for the same seat.
    pub fn widen(&mut self, request: Request) {
        let factor = if self.has_policy { 1 } else { WITHOUT_POLICY };
        let margin = request.margin + if self.has_hand_credit { HAND_MARGIN } else { 0 };
        self.request = Request { margin, budget: factor * request.budget, ..request };
        self.shrinking = (i64::from(margin) << 16) / self.request.budget as i64;
    }

    /// The best turn that has not been handed out, if one is wanted. Unless the floor forbids it,
    /// there is at least one. `game` and `evaluator` must stay the same from the start.
    #[inline(never)]
    pub fn next<const N: usize, V: Variant>(
        &mut self,
        game: &GameState<N, V>,
        evaluator: &Evaluator,
        gradients: &mut GradientCache,
        Wanted { floor, enough }: Wanted,
    ) -> Option<Candidate> {
        fast!({
            let scorer = evaluator.of_turn(game, self.request.seat);
            if self.evaluated == 0 {
                self.has_hand_credit = !evaluator.is_learned() && !self.request.is_glance;
                self.evaluate_start(game, &scorer, gradients);
            }
            loop {
                let best = self.turns.peek().map_or(i32::MIN, |turn| turn.priority());
                let hope = self.hope();
                if best >= enough.min(hope) || hope <= floor {
                    let turn = self.turns.peek_mut().filter(|turn| turn.priority() > floor)?;
                    self.handed_out.push(*turn);
                    let turn = PackedTurn(PeekMut::pop(turn).number());
                    return Some(Candidate { score: best, turn });
                }
                self.advance(game, &scorer, gradients);
            }
        })
    }

    /// Puts the `count` best turns in `found`, the best first.
    pub fn best<const N: usize, V: Variant>(
        &mut self,
        game: &GameState<N, V>,
        evaluator: &Evaluator,
        gradients: &mut GradientCache,
        count: usize,
        found: &mut Vec<Candidate>,
    ) {
        found.clear();
        let turns = std::iter::from_fn(|| self.next(game, evaluator, gradients, Wanted::BEST));
        found.extend(turns.take(count));
        // A prefix can turn out better than its priority.
        found.sort_unstable_by(|a, b| b.cmp(a));
    }

    /// No turn that is still to come is expected to score more.
    pub fn upper_bound(&self) -> i32 {
        let best = self.turns.peek().map_or(-WIN, |turn| turn.priority());
        best.max(self.hope())
    }

    /// The best score that the open prefixes may still lead to.
    #[inline(always)]
    fn hope(&self) -> i32 {
        let Request { margin, budget, .. } = self.request;
        match self.open.peek() {
            Some(prefix) if self.evaluated <= HARD_LIMIT * budget => {
                prefix.priority() + margin - ((self.evaluated as i64 * self.shrinking) >> 16) as i32
            }
            _ => i32::MIN,
        }
    }

    /// One of the prefixes that were evaluated.
    pub fn any_prefix(&self, rng: &mut Rng) -> PackedTurn {
        self.prefixes[rng.below(self.prefixes.len() as u64) as usize].turn
    }

    #[inline(always)]
    fn sign<const N: usize, V: Variant>(&self, game: &GameState<N, V>) -> i32 {
        if self.request.seat == game.position().mover() { 1 } else { -1 }
    }

    #[inline(always)]
    fn add_prefix(&mut self, turn: PackedTurn, potential: i32, actions_left: u64) {
        let bonus = if self.has_hand_credit { HAND_BONUS_AN_ACTION } else { BONUS_AN_ACTION };
        let potential = potential + bonus * (actions_left as i32 - 1);
        self.open_prefix(turn, potential, potential);
    }

    #[inline(always)]
    fn open_prefix(&mut self, turn: PackedTurn, potential: i32, priority: i32) {
        self.open.push(Ranked::new(priority, self.prefixes.len() as u32));
        self.prefixes.push(Prefix { turn, potential, race: None, edges: 0..0, best_worth: 0 });
    }

    #[inline(always)]
    fn evaluate_start<const N: usize, V: Variant>(
        &mut self,
        game: &GameState<N, V>,
        scorer: &TurnEvaluator<N, V>,
        gradients: &mut GradientCache,
    ) {
        let board = game.position().left_by(&[]);
        let distances = scorer.race(&board, gradients).distances();
        let Scores { end, potential } = scorer.first(&board, distances, &mut self.accumulators);
        self.evaluated += 1;
        if board.legal_actions().contains(Action::END) {
            self.turns.push(Ranked::new(self.sign(game) * end, PackedTurn::PASS.0));
        }
        self.has_policy = scorer.has_policy();
        self.widen(self.request);
        self.add_prefix(PackedTurn::PASS, self.sign(game) * potential, board.actions_left());
    }

    /// Lists the actions of the prefix `number`, which leaves `board`.
    #[inline(always)]
    fn list_actions<const N: usize, V: Variant>(
        &mut self,
        number: usize,
        board: &Afterstate<N, V>,
        scorer: &TurnEvaluator<N, V>,
        gradients: &mut GradientCache,
    ) -> Race {
        let (prefix, first) = (&mut self.prefixes[number], self.edges.len());
        let (race, mut best) = (scorer.race(board, gradients), i32::MIN);
        if number < self.restored {
            scorer.refresh(board, race.distances(), (&mut self.accumulators, number));
        }
        scorer.logits(
            (board, &race),
            prefix.turn.last(),
            (&self.accumulators, number),
            #[inline(always)]
            |action, logit| {
                let worth = logit * SCORE_A_LOGIT / i32::from(ONE);
                best = best.max(worth);
                self.edges.push(worth << 8 | i32::from(action.0));
            },
        );
        prefix.edges = first as u32..self.edges.len() as u32;
        (prefix.race, prefix.best_worth) = (Some(race), best);
        best_last(&mut self.edges[first..]);
        race
    }

    /// Tries the best untried action of the prefix with the highest priority, and those that are
    /// nearly as good. The CPU overlaps their work, which it cannot do from one prefix to the next.
    #[inline(always)]
    fn advance<const N: usize, V: Variant>(
        &mut self,
        game: &GameState<N, V>,
        scorer: &TurnEvaluator<N, V>,
        gradients: &mut GradientCache,
    ) {
        let Some(top) = self.open.pop() else { return };
        let number = top.number() as usize;
        let Prefix { turn, race, .. } = self.prefixes[number];
        let board = turn.board(game.position());
        let race = match race {
            Some(race) => race,
            None => self.list_actions(number, &board, scorer, gradients),
        };
        let Prefix { potential, best_worth, edges: Range { start, mut end }, .. } =
            self.prefixes[number];
        while start < end {
            let edge = self.edges[end as usize - 1];
            let priority = potential - (best_worth - (edge >> 8));
            if priority < top.priority() - NEARLY_AS_GOOD {
                self.open.push(Ranked::new(priority, number as u32));
                break;
            }
            end -= 1;
            best_last(&mut self.edges[start as usize..end as usize]);
            // It was tried before a snapshot was taken.
            if priority > top.priority() {
                continue;
            }
            let action = Action(edge as u8);
            let (next, turn) = (board.acted(action), turn.then(action));
            let Some(is_twin) = self.visited.visit(&next) else { continue };
            self.evaluated += 1;
            if next.is_won() {
                self.turns.push(Ranked::new(-WIN, turn.0));
                continue;
            }
            let slots = [number, self.prefixes.len()];
            let scores = scorer.next(action, &next, &race, slots, &mut self.accumulators);
            if !is_twin {
                self.turns.push(Ranked::new(self.sign(game) * scores.end, turn.0));
            }
            if next.actions_left() > 0 {
                for seat in next.relative_seats().filter(|_| N == 2) {
                    gradients.prefetch(next.placing(seat));
                }
                self.add_prefix(turn, self.sign(game) * scores.potential, next.actions_left());
            }
        }
        self.prefixes[number].edges.end = end;
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::eval::Evaluation;
    use crate::platform::threads::Stop;
    use crate::rules::{Limits, Rules};

    #[test]
    fn a_restored_generator_finds_every_board_with_the_same_score() {
        let mut position = Rules::default().start(Some(2), None, None).unwrap();
        let rng = &mut Rng::new(1, 0);
        while position.turn() < 7 {
            position = position.after(position.legal_actions().pick(rng));
        }
        crate::distance::prepare(&position, &Stop::never()).unwrap();
        let (game, evaluation) = (GameState::new(position, Limits::capped(9)), Evaluation::Shipped);
        let (evaluator, gradients) = (Evaluator::new(&game, &evaluation), &mut Default::default());
        let mut boards = |first_margin: Option<i32>| {
            let [mut first, mut second] = [(); 2].map(|()| Generator::default());
            second.start(Request::new(position.mover(), WIN, 1 << 20));
            if let Some(margin) = first_margin {
                first.start(Request::new(position.mover(), margin, 100));
                first.best(&game, &evaluator, gradients, 5, &mut Vec::new());
                second.restore(&first.snapshot());
            }
            let turns =
                std::iter::from_fn(|| second.next(&game, &evaluator, gradients, Wanted::BEST));
            BTreeSet::from_iter(turns.map(|it| (it.turn.board(&position).state_key(), it.score)))
        };
        let whole = boards(None);
        assert!(whole.len() > 500);
        for margin in [0, 50, 200] {
            assert!(boards(Some(margin)) == whole);
        }
    }
}
