//! The lenient reader, from text to tokens. It knows no schema.

mod prose;
mod quoted;
mod reader;
mod tokens;

pub use prose::{Mark, end_of_reasoning, next_mark, without_fence};
pub use reader::Reader;
pub use tokens::{Kind, Node, Stop, Tokens};
