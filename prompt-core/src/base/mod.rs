//! What every floor shares: source text, spans, diagnostics, limits and names.

pub mod diagnostic;
pub mod limits;
pub mod names;
pub mod options;
pub mod source;
