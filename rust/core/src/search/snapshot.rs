//! What the generators have found so far, by position. A search comes back to a position at each
//! depth and with each window, and then goes on from where it had stopped.

use std::sync::{Arc, Mutex, MutexGuard};

use rustc_hash::FxHashMap;

use super::packed::PackedTurn;
use super::ranked::Ranked;

/// What the map and the allocator take for each snapshot, roughly.
const OVERHEAD_BYTES: usize = 128;

/// A prefix with untried actions. Those that would have a higher priority have been tried.
pub(super) struct OpenPrefix {
    pub turn: PackedTurn,
    pub potential: i32,
    pub priority: i32,
}

/// A generator's work on one turn, without what is cheap to compute again.
pub(super) struct Snapshot {
    pub has_policy: bool,
    pub has_hand_credit: bool,
    pub evaluated: usize,
    pub open: Box<[OpenPrefix]>,
    pub turns: Box<[Ranked]>,
    pub visits: Box<[u64]>,
}

impl Snapshot {
    fn bytes(&self) -> usize {
        let lists =
            size_of_val(&*self.open) + size_of_val(&*self.turns) + size_of_val(&*self.visits);
        lists + size_of::<Snapshot>() + OVERHEAD_BYTES
    }
}

/// Those of one search, which its threads share.
pub(super) struct Snapshots {
    kept: Mutex<Kept>,
    most_bytes: usize,
}

#[derive(Default)]
struct Kept {
    by_key: FxHashMap<u64, Arc<Snapshot>>,
    bytes: usize,
}

impl Snapshots {
    pub fn new(most_bytes: usize) -> Snapshots {
        Snapshots { kept: Mutex::default(), most_bytes }
    }

    fn lock(&self) -> MutexGuard<'_, Kept> {
        self.kept.lock().expect("nothing panics under the lock")
    }

    pub fn get(&self, key: u64) -> Option<Arc<Snapshot>> {
        self.lock().by_key.get(&key).cloned()
    }

    /// When there is no more room, all others are forgotten.
    pub fn put(&self, key: u64, snapshot: Snapshot) {
        let mut kept = self.lock();
        if kept.bytes + snapshot.bytes() > self.most_bytes {
            *kept = Kept::default();
        }
        kept.bytes += snapshot.bytes();
        kept.bytes -= kept.by_key.insert(key, Arc::new(snapshot)).map_or(0, |old| old.bytes());
    }
}
