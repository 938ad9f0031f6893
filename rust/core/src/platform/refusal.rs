//! Memory or a thread that the system refuses.
//!
//! Caches are made deep inside work that has no other way to fail. So a refusal unwinds to the
//! entry point, as a panic would but without its message, and [`catch`] makes an error of it there.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

#[derive(Debug, thiserror::Error)]
pub enum Refused {
    #[error(
        "the system refuses {0} MB of memory: use fewer threads, or a search with a smaller mb"
    )]
    Memory(usize),
    #[error("the system refuses {0} threads: use fewer")]
    Threads(usize),
}

impl Refused {
    pub(crate) fn raise(self) -> ! {
        resume_unwind(Box::new(self))
    }
}

pub fn catch<R>(work: impl FnOnce() -> R) -> Result<R, Refused> {
    catch_unwind(AssertUnwindSafe(work))
        .map_err(|payload| *payload.downcast().unwrap_or_else(|other| resume_unwind(other)))
}
