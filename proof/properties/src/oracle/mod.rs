//! minijinja's own compiler and VM, with each documented difference adapted to.

mod differences;
mod engine;
mod inspect;
mod methods;
mod notes;
pub mod values;

pub(crate) use differences::printed;
pub use engine::{Oracle, Verdict};
pub(crate) use inspect::{argument, is_absent};
pub(crate) use notes::note_unadapted;
