//! Prompts and templates that are known by name instead of by type.

#[cfg(feature = "json")]
mod json;
#[cfg(feature = "json")]
mod manifest;
mod prompt;

#[cfg(feature = "json")]
pub use json::DynamicError;
pub use prompt::{DynamicPrompt, DynamicTemplate};
