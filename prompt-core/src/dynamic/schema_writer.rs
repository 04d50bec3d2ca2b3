//! A prompt's fields as a JSON Schema.

use serde_json::{Map, Value as Json, json};

use super::{Declaration, Type};

/// Marks what JSON Schema has no word for, so that reading the schema gives the same check.
pub(super) const EXTENSION: &str = "x-prompt";

impl Declaration {
    /// A schema (draft 2020-12) for the data that the prompt renders.
    pub fn json_schema(&self) -> Json {
        let mut definitions = Map::new();
        let mut schema = self.define(0, &mut definitions);
        schema["$schema"] = json!("https://json-schema.org/draft/2020-12/schema");
        if !definitions.is_empty() {
            schema["$defs"] = Json::Object(definitions);
        }
        schema
    }

    fn define(&self, at: usize, all: &mut Map<String, Json>) -> Json {
        let definition = &self.definitions[at];
        let (mut properties, mut required) = (Map::new(), Vec::new());
        for field in &definition.fields {
            let mut schema = self.schema_of(&field.ty, all);
            if !field.description.is_empty() {
                schema["description"] = json!(field.description);
            }
            if let Some(example) = &field.example {
                schema["examples"] = json!([example]);
            }
            if !matches!(self.unwrapped(&field.ty), Type::Optional(_)) {
                required.push(&field.name);
            }
            properties.insert(field.name.clone(), schema);
        }
        let mut schema = json!({
            "title": definition.name, "type": "object", "properties": properties, "required": required,
            "additionalProperties": false,
        });
        if !definition.description.is_empty() {
            schema["description"] = json!(definition.description);
        }
        schema
    }

    fn schema_of(&self, ty: &Type, all: &mut Map<String, Json>) -> Json {
        match ty {
            Type::Bool => json!({ "type": "boolean" }),
            Type::Int => json!({ "type": "integer" }),
            Type::Float => json!({ "type": "number" }),
            Type::Text => json!({ "type": "string" }),
            Type::Json => json!({}),
            Type::Untrusted => json!({ EXTENSION: "untrusted" }),
            Type::Enum { variants, is_role: true, .. } => {
                json!({ "type": "string", "enum": variants, EXTENSION: "role" })
            }
            Type::Enum { name, variants, .. } => {
                json!({ "title": name, "type": "string", "enum": variants })
            }
            Type::Optional(ty) => json!({ "anyOf": [self.schema_of(ty, all), { "type": "null" }] }),
            Type::List(ty) => json!({ "type": "array", "items": self.schema_of(ty, all) }),
            Type::Map(ty) => {
                json!({ "type": "object", "additionalProperties": self.schema_of(ty, all) })
            }
            Type::Tuple(parts) => {
                let items = Vec::from_iter(parts.iter().map(|part| self.schema_of(part, all)));
                json!({ "type": "array", "prefixItems": items, "minItems": parts.len(), "maxItems": parts.len() })
            }
            Type::Prompt(at) => self.nested[*at].schema_of(&Type::Struct(0), all),
            Type::Struct(at) | Type::Newtype(at) => {
                // Two types can share a name, but not a prompt and a position.
                let key = format!("{}.{at}", self.name);
                if !all.contains_key(&key) {
                    all.insert(key.clone(), Json::Null);
                    let defined = match ty {
                        Type::Newtype(_) => {
                            self.schema_of(&self.definitions[*at].fields[0].ty, all)
                        }
                        _ => self.define(*at, all),
                    };
                    all.insert(key.clone(), defined);
                }
                json!({ "$ref": format!("#/$defs/{key}") })
            }
        }
    }
}
