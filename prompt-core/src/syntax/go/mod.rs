//! Go's text/template, between `<<` `>>` or `{{` `}}`.

pub(crate) mod ast;
mod lex;
mod literal;
mod parse;
mod pipeline;
#[cfg(feature = "editor")]
mod scan;
mod tags;
mod words;

pub(crate) use parse::parse;
#[cfg(feature = "editor")]
pub(crate) use scan::scan;
pub(crate) use tags::field_reads;
pub use words::borrowed_keyword;
pub(crate) use words::{KEYWORDS, is_reserved};
