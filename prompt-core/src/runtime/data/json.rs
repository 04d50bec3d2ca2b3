//! `serde_json::Value` as prompt data.

use serde_json::{Map as Object, Number, Value as Json};

use super::PromptData;
use super::keys::sorted_entries;
use crate::runtime::{JsonScalar, Map, Scratch, Value};
use crate::types::shape::Shape;

#[diagnostic::do_not_recommend]
impl PromptData for Json {
    const SHAPE: Shape<'static> = Shape::Json;

    fn prompt_value<'a>(&'a self, _: &'a Scratch) -> Value<'a> {
        match self {
            Self::Null => Value::Json(JsonScalar::Null),
            Self::Bool(flag) => Value::Json(JsonScalar::Bool(*flag)),
            Self::Number(number) => number_value(number),
            Self::String(text) => Value::Text(text),
            Self::Array(items) => Value::List(items),
            Self::Object(object) => Value::Map(object),
        }
    }
}

pub(super) fn number_value(number: &Number) -> Value<'static> {
    let float = || Value::Json(number.as_f64().map_or(JsonScalar::Null, JsonScalar::Float));
    number.as_i128().map_or_else(float, Value::from_i128)
}

#[diagnostic::do_not_recommend]
impl PromptData for Object<String, Json> {
    const SHAPE: Shape<'static> = Shape::Json;

    fn prompt_value<'a>(&'a self, _: &'a Scratch) -> Value<'a> {
        Value::Map(self)
    }
}

impl Map for Object<String, Json> {
    fn count(&self) -> usize {
        self.len()
    }

    fn lookup<'a>(&'a self, key: &str, scratch: &'a Scratch) -> Option<Value<'a>> {
        self.get(key).map(|value| value.prompt_value(scratch))
    }

    // Another crate may have turned on serde_json's `preserve_order`.
    fn entries<'a>(&'a self, scratch: &'a Scratch) -> &'a [(&'a str, Value<'a>)] {
        scratch.once(self, sorted_entries)
    }
}
