//! Zeroed memory on huge pages, where the system has them: random reads then rarely miss the TLB.

use std::alloc::{Layout, handle_alloc_error};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

pub struct Pages<T> {
    map: MmapMut,
    item: PhantomData<T>,
}

impl<T: Pod> Pages<T> {
    pub fn zeroed(len: usize) -> Pages<T> {
        Pages::granted(len)
            .unwrap_or_else(|| handle_alloc_error(Layout::array::<T>(len).expect("a sane size")))
    }

    /// None if the system refuses so much memory.
    pub fn granted(len: usize) -> Option<Pages<T>> {
        let map = MmapMut::map_anon(len * size_of::<T>()).ok()?;
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Some(Pages { map, item: PhantomData })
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
