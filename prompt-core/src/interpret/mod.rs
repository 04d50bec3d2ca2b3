//! The run-time back end: checking a body, and running it.

pub(crate) mod machine;
pub mod validate;
pub mod validated;
