//! The front end for Go's text/template, between `<<` `>>` or `{{` `}}`.

mod ast;
mod builtins;
mod calls;
mod lex;
mod literal;
mod lower;
mod parse;
mod pipeline;
mod printf;
mod tags;

pub(crate) use lower::lower;
pub(crate) use tags::{field_reads, is_reserved};
