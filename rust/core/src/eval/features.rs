//! What a network is told of a board. Each feature picks one row of its weights.
//!
//! A seat sees the board turned so that its target is the tower of its kind. Each ring's six cells,
//! each empty, its own or another's, pick one row. More rows stand for the rules and for counters.

use std::array::from_fn;
use std::ops::Range;
use std::sync::LazyLock;

use super::{Clock, Distances};
use crate::board::symmetry::{Frame, KINDS, Symmetry};
use crate::board::{ALL_TOWERS, ANCHORS, RING_CELLS, TOWERS, Tower, bits};
use crate::rules::{
    Afterstate, House, MAX_ACTIONS, MAX_PLAYERS, Majority, Minority, RelativeSeat, Variant,
};

/// The rows that one seat picks on one board. The rings come first, in the order of its view.
pub type Features = [u16; FEATURES];
pub const FEATURES: usize = CHIEF_COUNTERS.end;
/// The seats, the opening turns and the opponent's target. No action changes these.
const CONSTANTS: Range<usize> = TOWERS..TOWERS + 3;
pub const COUNTERS: Range<usize> = CONSTANTS.end..CONSTANTS.end + 8;
/// In Crossing Advanced: one for the riders on routers, and one for each of the first claims.
pub const RIDERS: Range<usize> = COUNTERS.end..COUNTERS.end + 6;
pub const HOUSE_FEATURES: Range<usize> = RIDERS.end..RIDERS.end + 5;
/// Only three seats or more have the rest, which tell of the chief rival.
pub const CHIEF_RINGS: Range<usize> = HOUSE_FEATURES.end..HOUSE_FEATURES.end + TOWERS;
pub const CHIEF_CONSTANTS: Range<usize> = CHIEF_RINGS.end..CHIEF_RINGS.end + 2;
pub const CHIEF_COUNTERS: Range<usize> = CHIEF_CONSTANTS.end..CHIEF_CONSTANTS.end + 2;

pub const PATTERNS: usize = 3usize.pow(6);
const CHIEF_PATTERNS: usize = 1 << 6;
/// Pips are counted in twos, and all from 46 on are alike.
pub const PIP_BANDS: usize = 24;
// The first row of each feature. The rings' rows come before them all.
/// A row of zeros, for a feature in its usual state. So a feature that training never varied does
/// no harm.
pub const NOTHING: usize = TOWERS * PATTERNS;
pub const SEATS: usize = NOTHING + 1;
const OPENING: usize = SEATS + 36;
const RIVAL_TARGET: usize = OPENING + 2;
pub const OWN_DISTANCE: usize = RIVAL_TARGET + TOWERS;
pub const RIVAL_DISTANCE: usize = OWN_DISTANCE + 32;
pub const HELD: usize = RIVAL_DISTANCE + 32;
const CONTROLLERS: usize = HELD + 16;
const ROUNDS_LEFT: usize = CONTROLLERS + 18;
const OWN_GAP: usize = ROUNDS_LEFT + 2 * 12;
const RIVAL_GAP: usize = OWN_GAP + 2 * 32;
const SETBACKS: usize = RIVAL_GAP + 2 * 32;
pub const MOUNTED: usize = SETBACKS + 12 * 12;
const CLAIMS: usize = MOUNTED + 16;
pub const GOAL: usize = CLAIMS + 2 * TOWERS;
const MAJORITY: usize = GOAL + 3;
const SAFE: usize = MAJORITY + 2;
const ACTIONS: usize = SAFE + 1;
const CONTROLLER_EACH_TURN: usize = ACTIONS + 3;
pub const CHIEF: usize = CONTROLLER_EACH_TURN + 1;
pub const CHIEF_TARGET: usize = CHIEF + TOWERS * CHIEF_PATTERNS;
pub const SEATING: usize = CHIEF_TARGET + TOWERS;
pub const HELD_AND_PIPS: usize = SEATING + MAX_PLAYERS * MAX_PLAYERS;
pub const OTHERS_PIPS: usize = HELD_AND_PIPS + 3 * PIP_BANDS;
pub const ROWS: usize = OTHERS_PIPS + PIP_BANDS;

/// By a tower's index: itself, and then its neighbour in each of the six directions. Those are the
/// rings that its rotation can change. At the rim, the tower stands in for a missing neighbour.
pub static NEIGHBOURS: LazyLock<[[u8; 7]; TOWERS]> = LazyLock::new(|| {
    from_fn(|tower| {
        [0, -2, 2, -10, 10, -12, 12].map(|offset| {
            let anchor = ANCHORS[tower].wrapping_add_signed(offset);
            let exists = anchor < 64 && ALL_TOWERS >> anchor & 1 == 1;
            if exists { Tower(anchor).index() as u8 } else { tower as u8 }
        })
    })
});

/// How a seat reads the rings.
pub struct View {
    pub frame: Frame,
    /// By a tower's index in this view: the tower of the real board.
    towers: [Tower; TOWERS],
    /// Six bits of a ring, turned.
    turned: [u8; 64],
    /// The same, as a number in base three.
    digits: [u16; 64],
    neighbours: [[u8; 7]; TOWERS],
}

static VIEWS: LazyLock<[View; TOWERS]> =
    LazyLock::new(|| ANCHORS.map(|target| View::new(Frame::of(Tower(target)))));

