//! The memory and the budget of one render.

use std::cell::{Cell, OnceCell};
use std::fmt;
use std::sync::Arc;

use bumpalo::Bump;
use bumpalo::collections::{String as BumpString, Vec as BumpVec};

use super::{List, Value};
use crate::base::diagnostic::RenderError;
use crate::base::limits::Limits;
#[cfg(feature = "run-time")]
use crate::interpret::validated::{Replacements, Validated};

const BYTES_PER_STEP: usize = 32;

/// Holds the intermediate values of one render and counts what they cost.
///
/// Functions are total, so past a limit they stop early and return whatever they have. The
/// interpreter sees that the budget is gone and discards the output.
pub struct Scratch {
    arena: Bump,
    /// Negative once the limit is passed.
    bytes_left: Cell<i64>,
    /// Negative once the limit is passed.
    steps_left: Cell<i64>,
    /// The levels of nesting in the interpreted prompts that are running, each inside the last.
    pub(crate) depth: Cell<usize>,
    /// The overrides of nested prompts.
    #[cfg(feature = "run-time")]
    replacements: Option<Arc<Replacements>>,
    /// Why a nested prompt gave up.
    failure: OnceCell<RenderError>,
}

/// Which limit was passed.
#[derive(Clone, Copy)]
pub(crate) enum Exhausted {
    Output,
    Steps,
}

impl Scratch {
    /// For compiled prompts. It allocates only if a function needs to.
    #[inline]
    pub fn unlimited() -> Self {
        Self {
            arena: Bump::new(),
            bytes_left: Cell::new(i64::MAX),
            steps_left: Cell::new(i64::MAX),
            depth: Cell::new(0),
            #[cfg(feature = "run-time")]
            replacements: None,
            failure: OnceCell::new(),
        }
    }

    /// For overrides.
    #[inline]
    pub fn limited(limits: &Limits) -> Self {
        Self {
            bytes_left: Cell::new(i64::try_from(limits.output_bytes).unwrap_or(i64::MAX)),
            steps_left: Cell::new(i64::try_from(limits.steps).unwrap_or(i64::MAX)),
            ..Self::unlimited()
        }
    }

    /// Makes nested prompts use their overrides.
    #[inline]
    #[must_use]
    #[cfg(feature = "run-time")]
    pub fn replacing(self, replacements: Arc<Replacements>) -> Self {
        Self { replacements: Some(replacements), ..self }
    }

    /// The override of the nested prompt with this id.
    #[inline]
    #[cfg(feature = "run-time")]
    pub fn replacement(&self, id: u64) -> Option<&Validated> {
        self.replacements.as_ref()?.get(id)
    }

    /// Ends the whole render, because a nested prompt passed a limit.
    pub(crate) fn fail(&self, error: RenderError) {
        self.failure.get_or_init(|| error);
        self.bytes_left.set(-1);
    }

    pub(crate) fn failure(&self) -> Option<RenderError> {
        self.failure.get().cloned()
    }

    /// The limit that is passed once `output` bytes of output are counted too.
    #[inline]
    pub(crate) fn exhausted(&self, output: usize) -> Option<Exhausted> {
        if self.bytes_left.get() < output as i64 {
            Some(Exhausted::Output)
        } else if self.steps_left.get() < 0 {
            Some(Exhausted::Steps)
        } else {
            None
        }
    }

    /// Whether [`Scratch::exhausted`] would find nothing.
    #[inline]
    pub(crate) fn allows(&self, output: usize) -> bool {
        self.bytes_left.get() >= output as i64 && self.steps_left.get() >= 0
    }

    /// Counts steps, for a caller that checks the budget later.
    #[inline]
    pub(crate) fn charge(&self, steps: usize) {
        self.steps_left.set(self.steps_left.get().saturating_sub_unsigned(steps as u64));
    }

    #[inline]
    fn spend(&self, budget: &Cell<i64>, amount: usize) -> bool {
        budget.set(budget.get().saturating_sub_unsigned(amount as u64));
        self.exhausted(0).is_none()
    }

    /// Counts steps, and tells whether work may go on.
    #[inline]
    pub(crate) fn steps(&self, count: usize) -> bool {
        self.spend(&self.steps_left, count)
    }

    #[inline]
    pub(crate) fn step(&self) -> bool {
        self.steps(1)
    }

    /// Counts the work of reading `bytes` of text.
    #[inline]
    pub(crate) fn read(&self, bytes: usize) -> bool {
        self.steps(bytes / BYTES_PER_STEP)
    }

    /// Counts the work of sorting `count` items.
    pub(crate) fn sort(&self, count: usize) -> bool {
        self.steps(count.saturating_mul(count.max(1).ilog2() as usize))
    }

    /// Counts memory, and tells whether it may be taken.
    #[inline]
    pub(crate) fn reserve(&self, bytes: usize) -> bool {
        self.spend(&self.bytes_left, bytes)
    }

    /// Keeps a small value until the render ends. It is never dropped.
    pub(crate) fn keep<T: Copy>(&self, value: T) -> &T {
        self.reserve(size_of::<T>());
        self.arena.alloc(value)
    }

    /// Keeps a copy of `text` until the render ends.
    pub(crate) fn copy(&self, text: &str) -> &str {
        if self.reserve(text.len()) { self.arena.alloc_str(text) } else { "" }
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
        let items = items.into_iter().take_while(|_| self.reserve(size_of::<T>()));
        BumpVec::from_iter_in(items, &self.arena).into_bump_slice_mut()
    }

    pub(crate) fn as_list<'a>(&'a self, items: &'a [Value<'a>]) -> &'a dyn List {
        self.keep(items)
    }

    /// Makes a list.
    pub fn list<'a>(&'a self, items: impl IntoIterator<Item = Value<'a>>) -> Value<'a> {
        Value::List(self.as_list(self.collect(items)))
    }

    /// Takes what was written to `out` since `start` back, as a value.
    pub fn capture(&self, out: &mut String, start: usize) -> Value<'_> {
        let text = self.copy(&out[start..]);
        out.truncate(start);
        Value::Text(text)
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
        if !self.scratch.reserve(piece.len().saturating_mul(count)) {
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
        if !self.scratch.reserve(piece.len()) {
            return Err(fmt::Error);
        }
        self.text.push_str(piece);
        Ok(())
    }
}
