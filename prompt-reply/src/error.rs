//! Why a reply was refused, and why a schema cannot be used.

use std::error::Error;
use std::fmt;

use crate::place::Place;

/// Why a reply was refused. It has at least one [`Problem`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReplyError {
    pub(crate) problems: Vec<Problem>,
}

/// One thing that is wrong with a reply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub(crate) kind: ReplyErrorKind,
    pub(crate) place: Place,
    pub(crate) message: String,
}

/// The class of a [`Problem`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ReplyErrorKind {
    /// The reply holds nothing of the expected shape.
    NoAnswer,
    /// The reply ends inside its answer or its reasoning. The limit on tokens may be too low.
    CutShort,
    /// The answer is too damaged to have one reading.
    Syntax,
    /// There are two different answers or values, or one that may have been meant otherwise.
    Ambiguous,
    /// A required field is absent.
    Missing,
    /// A value is not of its type.
    Mismatch,
    /// A value is outside its bounds, or its type's `Deserialize` refused it.
    Invalid,
    /// The reply is too long, too deep or too costly to match.
    Limit,
    /// The type's own schema cannot be read. No reply can mend this.
    Schema,
}

impl ReplyError {
    pub(crate) fn new(kind: ReplyErrorKind, offset: usize, message: impl Into<String>) -> Self {
        Self { problems: vec![Problem { kind, place: Place::at(offset), message: message.into() }] }
    }

    /// The kind of the first problem.
    pub fn kind(&self) -> ReplyErrorKind {
        self.problems[0].kind
    }

    /// What is wrong, in the order of the reply, up to 20 problems.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// A message for the model, which asks it to mend just what is wrong.
    pub fn feedback(&self) -> String {
        let lines = self.problems.iter().map(|problem| match (problem.path(), problem.kind) {
            ("", ReplyErrorKind::Syntax) => format!("- {problem}\n"),
            ("", _) => format!("- {}\n", problem.message),
            (path, _) => format!("- `{path}`: {}\n", problem.message),
        });
        let request = match self.kind() {
            ReplyErrorKind::NoAnswer => "Reply with only the answer, in the format asked for.",
            ReplyErrorKind::CutShort => "Send the whole answer again, shorter if need be.",
            _ => "Send the whole answer again with only this corrected, and no other text.",
        };
        format!("Your reply could not be used:\n{}{request}", String::from_iter(lines))
    }
}

impl Problem {
    /// Its class.
    pub fn kind(&self) -> ReplyErrorKind {
        self.kind
    }

    /// What is wrong, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The value concerned, like `steps[2].path`; empty for the whole answer and for its syntax.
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

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.message)
    }
}

impl fmt::Display for ReplyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.problems.iter().map(Problem::to_string)).join("\n"))
    }
}

impl Error for ReplyError {}

/// A schema that cannot be read, or that a provider cannot express.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SchemaError {
    path: String,
    message: String,
}

impl SchemaError {
    pub(crate) fn new(path: &str, message: impl Into<String>) -> Self {
        Self { path: path.to_owned(), message: message.into() }
    }

    /// The field concerned, like `steps[].path`; empty for the whole type.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for SchemaError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path.as_str() {
            "" => f.write_str(&self.message),
            path => write!(f, "`{path}`: {}", self.message),
        }
    }
}

impl Error for SchemaError {}
