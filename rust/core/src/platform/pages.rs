//! Zeroed memory on huge pages, where the system has them: random reads then rarely miss the TLB.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

use super::refusal::Refused;

/// What must be left after anything large. The process ends if a small allocation fails.
const SPARE_MB: usize = 32;

pub(crate) fn has_room(megabytes: usize) -> bool {
    MmapMut::map_anon((megabytes + SPARE_MB) << 20).is_ok()
}

/// Raises [`Refused`] unless the system would grant so much.
pub(crate) fn check_room(megabytes: usize) {
    if megabytes > 0 && !has_room(megabytes) {
        Refused::Memory(megabytes).raise();
    }
}

pub struct Pages<T> {
    map: MmapMut,
    item: PhantomData<T>,
}

impl<T: Pod> Pages<T> {
    pub fn zeroed(len: usize) -> Pages<T> {
        let bytes = len * size_of::<T>();
        let map = MmapMut::map_anon(bytes).ok().filter(|_| has_room(0));
        let map = map.unwrap_or_else(|| Refused::Memory(bytes.div_ceil(1 << 20)).raise());
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Pages { map, item: PhantomData }
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];
    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.map)
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.map)
    }
}
