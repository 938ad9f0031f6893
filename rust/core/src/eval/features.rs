//! What a network is told of a board. Each feature picks one row of its weights.
//!
//! A seat sees the board turned so that its target is the tower of its kind. Each ring's six cells,
//! each empty, its own or another's, pick one row. More rows stand for distances and counters.

use std::array::from_fn;
use std::sync::LazyLock;

use super::{Clock, Distances};
use crate::board::symmetry::{Frame, KINDS, Symmetry};
use crate::board::{ANCHORS, TOWERS, Tower, bits};
use crate::rules::{Afterstate, MAX_ACTIONS, Minority, RelativeSeat, Variant};

/// The features that stay the same through a turn, and those, beside the rings, that do not.
pub const CONSTANTS: usize = 3;
pub const COUNTERS: usize = 8;
/// In Crossing Advanced: one for the riders on routers, and one for each of the first claims.
pub const RIDER_FEATURES: usize = 6;
pub const FEATURES: usize = TOWERS + CONSTANTS + COUNTERS + RIDER_FEATURES;

pub const PATTERNS: usize = 3usize.pow(6);
// The first row of each feature. The rings' rows come before them all.
/// A row of zeros, for a feature in its usual state. So one that training never varied does no harm.
pub const NOTHING: usize = TOWERS * PATTERNS;
pub const SEATS: usize = NOTHING + 1;
const OPENING: usize = SEATS + 36;
const RIVAL_TARGET: usize = OPENING + 2;
pub const OWN_DISTANCE: usize = RIVAL_TARGET + TOWERS;
pub const RIVAL_DISTANCE: usize = OWN_DISTANCE + 32;
const HELD: usize = RIVAL_DISTANCE + 32;
const CONTROLLERS: usize = HELD + 16;
const ROUNDS_LEFT: usize = CONTROLLERS + 18;
const OWN_GAP: usize = ROUNDS_LEFT + 2 * 12;
const RIVAL_GAP: usize = OWN_GAP + 2 * 32;
const SETBACKS: usize = RIVAL_GAP + 2 * 32;
/// A network for plain Crossing has only the rows before this one.
pub const MOUNTED: usize = SETBACKS + 12 * 12;
const CLAIMS: usize = MOUNTED + 16;
pub const ROWS: usize = CLAIMS + 2 * TOWERS;

/// A network has a head for each number of actions that the mover has left. The first scores a
/// turn that ends here, and the others the best turn that can still be made of it.
pub const HEADS_A_GROUP: usize = MAX_ACTIONS as usize;
/// It has such a group for a game with no clock, for a seat that leads, and for one that does not.
pub const HEADS: usize = 3 * HEADS_A_GROUP;

#[inline(always)]
pub fn head(clock: Option<Clock>, actions_left: u64) -> usize {
    let group = clock.map_or(0, |clock| if clock.lead > 0 { 1 } else { 2 });
    HEADS_A_GROUP * group + (actions_left as usize).min(HEADS_A_GROUP - 1)
}

/// How a seat reads the rings.
pub struct View {
    pub frame: Frame,
    first_rows: [u16; TOWERS],
    /// Six bits of a ring, turned, as a number in base three.
    digits: [u16; 64],
}

static VIEWS: LazyLock<[View; TOWERS]> =
    LazyLock::new(|| ANCHORS.map(|target| View::new(Frame::of(Tower(target)))));

/// The cells of `tower` that `pattern` gives to the seat, and those that it gives to others.
pub fn cells_of(tower: Tower, pattern: usize) -> [u64; 2] {
    [1, 2].map(|digit| {
        let has = |place: &usize| pattern / 3usize.pow(*place as u32) % 3 == digit;
        (0..6).filter(has).fold(0, |cells, place| cells | 1 << [0, 1, 2, 11, 12, 13][place])
            << tower.0
    })
}

/// By kind of target: the row that takes each row's place when the board is flipped about it.
pub static FLIPPED: LazyLock<[Vec<u16>; KINDS.len()]> = LazyLock::new(|| {
    from_fn(|kind| {
        let flip = View::new(Frame { kind, symmetry: Symmetry::flip_through(KINDS[kind]) });
        let mut rows: Vec<u16> = (0..ROWS as u16).collect();
        for (index, tower) in Tower::all().enumerate() {
            for pattern in 0..PATTERNS {
                let [own, others] = cells_of(tower, pattern);
                rows[index * PATTERNS + pattern] = flip.ring(index, own, others);
            }
            rows[RIVAL_TARGET + index] = flip.rival_target(tower) as u16;
            rows[CLAIMS + index] = flip.claim(tower, false);
            rows[CLAIMS + TOWERS + index] = flip.claim(tower, true);
        }
        rows
    })
});

impl View {
    fn new(frame: Frame) -> View {
        let (turn, centre) = (frame.symmetry, Tower::J);
        let first_rows = ANCHORS.map(|at| (turn.tower(Tower(at)).index() * PATTERNS) as u16);
        let digits = from_fn(|six| {
            let cells = ((six & 7 | (six & 0o70) << 8) as u64) << centre.0;
            let turned = centre.pattern(turn.cells(cells));
            (0..6).map(|place| (turned >> place & 1) as u16 * 3u16.pow(place)).sum()
        });
        View { frame, first_rows, digits }
    }

