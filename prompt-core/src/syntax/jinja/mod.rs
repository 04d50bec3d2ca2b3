//! Jinja. minijinja parses; nothing else of it runs.

mod askama;
pub(crate) mod ast;
mod comments;
mod convert;
mod lex;
mod outline;
mod parse;
#[cfg(feature = "editor")]
mod scan;

pub(crate) use parse::parse;
#[cfg(feature = "editor")]
pub(crate) use {outline::BLOCKS, parse::STATEMENTS, scan::scan};
