//! The rules of Crossing.
//!
//! Everything here is inlined and free of loops over the board, so the same code serves one game
//! and, vectorised by the compiler, many games side by side.

use std::array::from_fn;
use std::ops::Deref;

use super::{Advanced, House, MAX_PLAYERS, Majority, Minority, RelativeSeat, Seat, Variant};
use crate::board::action::{Action, Actions, Turn};
use crate::board::symmetry::Symmetry;
use crate::board::{
    ALL_TOWERS, RING_CELLS, Rotation, Tower, rings_holding, rings_of, towers_touching,
};

/// A valid position, with room for `N` seats. Hot loops narrow two-player games to `N = 2`,
/// and those of plain Crossing to a variant that keeps no riders.
///
/// Seats are stored in the order in which they will move, so index 0 is always the mover. An index
/// past the last player has no routers and a home that cannot be filled. The counters are as wide
/// as the bitboards because SIMD lanes must be of one width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position<const N: usize = MAX_PLAYERS, V: Variant = Advanced> {
    pub(crate) routers: [u64; N],
    pub(crate) homes: [u64; N],
    /// Two bits a seat.
    pub(crate) controllers: u64,
    pub(crate) turn: u64,
    pub(crate) used: u64,
    pub(crate) mover: u64,
    pub(crate) paid: bool,
    pub(crate) players: u8,
    pub(crate) minority: Minority,
    pub(crate) variant: V,
}

/// The board that the mover's actions have left, before the turn is handed on. The mover still
/// comes first, even if it has used up its turn. If it has not, this is the position to go on from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Afterstate<const N: usize = MAX_PLAYERS, V: Variant = Advanced>(
    pub(super) Position<N, V>,
);

/// One seat's routers and where they are heading.
#[derive(Clone, Copy)]
pub struct Placing {
    pub routers: u64,
    pub target: Tower,
    /// How many of them must stand on its ring.
    pub goal: u8,
}

/// The anchors of the towers where there is one of `routers`, and `majority` holds against `rivals`.
#[inline(always)]
pub(super) fn majorities(routers: u64, rivals: &[u64], majority: Majority) -> u64 {
    let ([one, two, three], mut theirs) = (rings_holding(routers), [0; 3]);
    for &routers in rivals {
        let holding = rings_holding(routers);
        theirs = from_fn(|i| theirs[i] | holding[i]);
    }
    let (strict, counts) = (mask(majority == Majority::Strict), mask(majority != Majority::None));
    // Three are half of a ring, so no seat has more.
    let beating = |tie: u64, more: u64| (tie & strict | more) & counts;
    let [over_one, over_two] = [beating(theirs[0], theirs[1]), beating(theirs[1], theirs[2])];
    (one & !over_one | two & !over_two | three & !beating(theirs[2], 0)) & ALL_TOWERS
}

/// All ones or none. A branch on a house rule would keep the loops over lanes from SIMD.
#[inline(always)]
fn mask(condition: bool) -> u64 {
    u64::from(condition).wrapping_neg()
}

impl<const N: usize, V: Variant> Position<N, V> {
    #[inline(always)]
    pub fn players(&self) -> usize {
        if N == 2 { 2 } else { self.players as usize }
    }

    #[inline(always)]
    pub fn mover(&self) -> Seat {
        Seat(self.mover as u8)
    }

    #[inline(always)]
    pub fn seats(&self) -> impl Iterator<Item = Seat> + Clone + use<N, V> {
        (0..self.players() as u8).map(Seat)
    }

    /// Every seat but `seat`.
    #[inline(always)]
    pub fn rivals(&self, seat: Seat) -> impl Iterator<Item = Seat> + Clone + use<N, V> {
        self.seats().filter(move |&other| other != seat)
    }

    /// The seats in the order in which they will move.
    #[inline(always)]
    pub fn relative_seats(&self) -> impl Iterator<Item = RelativeSeat> + Clone + use<N, V> {
        (0..self.players()).map(RelativeSeat)
    }

    #[inline(always)]
    pub fn turn(&self) -> u64 {
        self.turn
    }

    pub fn actions_used(&self) -> u64 {
        self.used
    }

    pub fn minority(&self) -> Minority {
        self.minority
    }

    #[inline(always)]
    pub fn house(&self) -> House {
        self.variant.house()
    }

