//! Mistakes as the passes collect them, before their lines are worked out.

use super::kind::DiagnosticKind;
use super::quote::quoted;
use crate::base::source::{Name, Span};

/// No more diagnostics than this are reported for one template.
pub(crate) const MAX_DIAGNOSTICS: usize = 100;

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

    pub fn suspicious(span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { kind: DiagnosticKind::SuspiciousText, ..Self::syntax(span, message, help) }
    }

    /// `name` is no attribute of `owner`.
    pub fn no_field(owner: &str, name: Name<'_>, help: String) -> Self {
        let problem =
            Self::syntax(name.span, format!("{owner} has no `{}`", quoted(name.text)), help);
        Self { kind: DiagnosticKind::UnauthorizedVariable, ..problem }
    }

    pub fn unclosed_tag(span: Span, close: &str) -> Self {
        Self::syntax(span, "the tag is never closed", format!("end it with `{close}`"))
    }

    /// `end` is the tag that would close the block.
    pub fn unclosed_block(span: Span, keyword: &str, end: &str) -> Self {
        let help = format!("add `{end}` where it should stop");
        Self::syntax(span, format!("this `{keyword}` is never closed"), help)
    }

    pub fn stray(span: Span, keyword: &str, help: &str) -> Self {
        Self::syntax(span, format!("this `{keyword}` belongs to no block"), help)
    }

    pub fn too_deep(span: Span, what: &str, limit: usize) -> Self {
        let message = format!("{what} are nested more than {limit} deep");
        Self::limit(span, message, "flatten the template, or keep a part in a variable")
    }
}

/// The problems of one pass over a template.
#[derive(Default)]
pub(crate) struct Problems {
    pub list: Vec<Problem>,
    /// A limit was passed, or there are enough problems, so the pass skips the rest.
    pub is_stopped: bool,
}

impl Problems {
    pub fn report(&mut self, problem: Problem) {
        if !self.is_stopped {
            self.list.push(problem);
            self.is_stopped = self.list.len() >= MAX_DIAGNOSTICS;
        }
    }

    /// Reports a passed limit and gives up on the rest.
    pub fn stop(&mut self, problem: Problem) {
        self.report(problem);
        self.is_stopped = true;
    }
}
