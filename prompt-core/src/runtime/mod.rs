//! What a running template needs, whether it is generated Rust or interpreted.

mod compare;
#[cfg(feature = "run-time")]
pub mod data;
pub mod functions;
mod items;
mod json;
#[cfg(feature = "run-time")]
mod layout;
#[cfg(feature = "run-time")]
pub mod message;
mod out;
mod print;
mod scratch;
mod value;

#[cfg(feature = "jinja")]
pub(crate) use compare::compare_numbers;
pub(crate) use compare::{compare, equal};
pub use items::Items;
pub(crate) use json::{JsonStyle, to_json};
#[cfg(feature = "run-time")]
pub use layout::Layout;
pub use out::Out;
pub use print::Style;
pub(crate) use print::{write_exponent, write_value};
pub use scratch::Scratch;
pub(crate) use scratch::{Exhausted, TextBuilder};
pub(crate) use value::Number;
pub use value::{JsonScalar, List, Map, Record, Set, Value};

/// Which structural tags a template has anywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Structure {
    /// None: the output is left as it is.
    Plain,
    /// `section`, but no `role`.
    Sections,
    /// `role`.
    Roles,
}
