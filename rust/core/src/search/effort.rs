//! How hard the search looks at a position, and what it leaves out.
//!
//! These numbers were tuned together by SPSA at 10 ms a turn, by how good a much longer search found
//! the turns that they led to. At ten times the nodes, no change of scale did clearly better.

use super::window::Window;

/// A board is not searched if its static score lies so far above the window, for the seat to move
/// there, or so far below it. The second number of each is added for each turn that is left.
const FUTILE_ABOVE: [i32; 2] = [86, 44];
const FUTILE_BELOW: [i32; 2] = [110, 97];
/// The generator looks for no turn so far below alpha, for each turn that is left to search.
const FLOOR_A_TURN: i32 = 45;
/// It stops at a turn whose static score lies so far above beta, likewise.
const ENOUGH_A_TURN: i32 = 110;
/// A later turn is dropped if a shallower search leaves it so far below alpha, for each turn that
/// is missing. The margin has halved by the turn of rank `HALVING_RANK`.
const REDUCTION: i32 = 34;
const ROOT_REDUCTION: i32 = 65;
const HALVING_RANK: i32 = 13;

/// For a position with `depth` turns left to search.
pub(super) struct Effort {
    /// The generator's.
    pub margin: i32,
    pub budget: usize,
    /// How many turns are searched.
    pub turns: usize,
    /// The generator's floor lies so far below alpha, and its `enough` so far above beta.
    pub below_alpha: i32,
    pub above_beta: i32,
}

impl Effort {
    pub fn at(depth: u32, breadth: usize) -> Effort {
        let of_breadth = |percent: usize| breadth * percent / 100;
        let (margin, budget, turns) = match depth {
            1 => (72, 25 + of_breadth(150), 1),
            2 => (124, 32 + of_breadth(160), 2 + of_breadth(4)),
            _ => (180, 32 + of_breadth(240), 2 + of_breadth(11)),
        };
        // The static score of a line's last turn is all that there is to know of it.
        let turns_left = if depth == 1 { 0 } else { depth as i32 };
        let (below_alpha, above_beta) = (FLOOR_A_TURN * turns_left, ENOUGH_A_TURN * turns_left);
        Effort { margin, budget, turns, below_alpha, above_beta }
    }
}

/// The generator's margin and budget at the root. Alpha-beta searches every turn that stands there,
/// and so gains by a long look for them. PUCT keeps only the best few.
pub(super) fn at_root(players: usize, breadth: usize) -> (i32, usize) {
    if players == 2 { (15, breadth * (3 + breadth / 30)) } else { (35, breadth * 4) }
}

/// Whether a static score of the seat to move lies too far outside its window for a search.
pub(super) fn is_futile(estimate: i32, depth: u32, Window { alpha, beta }: Window) -> bool {
    let margin = |[least, a_turn]: [i32; 2]| least + a_turn * depth as i32;
    estimate + margin(FUTILE_BELOW) <= alpha || estimate - margin(FUTILE_ABOVE) >= beta
}

/// How far below alpha a search that is `missing` turns too shallow must leave a turn to drop it.
pub(super) fn reduction(missing: u32, rank: usize, is_root: bool) -> i32 {
    let a_turn = if is_root { ROOT_REDUCTION } else { REDUCTION };
    a_turn * missing as i32 * HALVING_RANK / (HALVING_RANK + rank as i32)
}

/// The weight of a network's static score beside a search of `depth` turns, in hundredths.
pub(super) fn static_weight(depth: u32) -> i32 {
    if depth == 1 { 28 } else { 12 }
}
