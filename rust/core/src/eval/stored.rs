//! Where networks come from: those that are shipped, and users' files.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::SystemTime;

use super::network::{MAX_BYTES, Network, Scope, Unusable};
use crate::rules::{House, Position, RelativeSeat, Variant};

/// A network that comes with the package. It is unpacked when it is first needed.
macro_rules! shipped {
    ($file:literal) => {{
        static NETWORK: LazyLock<Network> = LazyLock::new(|| {
            Network::from_bytes(include_bytes!(concat!("../../nets/", $file)))
                .expect("it is tested")
        });
        &*NETWORK
    }};
}

static TOURNAMENT: LazyLock<House> = LazyLock::new(|| "tournament".parse().expect("it is tested"));
const CORNERS_ONLY: u32 = 1;
const EDGES_ONLY: u32 = 2;
const CENTRE_ONLY: u32 = 8;

/// Python names a bot anew for each turn, so the last few files stay in memory.
const FILES_KEPT: usize = 6;
static READ: Mutex<Vec<(Stamp, Arc<Network>)>> = Mutex::new(Vec::new());

#[derive(PartialEq)]
struct Stamp {
    path: PathBuf,
    length: u64,
    modified: Option<SystemTime>,
    /// They hold the checksum.
    first_bytes: Vec<u8>,
}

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

    /// For the rulebook's game.
    fn network(self, is_advanced: bool) -> &'static Network {
        match self {
            Layout::Duel if is_advanced => shipped!("advanced.tnn"),
            Layout::Duel => shipped!("duel.tnn"),
            Layout::Crowd if is_advanced => shipped!("advanced-crowd.tnn"),
            Layout::Crowd => shipped!("crowd.tnn"),
            Layout::Edges => shipped!("edges.tnn"),
            Layout::Centre => shipped!("centre.tnn"),
            Layout::Improvised => shipped!("improvised.tnn"),
        }
    }
}

impl Network {
    /// The shipped network that was trained for the house rules at `position`, if there is one.
    pub fn shipped<const N: usize, V: Variant>(
        position: &Position<N, V>,
    ) -> Option<&'static Network> {
        match Layout::of(position) {
            layout if position.house().is_rulebook() => {
                Some(layout.network(position.is_advanced()))
            }
            _ if position.house() != *TOURNAMENT || position.is_advanced() => None,
            Layout::Duel => Some(shipped!("tournament-duel.tnn")),
            Layout::Crowd => Some(shipped!("tournament-crowd.tnn")),
            Layout::Edges | Layout::Centre | Layout::Improvised => None,
        }
    }

    /// The one that would be shipped for `position` if it had no house rules.
    pub(super) fn of_the_rulebook<const N: usize, V: Variant>(
        position: &Position<N, V>,
    ) -> &'static Network {
        Layout::of(position).network(position.is_advanced())
    }

    pub fn read(path: &Path) -> Result<Arc<Network>, Unusable> {
        let failed = |error: std::io::Error| {
            Unusable(error.to_string().split(" (os error").next().unwrap_or_default().to_owned())
        };
        let found = fs::metadata(path).map_err(failed)?;
        if !found.is_file() {
            return Err(Unusable("it is not a file".to_owned()));
        }
        let (file, mut bytes) = (File::open(path).map_err(failed)?, Vec::new());
        (&file).take(16).read_to_end(&mut bytes).map_err(failed)?;
        let (length, modified) = (found.len(), found.modified().ok());
        let stamp = Stamp { path: path.to_owned(), length, modified, first_bytes: bytes.clone() };
        // A forked child may find the lock held for ever, so nobody waits for it.
        let known = READ.try_lock().ok().and_then(|read| {
            read.iter().find(|(other, _)| *other == stamp).map(|(_, network)| network.clone())
        });
        if let Some(network) = known {
            return Ok(network);
        }
        file.take(MAX_BYTES as u64).read_to_end(&mut bytes).map_err(failed)?;
        let network = Arc::new(Network::from_bytes(&bytes)?);
        if let Ok(mut read) = READ.try_lock() {
            read.truncate(FILES_KEPT - 1);
            read.insert(0, (stamp, network.clone()));
        }
        Ok(network)
    }
}
