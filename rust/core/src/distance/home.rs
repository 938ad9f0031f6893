//! What a distance table is for.

use crate::board::Tower;

/// What a table holds the distances to: so many routers on the ring of a tower.
#[derive(Clone, Copy)]
pub struct Home {
    pub target: Tower,
    pub goal: u8,
}
