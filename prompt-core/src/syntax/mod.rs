//! From text to a tree, tokens and errors. Nothing here knows a builder or a type.

pub(crate) mod go;
#[cfg(feature = "jinja")]
pub(crate) mod jinja;
