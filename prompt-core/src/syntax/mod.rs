//! From text to a tree and errors. Nothing here knows a builder or a type.

pub(crate) mod go;
#[cfg(feature = "jinja")]
pub(crate) mod jinja;
mod source;
#[cfg(feature = "editor")]
pub(crate) mod tokens;
pub(crate) mod translate;

pub(crate) use source::Source;
