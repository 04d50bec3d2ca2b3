//! Values with destructors that live until a render ends.

use std::cell::RefCell;

use bumpalo::Bump;

/// The destructors of values in the render's arena, which runs none itself.
///
/// Such a value may borrow from the prompt, or from a value that was added before it. A render
/// borrows its prompt for as long as its scratch lives, and these are dropped newest first and
/// before the arena, so all that a destructor can reach is still there.
#[derive(Default)]
pub(super) struct Owned(RefCell<Vec<Destructor>>);

struct Destructor {
    value: *mut (),
    run: unsafe fn(*mut ()),
}

#[expect(unsafe_code)]
impl Owned {
    /// Moves `value` into `arena`.
    ///
    /// # Safety
    /// `arena`, and all that `value` borrows, must outlive `self`.
    #[inline]
    pub unsafe fn add<'a, T>(&'a self, value: T, arena: &'a Bump) -> &'a T {
        unsafe fn run<T>(value: *mut ()) {
            // SAFETY: the caller passes the pointer that was stored with this function.
            unsafe { value.cast::<T>().drop_in_place() }
        }
        let value: *mut T = arena.alloc(value);
        if std::mem::needs_drop::<T>() {
            self.0.borrow_mut().push(Destructor { value: value.cast(), run: run::<T> });
        }
        // SAFETY: the value is in the arena, and is dropped only once `self` is no longer borrowed.
        unsafe { &*value }
    }
}

#[expect(unsafe_code)]
impl Drop for Owned {
    #[inline]
    fn drop(&mut self) {
        while let Some(Destructor { value, run }) = self.0.get_mut().pop() {
            // SAFETY: each value is dropped once, and by the contract of `add` it is still valid.
            unsafe { run(value) }
        }
    }
}
