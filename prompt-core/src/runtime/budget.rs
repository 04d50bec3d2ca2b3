//! The steps and the memory that one render may still use.

use std::cell::Cell;

use crate::base::limits::Limits;

const BYTES_PER_STEP: usize = 32;

/// Counts what a render costs. Each method that counts tells whether the work may go on.
///
/// Functions are total, so past a limit they stop early and return whatever they have. The
/// interpreter sees that the budget is gone and discards the output.
pub(crate) struct Budget {
    /// Negative once the limit is passed.
    bytes_left: Cell<i64>,
    /// Negative once the limit is passed.
    steps_left: Cell<i64>,
}

/// One of the two limits on a render.
#[derive(Clone, Copy)]
pub(crate) enum Limit {
    Output,
    Steps,
}

impl Budget {
    #[inline]
    pub fn unlimited() -> Self {
        Self { bytes_left: Cell::new(i64::MAX), steps_left: Cell::new(i64::MAX) }
    }

    #[inline]
    pub fn new(limits: &Limits) -> Self {
        Self {
            bytes_left: Cell::new(i64::try_from(limits.output_bytes).unwrap_or(i64::MAX)),
            steps_left: Cell::new(i64::try_from(limits.steps).unwrap_or(i64::MAX)),
        }
    }

    /// The limit that is exceeded once `output` bytes of output are counted too.
    #[inline]
    pub fn exceeded(&self, output: usize) -> Option<Limit> {
        if self.bytes_left.get() < output as i64 {
            Some(Limit::Output)
        } else if self.steps_left.get() < 0 {
            Some(Limit::Steps)
        } else {
            None
        }
    }

    /// Counts steps.
    #[inline]
    pub fn charge(&self, steps: usize) -> bool {
        self.spend(&self.steps_left, steps)
    }

    /// Counts the work of reading `bytes` of text.
    #[inline]
    pub fn read(&self, bytes: usize) -> bool {
        self.charge(bytes / BYTES_PER_STEP)
    }

    /// Counts the work of sorting `count` items.
    pub fn sort(&self, count: usize) -> bool {
        self.charge(count.saturating_mul(count.max(1).ilog2() as usize))
    }

    /// Counts memory.
    #[inline]
    pub fn reserve(&self, bytes: usize) -> bool {
        self.spend(&self.bytes_left, bytes)
    }

    /// Makes all further work stop.
    pub fn cancel(&self) {
        self.bytes_left.set(-1);
    }

    #[inline]
    fn spend(&self, left: &Cell<i64>, amount: usize) -> bool {
        left.set(left.get().saturating_sub_unsigned(amount as u64));
        self.exceeded(0).is_none()
    }
}
