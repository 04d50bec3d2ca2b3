//! Buffers on the heap that grow only as far as the budget allows.

use std::fmt;
use std::ops::{Deref, DerefMut};

use super::budget::Budget;
use super::digits::MAX_INTEGER_BYTES;

const MIN_BUFFER_BYTES: usize = 256;

impl Budget {
    /// Claims a larger size for a buffer of `old` bytes that needs `needed`, and will never need
    /// more than `max`.
    ///
    /// A buffer that moves exists twice for a moment. The sizes are `max`, its half, its quarter
    /// and so on, so that the last move takes one and a half times `max` and not three times.
    fn enlarge(&self, old: usize, needed: usize, max: usize) -> Option<usize> {
        let wanted = needed.max(old + old / 2).max(MIN_BUFFER_BYTES).min(max);
        let new = max >> (max / wanted).ilog2();
        self.claim(new).then(|| {
            self.release(old);
            new
        })
    }

    /// Makes room for `more` bytes in `text`, which may grow to `max` bytes past `origin`.
    #[cold]
    pub(super) fn grow(&self, text: &mut String, origin: usize, more: usize, max: usize) -> bool {
        let length = text.len() - origin;
        if length.saturating_add(more) > max {
            self.cancel();
            return false;
        }
        let new = self.enlarge(text.capacity() - origin, length + more, max);
        new.map(|new| text.reserve_exact(new - length)).is_some()
    }

    /// Makes room for one more item in a full vector.
    #[cold]
    pub(super) fn grow_vec<T>(&self, items: &mut Vec<T>) -> bool {
        let (size, old) = (size_of::<T>().max(1), size_of_val(items.as_slice()));
        let max = (old + size).saturating_add(self.bytes_left().max(old));
        let Some(new) = self.enlarge(old, old + size, max) else { return false };
        items.reserve_exact(new / size - items.len());
        self.release(new % size);
        true
    }
}

/// The output of a render: what is in a buffer past `origin`. It refuses text that would take it
/// past the limit, and so ends the render.
pub(crate) struct Output<'o> {
    pub text: &'o mut String,
    pub origin: usize,
    pub budget: &'o Budget,
}

impl Output<'_> {
    #[inline]
    pub fn make_room(&mut self, more: usize) -> bool {
        self.text.capacity() - self.text.len() >= more || {
            let max = self.budget.bytes_left().saturating_add(MAX_INTEGER_BYTES);
            self.budget.grow(self.text, self.origin, more, max)
        }
    }
}

impl fmt::Write for Output<'_> {
    #[inline]
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        self.make_room(piece.len()).then(|| self.text.push_str(piece)).ok_or(fmt::Error)
    }
}

/// Working memory for a function: a `Vec` that claims its capacity until it is dropped.
pub(crate) struct Buffer<'b, T> {
    items: Vec<T>,
    budget: &'b Budget,
}

impl<'b, T> Buffer<'b, T> {
    pub fn new(budget: &'b Budget) -> Self {
        Self { items: Vec::new(), budget }
    }

    /// Collects items for as long as the budget lasts.
    pub fn collect(items: impl IntoIterator<Item = T>, budget: &'b Budget) -> Self {
        let mut buffer = Self::new(budget);
        items.into_iter().all(|item| buffer.push(item));
        buffer
    }

    /// Adds an item, unless the budget refuses the memory.
    #[inline]
    pub fn push(&mut self, item: T) -> bool {
        let fits =
            self.items.len() < self.items.capacity() || self.budget.grow_vec(&mut self.items);
        if fits {
            self.items.push(item);
        }
        fits
    }
}

impl<T> Deref for Buffer<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for Buffer<'_, T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

impl<T> Drop for Buffer<'_, T> {
    fn drop(&mut self) {
        self.budget.release(self.items.capacity() * size_of::<T>());
    }
}
