//! Where networks come from: those that are shipped, and users' files.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::SystemTime;

use super::network::{MAX_BYTES, Network, Scope, Unusable};
use crate::rules::{Position, RelativeSeat, Variant};

const SHIPPED: [&[u8]; 4] = [
    include_bytes!("../../nets/duel.tnn"),
    include_bytes!("../../nets/crowd.tnn"),
    include_bytes!("../../nets/improvised.tnn"),
    include_bytes!("../../nets/advanced.tnn"),
];
const CORNERS_ONLY: u32 = 1;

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

impl Network {
    /// The shipped network that was trained for the game at `position`, if there is one.
    pub(super) fn shipped<const N: usize, V: Variant>(
        position: &Position<N, V>,
    ) -> Option<&'static Network> {
        position.house().is_rulebook().then(|| Network::of_the_rulebook(position))
    }

    /// Each variant has one for two seats that head for opposite corners. There is one for
    /// more seats that head for corners, and one for all other games.
    pub(super) fn of_the_rulebook<const N: usize, V: Variant>(
        position: &Position<N, V>,
    ) -> &'static Network {
        static LOADED: [OnceLock<Network>; 4] = [const { OnceLock::new() }; 4];
        let target = |seat| position.placing(seat).target;
        let number = match (Scope::of(position).kinds, position.players()) {
            (CORNERS_ONLY, 3..) => 1,
            (CORNERS_ONLY, 2)
                if target(RelativeSeat::MOVER) == target(RelativeSeat::NEXT).opposite() =>
            {
                if position.is_advanced() {
                    3
                } else {
                    0
                }
            }
            _ => 2,
        };
        LOADED[number].get_or_init(|| Network::from_bytes(SHIPPED[number]).expect("it is tested"))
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
