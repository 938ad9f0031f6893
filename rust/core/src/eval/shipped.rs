//! The networks that come with the package, and which evaluation plays each game best.

use std::sync::OnceLock;

use super::network::{Network, Scope};
use crate::rules::{House, Majority, Position, RelativeSeat, Variant};

pub struct Shipped {
    pub name: &'static str,
    bytes: &'static [u8],
    unpacked: OnceLock<Network>,
}

impl Shipped {
    /// It is unpacked when it is first needed.
    pub fn network(&self) -> &Network {
        self.unpacked.get_or_init(|| Network::from_bytes(self.bytes).expect("it is tested"))
    }
}

macro_rules! shipped {
    ($($constant:ident = $name:literal,)*) => {
        $(static $constant: Shipped = Shipped {
            name: $name,
            bytes: include_bytes!(concat!("../../nets/", $name, ".tnn")),
            unpacked: OnceLock::new(),
        };)*
        pub static SHIPPED: [&Shipped; [$($name),*].len()] = [$(&$constant),*];
    };
}

shipped! {
    DUEL = "duel",
    CROWD = "crowd",
    ADVANCED = "advanced",
    ADVANCED_CROWD = "advanced-crowd",
    EDGES = "edges",
    CENTRE = "centre",
    IMPROVISED = "improvised",
    TOURNAMENT_DUEL = "tournament-duel",
    TOURNAMENT_CROWD = "tournament-crowd",
}

const CORNERS_ONLY: u32 = 1;
const EDGES_ONLY: u32 = 2;
const CENTRE_ONLY: u32 = 8;

/// The set-ups that have networks of their own. A network does not see its opponent's target, so
/// it plays far better where that is always the same.
enum Layout {
    /// Two seats that head for opposite corners.
    Duel,
    /// More seats that head for corners.
    Crowd,
    /// Two seats that head for opposite edges.
    Edges,
    /// Two seats that both head for the centre.
    Centre,
    Improvised,
}

impl Layout {
    fn of<const N: usize, V: Variant>(position: &Position<N, V>) -> Layout {
        let target = |seat| position.placing(seat).target;
        let is_duel = position.players() == 2
            && target(RelativeSeat::MOVER) == target(RelativeSeat::NEXT).opposite();
        match Scope::of(position).kinds {
            CORNERS_ONLY if position.players() > 2 => Layout::Crowd,
            CORNERS_ONLY if is_duel => Layout::Duel,
            EDGES_ONLY if is_duel => Layout::Edges,
            CENTRE_ONLY if is_duel => Layout::Centre,
            _ => Layout::Improvised,
        }
    }
}

/// The network that is shipped for `position` without its house rules.
pub(super) fn of_the_rulebook<const N: usize, V: Variant>(
    position: &Position<N, V>,
) -> &'static Network {
    let shipped = match Layout::of(position) {
        Layout::Duel if position.is_advanced() => &ADVANCED,
        Layout::Duel => &DUEL,
        Layout::Crowd if position.is_advanced() => &ADVANCED_CROWD,
        Layout::Crowd => &CROWD,
        Layout::Edges => &EDGES,
        Layout::Centre => &CENTRE,
        Layout::Improvised => &IMPROVISED,
    };
    shipped.network()
}

/// The network that plays the game at `position` best, unless the hand-made evaluation does.
///
/// No network was trained for most mixes of house rules. These cases sum up round robins under
/// every mix, which `benches/evaluations.py` plays.
pub(super) fn best_for<const N: usize, V: Variant>(
    position: &Position<N, V>,
) -> Option<&'static Network> {
    let House { goal, majority, safe, actions, .. } = position.house();
    let (is_duel, is_strict) = (position.players() == 2, majority == Majority::Strict);
    let is_hand_made_better = match majority {
        Majority::None => !(safe && goal >= 5 && actions >= 3),
        Majority::Shared => is_duel && goal + actions <= 5,
        Majority::Strict => false,
    };
    // In a short race, the networks of `tournament` are the better ones.
    let is_short_race = goal <= if is_duel { 3 } else { 4 } + u8::from(is_strict);
    match Layout::of(position) {
        _ if is_hand_made_better => None,
        Layout::Duel if is_short_race => Some(TOURNAMENT_DUEL.network()),
        Layout::Crowd if is_short_race => Some(TOURNAMENT_CROWD.network()),
        _ if is_short_race && !is_duel => None,
        _ => Some(of_the_rulebook(position)),
    }
}

/// Whether the evaluation of `position` is a network that has learned under its very house rules.
pub fn is_trained_for(position: &Position) -> bool {
    best_for(position).is_some_and(|network| network.house() == position.house())
}
