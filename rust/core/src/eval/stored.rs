//! Users' networks, read from their files.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use super::network::{MAX_BYTES, Network, Unusable};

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
