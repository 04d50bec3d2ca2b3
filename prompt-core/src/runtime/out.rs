//! Appending to the output.
//!
//! After each `String::push_str` the compiler must read the string's pointer, length and capacity
//! again, since the bytes written might have been those. [`Out`] holds them in locals instead,
//! which is what lets generated code keep up with the fastest engines.

#![allow(unsafe_code)]

use std::ptr;

/// A cursor at the end of a `String`. What it writes is kept by [`Out::finish`].
///
/// Invariant: `start..end` is the string's allocation, and `start..cursor` is valid UTF-8 that
/// begins with the string's contents; or else all three are equal. The string itself is valid at
/// all times, so a cursor that is dropped or forgotten only loses text.
pub struct Out<'s> {
    text: &'s mut String,
    start: *mut u8,
    cursor: *mut u8,
    end: *mut u8,
}

// A call that takes `&mut Out` would put it back in memory, so optimised builds inline every method
// and pass only the string to the slow paths. Debug builds do not, to keep stack frames small.
impl<'s> Out<'s> {
    /// Starts after the contents of `text`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(text: &'s mut String) -> Self {
        let nowhere = ptr::dangling_mut();
        let mut out = Self { text, start: nowhere, cursor: nowhere, end: nowhere };
        out.load();
        out
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn load(&mut self) {
        // SAFETY: nothing is written here, and both offsets are within the allocation.
        unsafe {
            let bytes = self.text.as_mut_vec();
            self.start = bytes.as_mut_ptr();
            self.cursor = self.start.add(bytes.len());
            self.end = self.start.add(bytes.capacity());
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store(&mut self) {
        let position = self.position();
        // SAFETY: by the invariant, so many bytes are allocated, written and valid UTF-8.
        unsafe { self.text.as_mut_vec().set_len(position) }
    }

    /// How long the string is with what has been written.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn position(&self) -> usize {
        self.cursor.addr() - self.start.addr()
    }

    /// How much can be written before the string must grow.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn spare(&self) -> usize {
        self.end.addr() - self.cursor.addr()
    }

    /// Leaves what has been written in the string.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn finish(mut self) {
        self.store();
    }

    /// Lends the string, with all that has been written.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn with_text<T>(&mut self, edit: impl FnOnce(&mut String) -> T) -> T {
        self.store();
        // `edit` may free the allocation and then panic.
        (self.cursor, self.end) = (self.start, self.start);
        let result = edit(self.text);
        self.load();
        result
    }

    /// Claims the next `bytes` bytes, which the caller must fill with UTF-8 at once.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn claim(&mut self, bytes: usize) -> *mut u8 {
        if self.spare() < bytes {
            self.with_text(|text| grow(text, bytes));
        }
        let target = self.cursor;
        self.cursor = target.wrapping_add(bytes);
        target
    }

    /// Appends text whose length the compiler knows.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn literal(&mut self, text: &str) {
        let target = self.claim(text.len());
        // SAFETY: the target has room, and is borrowed exclusively, so `text` lies outside it.
        unsafe { ptr::copy_nonoverlapping(text.as_ptr(), target, text.len()) }
    }

    /// Appends text of any length. Most values are short, and are copied without a call.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn push(&mut self, text: &str) {
        let (source, bytes) = (text.as_ptr(), text.len());
        let target = self.claim(bytes);
        // SAFETY: as in `literal`; and each `N` is at most `bytes`.
        unsafe {
            if bytes > 32 {
                ptr::copy_nonoverlapping(source, target, bytes);
            } else if bytes >= 16 {
                copy_both_ends::<16>(source, target, bytes);
            } else if bytes >= 8 {
                copy_both_ends::<8>(source, target, bytes);
            } else if bytes >= 4 {
                copy_both_ends::<4>(source, target, bytes);
            } else if bytes >= 2 {
                copy_both_ends::<2>(source, target, bytes);
            } else if bytes == 1 {
                *target = *source;
            }
        }
    }

    /// Appends an integer in decimal.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn integer(&mut self, int: i64) {
        // Counts, indices and most ids are this small.
        const SMALL: i64 = 10_000;
        if !(0..SMALL).contains(&int) {
            return self.with_text(|text| push_integer(text, int));
        }
        let int = int as u32;
        let digits = 1 + usize::from(int > 9) + usize::from(int > 99) + usize::from(int > 999);
        let (high, low) = (int / 100, int % 100);
        let padded = (high / 10) | ((high % 10) << 8) | ((low / 10) << 16) | ((low % 10) << 24);
        let ascii = (padded | u32::from_le_bytes(*b"0000")) >> (8 * (4 - digits));
        let target = self.claim(4);
        // SAFETY: four bytes are claimed, and the cursor goes back to the end of the digits.
        unsafe { target.cast::<[u8; 4]>().write(ascii.to_le_bytes()) };
        self.cursor = target.wrapping_add(digits);
    }
}

#[cold]
#[inline(never)]
fn grow(text: &mut String, bytes: usize) {
    text.reserve(bytes);
}

#[inline(never)]
fn push_integer(text: &mut String, int: i64) {
    text.push_str(itoa::Buffer::new().format(int));
}

/// Copies the first `N` and the last `N` of `bytes` bytes, which is all if there are at most `2 * N`.
///
/// # Safety
/// As for [`ptr::copy_nonoverlapping`], and `N <= bytes`.
#[inline(always)]
unsafe fn copy_both_ends<const N: usize>(source: *const u8, target: *mut u8, bytes: usize) {
    // SAFETY: both ranges lie within the first `bytes` bytes.
    unsafe {
        ptr::copy_nonoverlapping(source, target, N);
        ptr::copy_nonoverlapping(source.add(bytes - N), target.add(bytes - N), N);
    }
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use super::Out;

    #[test]
    fn writes_what_a_string_would_at_every_length_and_capacity() {
        let sample = "aé€𝄞bcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
        let pieces = (0..=sample.len()).filter_map(|end| sample.get(..end));
        for piece in pieces.chain(["", "a", "ab", "abcd", "abcdefgh", "abcdefghi"]) {
            for spare in 0..=piece.len() + 1 {
                let mut text = String::with_capacity(1 + spare) + "<";
                let mut out = Out::new(&mut text);
                out.push(piece);
                out.with_text(|text| text.push('|'));
                out.literal(piece);
                assert_eq!(out.position(), 2 + 2 * piece.len());
                out.finish();
                assert_eq!(text, format!("<{piece}|{piece}"));
            }
        }
    }

    #[test]
    fn writes_integers_as_std_does() {
        let (mut text, mut expected) = (String::new(), String::new());
        let mut out = Out::new(&mut text);
        for int in (-11..10_011).chain([i64::MIN, i64::MAX, 1 << 32]) {
            out.integer(int);
            out.literal(" ");
            expected += &format!("{int} ");
        }
        out.finish();
        assert_eq!(text, expected);
    }

    #[test]
    fn stays_sound_after_a_panic_that_freed_the_buffer() {
        let mut text = String::with_capacity(64);
        let mut out = Out::new(&mut text);
        out.push("lost");
        let replace_and_panic = |text: &mut String| {
            *text = String::new();
            panic!("on purpose")
        };
        assert!(catch_unwind(AssertUnwindSafe(|| out.with_text(replace_and_panic))).is_err());
        out.push("kept");
        out.finish();
        assert_eq!(text, "kept");
    }
}
