//! Places in a template's files.

/// A range of bytes in one of a template's files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Span {
    /// 0 for the body; partials follow.
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// Offsets fit because no file is larger than the largest body limit.
    pub fn new(file: u32, start: usize, end: usize) -> Self {
        Self { file, start: start as u32, end: end as u32 }
    }

    /// The smallest span that covers both, or `self` if they are in different files.
    pub fn to(self, other: Self) -> Self {
        if self.file != other.file {
            return self;
        }
        Self { start: self.start.min(other.start), end: self.end.max(other.end), ..self }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A name as a template wrote it.
#[derive(Clone, Copy)]
pub(crate) struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
}

/// The body or a partial.
#[derive(Clone, Copy)]
pub struct File<'a> {
    /// What templates call it: its path from the body's folder. Empty for the body.
    pub name: &'a str,
    /// What diagnostics call it.
    pub label: &'a str,
    /// The normalized text.
    pub text: &'a str,
}
