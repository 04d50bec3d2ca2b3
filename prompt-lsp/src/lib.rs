//! The language server behind `typed-prompt lsp`; docs/editors.md is its manual.
//!
//! `prompt_core::editor` answers every question about a template. This crate finds out whose
//! template a file is, and speaks the protocol. Only the command uses it, and its API is not stable.

mod answers;
mod buffer;
mod definition;
mod owner;
mod preview;
mod repository;
mod server;
mod source;
mod workspace;

pub use repository::MANIFEST;
pub use server::serve;
pub use source::Source;
pub use workspace::sources;
