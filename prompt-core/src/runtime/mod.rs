//! What a running template needs, whether it is generated Rust or interpreted.

mod budget;
mod compare;
#[cfg(feature = "run-time")]
pub mod data;
mod float;
pub mod functions;
mod items;
mod json;
mod layout;
pub mod message;
mod nesting;
mod out;
mod print;
mod printer;
mod scratch;
mod value;

pub(crate) use budget::Limit;
#[cfg(feature = "jinja")]
pub(crate) use compare::compare_numbers;
pub(crate) use compare::{compare, equal};
pub(crate) use float::{write_exponent, write_general};
pub use items::Items;
pub(crate) use json::{JsonStyle, to_json};
pub use layout::{Layout, Structure};
pub use out::Out;
pub(crate) use print::write_value;
pub(crate) use printer::Printer;
pub use printer::{Access, Piece, PrintedField, Style};
pub use scratch::Scratch;
pub(crate) use scratch::TextBuilder;
pub(crate) use value::Number;
pub use value::{JsonScalar, List, Map, Record, Set, Value};
