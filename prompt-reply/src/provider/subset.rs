//! Writes a type in the subset of JSON Schema that a provider documents.
//!
//! A shape that the provider lacks is an error. A bound that it lacks moves into the description,
//! and the parser still checks it.

use std::ops::Bound;

use serde_json::Value;

use super::json::Json;
use crate::error::SchemaError;
use crate::limits::MAX_SCHEMA_DEPTH;
use crate::schema::{Bounds, Constant, Id, Object, Type, Types};

type Result<T> = std::result::Result<T, SchemaError>;

/// The string formats of both OpenAI and Anthropic. Anthropic also has `uri`.
const FORMATS: [&str; 9] =
    ["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"];

#[derive(Clone, Copy, PartialEq)]
pub enum Provider {
    OpenAi,
    Anthropic,
    Gemini,
}

/// What providers limit.
#[derive(Default)]
struct Counts {
    fields: usize,
    optional_fields: usize,
    union_fields: usize,
    constants: usize,
    name_chars: usize,
}

struct Writer<'a> {
    types: &'a Types,
    provider: Provider,
    definitions: Vec<(String, Json)>,
    /// The types being written, outermost first, each with the `optional_depth` at its start.
    open: Vec<(Id, usize)>,
    /// How many objects, and how many fields that are not required, enclose this place.
    object_depth: usize,
    optional_depth: usize,
    counts: Counts,
}

pub fn schema_for(types: &Types, provider: Provider) -> Result<Json> {
    let mut writer = Writer {
        types,
        provider,
        definitions: Vec::new(),
        open: Vec::new(),
        object_depth: 0,
        optional_depth: 0,
        counts: Counts::default(),
    };
    if provider == Provider::OpenAi && !matches!(types[types.root], Type::Object(_)) {
        return writer.lacks("", "a reply that is not a struct", "make it a field of one");
    }
    let mut schema = writer.definition(types.root, "", "")?;
    if !writer.definitions.is_empty() {
        schema.set("$defs", Json::Object(writer.definitions));
    }
    Ok(schema)
}

fn of_type(name: &str) -> Json {
    Json::object([("type", Json::plain(name))])
}

fn number(value: f64) -> Json {
    let is_whole = value.fract() == 0.0 && value.abs() < 1e15;
    if is_whole { Json::plain(value as i64) } else { Json::plain(value) }
}

