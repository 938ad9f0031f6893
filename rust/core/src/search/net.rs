//! The learned part of the evaluation: one hidden layer over the patterns of all 19 rings.
//!
//! A seat sees the board turned so that its target is `l`. Each ring's six cells, each empty, its
//! own or another's, pick one row of weights; a few more rows stand for distances and counters.

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};

use crate::board::{ANCHORS, TOWERS, Tower};
use crate::position::Position;
use crate::symmetry::SYMMETRIES;

pub const HIDDEN: usize = 32;
pub const FEATURES: usize = TOWERS + 6;
/// What 1.0 is in the rows' fixed point.
pub const ROW_UNIT: i32 = 512;

const PATTERNS: usize = 729;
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
pub struct Net {
    pub rows: [[i16; HIDDEN]; ROWS],
    pub output: [i16; HIDDEN],
}

#[repr(align(64))]
struct Aligned([u8; size_of::<Net>()]);

static FILES: [Aligned; 2] = [
    Aligned(*include_bytes!("../../nets/duel.bin")),
    Aligned(*include_bytes!("../../nets/crowd.bin")),
];

/// The network for two seats that head for opposite corners, or the one for all other games.
pub(super) fn built_in<const N: usize>(position: &Position<N>) -> &'static Net {
    let duel = position.players() == 2 && position.target(0) == position.target(1).opposite();
    bytemuck::from_bytes(&FILES[usize::from(!duel)].0)
}

/// How a seat whose target is a corner reads the rings.
pub struct View {
    first_rows: [u16; TOWERS],
    /// Six bits of a ring, turned, as a number in base three.
    digits: [u16; 64],
}

static VIEWS: LazyLock<[Option<View>; TOWERS]> = LazyLock::new(|| {
    let (east, centre) = (Tower(30), Tower(26));
    ANCHORS.map(|target| {
        let turn = SYMMETRIES[..6].iter().find(|turn| turn.tower(Tower(target)) == east)?;
        let first_rows = ANCHORS.map(|at| (turn.tower(Tower(at)).index() * PATTERNS) as u16);
        let digits = std::array::from_fn(|bits| {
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

    /// Calls `visit` with each row for the seat at `index`, on a board that seat 0 has just left.
    #[inline(always)]
    pub fn rows<const N: usize>(
        &self,
        board: &Position<N>,
        index: usize,
        (own, rival): (i32, i32),
        mut visit: impl FnMut(usize),
    ) {
        let (mine, others) = (board.routers[index], board.occupied() ^ board.routers[index]);
        for (at, first) in ANCHORS.into_iter().zip(self.first_rows) {
            let digits = |cells| usize::from(self.digits[Tower(at).pattern(cells)]);
            visit(usize::from(first) + digits(mine) + 2 * digits(others));
        }
        let (held, most) = board.controllers_against(index);
        visit(OWN + own as usize);
        visit(RIVAL + rival as usize);
        visit(LEAD + (32 + rival - own) as usize);
        visit(WAIT + 6 * (board.players() - 1) + index);
        visit(OPENING + 2 * (board.allowance() as usize - 1) + usize::from(index == 0));
        visit(CONTROLLERS + 9 * board.minority as usize + (3 * held + most) as usize);
    }
}

impl Net {
    #[inline(always)]
    pub(super) fn value<const N: usize>(
        &self,
        view: &View,
        board: &Position<N>,
        index: usize,
        distances: (i32, i32),
    ) -> i32 {
        let mut hidden = [0i16; HIDDEN];
        view.rows(
            board,
            index,
            distances,
            #[inline(always)]
            |row| {
                let row = &self.rows[row.min(ROWS - 1)];
                hidden = std::array::from_fn(|i| hidden[i].wrapping_add(row[i]));
            },
        );
        let products = (0..HIDDEN).map(|i| i32::from(hidden[i].max(0)) * i32::from(self.output[i]));
        products.fold(0, i32::wrapping_add) / ROW_UNIT
    }
}
