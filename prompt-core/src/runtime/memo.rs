//! The results of conversions, so that a render makes each once.

use std::cell::RefCell;
use std::ptr;

use foldhash::HashMap;

use super::budget::Budget;

/// Tells one conversion of one piece of data from any other.
///
/// An address is not enough, because a struct and its first field share one, and so do a slice and
/// its start. The function tells types apart, and the rest of a wide pointer tells lengths and
/// trait objects apart. Functions that share an address have the same code, and so the same result.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key {
    data: [*const (); 2],
    function: *const (),
}

impl Key {
    #[expect(unsafe_code)]
    #[inline]
    pub fn new<T: ?Sized>(data: &T, function: *const ()) -> Self {
        const { assert!(size_of::<&T>() <= size_of::<[*const (); 2]>()) };
        let mut words = [ptr::null::<()>(); 2];
        // SAFETY: a pointer to `T` is one or two words with no padding, so it fits `words` and has
        // its alignment. The words are only compared.
        unsafe { words.as_mut_ptr().cast::<*const T>().write(data) };
        Self { data: words, function }
    }
}

/// Where the result of each conversion is, in the arena.
#[derive(Default)]
pub(super) struct Memo(RefCell<HashMap<Key, *const ()>>);

impl Memo {
    #[inline]
    pub fn get(&self, key: &Key) -> Option<*const ()> {
        self.0.borrow().get(key).copied()
    }

    /// Makes room for one more result. The table stops growing before it would take the memory
    /// that the render needs, and further conversions are then repeated and charged at each read.
    pub fn make_room(&self, budget: &Budget) -> bool {
        // A table is a power of two of slots, with a control byte each, and at most 7/8 full.
        let bytes = |entries: usize| entries.div_ceil(7) * 8 * (size_of::<(Key, *const ())>() + 1);
        let mut table = self.0.borrow_mut();
        let full = table.capacity();
        if table.len() < full {
            return true;
        }
        let larger = (2 * full).max(7);
        let fits = bytes(larger) <= budget.heap_left() / 4 && budget.claim(bytes(larger));
        if fits {
            table.reserve(larger - full);
            budget.release(bytes(full));
        }
        fits
    }

    pub fn insert(&self, key: Key, result: *const ()) {
        self.0.borrow_mut().insert(key, result);
    }
}
