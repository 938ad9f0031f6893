//! What a generator keeps in its heaps.

/// A number with a priority, in a word that compares quickly.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ranked(i64);

impl Ranked {
    #[inline(always)]
    pub fn new(priority: i32, number: u32) -> Ranked {
        Ranked(i64::from(priority) << 32 | i64::from(number))
    }

    #[inline(always)]
    pub fn priority(self) -> i32 {
        (self.0 >> 32) as i32
    }

    #[inline(always)]
    pub fn number(self) -> u32 {
        self.0 as u32
    }
}
