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
        for &byte in &text.as_bytes()[offset..place.offset] {
            match byte {
                b'\n' => (line, column) = (line + 1, 1),
                // These continue a character.
                0x80..0xC0 => {}
                _ => column += 1,
            }
        }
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
