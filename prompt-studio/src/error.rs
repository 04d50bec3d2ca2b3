//! Why a call failed, in the one form that REST and GraphQL both report.

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use typed_prompt::{DynamicError, ValidationError};
use typed_prompt_store::ErrorKind;
use utoipa::ToSchema;

use crate::Privilege;
use crate::service::model::Diagnostic;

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
    #[cfg(feature = "sandbox")]
    Damaged,
    #[cfg(feature = "sandbox")]
    NoModel,
    #[cfg(feature = "sandbox")]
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
    #[serde(skip)]
    status: StatusCode,
}

/// A place where data does not fit the prompt's fields.
#[derive(Debug, Serialize, ToSchema)]
pub struct Mistake {
    pub path: String,
    pub message: String,
    pub help: String,
}

/// The body of every response that is not a success.
#[derive(Serialize, ToSchema)]
pub struct Failure {
    error: Error,
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        let status = match code {
            Code::Unauthenticated => StatusCode::UNAUTHORIZED,
            Code::Forbidden | Code::Locked => StatusCode::FORBIDDEN,
            Code::UnknownType | Code::NotFound => StatusCode::NOT_FOUND,
            Code::InvalidBody | Code::InvalidData => StatusCode::UNPROCESSABLE_ENTITY,
            Code::BadRequest => StatusCode::BAD_REQUEST,
            Code::Conflict => StatusCode::PRECONDITION_FAILED,
            Code::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Code::Busy => StatusCode::TOO_MANY_REQUESTS,
            Code::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
            #[cfg(feature = "sandbox")]
            Code::Damaged => StatusCode::UNPROCESSABLE_ENTITY,
            #[cfg(feature = "sandbox")]
            Code::NoModel => StatusCode::SERVICE_UNAVAILABLE,
            #[cfg(feature = "sandbox")]
            Code::ModelFailed => StatusCode::BAD_GATEWAY,
        };
        Self {
            code,
            message: message.into(),
            diagnostics: Vec::new(),
            mistakes: Vec::new(),
            status,
        }
    }

    pub fn with_status(self, status: StatusCode) -> Self {
        Self { status, ..self }
    }

    pub fn bad_request(message: impl Into<String>) -> Self {
        Self::new(Code::BadRequest, message)
    }

    pub fn lacks(privilege: Privilege) -> Self {
        let name = privilege.as_str();
        let message = format!("this needs the privilege `{name}`; ask an administrator for it");
        Self::new(Code::Forbidden, message)
    }

    pub fn locked(name: &str) -> Self {
        let message = format!("users may not override `{name}`; ask an operator for the change");
        Self::new(Code::Locked, message)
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

impl From<typed_prompt_store::Error> for Error {
    fn from(error: typed_prompt_store::Error) -> Self {
        let code = match (error.kind(), error.validation()) {
            (ErrorKind::InvalidBody, Some(refusal)) => return refusal.clone().into(),
            (ErrorKind::UnknownPrompt, Some(refusal)) => return Self::unknown_type(refusal),
            (ErrorKind::Forbidden, _) => Code::Locked,
            (ErrorKind::SyntaxChanged, _) => Code::InvalidBody,
            (ErrorKind::Conflict, _) => Code::Conflict,
            (ErrorKind::NoSuchRevision, _) => Code::NotFound,
            (ErrorKind::InvalidId, _) => Code::BadRequest,
            _ => return Self::unavailable(&error),
        };
        Self::new(code, error.to_string())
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
            other => Self::new(Code::InvalidData, other.to_string()),
        }
    }
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let advice = match self.code {
            Code::Unauthenticated => Some((header::WWW_AUTHENTICATE, "Bearer")),
            Code::Busy => Some((header::RETRY_AFTER, "1")),
            _ => None,
        };
        let mut response = (self.status, Json(Failure { error: self })).into_response();
        let advice = advice.map(|(name, value)| (name, HeaderValue::from_static(value)));
        response.headers_mut().extend(advice);
        response
    }
}
