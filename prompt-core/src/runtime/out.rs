//! Appending to the output.
//!
//! After each `String::push_str` the compiler must read the string's pointer, length and capacity
//! again, since the bytes written might have been those. [`Out`] holds its place in locals instead,
//! which is what lets generated code keep up with the fastest engines.
//!
//! What generated code calls is compiled again for each tag, and decides how long a user's release
//! build takes. So such a method has one branch, and leaves all else to functions that are shared.

#![allow(unsafe_code)]

use std::ptr;

use super::digits::{MAX_INTEGER_BYTES, write_integer};

/// A piece of a template that is no longer than this is copied as this many bytes, with no branch
/// on its length. What follows overwrites the rest.
pub(super) const OVERSHOOT: usize = 32;

/// A cursor at the end of a `String`. What it writes is kept by [`Out::finish`].
///
/// Invariant: `cursor..end` is the end of the string's allocation, and all before it is valid UTF-8
/// that begins with the string's contents; or else both are null. The string itself is valid at all
/// times, so a cursor that is dropped or forgotten only loses text.
pub struct Out<'s> {
    text: &'s mut String,
    cursor: *mut u8,
    end: *mut u8,
}

// A call that takes `&mut Out` would put it back in memory, so the slow paths get only its parts.
impl<'s> Out<'s> {
    /// Starts after the contents of `text`.
    #[inline]
    pub fn new(text: &'s mut String) -> Self {
        let (cursor, end) = spare_room(text);
        Self { text, cursor, end }
    }

    #[inline]
    fn store(&mut self) {
        if !self.cursor.is_null() {
            let position = self.position();
            // SAFETY: by the invariant, so many bytes are allocated, written and valid UTF-8.
            unsafe { self.text.as_mut_vec().set_len(position) }
        }
    }

    /// How long the string is with what has been written.
    #[inline]
    pub fn position(&self) -> usize {
        self.cursor.addr().wrapping_sub(self.text.as_ptr().addr())
    }

    /// How much can be written before the string must grow.
    #[inline]
    pub(super) fn spare(&self) -> usize {
        self.end.addr() - self.cursor.addr()
    }

    /// Leaves what has been written in the string.
    #[inline]
    pub fn finish(mut self) {
        self.store();
    }

    /// Lends the string, with all that has been written.
    #[inline]
    pub fn with_text<T>(&mut self, edit: impl FnOnce(&mut String) -> T) -> T {
        self.store();
        // `edit` may free the allocation and then panic.
        (self.cursor, self.end) = (ptr::null_mut(), ptr::null_mut());
        let result = edit(self.text);
        (self.cursor, self.end) = spare_room(self.text);
        result
    }

    /// Appends `literal`, and makes room for `more` bytes after it.
    #[inline]
    fn open(&mut self, literal: &str, more: usize) {
        // Neither length passes `isize::MAX`, so the sum cannot overflow.
        let bytes = literal.len() + more;
        if self.spare() < bytes {
            (self.cursor, self.end) = grow(self.text, self.cursor, bytes);
        }
        // SAFETY: there is room, and it is borrowed exclusively, so `literal` lies outside it.
        unsafe {
            ptr::copy_nonoverlapping(literal.as_ptr(), self.cursor, literal.len());
            self.cursor = self.cursor.add(literal.len());
        }
    }

    /// Appends text whose length the compiler knows.
    #[inline]
    pub fn literal(&mut self, literal: &str) {
        self.open(literal, 0);
    }

    /// Appends a literal, and then text of any length.
    #[inline]
    pub(super) fn text_after(&mut self, literal: &str, text: &str) {
        self.open(literal, text.len());
        // SAFETY: as in `open`, which made the room.
        unsafe {
            ptr::copy_nonoverlapping(text.as_ptr(), self.cursor, text.len());
            self.cursor = self.cursor.add(text.len());
        }
    }

    /// Appends a literal, and then an integer in decimal.
    #[inline]
    pub(super) fn integer_after(&mut self, literal: &str, int: i64) {
        self.open(literal, MAX_INTEGER_BYTES);
        // SAFETY: `open` made the room. The cursor passes only the digits, which are ASCII.
        unsafe { self.cursor = self.cursor.add(write_integer(&mut *self.cursor.cast(), int)) }
    }

    /// Appends `template[start..end]` and then `text`, for the interpreter. It does nothing and
    /// returns `false` unless there is room for both and [`OVERSHOOT`] bytes more.
    ///
    /// # Safety
    /// `template.get(start..end)` must be `Some`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) unsafe fn try_piece(
        &mut self,
        template: &str,
        (start, end): (usize, usize),
        text: &str,
    ) -> bool {
        debug_assert!(template.get(start..end).is_some());
        let bytes = end - start;
        // Both texts are in memory, so the sum cannot overflow.
        if self.spare() < bytes + text.len() + OVERSHOOT {
            return false;
        }
        // SAFETY: each copy stays within its source and within the room that was just tested. The
        // cursor passes only the piece and `text`, which are both UTF-8.
        unsafe {
            let (source, target) = (template.as_ptr().add(start), self.cursor);
            if bytes <= OVERSHOOT && start + OVERSHOOT <= template.len() {
                ptr::copy_nonoverlapping(source, target, OVERSHOOT);
            } else {
                copy(source, target, bytes);
            }
            let target = target.add(bytes);
            self.cursor = target.add(text.len());
            copy(text.as_ptr(), target, text.len());
        }
        true
    }
}

