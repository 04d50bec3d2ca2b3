//! Lowering the Go style.

pub(crate) mod builtins;
mod calls;
mod lower;
mod printf;

pub(crate) use lower::lower;
