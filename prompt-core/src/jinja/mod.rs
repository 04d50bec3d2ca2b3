//! The front end for Jinja. minijinja parses; nothing else of it runs.

mod arguments;
mod ast;
mod calls;
mod convert;
mod expressions;
mod filters;
mod format;
mod lex;
mod lists;
mod loops;
mod outline;
mod parse;
mod predicates;
mod statements;

pub(crate) use statements::lower;
