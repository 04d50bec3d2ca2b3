//! Tries prompts before they are used: a template against the check of a save and, with the feature
//! `workbench`, prompt sets that are kept in git against an OpenAI-compatible endpoint.
//!
//! The studio and the `typed-prompt` command are built on it, and it knows of neither. Its API may
//! change in any release, apart from what `prompt-studio` re-exports.

#![allow(missing_docs, reason = "only what the studio re-exports is for applications")]

pub mod check;
pub mod diagnostic;
pub mod error;
pub mod keys;
#[cfg(feature = "workbench")]
pub mod workbench;
