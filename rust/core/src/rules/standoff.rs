//! The standoff rule, which ends a game in which no seat gets any closer to home.

use std::fmt;
use std::hint::select_unpredictable as select;
use std::str::FromStr;

use super::text::{NotationError, quoted, refuse, tidied};
use super::{House, MAX_PLAYERS, Outcome, Position, Reason, Seat, Variant};

const MAX_ROUNDS: u16 = 1000;

/// What follows so many rounds in a row without progress.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Standoff {
    #[default]
    Off,
    Draw {
        rounds: u16,
    },
    /// The leader wins, and with no leader the game is drawn.
    Nearest {
        rounds: u16,
    },
}

/// What the standoff rule needs of a game's past. It runs when the rule is off too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Progress {
    /// By seat: the fewest pips that it has had, at the start or at the end of any turn.
    pub records: [u8; MAX_PLAYERS],
    /// The turns that have ended since one lowered a record.
    pub stalled: u32,
    /// The seat that set the lowest record first, unless another did so at the same time.
    pub leader: Option<Seat>,
}

impl Progress {
    pub(super) fn new<const N: usize, V: Variant>(start: &Position<N, V>) -> Progress {
        Progress { records: [u8::MAX; MAX_PLAYERS], stalled: 0, leader: None }.after(start)
    }

    /// After a turn that has ended on `board`.
    #[inline(always)]
    pub fn after<const N: usize, V: Variant>(&self, board: &Position<N, V>) -> Progress {
        self.after_pips(&board.all_pips(), board.house())
    }

    /// The same, from the pips on that board. There are no branches, since a search asks often.
    #[inline(always)]
    pub(crate) fn after_pips<const N: usize>(&self, pips: &[u8; N], house: House) -> Progress {
        let (mut records, mut stalled, mut leader) = (self.records, self.stalled + 1, self.leader);
        let compared = |seat: usize, pips: u8| pips.saturating_add(house.handicap(seat));
        let best_before =
            (0..N).fold(u8::MAX, |best, seat| best.min(compared(seat, records[seat])));
        let mut best = best_before;
        for (seat, &pips) in pips.iter().enumerate() {
            stalled = select(pips < records[seat], 0, stalled);
            records[seat] = records[seat].min(pips);
            let pips = compared(seat, pips);
            let newcomer = select(pips < best, Some(Seat(seat as u8)), None);
            leader = select((pips < best_before) & (pips <= best), newcomer, leader);
            best = best.min(pips);
        }
        Progress { records, stalled, leader }
    }

    #[inline(always)]
    pub fn record(&self, seat: Seat) -> u8 {
        self.records[seat.index()]
    }
}

impl Standoff {
    /// The turns in a row without progress that end a game of `players`.
    #[inline(always)]
    pub fn turns(self, players: usize) -> Option<u32> {
        match self {
            Standoff::Off => None,
            Standoff::Draw { rounds } | Standoff::Nearest { rounds } => {
                Some(u32::from(rounds) * players as u32)
            }
        }
    }

    /// How the game ends if those turns run out with no more progress.
    #[inline(always)]
    pub fn verdict(self, progress: &Progress) -> Outcome {
        let winner = progress.leader.filter(|_| matches!(self, Standoff::Nearest { .. }));
        Outcome { winner, reason: Reason::Standoff }
    }
}

impl FromStr for Standoff {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Standoff, NotationError> {
        let tidy = tidied(text)?;
        let (mode, rounds) = tidy.split_once(':').unwrap_or((&tidy, ""));
        let digits = Some(rounds.trim()).filter(|digits| !digits.starts_with('+'));
        let rounds = digits.and_then(|digits| digits.parse().ok());
        Ok(match (mode.trim(), rounds.filter(|rounds| (1..=MAX_ROUNDS).contains(rounds))) {
            _ if tidy == "off" => Standoff::Off,
            ("draw", Some(rounds)) => Standoff::Draw { rounds },
            ("nearest", Some(rounds)) => Standoff::Nearest { rounds },
            _ => refuse!(
                "standoff rule: {} is not off, draw:N or nearest:N, with N from 1 to {MAX_ROUNDS} rounds",
                quoted(text)
            ),
        })
    }
}

impl fmt::Display for Standoff {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Standoff::Off => f.write_str("off"),
            Standoff::Draw { rounds } => write!(f, "draw:{rounds}"),
            Standoff::Nearest { rounds } => write!(f, "nearest:{rounds}"),
        }
    }
}
