//! The root of a search: which turns stand, and deepening on them.

use std::cmp::Reverse;
use std::sync::Mutex;

use rustc_hash::FxHashSet;

use super::beam::{Path, Request, best_first};
use super::judge::{DECIDED, WIN};
use super::tree::{Tree, Worker};
use crate::action::{Action, Turn};
use crate::bots::tactics::{all_turns, winning_turn};
use crate::position::Position;
use crate::rng::Rng;
use crate::threads::{Stop, in_parallel};

#[derive(Clone)]
pub(super) struct Root {
    pub path: Path,
    pub value: i32,
    /// Turns searched, this one included.
    pub depth: u32,
    pub expected: Vec<Turn>,
}

/// Where to look for turns, until one is found that is safe and new.
enum Source {
    Best,
    /// The turns that set the next seat back furthest.
    Hindering,
    All,
}

impl Source {
    fn paths<const N: usize>(&self, tree: &mut Tree, position: &Position<N>) -> Vec<Path> {
        let (seat, judge) = match self {
            Source::Best => (tree.root, tree.judge),
            // With controllers there can be 200,000 turns. Only a clock is a reason not to try all.
            Source::Hindering if tree.deadline.is_none() => return Vec::new(),
            Source::Hindering => (position.handed_on().mover(), tree.judge.of_distance()),
            Source::All => {
                return all_turns(position).iter().map(|(_, turn)| Path::of(turn)).collect();
            }
        };
        let (Worker { beam, slopes, .. }, mut found) = (&mut *tree.worker, Vec::new());
        let request = Request { seat, width: tree.breadth, enough: i32::MAX };
        beam.grow(position, request, &judge, slopes, &mut found);
        tree.nodes += found.len() as u64;
        let ranked = best_first(&mut found, 4 * tree.breadth);
        found[..ranked].iter().map(|candidate| candidate.path).collect()
    }
}

/// As many turns as the tree is broad, best first. If any turn stops the next seat from winning,
/// only such turns stand; and among those, if any leaves a new board, only such.
pub(super) fn candidates<const N: usize>(
    tree: &mut Tree,
    position: &Position<N>,
    rng: &mut Rng,
) -> Vec<Root> {
    let count = tree.breadth;
    let root = |path, value| Root { path, value, depth: 1, expected: Vec::new() };
    if let Some(win) = winning_turn(position, &mut tree.worker.slopes) {
        return vec![root(Path::of(&win), WIN)];
    }
    let (mut rated, mut good) = (Vec::new(), 0);
    for source in [Source::Best, Source::Hindering, Source::All] {
        for path in source.paths(tree, position) {
            let board = path.board(position);
            let value = tree.value(&board, 0, -WIN, WIN).unwrap_or(-WIN);
            let standing = if value < -DECIDED { 0 } else { 2 - u8::from(tree.past.has(&board)) };
            rated.push((standing, value, rng.below(1 << 31), path));
            good += usize::from(standing == 2);
            if good == count {
                break;
            }
        }
        if good > 0 {
            break;
        }
    }
    rated.sort_by_key(|&(standing, value, lot, _)| Reverse((standing, value, lot)));
    let mut boards = FxHashSet::default();
    rated.retain(|&(.., path)| boards.insert(path.board(position).state_key()));
    let standing = rated.iter().take(count).take_while(|turn| turn.0 == rated[0].0);
    standing.map(|&(_, value, _, path)| root(path, value)).collect()
}

/// One given turn, searched to `depth` however long that takes, unless the search is stopped.
pub(super) fn measure<const N: usize>(
    tree: &mut Tree,
    position: &Position<N>,
    turn: &[Action],
    depth: u32,
) -> Option<Root> {
    let limits = (tree.deadline.take(), std::mem::replace(&mut tree.node_limit, u64::MAX));
    let path = Path::of(turn.strip_suffix(&[Action::END]).unwrap_or(turn));
    let board = path.board(position);
    let value = tree.value(&board, depth - 1, -WIN - 1, WIN + 1).ok()?;
    (tree.deadline, tree.node_limit) = limits;
    Some(Root { path, value, depth, expected: tree.expected(board, depth - 1) })
}

struct Progress<'a> {
    roots: &'a mut [Root],
    next: usize,
    /// The values found at this depth, best first.
    values: Vec<i32>,
}

/// Searches every root to `depth`, the best `lines` of them exactly, and ranks them anew.
/// Returns whether it got through. Threads take roots in turn and share the bar to beat.
pub(super) fn deepen<const N: usize>(
    trees: &mut [Tree],
    position: &Position<N>,
    roots: &mut [Root],
    (depth, lines): (u32, usize),
    stop: &Stop,
) -> bool {
    let before = roots.to_vec();
    let progress = Mutex::new(Progress { roots, next: 0, values: Vec::new() });
    let lock = || progress.lock().expect("nothing panics under the lock");
    let finished = in_parallel(trees, stop, |tree| {
        loop {
            let (rank, bar) = {
                let mut progress = lock();
                progress.next += 1;
                (progress.next - 1, progress.values.get(lines - 1).copied())
            };
            let Some(&Root { path, .. }) = before.get(rank) else { return true };
            let (board, low) = (path.board(position), bar.unwrap_or(-WIN - 1));
            let rank_for_pruning = if bar.is_some() { rank } else { 0 };
            let Ok(value) = tree.probe(&board, depth - 1, rank_for_pruning, 1, (low, WIN + 1))
            else {
                return false;
            };
            let expected = if value > low { tree.expected(board, depth - 1) } else { Vec::new() };
            let mut progress = lock();
            // A turn that failed to beat the bar keeps its place behind those that did.
            let value = if value > low { value } else { -WIN - 1 };
            progress.roots[rank] = Root { path, value, depth, expected };
            progress.values.push(value);
            progress.values.sort_by_key(|&value| Reverse(value));
        }
    });
    let Progress { roots, .. } = progress.into_inner().expect("nothing panics under the lock");
    let through = finished.into_iter().all(|finished| finished);
    // Part of a pass still counts once it has measured the former favourite.
    if through || lines == 1 && roots[0].depth == depth {
        roots.sort_by_key(|root| Reverse((root.depth, root.value)));
    } else {
        roots.clone_from_slice(&before);
    }
    through
}