    /// Whether a controller has bought the rest of this turn.
    pub fn paid(&self) -> bool {
        self.paid
    }

    #[inline(always)]
    pub fn relative(&self, seat: Seat) -> RelativeSeat {
        let (seat, mover) = (seat.index(), self.mover as usize);
        RelativeSeat(if seat >= mover { seat - mover } else { seat + self.players() - mover })
    }

    #[inline(always)]
    pub fn absolute(&self, seat: RelativeSeat) -> Seat {
        let seat = self.mover as usize + seat.0;
        Seat((if seat < self.players() { seat } else { seat - self.players() }) as u8)
    }

    #[inline(always)]
    pub fn routers(&self, seat: Seat) -> u64 {
        self.routers[self.relative(seat).0]
    }

    #[inline(always)]
    pub fn occupied(&self) -> u64 {
        self.routers.iter().fold(0, |all, routers| all | routers)
    }

    #[inline(always)]
    pub fn target(&self, seat: Seat) -> Tower {
        self.placing(self.relative(seat)).target
    }

    #[inline(always)]
    pub fn placing(&self, seat: RelativeSeat) -> Placing {
        let target = Tower(self.homes[seat.0].trailing_zeros() as u8);
        Placing { routers: self.routers[seat.0], target, goal: self.house().goal }
    }

    #[inline(always)]
    pub fn controllers(&self, seat: Seat) -> u8 {
        self.controllers_of(self.relative(seat))
    }

    #[inline(always)]
    pub(crate) fn controllers_of(&self, seat: RelativeSeat) -> u8 {
        (self.controllers >> (2 * seat.0) & 3) as u8
    }

    /// What an evaluation counts of controllers: those that `seat` has once this turn has ended, and
    /// the most that any other seat has. A third counts for nothing.
    #[inline(always)]
    pub(crate) fn controller_balance(&self, seat: RelativeSeat) -> [u8; 2] {
        const HIGH_BITS: u64 = 0b10_10_10_10_10_10;
        let kept = self.controllers | u64::from(self.house().renewed);
        let worth = |seats: u64| if seats & HIGH_BITS != 0 { 2 } else { u8::from(seats != 0) };
        let own = (kept >> (2 * seat.0) & 3) as u8;
        [if V::HAS_HOUSE { own.min(2) } else { own }, worth(kept & !(3 << (2 * seat.0)))]
    }

    pub fn count(&self, seat: Seat, tower: Tower) -> u32 {
        (self.routers(seat) & tower.ring()).count_ones()
    }

    #[inline(always)]
    pub fn allowance(&self) -> u64 {
        let House { actions, opening, .. } = self.house();
        (self.turn as i64 + i64::from(opening) - 1).min(actions.into()) as u64
    }

    #[inline(always)]
    pub fn actions_left(&self) -> u64 {
        self.allowance() - self.used
    }

    #[inline(always)]
    fn is_home(&self, index: usize) -> bool {
        let goal = u32::from(self.house().goal);
        if !V::HAS_HOUSE || V::HAS_RIDERS && goal == RING_CELLS {
            return self.routers[index] == self.homes[index];
        }
        // AVX2 counts no bits, so the cells that may stay empty are struck off: three at most.
        let mut empty = self.homes[index] & !self.routers[index];
        for spared in [1, 2, 3] {
            empty &= empty.wrapping_sub(u64::from(goal + spared <= RING_CELLS));
        }
        empty == 0
    }

    #[inline(always)]
    pub fn is_won(&self) -> bool {
        (0..N).fold(false, |won, i| won | self.is_home(i))
    }

    #[inline(always)]
    pub fn winner(&self) -> Option<Seat> {
        let index = (0..N).find(|&i| self.is_home(i))?;
        Some(Seat(((self.mover as usize + index) % self.players()) as u8))
    }

    /// The anchors of the towers that the safe routers of the other seats lock for `seat`.
    #[inline(always)]
    pub(super) fn guarded_against(&self, seat: RelativeSeat) -> u64 {
        if V::HAS_RIDERS && !self.house().safe {
            return 0;
        }
        let safe = (0..N).fold(0, |safe, i| safe | self.routers[i] & self.homes[i]);
        towers_touching(safe & !self.routers[seat.0]) & mask(self.house().safe)
    }

