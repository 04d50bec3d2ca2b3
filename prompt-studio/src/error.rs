//! Why a call failed, in the one form that REST and GraphQL both report.

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
pub use prompt_sandbox::error::{Code, Error as Problem};
use serde::Serialize;
use typed_prompt::Layer;
use typed_prompt_store::ErrorKind;
use utoipa::ToSchema;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The body of every response that is not a success.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Failure)]
pub struct Error {
    #[serde(rename = "error")]
    pub problem: prompt_sandbox::error::Error,
    #[serde(skip)]
    status: StatusCode,
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Problem::new(code, message).into()
    }

    pub fn with_status(self, status: StatusCode) -> Self {
        Self { status, ..self }
    }

    pub fn bad_request(message: impl Into<String>) -> Self {
        Self::new(Code::BadRequest, message)
    }

    pub fn lacks(privilege: &str) -> Self {
        let message =
            format!("this needs the privilege `{privilege}`; ask an administrator for it");
        Self::new(Code::Forbidden, message)
    }

    pub fn locked(name: &str, layer: Layer) -> Self {
        let message = match layer {
            Layer::Everyone => {
                format!("`{name}` cannot be overridden; only a release can change it")
            }
            _ => format!("users may not override `{name}`; ask an operator for the change"),
        };
        Self::new(Code::Locked, message)
    }

    pub fn unavailable(cause: &dyn std::fmt::Display) -> Self {
        Problem::unavailable(cause).into()
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        let status = match problem.code {
            Code::Unauthenticated => StatusCode::UNAUTHORIZED,
            Code::Forbidden | Code::Locked => StatusCode::FORBIDDEN,
            Code::UnknownType | Code::NotFound => StatusCode::NOT_FOUND,
            Code::InvalidBody | Code::InvalidData | Code::Damaged => {
                StatusCode::UNPROCESSABLE_ENTITY
            }
            Code::BadRequest => StatusCode::BAD_REQUEST,
            Code::Conflict => StatusCode::PRECONDITION_FAILED,
            Code::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Code::Busy => StatusCode::TOO_MANY_REQUESTS,
            Code::Unavailable | Code::NoModel => StatusCode::SERVICE_UNAVAILABLE,
            Code::ModelFailed => StatusCode::BAD_GATEWAY,
        };
        Self { problem, status }
    }
}

impl From<typed_prompt_store::Error> for Error {
    fn from(error: typed_prompt_store::Error) -> Self {
        let code = match (error.kind(), error.validation()) {
            (ErrorKind::InvalidBody, Some(refusal)) => {
                return Problem::from(refusal.clone()).into();
            }
            (ErrorKind::UnknownPrompt, Some(refusal)) => {
                return Problem::unknown_type(refusal).into();
            }
            (ErrorKind::Forbidden, _) => Code::Locked,
            (ErrorKind::SyntaxChanged, _) => Code::InvalidBody,
            (ErrorKind::Conflict, _) => Code::Conflict,
            (ErrorKind::NoSuchRevision, _) => Code::NotFound,
            (ErrorKind::InvalidId | ErrorKind::InvalidRollout, _) => Code::BadRequest,
            _ => return Self::unavailable(&error),
        };
        Self::new(code, error.to_string())
    }
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let advice = match self.problem.code {
            Code::Unauthenticated => Some((header::WWW_AUTHENTICATE, "Bearer")),
            Code::Busy => Some((header::RETRY_AFTER, "1")),
            _ => None,
        };
        let mut response = (self.status, Json(self)).into_response();
        let advice = advice.map(|(name, value)| (name, HeaderValue::from_static(value)));
        response.headers_mut().extend(advice);
        response
    }
}
