//! From a tree to a program and typing steps, without knowing any type.

mod analysis;
mod analyze;
mod builder;
mod cached;
mod go;
pub mod ir;
#[cfg(feature = "jinja")]
mod jinja;
mod partials;

pub use crate::syntax::go::borrowed_keyword;
pub use analysis::{Analysis, Arena, Input, UnusedField};
pub use analyze::analyze;
#[cfg(feature = "audit")]
pub(crate) use analyze::analyze_for_audit;
pub use partials::{NoPartial, Partials};
