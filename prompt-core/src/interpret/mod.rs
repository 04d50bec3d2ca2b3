//! The run-time back end: checking a body, and running it.

#[cfg(feature = "audit")]
pub mod audit;
mod heap;
mod machine;
pub mod replacements;
pub mod validate;
pub mod validated;
mod warnings;
