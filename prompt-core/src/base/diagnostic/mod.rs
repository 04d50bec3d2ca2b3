//! What is wrong with a template, where, and how to fix it.

mod kind;
mod locate;
mod problem;
mod quote;
mod report;

pub use kind::DiagnosticKind;
pub(crate) use locate::Locator;
pub(crate) use problem::{MAX_DIAGNOSTICS, Problem, Problems};
pub(crate) use quote::harmless;
pub use quote::{quoted, visible};
pub use report::{Diagnostic, RenderError, ValidationError};
