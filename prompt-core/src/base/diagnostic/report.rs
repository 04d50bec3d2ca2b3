//! Diagnostics and errors as users get them.

use std::fmt;

use super::kind::DiagnosticKind;
use super::locate::{Locator, Place};
use super::problem::Problem;
use super::quote::{harmless, quoted};
use crate::base::source::File;

/// One error or warning. It displays with an excerpt and a caret.
#[derive(Clone, PartialEq, Eq)]
pub struct Diagnostic {
    kind: DiagnosticKind,
    message: String,
    help: String,
    place: Place,
}

impl Locator<'_> {
    pub fn diagnostic(&mut self, problem: Problem) -> Diagnostic {
        let place = match problem.span {
            Some(span) => self.place(span, problem.via),
            None => self.whole(),
        };
        let (message, help) = (harmless(problem.message), harmless(problem.help));
        Diagnostic { kind: problem.kind, message, help, place }
    }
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

    /// The bytes that it holds on the heap.
    #[doc(hidden)]
    pub fn __heap_bytes(&self) -> usize {
        let texts = [&self.message, &self.help, &self.place.excerpt];
        texts.into_iter().chain(&self.place.partial).map(String::capacity).sum()
    }

    /// The display without its leading `error: `, which the compiler adds.
    #[doc(hidden)]
    pub fn for_compiler(&self) -> String {
        format!("{}\n{}= help: {}", self.message, self.place.excerpt, self.help)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = if self.kind.__is_warning() { "warning" } else { "error" };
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
