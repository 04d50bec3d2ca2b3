//! The steps and the memory that one render may still use.
//!
//! A step may take up to ten times as long as a turn of an empty loop. `benches/src/limits/` holds
//! every function to that, so run it after changing a charge.

use std::cell::Cell;

use crate::base::limits::Limits;

/// For text that is compared or searched many bytes at a time.
const BYTES_READ_PER_STEP: usize = 32;
/// For text that is looked at one character at a time.
const BYTES_SCANNED_PER_STEP: usize = 16;

/// What a render may allocate without a claim: the arena's first chunks, and an error.
const UNCLAIMED_HEAP: i64 = 96 << 10;
/// Under a tiny output limit, buffers and chunks still have their smallest sizes.
const MIN_HEAP: i64 = 256 << 10;

/// Counts what a render costs. Each method that counts tells whether the work may go on.
///
/// Functions are total, so past a limit they stop early and return whatever they have. The
/// interpreter sees that the budget is gone and discards the output.
///
/// Memory is counted twice. [`Budget::reserve`] counts the size of values against the output
/// limit, as users understand it. [`Budget::claim`] counts what is asked of the allocator, spare
/// capacity and working memory included, against twice that limit.
pub(crate) struct Budget {
    /// Negative once the limit is passed.
    bytes_left: Cell<i64>,
    /// Negative once the limit is passed.
    steps_left: Cell<i64>,
    heap_left: Cell<i64>,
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
        let all = || Cell::new(i64::MAX);
        Self { bytes_left: all(), steps_left: all(), heap_left: all() }
    }

    #[inline]
    pub fn new(limits: &Limits) -> Self {
        let bytes = i64::try_from(limits.output_bytes).unwrap_or(i64::MAX);
        Self {
            bytes_left: Cell::new(bytes),
            steps_left: Cell::new(i64::try_from(limits.steps).unwrap_or(i64::MAX)),
            heap_left: Cell::new((bytes.saturating_mul(2) - UNCLAIMED_HEAP).max(MIN_HEAP)),
        }
    }

    /// Whether a limit can be reached. If not, work that only measures a cost can be left out.
    #[inline]
    pub fn is_limited(&self) -> bool {
        self.bytes_left.get().min(self.steps_left.get()) < i64::MAX / 2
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

    /// Counts the work of comparing or searching `bytes` of text.
    #[inline]
    pub fn read(&self, bytes: usize) -> bool {
        self.charge(bytes / BYTES_READ_PER_STEP)
    }

    /// Counts the work of going through `bytes` of text by characters.
    #[inline]
    pub fn scan(&self, bytes: usize) -> bool {
        self.charge(bytes.div_ceil(BYTES_SCANNED_PER_STEP))
    }

    /// Counts the work of sorting `count` items.
    pub fn sort(&self, count: usize) -> bool {
        self.charge(count.saturating_mul(count.max(1).ilog2() as usize))
    }

    /// Counts the size of a value.
    #[inline]
    pub fn reserve(&self, bytes: usize) -> bool {
        self.spend(&self.bytes_left, bytes)
    }

    /// What values and output may still take together.
    #[inline]
    pub fn bytes_left(&self) -> usize {
        usize::try_from(self.bytes_left.get().max(0)).unwrap_or(usize::MAX)
    }

    /// Asks to allocate `bytes`. A refusal ends the render as the output limit does.
    #[inline]
    pub fn claim(&self, bytes: usize) -> bool {
        let is_granted = bytes <= self.heap_left();
        if is_granted {
            self.heap_left.set(self.heap_left.get() - bytes as i64);
        } else {
            self.cancel();
        }
        is_granted
    }

    /// Gives back a claim whose memory is freed.
    #[inline]
    pub fn release(&self, bytes: usize) {
        self.heap_left.set(self.heap_left.get().saturating_add_unsigned(bytes as u64));
    }

    /// The largest claim that would be granted.
    #[inline]
    pub fn heap_left(&self) -> usize {
        usize::try_from(self.heap_left.get()).unwrap_or(usize::MAX)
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
