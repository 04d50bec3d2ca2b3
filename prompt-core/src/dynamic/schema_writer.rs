//! A prompt's fields as a JSON Schema.

use foldhash::HashMap;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value as Json, json};

use super::data::{empty_value, is_merged};
use super::declaration::Declaration;
use super::manifest_writer::in_json_name;
use super::model::{Definition, Field, Keys, Type, Union, Variant};
use crate::types::shape::{Form, InJson, Spread};

// These mark what JSON Schema has no word for, so that reading the schema gives the same check.
pub(super) const EXTENSION: &str = "x-prompt";
pub(super) const ORDER: &str = "x-prompt-order";
pub(super) const IN_JSON: &str = "x-prompt-json";
pub(super) const FLATTENED: &str = "x-prompt-flattened";
pub(super) const PAYLOAD: &str = "x-prompt-payload";

/// The named types that a schema refers to wait here, so a chain of them does not deepen the stack.
struct Writer<'d> {
    /// The prompt whose types are being written.
    prompt: &'d Declaration,
    /// The key of each type, by its prompt.
    keys: HashMap<(u64, Named), String>,
    pending: Vec<(String, &'d Declaration, Named)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Named {
    Struct(usize),
    Newtype(usize),
    Union(usize),
}

fn described(mut schema: Json, description: &str) -> Json {
    if !description.is_empty() {
        schema["description"] = json!(description);
    }
    schema
}

impl Declaration {
    /// A schema (draft 2020-12) for the data that the prompt renders.
    pub fn json_schema(&self) -> Json {
        let mut writer = Writer { prompt: self, keys: HashMap::default(), pending: Vec::new() };
        let mut schema = writer.object_schema(&self.types.definitions[0]);
        let mut definitions = Map::new();
        while let Some((key, prompt @ Self { types, .. }, named)) = writer.pending.pop() {
            writer.prompt = prompt;
            let defined = match named {
                Named::Struct(at) => writer.object_schema(&types.definitions[at]),
                Named::Newtype(at) => writer.schema_of(&types.definitions[at].fields[0].ty),
                Named::Union(at) => writer.union_schema(&types.unions[at]),
            };
            definitions.insert(key, defined);
        }
        schema["$schema"] = json!("https://json-schema.org/draft/2020-12/schema");
        if !definitions.is_empty() {
            schema["$defs"] = Json::Object(definitions);
        }
        schema
    }
}

impl<'d> Writer<'d> {
    fn object_schema(&mut self, definition: &Definition) -> Json {
        let mut schema = json!({ "title": definition.name, "type": "object", "properties": {} });
        let (mut required, mut order) = (Vec::new(), Vec::new());
        for (field, in_option) in
            self.prompt.types.flattened(&definition.fields).unwrap_or_default()
        {
            let is_flattened = field.spread == Spread::Flatten;
            let place = if is_flattened { FLATTENED } else { "properties" };
            schema[place][&field.name] = self.field_schema(field, in_option);
            if !is_flattened && !in_option && self.must_be_given(field) {
                required.push(&field.name);
            }
            order.push(&field.name);
        }
        schema["required"] = json!(required);
        if !order.is_sorted() {
            schema[ORDER] = json!(order);
        }
        if !definition.is_open && schema.get(FLATTENED).is_none() {
            schema["additionalProperties"] = json!(false);
        }
        described(schema, &definition.description)
    }

    fn must_be_given(&self, field: &Field) -> bool {
        let may_be_skipped = field.in_json == InJson::Sometimes
            && empty_value(&self.prompt.types, &field.ty).is_some();
        !(may_be_skipped || field.default.is_some() || self.prompt.types.present(&field.ty).1)
    }

    /// `in_option` is for a field of a flattened option, which JSON has only when that is present.
    fn field_schema(&mut self, field: &Field, in_option: bool) -> Json {
        let mut schema = self.schema_of(&field.ty);
        if in_option && !self.prompt.types.present(&field.ty).1 {
            schema = json!({ "anyOf": [schema, { "type": "null" }] });
        }
        match field.in_json {
            InJson::Always if in_option => schema[IN_JSON] = json!(in_json_name(InJson::Sometimes)),
            InJson::Always => {}
            other => schema[IN_JSON] = json!(in_json_name(other)),
        }
        if let Some(example) = &field.example {
            schema["examples"] = json!([example]);
        }
        if let Some((default, _)) = &field.default {
            schema["default"] = default.clone();
        }
        described(schema, &field.description)
    }

    fn union_schema(&mut self, union: &Union) -> Json {
        let choices = union.names.iter().zip(&union.variants).map(|(name, variant)| {
            let mut schema = match &union.tag {
                Some(tag) if !variant.untagged => self.tagged_schema(tag, name, variant),
                _ => self.plain_variant_schema(name, variant),
            };
            schema["title"] = json!(name);
            described(schema, &variant.definition.description)
        });
        // Untagged variants may overlap, which `oneOf` forbids.
        let overlaps = union.variants.iter().any(|variant| variant.untagged);
        let kind = if overlaps { "anyOf" } else { "oneOf" };
        let schema =
            json!({ "title": union.name, EXTENSION: "enum", kind: Json::from_iter(choices) });
        described(schema, &union.description)
    }

