//! What a running template needs, whether it is generated Rust or interpreted.

mod arena;
mod budget;
mod buffer;
mod builder;
mod compare;
#[cfg(feature = "run-time")]
pub mod cut;
#[cfg(feature = "run-time")]
pub mod data;
mod decimal;
mod digits;
mod float;
pub mod functions;
mod items;
mod json;
mod layout;
mod memo;
pub mod message;
mod nesting;
mod out;
mod owned;
mod print;
mod printer;
mod scratch;
mod search;
mod seldom;
#[cfg(feature = "run-time")]
mod shrink;
mod splice;
mod value;

pub(crate) use budget::{Budget, Limit};
pub(crate) use buffer::Buffer;
pub(crate) use builder::{LOWER_HEX, TextBuilder, UPPER_HEX, go_on};
pub(crate) use compare::{compare, compare_numbers, equal};
pub(crate) use decimal::{Decimal, Tie, binary_parts, parse_float, power_of_ten};
pub(crate) use float::{write_general, write_scientific};
pub use items::Items;
pub(crate) use json::{JsonStyle, to_json};
pub use layout::{Layout, Structure};
pub use out::Out;
pub(crate) use print::write_value;
pub(crate) use printer::Printer;
pub use printer::{Access, Piece, PrintedField, Style};
pub use scratch::Scratch;
pub(crate) use search::{find, split};
#[cfg(feature = "run-time")]
pub use shrink::ShrinkableField;
pub use splice::Splice;
pub use value::{JsonScalar, List, Map, Placement, Record, Set, Shrunk, Value, Variant};
pub(crate) use value::{Number, Object};