    pub fn of(target: Tower) -> &'static View {
        &VIEWS[target.index()]
    }

    #[inline(always)]
    pub fn ring(&self, tower: usize, own: u64, others: u64) -> u16 {
        let at = Tower(ANCHORS[tower]);
        self.first_rows[tower] + self.digits[at.pattern(own)] + 2 * self.digits[at.pattern(others)]
    }

    #[inline(always)]
    fn rival_target(&self, target: Tower) -> usize {
        RIVAL_TARGET + self.frame.symmetry.tower(target).index()
    }

    #[inline(always)]
    pub fn constants<const N: usize, V: Variant>(
        &self,
        board: &Afterstate<N, V>,
        seat: RelativeSeat,
    ) -> [u16; CONSTANTS] {
        let mut rows = [SEATS + 6 * (board.players() - 1) + seat.index(), NOTHING, NOTHING];
        if board.turn() <= 2 {
            rows[1] = OPENING + board.turn() as usize - 1;
        }
        if board.players() == 2 {
            let theirs = board.placing(seat.opponent()).target;
            if theirs != board.placing(seat).target.opposite() {
                rows[2] = self.rival_target(theirs);
            }
        }
        rows.map(|row| row as u16)
    }

    #[inline(always)]
    fn claim(&self, tower: Tower, is_own: bool) -> u16 {
        (CLAIMS + TOWERS * usize::from(is_own) + self.frame.symmetry.tower(tower).index()) as u16
    }

    #[inline(always)]
    pub fn riders<const N: usize, V: Variant>(
        &self,
        board: &Afterstate<N, V>,
        seat: RelativeSeat,
    ) -> [u16; RIDER_FEATURES] {
        let (riders, mut rows) = (board.variant.riders(), [NOTHING as u16; RIDER_FEATURES]);
        if riders.in_play {
            let own = board.placing(seat).routers;
            let count = |cells: u64| (riders.mounted & cells).count_ones().min(3) as usize;
            rows[0] = (MOUNTED + 4 * count(own) + count(!own)) as u16;
            let own_towers = riders.claimed_by(board.absolute(seat));
            for (row, anchor) in rows[1..].iter_mut().zip(bits(riders.claimed())) {
                *row = self.claim(Tower(anchor as u8), own_towers >> anchor & 1 == 1);
            }
        }
        rows
    }

    /// All the rows that `seat` picks on `board`.
    pub fn rows<const N: usize, V: Variant>(
        &self,
        board: &Afterstate<N, V>,
        seat: RelativeSeat,
        distances: Distances,
        clock: Option<Clock>,
    ) -> [u16; FEATURES] {
        let (own, mut rows) = (board.placing(seat).routers, [0; FEATURES]);
        for (tower, row) in rows[..TOWERS].iter_mut().enumerate() {
            *row = self.ring(tower, own, board.occupied() ^ own);
        }
        rows[TOWERS..][..CONSTANTS].copy_from_slice(&self.constants(board, seat));
        rows[TOWERS + CONSTANTS..][..COUNTERS]
            .copy_from_slice(&counters(board, seat, distances, clock));
        rows[FEATURES - RIDER_FEATURES..].copy_from_slice(&self.riders(board, seat));
        rows
    }
}

#[inline(always)]
pub fn counters<const N: usize, V: Variant>(
    board: &Afterstate<N, V>,
    seat: RelativeSeat,
    distances: Distances,
    clock: Option<Clock>,
) -> [u16; COUNTERS] {
    let mut rows = [NOTHING as u16; COUNTERS];
    let mut set = |feature: usize, row: usize| rows[feature] = row as u16;
    set(0, OWN_DISTANCE + distances.own as usize);
    set(1, RIVAL_DISTANCE + distances.rival as usize);
    let own_held = board.held(seat).count_ones().min(3);
    let rival_held =
        if board.players() == 2 { board.held(seat.opponent()).count_ones().min(3) } else { 0 };
    set(2, HELD + (4 * own_held + rival_held) as usize);
    let [own, most] = board.controller_balance(seat);
    let controllers = 3 * own + most;
    if controllers != 0 {
        let mode = usize::from(board.minority() == Minority::Action);
        set(3, CONTROLLERS + 9 * mode + usize::from(controllers));
    }
    if let Some(Clock { lead, left, own, rival, .. }) = clock {
        let (leads, best) = (usize::from(lead > 0), own.record.min(rival.record));
        let above = |pips: u8, record: u8, most: u8| usize::from((pips - record).min(most));
        set(4, ROUNDS_LEFT + 12 * leads + (left as usize / board.players()).min(11));
        set(5, OWN_GAP + 32 * leads + above(own.pips, best, 31));
        set(6, RIVAL_GAP + 32 * leads + above(rival.pips, best, 31));
        let setbacks = [above(own.pips, own.record, 11), above(rival.pips, rival.record, 11)];
        set(7, SETBACKS + 12 * setbacks[0] + setbacks[1]);
    }
    rows
}
