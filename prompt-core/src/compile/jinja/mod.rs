//! Lowering Jinja.

mod arguments;
mod calls;
mod expressions;
mod filters;
mod format;
mod layouts;
mod lists;
mod loops;
mod lowering;
mod methods;
mod namespaces;
mod predicates;
mod statements;

pub(crate) use statements::lower;
