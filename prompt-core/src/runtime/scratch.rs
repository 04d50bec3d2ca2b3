//! The state of one render, and the arena that holds its intermediate values.

use std::fmt;

use bumpalo::Bump;
use bumpalo::collections::{String as BumpString, Vec as BumpVec};

use super::budget::Budget;
use super::nesting::Nesting;
use crate::base::limits::Limits;

/// The state of one render. What is allocated through it counts against its budget, and lives
/// until the render ends.
pub struct Scratch {
    arena: Bump,
    pub(crate) budget: Budget,
    pub(crate) nesting: Nesting,
}

impl Scratch {
    /// For compiled prompts. It allocates only if a function needs to.
    #[inline]
    pub fn unlimited() -> Self {
        Self::new(Budget::unlimited())
    }

    /// For overrides.
    #[inline]
    pub fn limited(limits: &Limits) -> Self {
        Self::new(Budget::new(limits))
    }

    #[inline]
    fn new(budget: Budget) -> Self {
        Self { arena: Bump::new(), budget, nesting: Nesting::default() }
    }

    /// Keeps a small value until the render ends. It is never dropped.
    pub(crate) fn keep<T: Copy>(&self, value: T) -> &T {
        self.budget.reserve(size_of::<T>());
        self.arena.alloc(value)
    }

    /// Keeps a copy of `text` until the render ends.
    pub(crate) fn copy(&self, text: &str) -> &str {
        if self.budget.reserve(text.len()) { self.arena.alloc_str(text) } else { "" }
    }

    /// Builds a text. `write` fails only when the budget is gone.
    pub(crate) fn build<'a>(
        &'a self,
        write: impl FnOnce(&mut TextBuilder<'a>) -> fmt::Result,
    ) -> &'a str {
        let mut builder = TextBuilder { text: BumpString::new_in(&self.arena), scratch: self };
        let _ = write(&mut builder);
        builder.text.into_bump_str()
    }

    /// Collects items for as long as the budget lasts.
    pub(crate) fn collect<T: Copy>(&self, items: impl IntoIterator<Item = T>) -> &mut [T] {
        let items = items.into_iter().take_while(|_| self.budget.reserve(size_of::<T>()));
        BumpVec::from_iter_in(items, &self.arena).into_bump_slice_mut()
    }
}

/// A text under construction, which refuses to grow past the budget.
pub(crate) struct TextBuilder<'a> {
    text: BumpString<'a>,
    scratch: &'a Scratch,
}

impl TextBuilder<'_> {
    /// Writes `piece` `count` times, or nothing if that would pass the budget.
    pub fn repeat(&mut self, piece: &str, count: usize) -> fmt::Result {
        if !self.scratch.budget.reserve(piece.len().saturating_mul(count)) {
            return Err(fmt::Error);
        }
        const AT_ONCE: usize = 256;
        if count >= AT_ONCE && !piece.is_empty() {
            let many = piece.repeat(AT_ONCE);
            (0..count / AT_ONCE).for_each(|_| self.text.push_str(&many));
        }
        (0..count % AT_ONCE).for_each(|_| self.text.push_str(piece));
        Ok(())
    }
}

impl fmt::Write for TextBuilder<'_> {
    #[inline]
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        if !self.scratch.budget.reserve(piece.len()) {
            return Err(fmt::Error);
        }
        self.text.push_str(piece);
        Ok(())
    }
}
