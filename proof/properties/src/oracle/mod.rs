//! minijinja's own compiler and VM, with each documented difference adapted to.

mod differences;
mod engine;
mod inspect;
mod notes;
pub mod values;

pub use engine::{Oracle, Verdict};
