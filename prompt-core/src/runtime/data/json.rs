//! `serde_json::Value` as prompt data.

use serde_json::{Map as Object, Number, Value as Json};

use super::keys::sorted_entries;
use super::prompt_data::{PromptData, prompt_data};
use crate::runtime::{JsonScalar, Map, Scratch, Value};
use crate::types::shape::Shape;

prompt_data! {
    Json => Shape::Json, |json, _| match json {
        Json::Null => Value::Json(JsonScalar::Null),
        Json::Bool(flag) => Value::Json(JsonScalar::Bool(*flag)),
        Json::Number(number) => number_value(number),
        Json::String(text) => Value::Text(text),
        Json::Array(items) => Value::List(items),
        Json::Object(object) => Value::Map(object),
    };
    Object<String, Json> => Shape::Json, |object, _| Value::Map(object);
}

pub(super) fn number_value(number: &Number) -> Value<'static> {
    let float = || Value::Json(number.as_f64().map_or(JsonScalar::Null, JsonScalar::Float));
    number.as_i128().map_or_else(float, Value::from_i128)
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
