//! From byte spans to lines, columns and excerpts.

use std::fmt::Write;

use super::quote::{harmless, visible};
use crate::base::source::{File, Span};

/// How many characters of a long line are shown on each side of the fault.
const CONTEXT: usize = 70;

/// A position, with the lines that show it.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Place {
    pub partial: Option<String>,
    pub line: usize,
    pub column: usize,
    pub length: usize,
    /// The `-->` line and the excerpt, ending in the margin of a further `= help:` line.
    pub excerpt: String,
}

/// Finds positions. Asked in the order of the text, it reads each file once.
pub(crate) struct Locator<'f> {
    files: &'f [File<'f>],
    last: Position,
    last_via: Position,
}

#[derive(Clone, Copy)]
struct Position {
    file: u32,
    offset: usize,
    line: usize,
    column: usize,
}

impl Position {
    const START: Self = Self { file: 0, offset: 0, line: 1, column: 1 };

    fn move_to(&mut self, span: Span, text: &str) {
        let offset = text.floor_char_boundary(span.start as usize);
        if span.file != self.file || offset < self.offset {
            *self = Self { file: span.file, ..Self::START };
        }
        let mut passed = &text[self.offset..offset];
        if let Some(newline) = memchr::memrchr(b'\n', passed.as_bytes()) {
            self.line += memchr::memchr_iter(b'\n', passed.as_bytes()).count();
            self.column = 1;
            passed = &passed[newline + 1..];
        }
        self.column += passed.chars().count();
        self.offset = offset;
    }
}

impl<'f> Locator<'f> {
    pub fn new(files: &'f [File<'f>]) -> Self {
        Self { files, last: Position::START, last_via: Position::START }
    }

    /// The place of a finding about the whole template.
    pub(super) fn whole(&self) -> Place {
        let excerpt = format!("  --> {}:1:1\n   ", harmless(self.files[0].label.into()));
        Place { partial: None, line: 1, column: 1, length: 0, excerpt }
    }

    pub fn place(&mut self, span: Span, via: Option<Span>) -> Place {
        let File { label, text, .. } = self.files[span.file as usize];
        self.last.move_to(span, text);
        let Position { offset, line, column, .. } = self.last;

        let mut before: Vec<char> =
            text[..offset].chars().rev().take(CONTEXT.min(column - 1)).map(visible).collect();
        if column - 1 > CONTEXT {
            before.push('…');
        }
        before.reverse();
        let mut rest_of_line = text[offset..].char_indices().take_while(|&(_, c)| c != '\n');
        let is_at_fault = |at: usize| offset + at < span.end as usize;
        let length = rest_of_line.clone().take_while(|&(at, _)| is_at_fault(at)).count();
        let (mut after, mut carets) = (String::new(), 0);
        for (at, c) in rest_of_line.by_ref().take(2 * CONTEXT) {
            after.push(visible(c));
            if is_at_fault(at) {
                carets += width(c);
            }
        }
        if rest_of_line.next().is_some() {
            after.push('…');
        }

        let digits = line.to_string().len().max(2);
        let margin = " ".repeat(digits);
        let indent = " ".repeat(before.iter().copied().map(width).sum());
        let shown = String::from_iter(before) + &after;
        let mut excerpt = format!(
            "{margin}--> {}:{line}:{column}\n{margin} |\n{line:>digits$} | {}\n\
             {margin} | {indent}{}\n{margin} ",
            harmless(label.into()),
            shown.trim_end(),
            "^".repeat(carets.max(1)),
        );
        if let Some(via) = via {
            let File { label, text, .. } = self.files[via.file as usize];
            self.last_via.move_to(via, text);
            let Position { line, column, .. } = self.last_via;
            let label = harmless(label.into());
            let _ = write!(excerpt, "= note: used from {label}:{line}:{column}\n{margin} ");
        }
        let partial = (span.file != 0).then(|| label.to_owned());
        Place { partial, line, column, length: length.max(1), excerpt }
    }
}

/// Terminal cells, closely enough to put a caret under the right word.
fn width(c: char) -> usize {
    match c as u32 {
        0x300..=0x36F | 0x200B..=0x200F | 0xFE00..=0xFE0F => 0,
        0x1100..=0x115F | 0x2E80..=0xA4CF | 0xAC00..=0xD7A3 | 0xF900..=0xFAFF => 2,
        0xFF00..=0xFF60 | 0x1F300..=0x1FAFF | 0x20000..=0x3FFFD => 2,
        _ => 1,
    }
}
