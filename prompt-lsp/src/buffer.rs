//! A text as the editor service takes it, and the protocol's positions in it.

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// The open files, by their canonical paths.
pub type Buffers = HashMap<PathBuf, Buffer>;

#[derive(Clone, Copy, Default, Deserialize, Serialize)]
pub struct Position {
    pub line: usize,
    /// In UTF-16 units.
    pub character: usize,
}

#[derive(Clone, Copy, Default, Deserialize, Serialize)]
pub struct Span {
    pub start: Position,
    pub end: Position,
}

pub struct Buffer {
    /// With LF line ends and no byte order mark.
    pub text: String,
    /// The client counts a byte order mark as a character of the first line.
    has_mark: bool,
    line_starts: Vec<usize>,
}

impl Buffer {
    pub fn new(raw: &str) -> Self {
        let bare = raw.strip_prefix('\u{feff}');
        let text = bare.unwrap_or(raw).replace("\r\n", "\n").replace('\r', "\n");
        let later = text.match_indices('\n').map(|(at, _)| at + 1);
        Self { line_starts: [0].into_iter().chain(later).collect(), has_mark: bare.is_some(), text }
    }

    fn hidden_units(&self, line: usize) -> usize {
        usize::from(self.has_mark && line == 0)
    }

    /// A position past the end of its line means that end, as the protocol says.
    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let Some(&start) = self.line_starts.get(line) else { return self.text.len() };
        let mut units = self.hidden_units(line);
        let found = self.text[start..].find(|c: char| {
            units += c.len_utf16();
            c == '\n' || units > character
        });
        found.map_or(self.text.len(), |length| start + length)
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
        let units = self.text[self.line_starts[line]..offset].encode_utf16().count();
        Position { line, character: units + self.hidden_units(line) }
    }

    pub fn span(&self, range: &Range<usize>) -> Span {
        Span { start: self.position(range.start), end: self.position(range.end) }
    }
}
