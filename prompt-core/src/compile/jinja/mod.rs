//! Lowering Jinja.

mod arguments;
pub(super) mod calls;
mod expressions;
pub(super) mod filters;
mod format;
mod layouts;
mod lists;
mod loops;
mod lowering;
mod methods;
mod namespaces;
pub(super) mod predicates;
mod sightings;
mod statements;

pub(crate) use statements::lower;
