//! What was found among overrides and not simply used.

use std::fmt;

use super::Layer;
use crate::Diagnostic;

/// The class of a [`Notice`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NoticeKind {
    /// The body does not pass the check.
    Invalid,
    /// The file, folder or custom source cannot be read.
    Unreadable,
    /// The prompt's `overrides` attribute does not let this layer replace it.
    Forbidden,
    /// One source has two overrides for one prompt.
    Conflict,
    /// The file, variable or row names no prompt; or the file has another extension, or is in a
    /// subfolder.
    UnknownPrompt,
    /// A stored override is in use, but the default or published text that it was edited from has
    /// changed since.
    Outdated,
    /// A folder cannot be watched, so changes in it wait for `reload()`.
    Unwatched,
    /// No prompt has the variant that was asked for, so all use their plain text.
    UnknownVariant,
}

impl NoticeKind {
    /// The stable name, such as `unknown_prompt`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Invalid => "invalid",
            Self::Unreadable => "unreadable",
            Self::Forbidden => "forbidden",
            Self::Conflict => "conflict",
            Self::UnknownPrompt => "unknown_prompt",
            Self::Outdated => "outdated",
            Self::Unwatched => "unwatched",
            Self::UnknownVariant => "unknown_variant",
        }
    }

    fn fails_start_up(self) -> bool {
        matches!(self, Self::Invalid | Self::Unreadable | Self::Forbidden | Self::Conflict)
    }
}

/// Something about one override that its owner should know. It displays with its diagnostics.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub(super) kind: NoticeKind,
    pub(super) layer: Layer,
    pub(super) prompt: Option<String>,
    pub(super) location: String,
    pub(super) message: String,
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl Notice {
    pub(super) fn new(kind: NoticeKind, layer: Layer, location: &str, message: String) -> Self {
        Self {
            kind,
            layer,
            prompt: None,
            location: location.to_owned(),
            message,
            diagnostics: Vec::new(),
        }
    }

    #[doc(hidden)]
    pub fn __for_row(
        kind: NoticeKind,
        layer: Layer,
        prompt: &str,
        message: String,
        diagnostics: Vec<Diagnostic>,
    ) -> Self {
        Self {
            prompt: Some(prompt.to_owned()),
            diagnostics,
            ..Self::new(kind, layer, prompt, message)
        }
    }

    /// The class.
    pub fn kind(&self) -> NoticeKind {
        self.kind
    }

    /// The layer that the override is in.
    pub fn layer(&self) -> Layer {
        self.layer
    }

    /// The name of the prompt, if one is known.
    pub fn prompt(&self) -> Option<&str> {
        self.prompt.as_deref()
    }

    /// The path of the file, the name of the variable, or the name in the row.
    pub fn location(&self) -> &str {
        &self.location
    }

    /// What is wrong, and what to do.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The mistakes in an invalid body.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.location, self.message)?;
        self.diagnostics.iter().try_for_each(|diagnostic| write!(f, "\n{diagnostic}"))
    }
}

/// Why [`Overrides`](crate::Overrides) could not be built. `Display` and `Debug` show every fault.
#[derive(Clone, PartialEq, Eq)]
pub struct OverridesError {
    notices: Vec<Notice>,
}

impl OverridesError {
    pub(super) fn of(notices: &[Notice]) -> Option<Self> {
        let notices =
            Vec::from_iter(notices.iter().filter(|notice| notice.kind.fails_start_up()).cloned());
        (!notices.is_empty()).then_some(Self { notices })
    }

    /// One for each override at fault. Never empty.
    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    /// The mistakes in all the invalid bodies.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.notices.iter().flat_map(Notice::diagnostics)
    }
}

impl fmt::Display for OverridesError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.notices.iter().map(Notice::to_string)).join("\n\n"))
    }
}

impl fmt::Debug for OverridesError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for OverridesError {}
