//! The template language behind `typed-prompt`.
//!
//! Depend on `typed-prompt` instead. Only what that crate re-exports is stable; the rest is public
//! so that the derives and the code they generate can reach it.
//!
//! Each module uses only those before it: [`base`], [`types`], [`runtime`], `syntax`, [`compile`],
//! [`interpret`], `editor` and [`dynamic`]. docs/architecture.md says what each is for.

// The derives' own copy of this crate is on the critical path of a cold build, so it leaves out
// what they never call. Any build without a feature has code that only that feature uses.
#![cfg_attr(not(all(feature = "jinja", feature = "json")), allow(dead_code, unused_imports))]

pub mod base;
pub mod compile;
#[cfg(feature = "run-time")]
pub mod dynamic;
#[cfg(feature = "editor")]
pub mod editor;
#[cfg(feature = "run-time")]
pub mod interpret;
pub mod runtime;
mod syntax;
pub mod types;
