//! What is wrong with a template, where, and how to fix it.

mod locate;

use std::fmt;

pub(crate) use locate::Locator;
pub use locate::visible;

use crate::base::source::{File, Span};

/// No more diagnostics than this are reported for one template.
pub(crate) const MOST_DIAGNOSTICS: usize = 100;

/// The class of a [`Diagnostic`].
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
        }
    }
}

impl fmt::Display for DiagnosticKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// One error or warning. It displays with an excerpt and a caret.
#[derive(Clone, PartialEq, Eq)]
pub struct Diagnostic {
    kind: DiagnosticKind,
    message: String,
    help: String,
    place: Place,
}

/// A position, with the lines that show it.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Place {
    partial: Option<String>,
    line: usize,
    column: usize,
    length: usize,
    /// The `-->` line and the excerpt, ending in the margin of a further `= help:` line.
    pub excerpt: String,
}

impl Diagnostic {
    /// A finding about the whole of what `label` names.
    #[doc(hidden)]
    pub fn __whole(kind: DiagnosticKind, label: &str, message: String, help: String) -> Self {
        let files = [File { name: "", label: &quoted(label), text: "" }];
        Locator::new(&files).diagnostic(Problem::whole(kind, message, help))
    }

    /// The class.
    pub fn kind(&self) -> DiagnosticKind {
        self.kind
    }

    /// The line, from 1. A finding about the whole template is on line 1.
    pub fn line(&self) -> usize {
        self.place.line
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> usize {
        self.place.column
    }

    /// How many characters of the line are at fault; 0 for a finding about the whole template.
    pub fn length(&self) -> usize {
        self.place.length
    }

    /// The partial that the line is in, or `None` if it is in the body itself.
    pub fn partial(&self) -> Option<&str> {
        self.place.partial.as_deref()
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// How to fix it.
    pub fn help(&self) -> Option<&str> {
        (!self.help.is_empty()).then_some(&self.help)
    }

    /// The display without its leading `error: `, which the compiler adds.
    #[doc(hidden)]
    pub fn for_compiler(&self) -> String {
        format!("{}\n{}= help: {}", self.message, self.place.excerpt, self.help)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = if self.kind == DiagnosticKind::UnusedVariable { "warning" } else { "error" };
        write!(f, "{level}: {}", self.for_compiler())
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Diagnostic")
            .field("kind", &self.kind)
            .field("partial", &self.place.partial)
            .field("line", &self.place.line)
            .field("column", &self.place.column)
            .field("message", &self.message)
            .field("help", &self.help)
            .finish()
    }
}

/// A diagnostic before its position is worked out.
#[derive(Clone)]
pub(crate) struct Problem {
    pub kind: DiagnosticKind,
    /// `None` for a finding about the whole template.
    pub span: Option<Span>,
    /// The tag in the body that led here, if this is inside a partial, `define` or macro.
    pub via: Option<Span>,
    pub message: String,
    pub help: String,
}

impl Problem {
    pub fn whole(
        kind: DiagnosticKind,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        Self { kind, span: None, via: None, message: message.into(), help: help.into() }
    }

    pub fn syntax(span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { span: Some(span), ..Self::whole(DiagnosticKind::SyntaxError, message, help) }
    }

    pub fn mismatch(span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { kind: DiagnosticKind::VariableTypeMismatch, ..Self::syntax(span, message, help) }
    }

    pub fn limit(span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { kind: DiagnosticKind::LimitExceeded, ..Self::syntax(span, message, help) }
    }

    pub fn too_deep(span: Span, what: &str, limit: usize) -> Self {
        let message = format!("{what} are nested more than {limit} deep");
        Self::limit(span, message, "flatten the template, or keep a part in a variable")
    }
}

/// Template text made fit to quote in a message: one short line with no control characters.
pub fn quoted(text: &str) -> String {
    const MOST_CHARS: usize = 60;
    let mut chars = text.chars().map(visible);
    let mut short: String = chars.by_ref().take(MOST_CHARS).collect();
    if chars.next().is_some() {
        short.push('…');
    }
    short
}

/// Text without control characters. A name from a manifest or a schema can hold any.
pub fn harmless(text: String) -> String {
    if text.chars().all(|c| visible(c) == c) {
        return text;
    }
    text.chars().map(visible).collect()
}

/// Why a body was refused: every independent mistake in it, up to 100.
///
/// Both `Display` and `Debug` show each one with an excerpt and a caret.
#[derive(Clone, PartialEq, Eq)]
pub struct ValidationError {
    diagnostics: Vec<Diagnostic>,
}

impl ValidationError {
    #[doc(hidden)]
    pub fn __new(diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics }
    }

    /// The mistakes, in the order of the text. Never empty.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl fmt::Display for ValidationError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.diagnostics.iter().enumerate() {
            let gap = if index == 0 { "" } else { "\n\n" };
            write!(f, "{gap}{diagnostic}")?;
        }
        Ok(())
    }
}

// `unwrap` and `main` show `Debug`, and the excerpt is what their reader needs.
impl fmt::Debug for ValidationError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for ValidationError {}

/// An override passed its output or step limit, or a `Prompter` was given a prompt that is not in
/// its catalog. Nothing else can fail a render.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RenderError {
    diagnostic: Box<Diagnostic>,
}

impl RenderError {
    #[doc(hidden)]
    pub fn __new(diagnostic: Diagnostic) -> Self {
        Self { diagnostic: Box::new(diagnostic) }
    }

    /// [`DiagnosticKind::RenderingFailed`] or [`DiagnosticKind::UnknownType`].
    pub fn kind(&self) -> DiagnosticKind {
        self.diagnostic.kind
    }

    /// The cause; for a limit, with the tag that was running when it was passed.
    pub fn diagnostic(&self) -> &Diagnostic {
        &self.diagnostic
    }
}

impl fmt::Display for RenderError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostic.fmt(f)
    }
}

impl std::error::Error for RenderError {}
