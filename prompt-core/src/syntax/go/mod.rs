//! Go's text/template, between `<<` `>>` or `{{` `}}`.

pub(crate) mod ast;
mod lex;
mod literal;
mod parse;
mod pipeline;
mod tags;
mod words;

pub(crate) use parse::parse;
pub(crate) use tags::field_reads;
pub use words::borrowed_keyword;
pub(crate) use words::{KEYWORDS, is_reserved};
