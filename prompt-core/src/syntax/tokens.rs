//! A template as tags and their tokens, however unfinished it is.

use std::ops::Range;

use crate::base::diagnostic::MAX_DIAGNOSTICS;

/// What a token is, as far as its text and its neighbours tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum TokenKind {
    /// A delimiter, a bracket or an operator.
    Punctuation,
    Keyword,
    Function,
    Field,
    Variable,
    String,
    /// Also a boolean, `nil` and `none`.
    Number,
    Comment,
}

/// A token, with its bytes in the text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Token {
    pub kind: TokenKind,
    pub range: Range<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    Closed,
    /// It is closed, but its tokens stop at a fault.
    Faulty,
    Unclosed,
    Comment,
}

pub(crate) struct Tag {
    pub range: Range<usize>,
    pub ending: Ending,
    /// Its part of [`Scan::tokens`], which has no delimiters.
    pub tokens: Range<usize>,
}

#[derive(Default)]
pub(crate) struct Scan {
    pub tags: Vec<Tag>,
    pub tokens: Vec<Token>,
    faults: usize,
}

impl Scan {
    pub fn tokens_of(&self, tag: &Tag) -> &[Token] {
        &self.tokens[tag.tokens.clone()]
    }

    /// Whether to read on. A lexer can run to the end of the text for each fault, so like the
    /// parsers this gives up after many.
    pub(super) fn goes_on(&self) -> bool {
        self.faults < MAX_DIAGNOSTICS
    }

    /// Ends the tag that has the tokens since the last one.
    pub(super) fn end_tag(&mut self, range: Range<usize>, ending: Ending) {
        self.faults += usize::from(matches!(ending, Ending::Faulty | Ending::Unclosed));
        let first = self.tags.last().map_or(0, |last| last.tokens.end);
        let inside = self.tokens[first..].partition_point(|token| token.range.end <= range.end);
        self.tokens.truncate(first + inside);
        self.tags.push(Tag { range, ending, tokens: first..first + inside });
    }

    /// Ends a tag that nothing closes before `next`, and returns where. It is taken to be one line,
    /// unless it is being typed at the end of the text.
    pub(super) fn end_unclosed(&mut self, text: &str, start: usize, next: usize) -> usize {
        let read = self.tokens.last().map_or(start, |last| last.range.end.max(start));
        let is_typed = next == text.len() && !text[read..].contains('\n');
        let line = text[start..next].find('\n').filter(|_| !is_typed);
        let end = line.map_or(next, |length| start + length);
        self.end_tag(start..end, Ending::Unclosed);
        end
    }
}
