//! Sizing the buffer of a render.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A write near the end asks for up to this much more room than it fills.
const SLACK: usize = 32;

/// How large a template's output has lately been, so that a render allocates once.
pub struct Capacity(AtomicUsize);

impl Capacity {
    /// Starts with a guess.
    pub const fn new(bytes: usize) -> Self {
        Self(AtomicUsize::new(bytes))
    }

    #[inline]
    pub(crate) fn buffer(&self) -> String {
        String::with_capacity(self.0.load(Relaxed))
    }

    /// Grows at once and shrinks by steps. Steady sizes write nothing, so threads do not contend.
    #[inline]
    pub(crate) fn learn(&self, bytes: usize) {
        let (bytes, capacity) = (bytes + SLACK, self.0.load(Relaxed));
        if bytes > capacity {
            self.0.store(bytes + bytes / 8, Relaxed);
        } else if bytes < capacity / 4 {
            self.0.store(capacity / 2, Relaxed);
        }
    }
}
