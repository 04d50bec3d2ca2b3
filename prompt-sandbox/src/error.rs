//! Why a call failed. The doc comments here are those of the OpenAPI document.

use serde::Serialize;
use typed_prompt::{DynamicError, FitError, ValidationError};
use utoipa::ToSchema;

use crate::diagnostic::Diagnostic;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The class of an error. Later versions may add more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    Unauthenticated,
    Forbidden,
    Locked,
    UnknownType,
    NotFound,
    InvalidBody,
    InvalidData,
    BadRequest,
    Conflict,
    TooLarge,
    Busy,
    Unavailable,
    Damaged,
    NoModel,
    ModelFailed,
}

/// What went wrong and how to fix it.
#[derive(Debug, Serialize, ToSchema)]
pub struct Error {
    pub code: Code,
    pub message: String,
    /// Every mistake in a refused template.
    pub diagnostics: Vec<Diagnostic>,
    /// Every mistake in refused preview data.
    pub mistakes: Vec<Mistake>,
}

/// A place where data does not fit the prompt's fields.
#[derive(Debug, Serialize, ToSchema)]
pub struct Mistake {
    pub path: String,
    pub message: String,
    pub help: String,
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), diagnostics: Vec::new(), mistakes: Vec::new() }
    }

    pub fn bad_request(message: impl Into<String>) -> Self {
        Self::new(Code::BadRequest, message)
    }

    pub fn invalid_body(diagnostics: Vec<Diagnostic>) -> Self {
        let first = diagnostics.first().map_or(String::new(), |first| {
            format!(" at line {}, column {}: {}", first.line, first.column, first.message)
        });
        let message = format!("the template was refused{first}");
        Self { diagnostics, ..Self::new(Code::InvalidBody, message) }
    }

    pub fn unknown_type(error: &ValidationError) -> Self {
        let diagnostics = Diagnostic::errors(error.diagnostics());
        let message = diagnostics.first().map_or(String::new(), Diagnostic::in_words);
        Self { diagnostics, ..Self::new(Code::UnknownType, message) }
    }

    /// The cause goes to the log only: it may name hosts, files and tables.
    pub fn unavailable(cause: &dyn std::fmt::Display) -> Self {
        tracing::error!(%cause, "a call to the prompt studio failed");
        let message = "the prompts are unavailable; try again, or ask an operator to read the log";
        Self::new(Code::Unavailable, message)
    }
}

impl From<ValidationError> for Error {
    fn from(error: ValidationError) -> Self {
        Self::invalid_body(Diagnostic::errors(error.diagnostics()))
    }
}

impl From<DynamicError> for Error {
    fn from(error: DynamicError) -> Self {
        match error {
            DynamicError::Render(error) => {
                // The library's advice is to raise the limit, which a preview's author cannot do.
                let help = "look for a loop or a text that runs away, or preview with less data";
                let mut found = Diagnostic::errors(std::slice::from_ref(error.diagnostic()));
                found.iter_mut().for_each(|found| found.help = Some(help.to_owned()));
                Self::invalid_body(found)
            }
            DynamicError::Data(error) => {
                let mistakes = error.mistakes().iter().map(|mistake| Mistake {
                    path: mistake.path().to_owned(),
                    message: mistake.message().to_owned(),
                    help: mistake.help().to_owned(),
                });
                let message = "the data does not fit the prompt's fields; fix each mistake listed";
                Self { mistakes: mistakes.collect(), ..Self::new(Code::InvalidData, message) }
            }
            DynamicError::OverBudget(FitError::OverBudget { needed, budget, .. }) => {
                let message = format!(
                    "it needs at least {needed} tokens, and the budget is {budget}; raise the \
                     budget, or shorten the template"
                );
                Self::new(Code::InvalidData, message)
            }
            other => Self::new(Code::InvalidData, other.to_string()),
        }
    }
}
