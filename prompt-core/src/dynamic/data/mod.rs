//! JSON data, checked against a declaration and read as a derived prompt's data is.

mod entries;
mod reader;
mod scalars;
mod values;
mod variants;

pub(super) use entries::{empty_value, is_merged};
pub(super) use reader::{MAX_DEPTH, Reader};
pub use values::Fields;
