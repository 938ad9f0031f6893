//! The learned part of the evaluation: one hidden layer over the patterns of all 19 rings.
//!
//! A seat sees the board turned so that its target is `l`. Each ring's six cells, each empty, its
//! own or another's, pick one row of weights; a few more rows stand for distances and counters.

use std::array::from_fn;
use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};

use super::Distances;
use crate::board::action::Action;
use crate::board::symmetry::SYMMETRIES;
use crate::board::{ANCHORS, TOWERS, Tower};
use crate::rules::{Afterstate, Position, RelativeSeat};

pub const HIDDEN: usize = 32;
pub const FEATURES: usize = TOWERS + COUNTERS;
/// What 1.0 is in the rows' fixed point.
pub const ROW_UNIT: i32 = 512;

const COUNTERS: usize = 6;
const PATTERNS: usize = 3usize.pow(6);
// The first row of each counter. The rings' rows come before them all.
const OWN: usize = TOWERS * PATTERNS;
const RIVAL: usize = OWN + 32;
const LEAD: usize = RIVAL + 32;
const WAIT: usize = LEAD + 64;
const OPENING: usize = WAIT + 36;
const CONTROLLERS: usize = OPENING + 8;
pub const ROWS: usize = CONTROLLERS + 27;

/// A network as it lies in its file: little-endian, with nothing before or after.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Network {
    pub rows: [[i16; HIDDEN]; ROWS],
    pub output: [i16; HIDDEN],
}

#[repr(align(64))]
struct Aligned([u8; size_of::<Network>()]);

static FILES: [Aligned; 2] = [
    Aligned(*include_bytes!("../../nets/duel.bin")),
    Aligned(*include_bytes!("../../nets/crowd.bin")),
];

/// The network for two seats that head for opposite corners, or the one for all other games.
pub(crate) fn built_in<const N: usize>(position: &Position<N>) -> &'static Network {
    let target = |seat| position.placing(seat).target;
    let duel = position.players() == 2
        && target(RelativeSeat::MOVER) == target(RelativeSeat::NEXT).opposite();
    bytemuck::from_bytes(&FILES[usize::from(!duel)].0)
}

/// How a seat whose target is a corner reads the rings.
pub struct View {
    first_rows: [u16; TOWERS],
    /// Six bits of a ring, turned, as a number in base three.
    digits: [u16; 64],
}

static VIEWS: LazyLock<[Option<View>; TOWERS]> = LazyLock::new(|| {
    let (east, centre) = (Tower::L, Tower::J);
    ANCHORS.map(|target| {
        let turn = SYMMETRIES[..6].iter().find(|turn| turn.tower(Tower(target)) == east)?;
        let first_rows = ANCHORS.map(|at| (turn.tower(Tower(at)).index() * PATTERNS) as u16);
        let digits = from_fn(|bits| {
            let cells = ((bits & 7 | (bits & 0o70) << 8) as u64) << centre.0;
            let turned = centre.pattern(turn.cells(cells));
            (0..6).map(|place| (turned >> place & 1) as u16 * 3u16.pow(place)).sum()
        });
        Some(View { first_rows, digits })
    })
});

impl View {
    pub fn of(target: Tower) -> Option<&'static View> {
        VIEWS[target.index()].as_ref()
    }

    #[inline(always)]
    fn ring_row<const N: usize>(
        &self,
        board: &Afterstate<N>,
        seat: RelativeSeat,
        tower: usize,
    ) -> u16 {
        let (mine, at) = (board.placing(seat).routers, Tower(ANCHORS[tower]));
        let digits = |cells| self.digits[at.pattern(cells)];
        self.first_rows[tower] + digits(mine) + 2 * digits(board.occupied() ^ mine)
    }

    /// The rows of weights that `seat` picks on `board`.
    pub fn rows<const N: usize>(
        &self,
        board: &Afterstate<N>,
        seat: RelativeSeat,
        distances: Distances,
    ) -> [u16; FEATURES] {
        let counters = counter_rows(board, seat, distances);
        from_fn(|i| if i < TOWERS { self.ring_row(board, seat, i) } else { counters[i - TOWERS] })
    }
}

