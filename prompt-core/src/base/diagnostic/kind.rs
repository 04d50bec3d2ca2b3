//! The classes of diagnostics.

use std::fmt;

/// The class of a [`Diagnostic`](super::Diagnostic).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DiagnosticKind {
    /// The body is blank.
    EmptyTemplate,
    /// Bad syntax or encoding, an unknown function or `$variable`, or an unsupported construct.
    SyntaxError,
    /// A name that is no field, at any depth.
    UnauthorizedVariable,
    /// A value is used as its type does not allow.
    VariableTypeMismatch,
    /// A `required` field does not reach the output.
    MissingVariable,
    /// The body is too large or too deeply nested.
    LimitExceeded,
    /// A render passed a limit.
    RenderingFailed,
    /// No prompt has that name.
    UnknownType,
    /// A warning: the default template uses a field that the override does not.
    UnusedVariable,
    /// A warning: the override loses roles, cache marks or partials of the default template, or
    /// prints a `required` field less surely.
    WeakenedPrompt,
    /// A warning: text looks like a tag and is none, or opens a comment by accident.
    SuspiciousText,
}

impl DiagnosticKind {
    /// The stable name, such as `syntax_error`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::EmptyTemplate => "empty_template",
            Self::SyntaxError => "syntax_error",
            Self::UnauthorizedVariable => "unauthorized_variable",
            Self::VariableTypeMismatch => "variable_type_mismatch",
            Self::MissingVariable => "missing_variable",
            Self::LimitExceeded => "limit_exceeded",
            Self::RenderingFailed => "rendering_failed",
            Self::UnknownType => "unknown_type",
            Self::UnusedVariable => "unused_variable",
            Self::WeakenedPrompt => "weakened_prompt",
            Self::SuspiciousText => "suspicious_text",
        }
    }

    #[doc(hidden)]
    pub fn __is_warning(self) -> bool {
        matches!(self, Self::UnusedVariable | Self::WeakenedPrompt | Self::SuspiciousText)
    }
}

impl fmt::Display for DiagnosticKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
