//! `#[prompt(json)]`: any `Serialize` type as JSON.

use std::fmt::Write;

use serde::Serialize;

use super::foreign::{Adapter, AsJson};
use super::serializer::ValueSerializer;
use crate::runtime::{Scratch, Value};
use crate::types::shape::Shape;

impl<T: Serialize + ?Sized> Adapter<T> for AsJson {
    const SHAPE: Shape<'static> = Shape::Json;

    fn read<'a>(data: &'a T, scratch: &'a Scratch) -> Value<'a> {
        serialized_with(data, T::serialize, scratch)
    }
}

/// What `serialize` writes of `data`. A render cannot fail, so a value that does not serialize says
/// so in its place.
pub fn serialized_with<'a, T: ?Sized>(
    data: &'a T,
    serialize: impl FnOnce(&'a T, ValueSerializer<'a>) -> serde_json::Result<Value<'a>>,
    scratch: &'a Scratch,
) -> Value<'a> {
    scratch.once(data, move |data, scratch| {
        serialize(data, ValueSerializer::new(scratch)).unwrap_or_else(|error| {
            Value::Text(scratch.build(|out| write!(out, "[not JSON: {error}]")))
        })
    })
}
