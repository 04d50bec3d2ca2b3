//! Go's text/template, between `<<` `>>` or `{{` `}}`.

pub(crate) mod ast;
mod lex;
mod literal;
pub(crate) mod parse;
mod pipeline;
pub(crate) mod tags;

pub(crate) use tags::{field_reads, is_reserved};
