//! Lowering Jinja.

mod arguments;
pub(crate) mod calls;
mod expressions;
mod filters;
mod format;
mod lists;
mod loops;
mod predicates;
mod statements;

pub(crate) use statements::lower;
