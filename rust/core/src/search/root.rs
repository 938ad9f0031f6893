//! The root of a search: which turns stand, and deepening on them.

use std::cmp::Reverse;
use std::sync::Mutex;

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

/// As many turns as the tree is broad, best first. If any turn stops the next seat from winning, only such turns
/// stand; and among those, if any leaves a new board, only such.
pub(super) fn candidates<const N: usize>(
    tree: &mut Tree,
    position: &Position<N>,
    rng: &mut Rng,
) -> Vec<Root> {
    let count = tree.breadth;
    let root = |path, value| Root { path, value, depth: 1, expected: Vec::new() };
    let Worker { beam, slopes, .. } = &mut *tree.worker;
    if let Some(win) = winning_turn(position, slopes) {
        return vec![root(Path::of(&win), WIN)];
    }
    let request = Request { seat: tree.root, width: count, enough: i32::MAX };
    let mut found = Vec::new();
    beam.grow(position, request, &tree.judge, slopes, &mut found);
    tree.nodes += found.len() as u64;
    let ranked = best_first(&mut found, 4 * count);
    let mut paths: Vec<Path> = found[..ranked].iter().map(|candidate| candidate.path).collect();
    let mut rated = Vec::new();
    for exhaustive in [false, true] {
        let mut good = 0;
        for &path in &paths {
            let board = path.board(position);
            let value = tree.value(&board, 0, -WIN, WIN).unwrap_or(-WIN);
            let standing = if value < -DECIDED { 0 } else { 2 - u8::from(tree.past.has(&board)) };
            rated.push((standing, value, rng.below(1 << 31), path));
            good += usize::from(standing == 2);
            if good == count {
                break;
            }
        }
        if good > 0 || exhaustive {
            break;
        }
        paths = all_turns(position).iter().map(|(_, turn)| Path::of(turn)).collect();
    }
    rated.sort_by_key(|&(standing, value, lot, _)| Reverse((standing, value, lot)));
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
