//! A type's fields and variants, and an `impl` block's functions, as templates will see them.

mod enumeration;
mod field;
mod function;
mod serde;
mod structure;

pub use enumeration::{Enumeration, Variant};
pub use field::{Field, Reading, Source};
pub use function::{Function, FunctionBlock};
pub use serde::Serde;
pub use structure::Structure;
