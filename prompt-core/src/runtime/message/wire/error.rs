//! Why messages could not be read or written.

use std::fmt;

/// Messages that are malformed, or that a provider's shape cannot express.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HistoryError {
    path: String,
    message: String,
}

impl HistoryError {
    #[doc(hidden)]
    pub fn __new(path: impl Into<String>, message: impl fmt::Display) -> Self {
        Self { path: path.into(), message: message.to_string() }
    }

    /// Where the mistake is, such as `messages[2].content[0].type`. It is empty for the whole.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for HistoryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(f, "{}: ", self.path)?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for HistoryError {}

pub(super) type Read<T> = Result<T, HistoryError>;

/// A writer says what is wrong, and its caller knows where.
pub(super) type Written<T> = Result<T, String>;
