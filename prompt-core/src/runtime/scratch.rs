//! The state of one render.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::{fmt, ptr};

use bumpalo::collections::Vec as BumpVec;

use super::arena::Arena;
use super::budget::Budget;
use super::buffer::Buffer;
use super::builder::TextBuilder;
#[cfg(feature = "run-time")]
use super::cut::{Cut, Cutting, LEVELS};
use super::memo::{Key, Memo};
use super::message::Message;
use super::nesting::Nesting;
use super::owned::Owned;
use super::seldom::Seldom;
use crate::base::limits::Limits;

/// What it costs to find or add an entry in a memo that does not fit the processor's caches.
const STEPS_PER_MEMO_ACCESS: usize = 3;

/// The state of one render. What is allocated through it counts against its budget, and lives
/// until the render ends.
///
/// All data that is read through a scratch must outlive it. So each render makes its own.
pub struct Scratch {
    /// A render of plain fields needs none.
    memory: Seldom<Memory>,
    pub(crate) budget: Budget,
    pub(crate) nesting: Nesting,
}

#[derive(Default)]
struct Memory {
    /// Declared before the arena, so that it is dropped first.
    owned: Owned,
    arena: Arena,
    memo: Memo,
    /// The buffer of the last text that was built, for the next.
    spare: Cell<String>,
    messages: RefCell<NestedMessages>,
    /// Set if the render is a try at meeting a token budget.
    #[cfg(feature = "run-time")]
    cutting: Option<Cutting>,
}

