//! State that most renders never need.

use std::cell::OnceCell;
use std::mem::ManuallyDrop;

/// A value on the heap that is made on first use.
///
/// The drop of an unused one is a single test, which is inlined and often folds away. That of a
/// plain `OnceCell` would hold all of `T`'s, and so be a call in every render.
pub(crate) struct Seldom<T>(ManuallyDrop<OnceCell<Box<T>>>);

impl<T> Seldom<T> {
    #[inline]
    pub fn get(&self) -> Option<&T> {
        self.0.get().map(Box::as_ref)
    }

    #[inline]
    pub fn get_mut(&mut self) -> Option<&mut T> {
        self.0.get_mut().map(Box::as_mut)
    }

    #[inline]
    pub fn get_or_init(&self, make: impl FnOnce() -> T) -> &T {
        self.0.get_or_init(|| Box::new(make()))
    }

    pub fn take(&mut self) -> Option<T> {
        self.0.take().map(|value| *value)
    }
}

impl<T> Default for Seldom<T> {
    #[inline]
    fn default() -> Self {
        Self(ManuallyDrop::new(OnceCell::new()))
    }
}

impl<T> From<T> for Seldom<T> {
    fn from(value: T) -> Self {
        Self(ManuallyDrop::new(Box::new(value).into()))
    }
}

impl<T> Drop for Seldom<T> {
    #[inline]
    fn drop(&mut self) {
        #[inline(never)]
        fn release<T>(_: Box<T>) {}

        if let Some(value) = self.0.take() {
            release(value);
        }
    }
}
