//! From a tree to a program and typing steps, without knowing any type.

mod analysis;
mod analyze;
mod builder;
mod cached;
mod formats;
mod go;
pub mod ir;
#[cfg(feature = "jinja")]
mod jinja;
mod partials;
#[cfg_attr(not(feature = "editor"), allow(dead_code, reason = "only the editor reads a sighting"))]
pub(crate) mod probe;

pub use crate::syntax::go::borrowed_keyword;
pub use analysis::{Analysis, Arena, Input, UnusedField};
pub use analyze::analyze;
#[cfg(feature = "audit")]
pub(crate) use analyze::lower;
pub use partials::{NoPartial, Partials};
#[cfg(feature = "editor")]
pub(crate) use {
    analyze::probe,
    go::builtins::function_usages,
    jinja::{calls::FUNCTIONS, filters::filter_names, predicates::test_names},
    partials::folders_in,
};
