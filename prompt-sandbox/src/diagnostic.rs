//! Diagnostics as JSON. The doc comments here are those of the OpenAPI document.

use serde::Serialize;
use utoipa::ToSchema;

/// An error or a warning about a template.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Diagnostic {
    /// The class, such as `syntax_error` or `unauthorized_variable`.
    pub kind: &'static str,
    /// `error` or `warning`.
    pub severity: &'static str,
    /// From 1.
    pub line: usize,
    /// From 1, in Unicode scalar values.
    pub column: usize,
    /// How many of them are at fault; 0 for the whole template.
    pub length: usize,
    /// The partial that the line is in; null for the template itself.
    pub partial: Option<String>,
    pub message: String,
    /// How to fix it.
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn errors(found: &[typed_prompt::Diagnostic]) -> Vec<Self> {
        found.iter().map(|one| Self::new(one, "error")).collect()
    }

    pub fn warnings(found: &[typed_prompt::Diagnostic]) -> Vec<Self> {
        found.iter().map(|one| Self::new(one, "warning")).collect()
    }

    fn new(found: &typed_prompt::Diagnostic, severity: &'static str) -> Self {
        Self {
            kind: found.kind().as_str(),
            severity,
            line: found.line(),
            column: found.column(),
            length: found.length(),
            partial: found.partial().map(str::to_owned),
            message: found.message().to_owned(),
            help: found.help().map(str::to_owned),
        }
    }

    /// A syntax error that the studio finds itself.
    pub fn syntax(line: usize, length: usize, message: &str, help: &str) -> Self {
        Self {
            kind: typed_prompt::DiagnosticKind::SyntaxError.as_str(),
            severity: "error",
            line,
            column: 1,
            length,
            partial: None,
            message: message.to_owned(),
            help: Some(help.to_owned()),
        }
    }

    pub fn in_words(&self) -> String {
        match &self.help {
            Some(help) => format!("{}; {help}", self.message),
            None => self.message.clone(),
        }
    }
}
