//! A prompt's fields as a JSON Schema.

use foldhash::HashMap;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value as Json, json};

use super::declaration::Declaration;
use super::model::Type;

/// Marks what JSON Schema has no word for, so that reading the schema gives the same check.
pub(super) const EXTENSION: &str = "x-prompt";

/// The named types that a schema refers to. They wait here, so a chain of them does not deepen the
/// stack.
#[derive(Default)]
struct Referred<'d> {
    /// The key of each type, by its prompt, its definition and whether it is a newtype.
    keys: HashMap<(u64, usize, bool), String>,
    pending: Vec<(String, &'d Declaration, usize, bool)>,
}

impl Declaration {
    /// A schema (draft 2020-12) for the data that the prompt renders.
    pub fn json_schema(&self) -> Json {
        let (mut all, mut definitions) = (Referred::default(), Map::new());
        let mut schema = self.define(0, &mut all);
        while let Some((key, prompt, at, is_newtype)) = all.pending.pop() {
            let defined = if is_newtype {
                prompt.schema_of(&prompt.definitions[at].fields[0].ty, &mut all)
            } else {
                prompt.define(at, &mut all)
            };
            definitions.insert(key, defined);
        }
        schema["$schema"] = json!("https://json-schema.org/draft/2020-12/schema");
        if !definitions.is_empty() {
            schema["$defs"] = Json::Object(definitions);
        }
        schema
    }

    fn define<'d>(&'d self, at: usize, all: &mut Referred<'d>) -> Json {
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

    fn schema_of<'d>(&'d self, ty: &Type, all: &mut Referred<'d>) -> Json {
        match ty {
            Type::Bool => json!({ "type": "boolean" }),
            Type::Int => json!({ "type": "integer" }),
            Type::Float => json!({ "type": "number" }),
            Type::Text => json!({ "type": "string" }),
            Type::Json => json!({}),
            Type::Untrusted(ty) if **ty == Type::Json => json!({ EXTENSION: "untrusted" }),
            Type::Untrusted(ty) => {
                json!({ EXTENSION: "untrusted", "anyOf": [self.schema_of(ty, all), { "type": "string" }] })
            }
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
                let is_newtype = matches!(ty, Type::Newtype(_));
                // A manifest can use one definition in both ways.
                let is_second = all.keys.contains_key(&(self.id, *at, !is_newtype));
                let key = all.keys.entry((self.id, *at, is_newtype)).or_insert_with(|| {
                    // Two types can share a name, but not a prompt and a position.
                    let key = format!("{}.{at}{}", self.name, if is_second { "b" } else { "" });
                    all.pending.push((key.clone(), self, *at, is_newtype));
                    key
                });
                json!({ "$ref": format!("#/$defs/{}", pointer_encoded(key)) })
            }
        }
    }
}

/// A key as one step of a JSON Pointer in a URI. A prompt from a schema can have any name.
fn pointer_encoded(key: &str) -> String {
    const RESERVED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
    utf8_percent_encode(&key.replace('~', "~0").replace('/', "~1"), RESERVED).to_string()
}
