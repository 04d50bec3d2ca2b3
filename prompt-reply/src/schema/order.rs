//! The declared order of a type's fields, which a model follows when it writes them.
//!
//! schemars sorts `properties`, unless a feature changes every `serde_json::Value` of the program.
//! But it lists `required` in declared order, and in the schema for serializing, optional fields
//! are required too.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::Value;

/// Holds the order where `required` does not. Gemini has the same keyword.
pub const ORDER: &str = "propertyOrdering";

pub fn schema_in_declared_order<T: JsonSchema>() -> Value {
    let generate =
        |settings: SchemaSettings| settings.into_generator().into_root_schema_for::<T>().to_value();
    let mut schema = generate(SchemaSettings::draft2020_12());
    copy_order(&mut schema, &generate(SchemaSettings::draft2020_12().for_serialize()));
    schema
}

fn copy_order(schema: &mut Value, written: &Value) {
    match schema {
        Value::Array(items) => {
            (0..).zip(items).for_each(|(at, item): (usize, _)| copy_order(item, &written[at]));
        }
        Value::Object(object) => {
            object.iter_mut().for_each(|(key, child)| copy_order(child, &written[key]));
            let (Some(properties), Some(order)) =
                (object.get("properties"), written["required"].as_array())
            else {
                return;
            };
            let is_read =
                |name: &&Value| name.as_str().is_some_and(|n| properties.get(n).is_some());
            let order = Vec::from_iter(order.iter().filter(is_read).cloned());
            let required = object.get("required").and_then(Value::as_array);
            let required = required.map_or(&[][..], Vec::as_slice);
            if order != required && required.iter().all(|name| order.contains(name)) {
                object.insert(ORDER.to_owned(), order.into());
            }
        }
        _ => {}
    }
}