/// The start and the end of what is allocated past a string's contents.
#[inline]
fn spare_room(text: &mut String) -> (*mut u8, *mut u8) {
    // SAFETY: nothing is written here, and both offsets are within the allocation.
    unsafe {
        let bytes = text.as_mut_vec();
        (bytes.as_mut_ptr().add(bytes.len()), bytes.as_mut_ptr().add(bytes.capacity()))
    }
}

#[cold]
#[inline(never)]
fn grow(text: &mut String, cursor: *mut u8, bytes: usize) -> (*mut u8, *mut u8) {
    let mut out = Out { text, cursor, end: cursor };
    out.with_text(|text| text.reserve(bytes));
    (out.cursor, out.end)
}

/// [`ptr::copy_nonoverlapping`], without a call for the lengths that most values have.
///
/// # Safety
/// As for that function.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn copy(source: *const u8, target: *mut u8, bytes: usize) {
    // SAFETY: each `N` is at most `bytes`, and so is the place of the middle byte.
    unsafe {
        if bytes > 32 {
            if bytes > 64 {
                ptr::copy_nonoverlapping(source, target, bytes);
            } else {
                copy_both_ends::<32>(source, target, bytes);
            }
        } else if bytes >= 16 {
            copy_both_ends::<16>(source, target, bytes);
        } else if bytes >= 8 {
            copy_both_ends::<8>(source, target, bytes);
        } else if bytes >= 4 {
            copy_both_ends::<4>(source, target, bytes);
        } else if bytes > 0 {
            copy_both_ends::<1>(source, target, bytes);
            *target.add(bytes / 2) = *source.add(bytes / 2);
        }
    }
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

    use super::{OVERSHOOT, Out};

    const SAMPLE: &str = "aé€𝄞bcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-*/=";

    #[test]
    fn writes_what_a_string_would_at_every_length_and_capacity() {
        for piece in (0..=SAMPLE.len()).filter_map(|end| SAMPLE.get(..end)) {
            for spare in 0..=piece.len() + 1 {
                let mut text = String::with_capacity(1 + spare) + "<";
                let mut out = Out::new(&mut text);
                out.text_after("", piece);
                out.with_text(|text| text.push('|'));
                out.literal(piece);
                assert_eq!(out.position(), 2 + 2 * piece.len());
                out.finish();
                assert_eq!(text, format!("<{piece}|{piece}"));
            }
        }
    }

    #[test]
    fn writes_a_piece_and_a_value_only_where_there_is_room() {
        let template = SAMPLE.rsplit('𝄞').next().unwrap().repeat(2);
        let last = template.len();
        for length in 0..=70 {
            for (start, end) in [(3, 3 + length), (last - length, last)] {
                let value = &template[9..9 + (70 - length)];
                for (room, fits) in [(70 + OVERSHOOT, true), (69 + OVERSHOOT, false)] {
                    let mut text = String::with_capacity(1 + room) + "<";
                    let mut out = Out::new(&mut text);
                    // SAFETY: the template is ASCII, and both ends are within it.
                    assert_eq!(unsafe { out.try_piece(&template, (start, end), value) }, fits);
                    out.finish();
                    let written = ["<", &template[start..end], value];
                    assert_eq!(text, if fits { written.concat() } else { "<".into() });
                }
            }
        }
    }

    #[test]
    fn writes_integers_as_std_does() {
        let (mut text, mut expected) = (String::new(), String::new());
        let mut out = Out::new(&mut text);
        let powers = (4..19).flat_map(|power| [-1, 0, 1, 305].map(|near| 10i64.pow(power) + near));
        for int in (-11..20_011).chain(powers).chain([i64::MIN, i64::MAX, 1 << 32]) {
            out.integer_after(" ", int);
            expected += &format!(" {int}");
        }
        out.finish();
        assert_eq!(text, expected);
    }

    #[test]
    fn stays_sound_after_a_panic_that_freed_the_buffer() {
        let mut text = String::with_capacity(64);
        let mut out = Out::new(&mut text);
        out.literal("lost");
        let replace_and_panic = |text: &mut String| {
            *text = String::new();
            panic!("on purpose")
        };
        assert!(catch_unwind(AssertUnwindSafe(|| out.with_text(replace_and_panic))).is_err());
        out.text_after("ke", "pt");
        out.finish();
        assert_eq!(text, "kept");
    }
}
