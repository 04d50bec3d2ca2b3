//! A prompt's fields from a JSON Schema, as schemars and similar tools write it.

use foldhash::HashMap;
use percent_encoding::percent_decode_str;
use serde_json::{Map, Value as Json};

use super::coherence::{
    MAX_DEFINITIONS, check_types, drop_invalid_defaults, optional, settle_fields,
};
use super::declaration::Declaration;
use super::mistakes::{Path, Result, in_words, parse};
use super::model::{Definition, Field, Keys, Type, Types, Union, Variant, owned};
use super::schema_enums::{self, Choice, ChoiceData, allows_absence, is_null, names};
use super::schema_writer::{EXTENSION, FLATTENED, IN_JSON, ORDER};
use crate::base::diagnostic::quoted;
use crate::base::limits::size_in_words;
use crate::base::options::{Options, Syntax};
use crate::types::shape::{Form, InJson, Spread};

const MAX_BYTES: usize = 4 << 20;
const MAX_COPIED_BYTES: usize = 16 << 20;
const MAX_DEPTH: usize = 64;
const MAX_TUPLE_PARTS: usize = 64;

const READ_LESS: &str = "describe only the data that the template reads";

type Object = Map<String, Json>;

struct Reader<'j> {
    document: &'j Json,
    types: Types,
    /// The newtype that stands for each `$ref`.
    references: HashMap<&'j str, usize>,
    /// The union of each enum's schema, by its address.
    unions: HashMap<*const Json, usize>,
    /// References and enums wait here, so a chain of them does not deepen the stack.
    pending: Vec<Pending<'j>>,
    /// The size of what variants and defaults copy from behind a `$ref`.
    copied_bytes: usize,
}

enum Pending<'j> {
    Reference { reference: &'j str, schema: &'j Json, at: usize },
    Union { path: String, schema: &'j Json, at: usize },
}

impl Declaration {
    /// A prompt with the fields of a schema, and no default body.
    ///
    /// # Errors
    /// If the schema is not one for an object, or is too large or too deep.
    pub fn from_json_schema(name: &str, schema: &[u8], syntax: Syntax) -> Result<Self> {
        let document = &parse("schema", schema, MAX_BYTES)?;
        let (types, references, unions, pending) = Default::default();
        let mut reader = Reader { document, types, references, unions, pending, copied_bytes: 0 };
        let root = match document.get("$ref").and_then(Json::as_str) {
            Some(reference) => reader.target(reference, &Path::ROOT)?,
            None => document,
        };
        let is_object = |root: &&Object| {
            root.contains_key("properties") || root.get("type").is_some_and(|ty| ty == "object")
        };
        let Some(root) = root.as_object().filter(is_object) else {
            let help = "write {\"type\": \"object\", \"properties\": {…}, \"required\": […]}";
            return Err(
                Path::ROOT.error("the schema does not describe an object with fields", help)
            );
        };
        reader.structure(root, name, &Path::ROOT)?;
        while let Some(pending) = reader.pending.pop() {
            match pending {
                Pending::Reference { reference, schema, at } => {
                    let name = reference.rsplit_once('/').map_or(name, |(_, last)| last);
                    let ty = reader.ty(schema, name, &Path::ROOT.key(reference))?;
                    reader.types.definitions[at].fields.push(Field::new("0", "", ty));
                }
                Pending::Union { path, schema, at } => {
                    reader.fill_union(at, schema, &Path::ROOT.key(&path))?;
                }
            }
        }
        check_types(&reader.types, &Path::ROOT)?;
        let options = Options { syntax, trim_blocks: false, trim: false };
        let mut declaration = Self { options, ..Self::new(name, reader.types, Vec::new()) };
        drop_invalid_defaults(&mut declaration);
        Ok(declaration)
    }
}

fn text<'j>(schema: &'j Object, key: &str) -> Option<&'j str> {
    schema.get(key)?.as_str()
}

fn choices(schema: &Json) -> Option<&Vec<Json>> {
    ["anyOf", "oneOf", "allOf"].iter().find_map(|key| schema.get(*key)?.as_array())
}

fn map_keys(schema: &Object) -> Keys {
    match (text(schema, EXTENSION), schema.get("propertyNames").and_then(names)) {
        (Some("integer-keys"), _) => Keys::Int,
        (Some("enum-keys"), Some((names, _))) => Keys::Enum(owned(&names)),
        (Some("ordered"), _) => Keys::Ordered,
        _ => Keys::Text,
    }
}

