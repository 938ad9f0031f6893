//! `search`: the best turns at the root, then alpha-beta for two seats or PUCT for more. Alone, the
//! distance table is the whole truth.

mod deepening;
mod effort;
pub mod frame;
pub(crate) mod generator;
pub(crate) mod greedy;
mod node;
mod options;
pub(crate) mod packed;
mod patience;
pub mod proof;
mod puct;
mod ranked;
pub(crate) mod request;
mod root;
mod seen;
mod snapshot;
pub(crate) mod tactics;
mod transposition;
mod tree;
pub mod turns;
mod variety;
mod visited;
mod window;

use std::hash::BuildHasher;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

pub use options::*;
pub use patience::Choice;
pub(crate) use patience::choose;
use root::RootTurn;
use rustc_hash::FxBuildHasher;
pub use seen::{Seen, SeenBoards};
use snapshot::Snapshots;
use transposition::{Continuation, TranspositionTable};
use tree::{Tree, Worker};
pub(crate) use variety::Variety;

use crate::board::action::Turn;
use crate::board::symmetry::Symmetry;
use crate::distance;
use crate::eval::{Chances, Clock, DECIDED, Evaluation, Evaluator, Racing};
use crate::platform::rng::Rng;
use crate::platform::threads::{Stop, Stopped};
use crate::rules::{Advanced, GameState, MAX_PLAYERS, Variant};

/// A search fills about a megabyte of its table in so many milliseconds.
const MS_A_MEGABYTE: usize = 50;

/// Memory that lasts from one search to the next.
#[derive(Default)]
pub struct Workers {
    workers: Vec<Worker>,
    table: TranspositionTable,
    table_bytes: usize,
    pub listener: Option<Listener>,
}

/// Gets a search's best line so far, whenever the search has gone one turn deeper.
pub type Listener = Box<dyn Fn(SearchResult) + Send + Sync>;

impl Workers {
    fn provide(&mut self, options: &SearchOptions) {
        let bytes = options.table_bytes();
        if self.table_bytes != bytes {
            (self.table, self.table_bytes) = (TranspositionTable::default(), 0);
            (self.table, self.table_bytes) = (TranspositionTable::new(bytes), bytes);
        }
        self.workers.resize_with(options.threads, Worker::default);
        // A short search cannot fill a large table, and would wait for the system to clear it.
        let filled = |time: Duration| options.threads * time.as_millis() as usize / MS_A_MEGABYTE;
        self.table.reset(options.time.map_or(bytes, |time| (TABLE_MB + filled(time)) << 20));
    }

    /// How the mover races in the `overdue`th round past its patience, if it does.
    fn racing<const N: usize, V: Variant>(
        &mut self,
        game: &GameState<N, V>,
        options: &SearchOptions,
        overdue: u64,
    ) -> Option<Racing> {
        self.provide(options);
        let evaluator = Evaluator::new(game, &options.evaluation);
        evaluator.racing(game, overdue, &mut self.workers[0].gradients)
    }
}

/// What a search is asked about a game that is not over.
#[derive(Clone, Copy)]
pub struct Query<'a, const N: usize = MAX_PLAYERS, V: Variant = Advanced> {
    pub game: &'a GameState<N, V>,
    pub seen: Seen<'a>,
    /// How many of the best turns to score exactly.
    pub lines: usize,
    /// A legal and whole turn to search as deep as the best, for one more line after them.
    pub played: Option<&'a Turn>,
    /// Whether the seed chooses among the turns that are nearly the best, as it does in play.
    pub varies: bool,
}

/// One of the mover's turns, with what the search expects of it.
pub struct Line {
    /// The mover's turn, then the turns expected to follow.
    pub principal_variation: Vec<Turn>,
    pub score: i32,
    pub chances: Chances,
}

pub struct SearchResult {
    /// Best first; never empty.
    pub lines: Vec<Line>,
    pub depth: u32,
    pub nodes: u64,
}

/// What the search thinks of a game. It never gives up a hold here.
pub fn analyse(
    Query { game, seen, lines, played, varies }: Query,
    options: &SearchOptions,
    rng: &mut Rng,
    workers: &mut Workers,
    stop: &Stop,
) -> Result<SearchResult, Stopped> {
    distance::prepare(game.position(), stop)?;
    crate::narrowed!(game, |game| {
        let symmetry = frame::canonical(game.position(), rng);
        let query = Query { game: &game, seen, lines, played, varies };
        search(query, symmetry, options, Racing::NONE, rng, workers, stop)
    })
}

