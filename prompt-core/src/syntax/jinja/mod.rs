//! Jinja. minijinja parses; nothing else of it runs.

mod askama;
pub(crate) mod ast;
mod comments;
mod convert;
mod lex;
mod outline;
mod parse;

pub(crate) use parse::parse;
