//! Mistakes as the passes collect them, before their lines are worked out.

use super::kind::DiagnosticKind;
use crate::base::source::Span;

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