/// The messages of nested prompts, by the address and length of their text in the arena.
type NestedMessages = BTreeMap<(usize, usize), Rc<Vec<Message>>>;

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
        Self { memory: Seldom::default(), budget, nesting: Nesting::default() }
    }

    #[inline]
    fn memory(&self) -> &Memory {
        self.memory.get_or_init(Memory::default)
    }

    /// What `convert` makes of `data`. It runs on the first call of a render, and later calls with
    /// the same two arguments get that result. `convert` is a function, or a `move` closure that
    /// holds only functions.
    ///
    /// `data` is known by its address, so it must be the prompt's own data or live in this scratch.
    /// A temporary would pass its result on to whatever next takes its place.
    #[expect(unsafe_code)]
    pub fn once<'a, T: ?Sized, R: Copy + 'a, F: FnOnce(&'a T, &'a Self) -> R>(
        &'a self,
        data: &'a T,
        convert: F,
    ) -> R {
        const { assert!(size_of::<F>() == 0, "what a conversion captures is no part of its key") };
        // What may be inlined is copied to each codegen unit, and has an address in each.
        #[inline(never)]
        fn run<'a, T: ?Sized, R>(
            convert: impl FnOnce(&'a T, &'a Scratch) -> R,
            data: &'a T,
            scratch: &'a Scratch,
        ) -> R {
            convert(data, scratch)
        }
        let run: fn(F, &'a T, &'a Self) -> R = run;
        let (Memory { arena, memo, .. }, key) = (self.memory(), Key::new(data, run as *const ()));
        self.budget.charge(STEPS_PER_MEMO_ACCESS);
        if let Some(known) = memo.get(&key) {
            // SAFETY: the key holds `run`, so this is an `R` that it returned, kept in the
            // arena. It borrows from this scratch or from `data`, which outlives the scratch.
            return unsafe { *known.cast::<R>() };
        }
        self.budget.charge(STEPS_PER_MEMO_ACCESS);
        let result = run(convert, data, self);
        if memo.make_room(&self.budget) {
            let kept = arena.room_for_one::<R>(&self.budget).alloc(result);
            memo.insert(key, ptr::from_ref(kept).cast());
        }
        result
    }

    pub(super) fn keep_messages(&self, text: &str, messages: Vec<Message>) {
        const BYTES_PER_ENTRY: usize = 128;
        if self.budget.claim(BYTES_PER_ENTRY) {
            let key = (text.as_ptr().addr(), text.len());
            self.memory().messages.borrow_mut().insert(key, Rc::new(messages));
        }
    }

    /// The messages of the nested prompt whose very text this is.
    pub(super) fn messages_of(&self, text: &str) -> Option<Rc<Vec<Message>>> {
        self.memory().messages.borrow().get(&(text.as_ptr().addr(), text.len())).cloned()
    }

    /// Keeps a small value until the render ends. It is never dropped.
    pub(crate) fn keep<T: Copy>(&self, value: T) -> &T {
        self.budget.reserve(size_of::<T>());
        self.memory().arena.room_for_one::<T>(&self.budget).alloc(value)
    }

    /// Keeps a value until the render ends, and drops it then.
    #[inline]
    #[expect(unsafe_code)]
    pub(crate) fn own<T>(&self, value: T) -> &T {
        self.budget.reserve(size_of::<T>());
        let Memory { owned, arena, .. } = self.memory();
        // SAFETY: `owned` is dropped before `arena`. The value was computed from the data of this
        // render, which outlives the scratch, or from what the scratch already holds.
        unsafe { owned.add(value, arena.room_for_one::<T>(&self.budget)) }
    }

    /// Keeps a copy of `text` until the render ends.
    pub(crate) fn copy(&self, text: &str) -> &str {
        if self.budget.reserve(text.len()) { self.copy_reserved(text) } else { "" }
    }

    #[inline]
    fn copy_reserved(&self, text: &str) -> &str {
        let room = self.memory().arena.room_for::<u8>(text.len(), &self.budget);
        room.map_or("", |room| room.alloc_str(text))
    }

    /// Builds a text. `write` fails only when the budget is gone.
    ///
    /// The text grows outside the arena, which could not take back the sizes that it outgrows.
    pub(crate) fn build<'a>(
        &'a self,
        write: impl FnOnce(&mut TextBuilder<'a>) -> fmt::Result,
    ) -> &'a str {
        let mut builder = TextBuilder { text: self.memory().spare.take(), budget: &self.budget };
        let _ = write(&mut builder);
        self.finish(builder.text)
    }

    fn finish(&self, mut buffer: String) -> &str {
        let text = if self.budget.exceeded(0).is_none() { self.copy_reserved(&buffer) } else { "" };
        if buffer.capacity() <= self.budget.heap_left() / 16 {
            buffer.clear();
            buffer = self.memory().spare.replace(buffer);
        }
        self.budget.release(buffer.capacity());
        text
    }

    /// Collects items for as long as the budget lasts.
    pub(crate) fn collect<T: Copy>(&self, items: impl IntoIterator<Item = T>) -> &mut [T] {
        let (items, budget) = (items.into_iter(), &self.budget);
        let room_for = |count| self.memory().arena.room_for::<T>(count, budget);
        if let (count, Some(most)) = items.size_hint()
            && count == most
        {
            let fits = budget.reserve(count.saturating_mul(size_of::<T>()));
            let Some(room) = fits.then(|| room_for(count)).flatten() else { return &mut [] };
            let mut all = BumpVec::with_capacity_in(count, room);
            items.take_while(|_| budget.exceeded(0).is_none()).for_each(|item| all.push(item));
            return all.into_bump_slice_mut();
        }
        let all = Buffer::collect(items.take_while(|_| budget.reserve(size_of::<T>())), budget);
        let room = budget.charge(1).then(|| room_for(all.len())).flatten();
        room.map_or(&mut [], |room| room.alloc_slice_copy(&all))
    }
}

#[cfg(feature = "run-time")]
impl Scratch {
    /// Makes the render cut the fields that have `shrink` to this [level](super::cut).
    #[must_use]
    pub fn cutting_to(self, level: u64) -> Self {
        let memory = Memory { cutting: Some(Cutting::new(level)), ..Memory::default() };
        Self { memory: memory.into(), ..self }
    }

    #[inline]
    pub(super) fn cutting(&self) -> Option<&Cutting> {
        self.memory.get()?.cutting.as_ref()
    }

    /// The levels that give the same render as this one, and what it cut.
    pub fn into_cuts(self) -> (std::ops::Range<u64>, Vec<Cut>) {
        self.cutting().map_or((LEVELS, Vec::new()), Cutting::finish)
    }
}