fn continuation<const N: usize, V: Variant>(
    game: &GameState<N, V>,
    options: &SearchOptions,
) -> Continuation {
    let position = game.position();
    let evaluation = match &options.evaluation {
        Evaluation::Hand(weights) => (0, weights.own as u32, weights.rival),
        Evaluation::Shipped => (1, 0, 0),
        Evaluation::Rulebook => (2, 0, 0),
        Evaluation::Ladder => (3, 0, 0),
        Evaluation::Network(network) => (4, network.checksum(), 0),
    };
    let targets = Vec::from_iter(position.seats().map(|seat| position.target(seat)));
    let rules = (position.house(), position.minority(), game.standoff());
    Continuation {
        seat: position.mover(),
        round: position.turn() / position.players() as u64,
        context: FxBuildHasher.hash_one((evaluation, options.rides, targets, rules)),
    }
}

/// Searches the game's image under `symmetry`, and gives the lines for the game as it lies.
fn search<const N: usize, V: Variant>(
    Query { game, seen, lines, played, varies }: Query<N, V>,
    mut symmetry: &'static Symmetry,
    options: &SearchOptions,
    racing: Racing,
    rng: &mut Rng,
    workers: &mut Workers,
    stop: &Stop,
) -> Result<SearchResult, Stopped> {
    let deadline = options.time.map(|time| Instant::now() + time);
    workers.provide(options);
    // Only timed play keeps the table, so that other searches do not depend on those before them.
    if varies && options.time.is_some() && racing == Racing::NONE {
        symmetry = workers.table.continue_with(continuation(game, options), symmetry);
    }
    let played = played.map(|turn| frame::transformed(&mut { *game.position() }, turn, symmetry));
    // The turn cap is no result, so there is nothing to play for in it.
    let (game, seen) = (&game.transformed(symmetry).uncapped(), seen.under(symmetry));
    let (position, played) = (game.position(), played.as_ref());
    // Under `nearest`, a seat that leads has every reason to repeat itself.
    let seen = if Clock::runs_under(game.standoff()) { Seen::default() } else { seen };
    let evaluator = Evaluator::new(game, &options.evaluation).with(racing);
    let evaluator = evaluator.unriding((!options.rides).then(|| position.mover()));
    let node_limit = options.nodes.div_ceil(workers.workers.len() as u64);
    let variety = if varies { Variety::new(game, &evaluator, rng) } else { Variety::default() };
    let is_needless = &AtomicBool::new(false);
    let snapshots = &Snapshots::new(options.tree_bytes());
    let tree = |worker| Tree {
        worker,
        table: &workers.table,
        snapshots,
        evaluator,
        seen,
        variety,
        stop,
        is_needless,
        deadline,
        root: position.mover(),
        root_turn: position.turn(),
        breadth: options.breadth(),
        nodes: 0,
        node_limit,
        killers: [Default::default(); _],
    };
    let mut trees: Vec<Tree> = workers.workers.iter_mut().map(tree).collect();

    // A handicap chooses the turn, but is no part of its worth. PUCT leaves it out.
    let score = |root: &RootTurn| {
        if root.score.abs() >= DECIDED {
            return root.score;
        }
        let has_paid = position.players() == 2 || root.depth == 1;
        let handicap = if has_paid { variety.handicap(&root.turn.board(position)) } else { 0 };
        root.score + handicap - evaluator.bias(root.depth)
    };
    let line = |root: &RootTurn| Line {
        principal_variation: std::iter::once(&root.turn.unpacked(position))
            .chain(&root.replies)
            .scan(*position, |now, turn| Some(frame::transformed(now, turn, symmetry.inverse())))
            .collect(),
        score: score(root),
        chances: evaluator.chances(score(root)),
    };
    let nodes = |trees: &[Tree]| trees.iter().map(|tree| tree.nodes).sum();
    let report = |best: &RootTurn, nodes| {
        if let Some(listener) = &workers.listener {
            listener(SearchResult { lines: vec![line(best)], depth: best.depth, nodes });
        }
    };

    let mirrors = if lines > 1 { frame::keeping(position) } else { Vec::new() };
    let mut roots = root::candidates(&mut trees[0], game, &mirrors, rng);
    report(&roots[0], nodes(&trees));
    let mut extra = None;
    if position.players() > 2 && options.depth > 1 && roots[0].score.abs() <= DECIDED {
        roots.truncate(MAX_LINES);
        let ranked = roots.len();
        roots.extend(played.and_then(|turn| root::measure(&mut trees[0], game, turn, 1)));
        puct::rank(&mut trees, game, &mut roots, [ranked, lines], options, stop);
        extra = roots.split_off(ranked).pop();
    } else if position.players() == 2 {
        roots = deepening::rank(&mut trees, game, &roots, (options.depth, lines), report, stop);
    }
    roots.truncate(lines);
    let depth = roots[0].depth;
    roots.extend(extra.or_else(|| root::measure(&mut trees[0], game, played?, depth)));
    // The listener hears of a search that was stopped, too.
    report(&roots[0], nodes(&trees));
    stop.check()?;
    Ok(SearchResult { lines: roots.iter().map(line).collect(), depth, nodes: nodes(&trees) })
}
