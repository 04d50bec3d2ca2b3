//! Lowering the Go style.

pub(super) mod builtins;
mod calls;
mod lower;
mod printf;

pub(crate) use lower::lower;