    /// The anchors of the towers that are free for the mover.
    #[inline(always)]
    pub(crate) fn free_towers(&self) -> u64 {
        let mover = RelativeSeat::MOVER;
        majorities(self.routers[0], &self.routers[1..], self.house().majority)
            & !(self.locked_for(mover) | self.guarded_against(mover))
    }

    /// The routers of `seat` that lie on no tower which is free for it.
    #[inline(always)]
    pub fn held(&self, seat: RelativeSeat) -> u64 {
        let (routers, majority) = (self.placing(seat).routers, self.house().majority);
        // A seat never has more routers than itself, so only a strict majority must leave it out.
        let is_strict = majority == Majority::Strict;
        let rivals = self.routers.map(|theirs| if is_strict { theirs & !routers } else { theirs });
        let locked = self.locked_for(seat) | self.guarded_against(seat);
        routers & !rings_of(majorities(routers, &rivals, majority) & !locked)
    }
    /// The anchors of the towers that a controller, in hand or spent in this turn, opens.
    #[inline(always)]
    fn opened_towers(&self) -> u64 {
        let opened = match self.minority {
            Minority::Off => return 0,
            Minority::Turn => towers_touching(self.occupied()),
            Minority::Action => towers_touching(self.routers[0]),
        };
        if self.paid | (self.controllers & 3 != 0) { opened } else { 0 }
    }

    /// The legal rotations, and `end` if it is legal. [`Position::choices`] has the riders' too.
    #[inline(always)]
    pub fn legal_actions(&self) -> Actions {
        let free = self.free_towers();
        let end = Actions::only(Action::END).when((self.used != 0) | (free == 0));
        (Actions::turning(free | self.opened_towers()) | end).when(!self.is_won())
    }

    /// The legal rotations that spend a controller.
    #[inline(always)]
    pub fn costly_actions(&self) -> Actions {
        if self.minority == Minority::Off {
            return Actions::NONE;
        }
        Actions::turning(self.opened_towers() & !self.free_towers()).when(!self.paid)
    }

    /// Those of them that spend it for good.
    #[inline(always)]
    pub(crate) fn dear_actions(&self) -> Actions {
        self.costly_actions().when(!self.house().renewed)
    }

    /// The board that a legal `action` leaves.
    #[inline(always)]
    pub(crate) fn acted(&self, action: Action) -> Afterstate<N, V> {
        match action.ride() {
            Some(slot) if V::HAS_RIDERS => self.ridden(slot),
            _ => self.acted_by_code(action.0.into()),
        }
    }

    /// The same, for an action's code as wide as a SIMD lane.
    #[inline(always)]
    pub(crate) fn acted_by_code(&self, code: u64) -> Afterstate<N, V> {
        self.acted_at(ALL_TOWERS & 1 << (code & 62), code & 1 == 1)
    }

    /// The same, for the tower whose anchor is the one bit of `at`.
    #[inline(always)]
    pub(crate) fn acted_at(&self, at: u64, anticlockwise: bool) -> Afterstate<N, V> {
        let spends = self.costly_actions().0 & at != 0;
        let rotation = Rotation::new(at, anticlockwise);
        let mut next = *self;
        for routers in &mut next.routers {
            *routers = rotation.apply(*routers);
        }
        let riders = self.variant.riders();
        next.variant = self.variant.with(riders.carried(rotation.apply(riders.mounted)));
        next.controllers -= u64::from(spends);
        next.paid |= spends & (self.minority == Minority::Turn);
        next.used += 1;
        Afterstate(next)
    }

    /// The board that the legal `actions` of one turn leave.
    #[inline(always)]
    pub fn left_by(&self, actions: &[Action]) -> Afterstate<N, V> {
        let mut board = Afterstate(*self);
        for &action in actions {
            board = board.acted(action);
        }
        board
    }

    /// `rotations`, with an `end` if the turn would otherwise go on.
    pub(crate) fn completed(&self, mut rotations: Turn) -> Turn {
        let board = self.left_by(&rotations);
        if board.actions_left() > 0 && !board.is_won() {
            rotations.push(Action::END);
        }
        rotations
    }

