//! From a tree to a program and typing steps, without knowing any type.

pub mod analysis;
pub(crate) mod builder;
pub(crate) mod go;
pub mod ir;
#[cfg(feature = "jinja")]
pub(crate) mod jinja;
