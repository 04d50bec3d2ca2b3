//! Building a text within the budget.

use std::fmt::{self, Write};

use super::budget::Budget;

/// A text under construction, which refuses to grow past the budget.
pub(crate) struct TextBuilder<'a> {
    pub(super) text: String,
    pub budget: &'a Budget,
}

/// Turns a refusal of the budget into the error that stops a writer.
#[inline]
pub(crate) fn go_on(is_granted: bool) -> fmt::Result {
    if is_granted { Ok(()) } else { Err(fmt::Error) }
}

impl TextBuilder<'_> {
    #[inline]
    fn make_room(&mut self, bytes: usize) -> fmt::Result {
        go_on(self.budget.reserve(bytes))?;
        let length = self.text.len();
        if self.text.capacity() - length >= bytes {
            return Ok(());
        }
        let max = (length + bytes).saturating_add(self.budget.bytes_left());
        go_on(self.budget.grow(&mut self.text, 0, bytes, max))
    }

    /// Writes `piece` `count` times, or nothing if that would pass the budget.
    #[inline]
    pub fn repeat(&mut self, piece: &str, count: usize) -> fmt::Result {
        let (start, total) = (self.text.len(), piece.len().saturating_mul(count));
        if total > 0 {
            self.make_room(total)?;
            self.text.push_str(piece);
            while let written = self.text.len() - start
                && written < total
            {
                self.text.extend_from_within(start..start + written.min(total - written));
            }
        }
        Ok(())
    }

    /// Writes `piece`, and lends the copy to be changed in place.
    #[inline]
    pub fn write_mut(&mut self, piece: &str) -> Result<&mut str, fmt::Error> {
        let start = self.text.len();
        self.write_str(piece)?;
        Ok(&mut self.text[start..])
    }

    /// Writes `prefix`, and then `number` as so many of the sixteen `digits`.
    #[inline]
    pub fn hex(&mut self, prefix: &str, number: u32, width: u32, digits: &[u8; 16]) -> fmt::Result {
        self.make_room(prefix.len() + width as usize)?;
        self.text.push_str(prefix);
        for place in (0..width).rev() {
            self.text.push(char::from(digits[(number >> (4 * place)) as usize & 15]));
        }
        Ok(())
    }

    /// Writes `text`, with each character that starts with a special byte passed through `escape`
    /// at the cost of a step. Either all bytes outside ASCII are special, or none.
    #[inline]
    pub fn escaped(
        &mut self,
        mut text: &str,
        is_special: impl Fn(u8) -> bool,
        escape: impl Fn(&mut Self, char) -> fmt::Result,
    ) -> fmt::Result {
        while let Some(at) = text.bytes().position(&is_special) {
            go_on(self.budget.charge(1))?;
            if at > 0 {
                self.write_str(&text[..at])?;
            }
            let mut rest = text[at..].chars();
            rest.next().map_or(Ok(()), |c| escape(self, c))?;
            text = rest.as_str();
        }
        self.write_str(text)
    }
}

pub(crate) const LOWER_HEX: &[u8; 16] = b"0123456789abcdef";
pub(crate) const UPPER_HEX: &[u8; 16] = b"0123456789ABCDEF";

impl Write for TextBuilder<'_> {
    #[inline]
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        self.make_room(piece.len()).map(|()| self.text.push_str(piece))
    }

    #[inline]
    fn write_char(&mut self, c: char) -> fmt::Result {
        self.make_room(c.len_utf8()).map(|()| self.text.push(c))
    }
}