impl Writer<'_> {
    fn lacks<T>(&self, path: &str, what: &str, fix: &str) -> Result<T> {
        let provider = match self.provider {
            Provider::OpenAi => "OpenAI's strict mode",
            Provider::Anthropic => "Anthropic's structured output",
            Provider::Gemini => "Gemini's structured output",
        };
        let message = format!("{provider} cannot express {what}; {fix}, or use `reply_format`");
        Err(SchemaError::new(path, message))
    }

    fn check_limits(&self, path: &str) -> Result<()> {
        let limits: &[_] = match self.provider {
            Provider::OpenAi => &[
                (self.counts.fields, 5000, "fields"),
                (self.object_depth, 10, "levels of nesting"),
                (self.counts.constants, 1000, "enum values"),
                (self.counts.name_chars, 120_000, "characters of names"),
            ],
            Provider::Anthropic => &[
                (self.counts.optional_fields, 24, "optional fields"),
                (self.counts.union_fields, 16, "fields that are unions"),
            ],
            Provider::Gemini => &[],
        };
        let depth = (self.open.len(), 2 * MAX_SCHEMA_DEPTH, "nested types");
        match limits.iter().chain([&depth]).find(|(count, max, _)| count > max) {
            Some((_, max, what)) => self.lacks(path, &format!("over {max} {what}"), "use fewer"),
            None => Ok(()),
        }
    }

    /// The type itself, or a `$ref` to it if it is shared.
    fn reference(&mut self, id: Id, path: &str, doc: &str) -> Result<Json> {
        if !self.types.is_shared(id) {
            return self.definition(id, path, doc);
        }
        let name = self.types.unique_name(id);
        match self.open.iter().find(|(open, _)| *open == id) {
            Some(_) if self.provider == Provider::Anthropic => {
                return self.lacks(path, "a recursive type", "use a flat list with ids");
            }
            Some(&(_, depth))
                if self.provider == Provider::Gemini && depth == self.optional_depth =>
            {
                let what = "recursion through required fields";
                return self.lacks(path, what, "make the field an `Option` or give it a default");
            }
            None if !self.definitions.iter().any(|(defined, _)| *defined == name) => {
                let definition = self.definition(id, path, "")?;
                self.counts.name_chars += name.len();
                self.definitions.push((name.clone(), definition));
            }
            _ => {}
        }
        let pointer =
            if id == self.types.root { "#".to_owned() } else { format!("#/$defs/{name}") };
        let reference = Json::object([("$ref", Json::plain(pointer))]);
        // Nothing may stand beside a `$ref`.
        Ok(if doc.is_empty() {
            reference
        } else {
            Json::object([
                ("anyOf", Json::List(vec![reference])),
                ("description", Json::plain(doc)),
            ])
        })
    }

    fn definition(&mut self, id: Id, path: &str, doc: &str) -> Result<Json> {
        let doc = if doc.is_empty() { &self.types.entries[id].doc } else { doc };
        let mut notes = vec![doc.to_owned()];
        self.open.push((id, self.optional_depth));
        self.check_limits(path)?;
        let mut schema = self.shape(id, path, &mut notes)?;
        self.open.pop();
        notes.retain(|note| !note.is_empty());
        if !notes.is_empty() {
            schema.set("description", Json::plain(notes.join("\n")));
        }
        Ok(schema)
    }

    fn shape(&mut self, id: Id, path: &str, notes: &mut Vec<String>) -> Result<Json> {
        let (types, provider) = (self.types, self.provider);
        let item_path = format!("{path}[]");
        Ok(match &types[id] {
            Type::Any if provider == Provider::Gemini => Json::object([]),
            Type::Any => return self.lacks(path, "a value of any type", "give it a type"),
            Type::Null => of_type("null"),
            Type::Bool => of_type("boolean"),
            Type::Integer { stated, .. } => self.bounded(of_type("integer"), stated, "", notes),
            Type::Number(range) => self.bounded(of_type("number"), range, "", notes),
            Type::Text { length, format, pattern } => {
                let mut schema = self.bounded(of_type("string"), length, "characters", notes);
                let is_known = |format: &str| match provider {
                    Provider::OpenAi => FORMATS.contains(&format),
                    Provider::Anthropic => FORMATS.contains(&format) || format == "uri",
                    Provider::Gemini => FORMATS[..3].contains(&format),
                };
                match format {
                    Some(format) if is_known(format) => {
                        schema.set("format", Json::plain(&**format))
                    }
                    _ => notes.extend(format.iter().map(|format| format!("Format: {format}"))),
                }
                // Anthropic takes only some regular expressions, and refuses the request for others.
                match pattern {
                    Some(pattern) if provider == Provider::OpenAi => {
                        schema.set("pattern", Json::plain(&**pattern));
                    }
                    _ => notes.extend(pattern.iter().map(|pattern| format!("Matches {pattern}"))),
                }
                schema
            }
            Type::Choice(constants) => self.choice(constants, path, notes)?,
            Type::List { item, length } => {
                let mut schema = self.bounded(of_type("array"), length, "items", notes);
                schema.set("items", self.reference(*item, &item_path, "")?);
                schema
            }
            Type::Tuple(items) if provider == Provider::Gemini => {
                let mut schema = of_type("array");
                schema.set("prefixItems", self.references(items, &item_path)?);
                schema.set("minItems", Json::plain(items.len()));
                schema.set("maxItems", Json::plain(items.len()));
                schema
            }
            Type::Tuple(_) => return self.lacks(path, "a tuple", "use a struct"),
            Type::Object(object) => self.object(object, path)?,
            Type::Union(ids) if ids.is_empty() => {
                return self.lacks(path, "a type with no values", "remove it");
            }
            Type::Union(ids) => Json::object([("anyOf", self.references(ids, path)?)]),
        })
    }

    fn references(&mut self, ids: &[Id], path: &str) -> Result<Json> {
        ids.iter().map(|&id| self.reference(id, path, "")).collect::<Result<_>>().map(Json::List)
    }

    /// Adds the bounds that the provider has, and notes the others. `unit` is empty for a number.
    fn bounded(
        &self,
        mut schema: Json,
        bounds: &Bounds,
        unit: &str,
        notes: &mut Vec<String>,
    ) -> Json {
        let mut left = *bounds;
        let sides = [
            (&mut left.low, ["minimum", "exclusiveMinimum", "minItems"]),
            (&mut left.high, ["maximum", "exclusiveMaximum", "maxItems"]),
        ];
        for (bound, [included, excluded, items]) in sides {
            let (keyword, value) = match (*bound, unit) {
                (Bound::Included(value), "") => (included, value),
                (Bound::Excluded(value), "") => (excluded, value),
                (Bound::Included(value), "items") => (items, value),
                _ => continue,
            };
            let is_known = match self.provider {
                Provider::OpenAi => true,
                Provider::Anthropic => keyword == "minItems" && value <= 1.0,
                Provider::Gemini => keyword != excluded,
            };
            if is_known {
                schema.set(keyword, number(value));
                *bound = Bound::Unbounded;
            }
        }
        if left != Bounds::NONE {
            notes.push(format!("Must be {} {unit}", left.describe()).trim_end().to_owned());
        }
        schema
    }

    /// One `enum` for each type among the constants.
    fn choice(
        &mut self,
        constants: &[Constant],
        path: &str,
        notes: &mut Vec<String>,
    ) -> Result<Json> {
        let chars: usize = constants.iter().map(|c| c.spelling.chars().count()).sum();
        self.counts.constants += constants.len();
        self.counts.name_chars += chars;
        self.check_limits(path)?;
        if self.provider == Provider::OpenAi && constants.len() > 250 && chars > 15_000 {
            return self.lacks(path, "over 250 names of over 15000 characters", "shorten them");
        }
        let documented = constants.iter().filter(|constant| !constant.doc.is_empty());
        notes.extend(documented.map(|constant| format!("{}: {}", constant.spelling, constant.doc)));
        let type_name = |value: &Value| match value {
            Value::String(_) => "string",
            Value::Number(_) => "number",
            Value::Bool(_) => "boolean",
            _ => "null",
        };
        let mut schemas = Vec::new();
        for name in ["string", "number", "boolean", "null"] {
            let values = constants.iter().map(|c| c.value.clone()).filter(|v| type_name(v) == name);
            let (values, mut schema) = (Vec::from_iter(values), of_type(name));
            match name {
                _ if values.is_empty() => continue,
                "null" => {}
                "boolean" if self.provider == Provider::Gemini => {
                    return self.lacks(path, "a constant boolean", "use a name");
                }
                _ => schema.set("enum", Json::plain(values)),
            }
            schemas.push(schema);
        }
        match schemas.len() {
            0 => self.lacks(path, "a type with no values", "remove it"),
            1 => Ok(schemas.remove(0)),
            _ => Ok(Json::object([("anyOf", Json::List(schemas))])),
        }
    }

    fn object(&mut self, object: &Object, path: &str) -> Result<Json> {
        let (types, provider) = (self.types, self.provider);
        let inside =
            |name: &str| if path.is_empty() { name.into() } else { format!("{path}.{name}") };
        let (mut properties, mut required) = (Vec::new(), Vec::new());
        self.object_depth += 1;
        self.check_limits(path)?;
        for field in &object.fields {
            // OpenAI wants every field. An `Option` can be null, and a default must be written.
            let is_required = field.is_required || provider == Provider::OpenAi;
            // Anthropic allows few unions, and a field that may be left out needs no null.
            let id = match &types[field.ty] {
                Type::Union(ids) if provider == Provider::Anthropic && !is_required => {
                    match ids[..] {
                        [id, null] if matches!(types[null], Type::Null) => id,
                        _ => field.ty,
                    }
                }
                _ => field.ty,
            };
            self.counts.fields += 1;
            self.counts.name_chars += field.name.chars().count();
            self.counts.optional_fields += usize::from(!is_required);
            self.counts.union_fields += usize::from(matches!(types[id], Type::Union(_)));
            self.optional_depth += usize::from(!is_required);
            let schema = self.reference(id, &inside(&field.name), &field.doc)?;
            self.optional_depth -= usize::from(!is_required);
            properties.push((field.name.clone(), schema));
            required.extend(is_required.then_some(field.name.as_str()));
        }
        let other_keys = match object.map_value() {
            None => Json::plain(false),
            Some(value) if provider == Provider::Gemini => {
                self.optional_depth += 1;
                let schema = self.reference(value, &inside("*"), "")?;
                self.optional_depth -= 1;
                schema
            }
            Some(_) => {
                return self.lacks(path, "a map", "use a list of structs with a key and a value");
            }
        };
        self.object_depth -= 1;
        let mut schema = of_type("object");
        schema.set("properties", Json::Object(properties));
        schema.set("required", Json::plain(required));
        schema.set("additionalProperties", other_keys);
        if provider == Provider::Gemini && object.fields.len() > 1 {
            let order = Vec::from_iter(object.fields.iter().map(|field| field.name.as_str()));
            schema.set("propertyOrdering", Json::plain(order));
        }
        Ok(schema)
    }
}
