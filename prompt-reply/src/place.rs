//! Where in a reply something is, and how messages quote it.

use std::fmt;

/// A byte offset, the path of the value there if known, and the line and column once located.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub offset: usize,
    pub path: String,
    pub line: usize,
    pub column: usize,
}

impl Place {
    pub fn at(offset: usize) -> Self {
        Self { offset, ..Self::default() }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)?;
        if self.path.is_empty() { Ok(()) } else { write!(f, ", at `{}`", self.path) }
    }
}

/// Sets the lines and columns, in one pass. The places must be in the order of their offsets.
pub fn locate<'a>(text: &str, places: impl Iterator<Item = &'a mut Place>) {
    let (mut offset, mut line, mut column) = (0, 1, 1);
    for place in places {
        let mut passed = &text.as_bytes()[offset..place.offset];
        while let Some(end) = memchr::memchr(b'\n', passed) {
            (line, column, passed) = (line + 1, 1, &passed[end + 1..]);
        }
        let continues_character = |byte: &&u8| (0x80..0xC0).contains(*byte);
        let extra =
            if passed.is_ascii() { 0 } else { passed.iter().filter(continues_character).count() };
        column += passed.len() - extra;
        (offset, place.line, place.column) = (place.offset, line, column);
    }
}

/// The start of a text, on one line.
pub fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 40;
    let mut chars = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let start = String::from_iter(chars.by_ref().take(MAX_CHARS));
    if chars.next().is_some() { start + "…" } else { start }
}
