//! minijinja's own compiler and VM, with each documented difference adapted to.

mod differences;
mod engine;
pub mod values;

pub use engine::{Oracle, Verdict};
