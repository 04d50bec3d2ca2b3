//! Lowering Jinja.

mod arguments;
mod calls;
mod expressions;
mod filters;
mod format;
mod lists;
mod loops;
mod lowering;
mod predicates;
mod statements;

pub(crate) use statements::lower;