/// The cells of `tower` that `pattern` gives to the seat, and those that it gives to others.
pub fn cells_of(tower: Tower, pattern: usize) -> [u64; 2] {
    [1, 2].map(|digit| {
        let has = |place: &usize| pattern / 3usize.pow(*place as u32) % 3 == digit;
        tower.cells_in((0..6).filter(has).map(|place| 1 << place).sum())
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
                rows[index * PATTERNS + pattern] = flip.ring(flip.index(tower), own, others);
            }
            for pattern in 0..CHIEF_PATTERNS {
                rows[CHIEF + index * CHIEF_PATTERNS + pattern] =
                    flip.chief_ring(flip.index(tower), tower.cells_in(pattern));
            }
            rows[CHIEF_TARGET + index] = (CHIEF_TARGET + flip.index(tower)) as u16;
            rows[RIVAL_TARGET + index] = (RIVAL_TARGET + flip.index(tower)) as u16;
            rows[CLAIMS + index] = flip.claim(tower, false);
            rows[CLAIMS + TOWERS + index] = flip.claim(tower, true);
        }
        rows
    })
});

impl View {
    fn new(frame: Frame) -> View {
        let (symmetry, centre) = (frame.symmetry, Tower::J);
        let towers = ANCHORS.map(|anchor| symmetry.inverse().tower(Tower(anchor)));
        let turned = from_fn(|six| centre.pattern(symmetry.cells(centre.cells_in(six))) as u8);
        let digit = |six: u8, place: u32| u16::from(six >> place & 1) * 3u16.pow(place);
        let digits = turned.map(|six| (0..6).map(|place| digit(six, place)).sum());
        View { frame, towers, turned, digits, neighbours: *NEIGHBOURS }
    }

    pub fn of(target: Tower) -> &'static View {
        &VIEWS[target.index()]
    }

    /// The index that a tower of the real board has in this view.
    #[inline(always)]
    pub fn index(&self, tower: Tower) -> usize {
        self.frame.symmetry.tower(tower).index().min(TOWERS - 1)
    }

    /// The [`NEIGHBOURS`] of a tower of the real board.
    #[inline(always)]
    pub fn neighbours(&self, tower: Tower) -> [usize; 7] {
        self.neighbours[self.index(tower)].map(|index| usize::from(index).min(TOWERS - 1))
    }

    #[inline(always)]
    pub fn ring(&self, index: usize, own: u64, others: u64) -> u16 {
        let tower = self.towers[index];
        let pattern = self.digits[tower.pattern(own)] + 2 * self.digits[tower.pattern(others)];
        (index * PATTERNS) as u16 + pattern
    }

    #[inline(always)]
    pub fn chief_ring(&self, index: usize, routers: u64) -> u16 {
        let pattern = self.turned[self.towers[index].pattern(routers)];
        (CHIEF + index * CHIEF_PATTERNS) as u16 + u16::from(pattern)
    }

    #[inline(always)]
    fn constants<const N: usize, V: Variant>(
        &self,
        board: &Afterstate<N, V>,
        seat: RelativeSeat,
    ) -> [u16; 3] {
        let mut rows = [SEATS + 6 * (board.players() - 1) + seat.index(), NOTHING, NOTHING];
        let turn = board.turn() + u64::from(board.house().opening) - 1;
        if turn <= 2 {
            rows[1] = OPENING + turn as usize - 1;
        }
        if board.players() == 2 {
            let theirs = board.placing(seat.opponent()).target;
            if theirs != board.placing(seat).target.opposite() {
                rows[2] = RIVAL_TARGET + self.index(theirs);
            }
        }
        rows.map(|row| row as u16)
    }

    #[inline(always)]
    fn claim(&self, tower: Tower, is_own: bool) -> u16 {
        (CLAIMS + TOWERS * usize::from(is_own) + self.index(tower)) as u16
    }

    #[inline(always)]
    pub fn riders<const N: usize, V: Variant>(
        &self,
        board: &Afterstate<N, V>,
        seat: RelativeSeat,
    ) -> [u16; 6] {
        let (riders, mut rows) = (board.variant.riders(), [NOTHING as u16; 6]);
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

    #[inline(always)]
    pub fn features<const N: usize, V: Variant>(
        &self,
        board: &Afterstate<N, V>,
        seat: RelativeSeat,
        distances: Distances,
        clock: Option<Clock>,
        house: House,
    ) -> Features {
        let (own, mut rows) = (board.placing(seat).routers, [NOTHING as u16; FEATURES]);
        for (index, row) in rows[..TOWERS].iter_mut().enumerate() {
            *row = self.ring(index, own, board.occupied() ^ own);
        }
        rows[CONSTANTS].copy_from_slice(&self.constants(board, seat));
        rows[COUNTERS].copy_from_slice(&counters(board, seat, distances, clock));
        rows[RIDERS].copy_from_slice(&self.riders(board, seat));
        rows[HOUSE_FEATURES].copy_from_slice(&house_rows(house));
        rows
    }
}

/// How far `goal`, `majority`, `safe` and `actions` lie from the rulebook's values, which give 0.
#[inline(always)]
pub fn departures(house: House) -> [usize; 4] {
    let majority = match house.majority {
        Majority::Shared => 0,
        Majority::Strict => 1,
        Majority::None => 2,
    };
    [RING_CELLS as u8 - house.goal, majority, house.safe.into(), MAX_ACTIONS - house.actions]
        .map(usize::from)
}

#[inline(always)]
pub fn house_rows(house: House) -> [u16; 5] {
    let row = |first: usize, departure: usize| match departure {
        0 => NOTHING as u16,
        _ => (first + departure - 1) as u16,
    };
    let [goal, majority, safe, actions] = departures(house);
    let renewed = row(CONTROLLER_EACH_TURN, house.renewed.into());
    [row(GOAL, goal), row(MAJORITY, majority), row(SAFE, safe), row(ACTIONS, actions), renewed]
}

#[inline(always)]
pub fn counters<const N: usize, V: Variant>(
    board: &Afterstate<N, V>,
    seat: RelativeSeat,
    distances: Distances,
    clock: Option<Clock>,
) -> [u16; 8] {
    let mut rows = [NOTHING as u16; 8];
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