impl<'j> Reader<'j> {
    fn check_room(&self, path: &Path<'_>) -> Result<()> {
        if self.types.definitions.len() + self.types.unions.len() >= MAX_DEFINITIONS {
            let message =
                format!("the schema has more than {MAX_DEFINITIONS} objects and references");
            return Err(path.error(message, READ_LESS));
        }
        Ok(())
    }

    fn reserve(&mut self, path: &Path<'_>) -> Result<usize> {
        self.check_room(path)?;
        self.types.definitions.push(Definition::default());
        Ok(self.types.definitions.len() - 1)
    }

    fn count_copy(&mut self, json: &Json, path: &Path<'_>) -> Result<()> {
        self.copied_bytes += json.to_string().len();
        if self.copied_bytes > MAX_COPIED_BYTES {
            let limit = size_in_words(MAX_COPIED_BYTES);
            let message = format!("variants and defaults repeat more than {limit} through `$ref`");
            return Err(path.error(message, READ_LESS));
        }
        Ok(())
    }

    fn target(&self, reference: &str, path: &Path<'_>) -> Result<&'j Json> {
        // A `$ref` is a URI, in which schemars encodes the spaces and brackets of a type's name.
        let decoded = percent_decode_str(reference).decode_utf8_lossy();
        let found = decoded.strip_prefix('#').and_then(|pointer| self.document.pointer(pointer));
        let help =
            "refer to a definition in this file, as in \"#/$defs/Name\"; other files are not read";
        found.ok_or_else(|| {
            path.error(format!("`$ref` \"{}\" leads nowhere", quoted(reference)), help)
        })
    }

    fn reference(&mut self, reference: &'j str, path: &Path<'_>) -> Result<Type> {
        if let Some(&at) = self.references.get(reference) {
            return Ok(Type::Newtype(at));
        }
        let at = self.reserve(path)?;
        self.references.insert(reference, at);
        let schema = self.target(reference, path)?;
        self.pending.push(Pending::Reference { reference, schema, at });
        Ok(Type::Newtype(at))
    }

    fn structure(&mut self, schema: &'j Object, name: &str, path: &Path<'_>) -> Result<Type> {
        let at = self.reserve(path)?;
        self.types.definitions[at] = self.definition(schema, name, None, path)?;
        Ok(Type::Struct(at))
    }

    /// The fields of an object, other than the `tag` of an enum.
    fn definition(
        &mut self,
        schema: &'j Object,
        name: &str,
        tag: Option<&str>,
        path: &Path<'_>,
    ) -> Result<Definition> {
        let list = |key| schema.get(key).and_then(Json::as_array).into_iter().flatten();
        let object = |key| schema.get(key).and_then(Json::as_object).into_iter().flatten();
        let required: foldhash::HashSet<&str> = list("required").filter_map(Json::as_str).collect();
        let mut fields = Vec::new();
        for (key, property) in object("properties").filter(|(key, _)| Some(key.as_str()) != tag) {
            let is_required = required.contains(key.as_str());
            fields.push(self.field(key, property, is_required, &path.key(key))?);
        }
        for (key, property) in object(FLATTENED) {
            let field = self.field(key, property, true, &path.key(key))?;
            fields.push(Field { spread: Spread::Flatten, default: None, ..field });
        }
        // Whether serde_json keeps the order of keys depends on other crates' features.
        let order: HashMap<_, _> = list(ORDER).filter_map(Json::as_str).zip(0usize..).collect();
        fields.sort_by_cached_key(|field| (order.get(&*field.name).copied(), field.name.clone()));
        settle_fields(&mut fields, path)?;
        let forbids = |key| schema.get(key) == Some(&Json::Bool(false));
        let is_closed = forbids("additionalProperties") || forbids("unevaluatedProperties");
        Ok(Definition {
            name: quoted(text(schema, "title").unwrap_or(name)),
            description: text(schema, "description").unwrap_or("").to_owned(),
            fields,
            is_open: !is_closed || schema.contains_key("patternProperties"),
        })
    }

    fn field(
        &mut self,
        name: &str,
        property: &'j Json,
        is_required: bool,
        path: &Path<'_>,
    ) -> Result<Field> {
        let (ty, mut default) = (self.ty(property, name, path)?, property.get("default"));
        if let (None, Some(reference)) = (default, property["$ref"].as_str()) {
            default = self.target(reference, path)?.get("default");
            default.map_or(Ok(()), |default| self.count_copy(default, path))?;
        }
        let default = default.filter(|default| !default.is_null());
        let in_json = match property[IN_JSON].as_str() {
            Some("sometimes") => InJson::Sometimes,
            Some("never") => InJson::Never,
            _ => InJson::Always,
        };
        let is_present = is_required || default.is_some() || in_json == InJson::Sometimes;
        let description = property["description"].as_str().unwrap_or("");
        Ok(Field {
            in_json,
            example: property["examples"].get(0).cloned(),
            default: default.map(|default| (default.clone(), is_required)),
            ..Field::new(name, description, if is_present { ty } else { optional(ty) })
        })
    }

    /// An enum with data. Its variants are read later.
    fn union(&mut self, schema: &'j Json, name: &str, path: &Path<'_>) -> Result<Type> {
        let Some(choices) = choices(schema) else {
            let help = "list its variants in a `oneOf`, or remove \"x-prompt\"";
            return Err(path.error("this enum has no variants", help));
        };
        let at = *self.unions.entry(schema).or_insert(self.types.unions.len());
        if at == self.types.unions.len() {
            self.check_room(path)?;
            let name = quoted(schema["title"].as_str().unwrap_or(name));
            let description = schema["description"].as_str().unwrap_or("").to_owned();
            self.types.unions.push(Union { name, description, ..Union::default() });
            self.pending.push(Pending::Union { path: path.to_string(), schema, at });
        }
        let ty = Type::Union(at);
        Ok(if choices.iter().any(allows_absence) { optional(ty) } else { ty })
    }

    fn fill_union(&mut self, at: usize, schema: &'j Json, path: &Path<'_>) -> Result<()> {
        let mut resolved = Vec::new();
        for choice in choices(schema).into_iter().flatten() {
            resolved.push(match choice["$ref"].as_str() {
                Some(reference) if choice[EXTENSION] != "untagged" => {
                    let target = self.target(reference, path)?;
                    self.count_copy(target, path)?;
                    (target, reference.rsplit('/').next().unwrap_or(""))
                }
                _ => (choice, ""),
            });
        }
        let tag = schema_enums::find_tag(schema, &resolved);
        let (mut names, mut variants) = (Vec::new(), Vec::new());
        for (position, choice) in resolved.into_iter().enumerate() {
            for choice in schema_enums::variants(choice, tag, &path.index(position))? {
                names.push(choice.name.to_owned());
                variants.push(self.variant(&choice, tag, &path.index(position))?);
            }
        }
        let union = &mut self.types.unions[at];
        (union.tag, union.names, union.variants) = (tag.map(str::to_owned), names.into(), variants);
        Ok(())
    }

    fn variant(
        &mut self,
        choice: &Choice<'j>,
        tag: Option<&str>,
        path: &Path<'_>,
    ) -> Result<Variant> {
        let Choice { name, description, untagged, .. } = *choice;
        let (form, mut definition) = match choice.data {
            ChoiceData::Named(Json::Object(schema)) => {
                (Form::Named, self.definition(schema, name, tag.filter(|_| !untagged), path)?)
            }
            ChoiceData::Unnamed(schema) => {
                let field = Field::new("value", "", self.ty(schema, name, path)?);
                let fields = vec![Field { spread: Spread::Payload, ..field }];
                (Form::Unnamed, Definition { fields, ..Definition::default() })
            }
            ChoiceData::Unit | ChoiceData::Named(_) => (Form::Unit, Definition::default()),
        };
        (definition.name, definition.description) = (quoted(name), quoted(description));
        Ok(Variant { form, untagged, definition })
    }

    fn ty(&mut self, json: &'j Json, name: &str, path: &Path<'_>) -> Result<Type> {
        if path.depth > MAX_DEPTH {
            let message = format!("the schema is nested more than {MAX_DEPTH} deep");
            return Err(path.error(message, "flatten it, or use `$ref`"));
        } else if json.is_boolean() {
            return Ok(Type::Json);
        }
        let Json::Object(schema) = json else {
            let message = format!("expected a schema, found {}", in_words(json));
            return Err(path.error(message, "write one, such as {\"type\": \"string\"}"));
        };
        let mut kinds = match schema.get("type") {
            Some(Json::Array(kinds)) => Vec::from_iter(kinds),
            kind => Vec::from_iter(kind),
        };
        let mut is_nullable =
            kinds.extract_if(.., |kind| **kind == "null").count() > 0 || json["nullable"] == true;
        let ty = match (text(schema, EXTENSION), text(schema, "$ref"), names(json), choices(json)) {
            (Some("untrusted"), ..) => Type::Untrusted(Box::new(Type::Json)),
            (Some("messages"), ..) => Type::Messages,
            (Some("media"), ..) => Type::Media,
            (Some("role"), ..) => Type::role(),
            (Some("enum"), ..) => self.union(json, name, path)?,
            (_, Some(reference), ..) => self.reference(reference, path)?,
            (_, _, Some((names, has_null)), _) => {
                is_nullable |= has_null;
                let name = quoted(text(schema, "title").unwrap_or(name));
                Type::Enum { name, variants: owned(&names).into(), is_role: false }
            }
            (.., Some(choices)) if !schema.contains_key("properties") => {
                self.one_of(choices, name, path)?
            }
            _ => match kinds[..] {
                [kind] => self.of_kind(kind, schema, name, path)?,
                [] if schema.contains_key("properties") => self.structure(schema, name, path)?,
                _ => Type::Json,
            },
        };
        Ok(if is_nullable { optional(ty) } else { ty })
    }

    /// One type or `null`; names with a description each; or else JSON of unknown structure.
    fn one_of(&mut self, choices: &'j [Json], name: &str, path: &Path<'_>) -> Result<Type> {
        let (nulls, others): (Vec<_>, Vec<_>) = choices.iter().partition(|choice| is_null(choice));
        let mut is_nullable = !nulls.is_empty();
        let listed: Option<Vec<_>> = others.iter().map(|choice| names(choice)).collect();
        let ty = match (&others[..], listed) {
            ([only], _) => self.ty(only, name, &path.deeper())?,
            (_, Some(listed)) => {
                is_nullable |= listed.iter().any(|(_, has_null)| *has_null);
                let variants = listed.into_iter().flat_map(|(names, _)| owned(&names)).collect();
                Type::Enum { name: quoted(name), variants, is_role: false }
            }
            _ => Type::Json,
        };
        Ok(if is_nullable { optional(ty) } else { ty })
    }

    fn of_kind(
        &mut self,
        kind: &Json,
        schema: &'j Object,
        name: &str,
        path: &Path<'_>,
    ) -> Result<Type> {
        let values = schema
            .get("patternProperties")
            .and_then(|patterns| patterns.as_object()?.values().next());
        let values =
            values.or(schema.get("additionalProperties")).filter(|values| **values != true);
        Ok(match (kind.as_str().unwrap_or(""), schema.get("prefixItems").or(schema.get("items"))) {
            ("string", _) => Type::Text,
            ("integer", _) => Type::Int,
            ("number", _) => Type::Float,
            ("boolean", _) => Type::Bool,
            ("array", Some(Json::Array(parts))) if parts.len() <= MAX_TUPLE_PARTS => {
                let parts =
                    parts.iter().enumerate().map(|(at, part)| self.ty(part, name, &path.index(at)));
                Type::Tuple(parts.collect::<Result<_>>()?)
            }
            ("array", None | Some(Json::Array(_))) => Type::List(Box::new(Type::Json)),
            ("array", Some(item)) => {
                Type::List(Box::new(self.ty(item, name, &path.key("items"))?))
            }

            ("object", _)
                if schema.contains_key("properties")
                    || values.is_some_and(|values| *values == false) =>
            {
                self.structure(schema, name, path)?
            }
            ("object", _) => match values {
                Some(values) => {
                    let values = self.ty(values, name, &path.key("additionalProperties"))?;
                    Type::Map(map_keys(schema), Box::new(values))
                }
                None => Type::Json,
            },
            _ => {
                let help = "write \"string\", \"integer\", \"number\", \"boolean\", \"array\", \"object\" or \"null\"";
                return Err(
                    path.error(format!("{} is no type of JSON Schema", in_words(kind)), help)
                );
            }
        })
    }
}