    /// A variant whose name is a key around its data, or is not written at all.
    fn plain_variant_schema(&mut self, name: &str, variant: &Variant) -> Json {
        let definition = &variant.definition;
        let mut data = match variant.form {
            Form::Unit if !variant.untagged => return json!({ "const": name }),
            Form::Unit => json!({ "type": "null" }),
            // The wrapper keeps the marks of the value apart from those of the variant.
            Form::Unnamed => json!({ "allOf": [self.schema_of(&definition.fields[0].ty)] }),
            Form::Named => self.object_schema(definition),
        };
        if variant.untagged {
            data[EXTENSION] = json!("untagged");
            return data;
        }
        let properties = json!({ name: data });
        json!({ "type": "object", "properties": properties, "required": [name], "additionalProperties": false })
    }

    fn tagged_schema(&mut self, tag: &str, name: &str, variant: &Variant) -> Json {
        let mut schema = match &variant.definition.fields[..] {
            [payload] if payload.spread == Spread::Payload => {
                let is_merged = is_merged(self.prompt.types.present(&payload.ty).0);
                let spread = if is_merged { Spread::Flatten } else { Spread::No };
                let fields = vec![Field { spread, ..payload.clone() }];
                let mut schema =
                    self.object_schema(&Definition { fields, ..Definition::default() });
                schema[PAYLOAD] = self.schema_of(&payload.ty);
                schema
            }
            _ => self.object_schema(&variant.definition),
        };
        schema["properties"][tag] = json!({ "const": name });
        if let Json::Array(required) = &mut schema["required"] {
            required.retain(|key| key != tag);
            required.insert(0, json!(tag));
        }
        schema
    }

    fn schema_of(&mut self, ty: &Type) -> Json {
        match ty {
            Type::Bool => json!({ "type": "boolean" }),
            Type::Int => json!({ "type": "integer" }),
            Type::Float => json!({ "type": "number" }),
            Type::Text => json!({ "type": "string" }),
            Type::Json => json!({}),
            Type::Messages => {
                let message = json!({ "type": "object", "required": ["role"] });
                json!({ "type": "array", "items": message, EXTENSION: "messages" })
            }
            Type::Media => {
                let text = |key| (key, json!({ "type": "string" }));
                json!({
                    "type": "object",
                    "properties": Json::from_iter(["data", "media_type", "name", "url"].map(text)),
                    "required": ["media_type"],
                    "oneOf": [{ "required": ["data"] }, { "required": ["url"] }],
                    EXTENSION: "media",
                })
            }
            Type::Untrusted(ty) if **ty == Type::Json => json!({ EXTENSION: "untrusted" }),
            Type::Untrusted(ty) => {
                let choices = [self.schema_of(ty), json!({ "type": "string" })];
                json!({ EXTENSION: "untrusted", "anyOf": choices })
            }
            Type::Enum { variants, is_role: true, .. } => {
                json!({ "type": "string", "enum": **variants, EXTENSION: "role" })
            }
            Type::Enum { name, variants, .. } => {
                json!({ "title": name, "type": "string", "enum": **variants })
            }
            Type::Optional(ty) => json!({ "anyOf": [self.schema_of(ty), { "type": "null" }] }),
            Type::List(ty) => json!({ "type": "array", "items": self.schema_of(ty) }),
            Type::Map(keys, ty) => map_schema(keys, self.schema_of(ty)),
            Type::Tuple(parts) => {
                let items = Vec::from_iter(parts.iter().map(|part| self.schema_of(part)));
                let count = parts.len();
                json!({ "type": "array", "prefixItems": items, "minItems": count, "maxItems": count })
            }
            Type::Prompt(at) => self.refer(&self.prompt.nested[*at], Named::Struct(0)),
            Type::Struct(at) => self.refer(self.prompt, Named::Struct(*at)),
            Type::Newtype(at) => self.refer(self.prompt, Named::Newtype(*at)),
            Type::Union(at) => self.refer(self.prompt, Named::Union(*at)),
        }
    }

    fn refer(&mut self, prompt: &'d Declaration, named: Named) -> Json {
        let is_taken = |other| self.keys.contains_key(&(prompt.id, other));
        // Two types can share a name, but not a prompt and a position.
        let position = match named {
            // A manifest can use one definition in both ways.
            Named::Struct(at) if is_taken(Named::Newtype(at)) => format!("{at}b"),
            Named::Newtype(at) if is_taken(Named::Struct(at)) => format!("{at}b"),
            Named::Struct(at) | Named::Newtype(at) => at.to_string(),
            Named::Union(at) => format!("enum{at}"),
        };
        let key = self.keys.entry((prompt.id, named)).or_insert_with(|| {
            let key = format!("{}.{position}", prompt.name);
            self.pending.push((key.clone(), prompt, named));
            key
        });
        json!({ "$ref": format!("#/$defs/{}", pointer_encoded(key)) })
    }
}

fn map_schema(keys: &Keys, values: Json) -> Json {
    let mut schema = match keys {
        Keys::Text => json!({}),
        Keys::Int => {
            json!({ EXTENSION: "integer-keys", "propertyNames": { "pattern": "^-?[0-9]+$" } })
        }
        Keys::Enum(names) => json!({ EXTENSION: "enum-keys", "propertyNames": { "enum": names } }),
        Keys::Ordered => json!({ EXTENSION: "ordered" }),
    };
    schema["type"] = json!("object");
    schema["additionalProperties"] = values;
    schema
}

/// A key as one step of a JSON Pointer in a URI. A prompt from a schema can have any name.
fn pointer_encoded(key: &str) -> String {
    const RESERVED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
    utf8_percent_encode(&key.replace('~', "~0").replace('/', "~1"), RESERVED).to_string()
}
