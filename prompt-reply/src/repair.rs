//! What the parser changed in order to read a reply.

use std::fmt;

use crate::place::Place;

/// One departure from plain JSON of the expected type, which the parser read all the same.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repair {
    pub(crate) kind: RepairKind,
    pub(crate) place: Place,
}

/// What a [`Repair`] did. It displays as a phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RepairKind {
    /// Skipped prose or a code fence round the answer.
    SurroundingText,
    /// Skipped a block such as `<think>`.
    Reasoning,
    /// Skipped a comment.
    Comment,
    /// Skipped a comma before a closing bracket.
    TrailingComma,
    /// Supplied a comma between two entries.
    MissingComma,
    /// Read a key or text that has no quotes.
    Unquoted,
    /// Read text in single, curly or triple quotes, or in backticks.
    OtherQuotes,
    /// Kept a raw line break or other control character inside text.
    RawControl,
    /// Kept a quote that is not escaped inside text.
    StrayQuote,
    /// Kept a backslash that starts no escape.
    StrayBackslash,
    /// Read a tuple, or a literal such as `True` or `None`.
    PythonLiteral,
    /// Matched a key that differs in case, accents or separators.
    KeySpelling,
    /// Matched a name that differs in case, accents or separators.
    NameSpelling,
    /// Took a name, boolean or number from a sentence.
    FromSentence,
    /// Read a number, boolean or null that was written another way, such as in quotes.
    Converted,
    /// Read a number or boolean as text.
    AsText,
    /// Put a value into the list or struct that was expected.
    Wrapped,
    /// Took the only value out of a list or object.
    Unwrapped,
    /// Ignored a key that is not in the schema.
    UnknownKey,
    /// Read null as the absence of a field that may be left out.
    NullAsAbsent,
    /// Read a key or an answer once that was given again with the same value.
    Repeated,
}

impl Repair {
    pub(crate) fn at(offset: usize, kind: RepairKind) -> Self {
        Self { kind, place: Place::at(offset) }
    }

    /// What was done.
    pub fn kind(&self) -> RepairKind {
        self.kind
    }

    /// The value concerned, like `steps[2].path`. It is empty for the whole answer, for a repair
    /// of syntax, and after the first thousand repairs.
    pub fn path(&self) -> &str {
        &self.place.path
    }

    /// The line of the reply, from 1.
    pub fn line(&self) -> usize {
        self.place.line
    }

    /// The column, in characters from 1.
    pub fn column(&self) -> usize {
        self.place.column
    }
}

impl fmt::Display for Repair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.kind)
    }
}

impl fmt::Display for RepairKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::SurroundingText => "skipped text round the answer",
            Self::Reasoning => "skipped a reasoning block",
            Self::Comment => "skipped a comment",
            Self::TrailingComma => "skipped a trailing comma",
            Self::MissingComma => "supplied a missing comma",
            Self::Unquoted => "read text without quotes",
            Self::OtherQuotes => "read text in quotes that JSON lacks",
            Self::RawControl => "kept a raw line break or control character in text",
            Self::StrayQuote => "kept an unescaped quote in text",
            Self::StrayBackslash => "kept a backslash that starts no escape",
            Self::PythonLiteral => "read a Python literal",
            Self::KeySpelling => "matched a key in another spelling",
            Self::NameSpelling => "matched a name in another spelling",
            Self::FromSentence => "took the value from a sentence",
            Self::Converted => "converted a value that was written another way",
            Self::AsText => "read a number or boolean as text",
            Self::Wrapped => "put a value into the expected list or object",
            Self::Unwrapped => "took the only value out of a list or object",
            Self::UnknownKey => "ignored a key that is not in the schema",
            Self::NullAsAbsent => "read null as a field left out",
            Self::Repeated => "read a repeated value once",
        })
    }
}
