//! Why a call failed.

use std::fmt;

use typed_prompt::ValidationError;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The URL names no SQLite or PostgreSQL database.
    InvalidUrl,
    /// The database is unreachable, busy or damaged, or refused a statement.
    Database,
    /// A newer version of this crate wrote the database.
    NewerFormat,
    /// An open that may not create or migrate the store's tables found that it would have to.
    NotAStore,
    /// The store was opened with [`Store::open_read_only`](crate::Store::open_read_only).
    ReadOnly,
    /// A user id, team id, author or prompt name is empty, over 255 bytes, or has a control character.
    InvalidId,
    /// The catalog has no prompt of that name. [`Error::validation`] suggests the nearest.
    UnknownPrompt,
    /// The prompt's `overrides` attribute does not let this layer replace it.
    Forbidden,
    /// The body failed the check or the dry run. [`Error::validation`] has every mistake.
    InvalidBody,
    /// The revision to restore is in a syntax that the prompt no longer uses.
    SyntaxChanged,
    /// The row is not as the [`Change`](crate::Change) expects: another change came first.
    Conflict,
    /// The revision to restore does not exist, or is a deletion.
    NoSuchRevision,
    /// The percentage is over 100, or the override to publish is one user's.
    InvalidRollout,
}

/// A failed call. Neither `Display` nor `Debug` shows the password of a URL.
pub struct Error {
    kind: ErrorKind,
    message: String,
    validation: Option<ValidationError>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), validation: None }
    }

    pub(crate) fn unknown_prompt(error: ValidationError) -> Self {
        let message = error.to_string();
        Self { kind: ErrorKind::UnknownPrompt, message, validation: Some(error) }
    }

    pub(crate) fn invalid_body(prompt: &str, not_done: &str, error: ValidationError) -> Self {
        let message = format!("the override of `{prompt}` was not {not_done}:\n{error}");
        Self { kind: ErrorKind::InvalidBody, message, validation: Some(error) }
    }

    /// The class.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The diagnostics of [`ErrorKind::InvalidBody`] and [`ErrorKind::UnknownPrompt`].
    pub fn validation(&self) -> Option<&ValidationError> {
        self.validation.as_ref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

// `unwrap` and `main` show `Debug`, and an escaped excerpt is unreadable.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {}", self.kind, self.message)
    }
}

impl std::error::Error for Error {}
