//! What a running template needs, whether it is generated Rust or interpreted.

mod compare;
mod items;
mod json;
mod layout;
mod out;
mod print;
mod scratch;
mod value;

#[cfg(feature = "jinja")]
pub(crate) use compare::compare_numbers;
pub(crate) use compare::{compare, equal};
pub use items::Items;
pub(crate) use json::{JsonStyle, to_json};
pub use layout::{Layout, Structure};
pub use out::Out;
pub use print::Style;
pub(crate) use print::{write_exponent, write_value};
pub use scratch::Scratch;
pub(crate) use scratch::{Exhausted, TextBuilder};
pub(crate) use value::Number;
pub use value::{JsonScalar, List, Map, Record, Set, Value};
