//! Prompts described by data instead of Rust types.

#[cfg(feature = "json")]
mod coherence;
#[cfg(feature = "json")]
mod data;
mod declaration;
mod fields;
#[cfg(feature = "json")]
mod manifest_node;
#[cfg(feature = "json")]
mod manifest_reader;
#[cfg(feature = "json")]
mod manifest_writer;
#[cfg(feature = "json")]
mod mistakes;
mod model;
mod reflect;
#[cfg(feature = "json")]
mod reply;
#[cfg(feature = "json")]
mod sample;
#[cfg(feature = "json")]
mod schema_enums;
#[cfg(feature = "json")]
mod schema_reader;
#[cfg(feature = "json")]
mod schema_writer;
mod shapes;
mod words;

#[cfg(feature = "json")]
pub use self::{
    data::Fields,
    manifest_reader::{Manifest, read_manifest, read_manifest_unchecked},
    manifest_writer::write_manifest,
    mistakes::{DataError, DataMistake},
};
pub use self::{
    declaration::Declaration,
    fields::{FieldInfo, FunctionInfo},
    reflect::reflect,
};
