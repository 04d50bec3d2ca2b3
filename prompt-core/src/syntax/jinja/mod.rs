//! Jinja. minijinja parses; nothing else of it runs.

pub(crate) mod ast;
mod convert;
mod lex;
mod outline;
pub(crate) mod parse;
