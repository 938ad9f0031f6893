//! The networks that come with the package. `duo` and `trio` play the rulebook's Crossing,
//! and `tournament` those house rules. The others play both games under all house rules.

use std::sync::{LazyLock, OnceLock};

use super::heads::mix;
use super::network::{Network, Scope};
use crate::rules::{House, Position, RelativeSeat, Variant};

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
    DUO = "duo",
    TRIO = "trio",
    TOURNAMENT = "tournament",
    DUEL = "duel",
    MULTIPLAYER = "multiplayer",
    EDGES = "edges",
    IMPROVISED = "improvised",
}

const CORNERS_ONLY: u32 = 1;
const EDGES_ONLY: u32 = 2;
static TOURNAMENT_MIX: LazyLock<usize> = LazyLock::new(|| mix(House::tournament()));

/// A network plays far better where its opponent's target is always the same, so the usual set-ups
/// have networks of their own. It learns most from games of the very same rules, so the usual
/// rules have theirs too.
fn strongest<const N: usize, V: Variant>(
    position: &Position<N, V>,
    house: House,
) -> &'static Shipped {
    let target = |seat| position.placing(seat).target;
    let is_head_on = position.players() == 2
        && target(RelativeSeat::MOVER) == target(RelativeSeat::NEXT).opposite();
    let is_tournament = mix(house) == *TOURNAMENT_MIX && !position.is_advanced();
    let is_plain = house.is_rulebook() && !position.is_advanced();
    match Scope::of(position).kinds {
        CORNERS_ONLY if position.players() == 3 && is_plain => &TRIO,
        CORNERS_ONLY if position.players() > 2 => &MULTIPLAYER,
        CORNERS_ONLY if is_head_on && is_plain => &DUO,
        CORNERS_ONLY if is_head_on && is_tournament => &TOURNAMENT,
        CORNERS_ONLY if is_head_on => &DUEL,
        EDGES_ONLY if is_head_on => &EDGES,
        _ => &IMPROVISED,
    }
}

pub(super) fn network_for<const N: usize, V: Variant>(
    position: &Position<N, V>,
    house: House,
) -> &'static Network {
    strongest(position, house).network()
}

/// The levels do without `duo`. To make up for it in the one game that it plays, they would have
/// to be weakened in all others too.
pub(super) fn network_for_ladder<const N: usize, V: Variant>(
    position: &Position<N, V>,
) -> &'static Network {
    let shipped = strongest(position, position.house());
    if std::ptr::eq(shipped, &DUO) { DUEL.network() } else { shipped.network() }
}
