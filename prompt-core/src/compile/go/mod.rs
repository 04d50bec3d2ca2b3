//! Lowering the Go style.

mod builtins;
mod calls;
mod lower;
mod printf;

pub(crate) use lower::lower;
