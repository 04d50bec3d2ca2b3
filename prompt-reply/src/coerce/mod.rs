//! The schema-guided coercion, from tokens to JSON text that fits the type.

mod numbers;
mod objects;
mod scalars;
mod sentences;
mod state;
mod values;

pub use state::{Coerced, Coercer, Target};
