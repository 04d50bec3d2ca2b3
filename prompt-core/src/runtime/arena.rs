//! Where the intermediate values of a render live.

use std::cell::{Cell, OnceCell};

use bumpalo::Bump;

use super::budget::Budget;

const MIN_SEGMENT_BYTES: usize = 16 << 10;
/// Each segment adds an eighth, so this many hold terabytes.
const MAX_SEGMENTS: usize = 160;
/// bumpalo rounds a chunk up to whole pages.
const PAGE_BYTES: usize = 4096;

/// A bump arena that claims its memory. It frees nothing before the render ends, so no two values
/// in it ever have the same address.
///
/// A `Bump` doubles its chunks, which can hold four times what is used. That is left to small and
/// unlimited renders. Others go on in segments: a `Bump` of one chunk, sized here.
#[derive(Default)]
pub(super) struct Arena {
    first: Bump,
    segments: OnceCell<Box<[OnceCell<Bump>]>>,
    segment_count: Cell<usize>,
    segment_bytes: Cell<usize>,
}

impl Arena {
    /// Where `count` values of `T` can be allocated, unless the budget refuses the memory.
    #[inline]
    pub fn room_for<T>(&self, count: usize, budget: &Budget) -> Option<&Bump> {
        let bytes = size_of::<T>().saturating_mul(count).saturating_add(align_of::<T>());
        let last = || self.segments.get()?.get(self.segment_count.get().checked_sub(1)?)?.get();
        let current = last().unwrap_or(&self.first);
        if current.chunk_capacity() >= bytes { Some(current) } else { self.grow(bytes, budget) }
    }

    /// Where one small value can be allocated, also once the budget is gone.
    #[inline]
    pub fn room_for_one<T>(&self, budget: &Budget) -> &Bump {
        self.room_for::<T>(1, budget).unwrap_or(&self.first)
    }

    #[cold]
    fn grow(&self, bytes: usize, budget: &Budget) -> Option<&Bump> {
        let is_small = self.first.allocated_bytes().saturating_add(bytes) <= MIN_SEGMENT_BYTES;
        if is_small || !budget.is_limited() {
            return Some(&self.first);
        }
        let size = bytes.max(self.segment_bytes.get() / 8).max(MIN_SEGMENT_BYTES);
        if !budget.claim(size.saturating_add(PAGE_BYTES)) {
            return None;
        }
        let segments =
            self.segments.get_or_init(|| (0..MAX_SEGMENTS).map(|_| OnceCell::new()).collect());
        let Some(next) = segments.get(self.segment_count.get()) else { return Some(&self.first) };
        self.segment_count.update(|count| count + 1);
        self.segment_bytes.update(|total| total + size);
        Some(next.get_or_init(|| Bump::with_capacity(size)))
    }
}