    /// Asks `next` for actions until the mover's turn is over.
    #[inline(always)]
    pub(crate) fn turn_by(&self, mut next: impl FnMut(&Self) -> Action) -> Turn {
        let (mut board, mut turn) = (Afterstate(*self), Turn::new());
        loop {
            let action = next(&board);
            turn.push(action);
            board = board.acted(action);
            if board.is_closed_by(action) || board.is_won() {
                return turn;
            }
        }
    }

    /// After `action`, which must be legal. [`Position::play`] checks that.
    #[inline(always)]
    pub fn after(&self, action: Action) -> Self {
        let acted = self.acted(action);
        if acted.is_closed_by(action) { acted.handed_on() } else { *acted }
    }

    /// The same position with room for `M` seats, which must be enough, as a variant that can hold it.
    #[inline(always)]
    pub fn resized<const M: usize, W: Variant>(&self) -> Position<M, W> {
        let Position { controllers, turn, used, mover, paid, players, minority, .. } = *self;
        let routers = from_fn(|i| if i < N { self.routers[i] } else { 0 });
        let homes = from_fn(|i| if i < N { self.homes[i] } else { !0 });
        let variant = W::keeping(self.variant.riders(), self.house());
        Position {
            routers,
            homes,
            controllers,
            turn,
            used,
            mover,
            paid,
            players,
            minority,
            variant,
        }
    }

    /// The same position on a turned or flipped board.
    pub fn transformed(&self, symmetry: &Symmetry) -> Self {
        let mut image = *self;
        image.variant = self.variant.with(self.variant.riders().transformed(symmetry));
        for i in 0..self.players() {
            image.routers[i] = symmetry.cells(self.routers[i]);
            image.homes[i] = symmetry.tower(self.placing(RelativeSeat(i)).target).ring();
        }
        image
    }

    /// A hash of the board and of whose move it is, blind to the counters.
    #[inline(always)]
    pub(crate) fn board_key(&self) -> u64 {
        self.routers.iter().take(self.players()).fold(self.mover, |key, routers| {
            let product = u128::from(key ^ routers) * 0x9e37_79b9_7f4a_7c15;
            product as u64 ^ (product >> 64) as u64
        })
    }

    /// The same, with the controllers and the riders.
    #[inline(always)]
    pub(crate) fn state_key(&self) -> u64 {
        self.board_key().wrapping_add(self.controllers.wrapping_mul(0xbf58_476d_1ce4_e5b9))
            ^ self.variant.riders().key()
    }

    /// That of the board which `symmetry` makes of this one.
    #[inline(always)]
    pub(crate) fn image_key(&self, symmetry: &Symmetry) -> u64 {
        let mut image = *self;
        image.variant = self.variant.with(self.variant.riders().transformed(symmetry));
        for seat in 0..self.players() {
            image.routers[seat] = symmetry.routers(self.routers[seat]);
        }
        image.state_key()
    }
}

impl<const N: usize, V: Variant> Afterstate<N, V> {
    /// Whether `action`, which left this board, passes the move to the next seat.
    #[inline(always)]
    pub(crate) fn is_closed_by(&self, action: Action) -> bool {
        (action == Action::END) | (self.used == self.allowance()) & !self.is_won()
    }

    /// The start of the next seat's turn.
    #[inline(always)]
    pub fn handed_on(&self) -> Position<N, V> {
        let last = self.players() - 1;
        let mut next = self.0;
        for i in 0..N {
            let from = (i + 1).min(N - 1);
            if i < last {
                (next.routers[i], next.homes[i]) = (self.routers[from], self.homes[from]);
            } else if i == last {
                (next.routers[i], next.homes[i]) = (self.routers[0], self.homes[0]);
            }
        }
        let kept = self.controllers & 3 | u64::from(self.house().renewed);
        next.controllers = self.controllers >> 2 | kept << (2 * last);
        next.mover = if self.mover == last as u64 { 0 } else { self.mover + 1 };
        (next.turn, next.used, next.paid) = (self.turn + 1, 0, false);
        next
    }

    /// The same board, turned or flipped.
    pub fn transformed(&self, symmetry: &Symmetry) -> Self {
        Afterstate(self.0.transformed(symmetry))
    }
}

impl<const N: usize, V: Variant> Deref for Afterstate<N, V> {
    type Target = Position<N, V>;

    #[inline(always)]
    fn deref(&self) -> &Position<N, V> {
        &self.0
    }
}