#[inline(always)]
fn counter_rows<const N: usize>(
    board: &Afterstate<N>,
    seat: RelativeSeat,
    Distances { own, rival }: Distances,
) -> [u16; COUNTERS] {
    let (held, most) = (board.controllers_of(seat), board.most_controllers_against(seat));
    [
        (OWN + own as usize) as u16,
        (RIVAL + rival as usize) as u16,
        (LEAD + (32 + rival - own) as usize) as u16,
        (WAIT + 6 * (board.players() - 1) + seat.index()) as u16,
        (OPENING + 2 * (board.allowance() as usize - 1) + usize::from(seat == RelativeSeat::MOVER))
            as u16,
        (CONTROLLERS + 9 * board.minority as usize + (3 * held + most) as usize) as u16,
    ]
}

/// By a tower's anchor, the seven towers whose rings its rotation can change. At the rim, a far
/// tower fills the list.
const TOUCHED: [[u8; 7]; 64] = {
    let (mut touched, mut tower) = ([[0; 7]; 64], 0);
    while tower < TOWERS {
        let (at, mut other, mut count) = (ANCHORS[tower] as usize, 0, 0);
        touched[at] = [(TOWERS - 1 - tower) as u8; 7];
        while other < TOWERS {
            if Tower(at as u8).ring() & Tower(ANCHORS[other]).ring() != 0 {
                touched[at][count] = other as u8;
                count += 1;
            }
            other += 1;
        }
        tower += 1;
    }
    touched
};

/// The rings' share of the hidden layer on one board, from which its neighbours' follow cheaply.
pub(super) struct Accumulator<'a> {
    network: &'a Network,
    view: &'a View,
    rows: [&'a [i16; HIDDEN]; TOWERS],
    sums: [i16; HIDDEN],
}

// The loops below run over hidden units on the outside: that is the form that compiles to SIMD.
impl<'a> Accumulator<'a> {
    #[inline(always)]
    pub fn new<const N: usize>(
        network: &'a Network,
        view: &'a View,
        board: &Afterstate<N>,
        seat: RelativeSeat,
    ) -> Self {
        let mut rows = [&network.output; TOWERS];
        for (tower, row) in rows.iter_mut().enumerate() {
            *row = network.row(view.ring_row(board, seat, tower));
        }
        let mut sums = [0; HIDDEN];
        for (unit, sum) in sums.iter_mut().enumerate() {
            *sum = total(&rows, unit);
        }
        Accumulator { network, view, rows, sums }
    }

    /// The network's score of `board`, which is the accumulator's own after `action`.
    #[inline(always)]
    pub fn score<const N: usize>(
        &self,
        action: Action,
        board: &Afterstate<N>,
        seat: RelativeSeat,
        distances: Distances,
    ) -> i32 {
        let (mut gone, mut come) =
            ([&self.network.output; 7], [&self.network.output; 7 + COUNTERS]);
        for (i, tower) in TOUCHED[usize::from(action.0 & 62)].into_iter().enumerate() {
            let tower = usize::from(tower).min(TOWERS - 1);
            (gone[i], come[i]) =
                (self.rows[tower], self.network.row(self.view.ring_row(board, seat, tower)));
        }
        for (i, row) in counter_rows(board, seat, distances).into_iter().enumerate() {
            come[7 + i] = self.network.row(row);
        }
        let mut score = 0i32;
        for unit in 0..HIDDEN {
            let change = total(&come, unit).wrapping_sub(total(&gone, unit));
            let hidden = self.sums[unit].wrapping_add(change).max(0);
            score = score.wrapping_add(i32::from(hidden) * i32::from(self.network.output[unit]));
        }
        score / ROW_UNIT
    }
}

#[inline(always)]
fn total<const LEN: usize>(rows: &[&[i16; HIDDEN]; LEN], unit: usize) -> i16 {
    let mut sum = 0i16;
    for row in rows {
        sum = sum.wrapping_add(row[unit]);
    }
    sum
}

impl Network {
    #[inline(always)]
    fn row(&self, row: u16) -> &[i16; HIDDEN] {
        &self.rows[usize::from(row).min(ROWS - 1)]
    }
}
