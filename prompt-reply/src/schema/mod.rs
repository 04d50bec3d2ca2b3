//! A JSON Schema, read into the table of types that everything else works from.

mod order;
mod reader;
mod types;

pub use order::schema_in_declared_order;
pub use reader::read_schema;
pub use types::{ANY, ANY_OBJECT, Bounds, Constant, Field, Id, Object, OtherKeys, Type, Types};
