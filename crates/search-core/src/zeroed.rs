//! Large zeroed arrays that are cheap to touch for the first time.

use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

use crate::{Budget, Limit};

const HUGE_PAGE: usize = 2 << 20;

/// A slice of zeros. A large one asks for huge pages, which spares it 511 of every 512 page
/// faults and most misses in the address cache.
pub struct Zeroed<T>(Owner<T>);

enum Owner<T> {
    Heap(Vec<T>),
    /// With how many of its bytes are items.
    Pages(MmapMut, usize),
}

impl<T: Pod> Zeroed<T> {
    /// `count` zeros, if there is room.
    pub fn new(count: usize, budget: &Budget) -> Result<Self, Limit> {
        budget.admit::<T>(count)?;
        Self::try_new(count).ok_or(Limit::Memory)
    }

    fn try_new(count: usize) -> Option<Self> {
        let bytes = count.checked_mul(size_of::<T>())?;
        let pages = (bytes >= HUGE_PAGE / 2).then(|| huge_pages(bytes)).flatten();
        Some(match pages {
            Some(pages) => Self(Owner::Pages(pages, bytes)),
            None => bytemuck::try_zeroed_vec(count).ok()?.into(),
        })
    }
}

fn huge_pages(bytes: usize) -> Option<MmapMut> {
    // Linux aligns a mapping to huge pages only if its length is a multiple of them.
    let pages = MmapMut::map_anon(bytes.checked_next_multiple_of(HUGE_PAGE)?).ok()?;
    #[cfg(target_os = "linux")]
    let _ = pages.advise(memmap2::Advice::HugePage);
    Some(pages)
}

impl<T> From<Vec<T>> for Zeroed<T> {
    fn from(items: Vec<T>) -> Self {
        Self(Owner::Heap(items))
    }
}

impl<T> Default for Zeroed<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<T: Pod> Deref for Zeroed<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match &self.0 {
            Owner::Heap(items) => items,
            Owner::Pages(pages, bytes) => bytemuck::cast_slice(&pages[..*bytes]),
        }
    }
}

impl<T: Pod> DerefMut for Zeroed<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        match &mut self.0 {
            Owner::Heap(items) => items,
            Owner::Pages(pages, bytes) => bytemuck::cast_slice_mut(&mut pages[..*bytes]),
        }
    }
}

impl<'a, T: Pod> IntoIterator for &'a Zeroed<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T: Pod + std::fmt::Debug> std::fmt::Debug for Zeroed<T> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self[..].fmt(out)
    }
}

impl<T: Pod + PartialEq> PartialEq for Zeroed<T> {
    fn eq(&self, other: &Self) -> bool {
        self[..] == other[..]
    }
}

impl<T: Pod + Eq> Eq for Zeroed<T> {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_size_starts_as_zeros_and_keeps_what_is_written() {
        for count in [0, 5, HUGE_PAGE / 4 + 3] {
            let mut items = Zeroed::<u32>::new(count, &Budget::unlimited(1)).unwrap();
            assert_eq!(items.iter().filter(|&&item| item == 0).count(), count);
            items.fill(7);
            assert_eq!(items.iter().filter(|&&item| item == 7).count(), count);
        }
    }

    #[test]
    fn an_impossible_size_is_refused() {
        assert!(Zeroed::<u64>::try_new(usize::MAX / 16).is_none());
    }
}
