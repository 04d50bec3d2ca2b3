//! A prompt's fields from a JSON Schema, as schemars and similar tools write it.

use std::sync::OnceLock;

use foldhash::HashMap;
use serde_json::{Map, Value as Json};

use super::mistakes::{DataError, Path, in_words, parse};
use super::schema_writer::EXTENSION;
use super::{Declaration, Definition, Field, Type, fresh_id};
use crate::base::diagnostic::quoted;
use crate::base::names::fold;
use crate::base::options::{Options, Syntax};
use crate::runtime::message::Role;
use crate::types::spec::Overridable;

const MOST_BYTES: usize = 4 << 20;
/// These bound the work of checking a template, for manifests too.
pub(super) const MOST_DEFINITIONS: usize = 1000;
pub(super) const MOST_FIELDS: usize = 1000;
const DEEPEST: usize = 64;
const LONGEST_TUPLE: usize = 64;

type Object = Map<String, Json>;

struct Reader<'j> {
    document: &'j Json,
    definitions: Vec<Definition>,
    /// The newtype that stands for each `$ref`.
    references: HashMap<&'j str, usize>,
    /// References wait here, so a chain of them does not deepen the stack.
    pending: Vec<(&'j str, &'j Json, usize)>,
}

impl Declaration {
    /// A prompt with the fields of a schema, and no default body.
    ///
    /// # Errors
    /// If the schema is not one for an object, or is too large or too deep.
    pub fn from_json_schema(name: &str, schema: &[u8], syntax: Syntax) -> Result<Self, DataError> {
        let document = &parse("schema", schema, MOST_BYTES)?;
        let mut reader = Reader {
            document,
            definitions: Vec::new(),
            references: HashMap::default(),
            pending: Vec::new(),
        };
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
        while let Some((reference, schema, at)) = reader.pending.pop() {
            let name = reference.rsplit_once('/').map_or(name, |(_, last)| last);
            let ty = reader.ty(schema, name, &Path::ROOT.key(reference))?;
            reader.definitions[at].fields.push(Field::plain("0", ty));
        }
        let declaration = Self {
            id: fresh_id(),
            name: name.to_owned(),
            group: None,
            options: Options { syntax, trim_blocks: false, trim: false },
            overrides: Overridable::User,
            body: String::new(),
            partials: Vec::new(),
            nested: Vec::new(),
            definitions: reader.definitions,
            footprint: OnceLock::new(),
            holds_untrusted: false,
            default: OnceLock::new(),
        };
        Ok(declaration.finish())
    }
}

impl Field {
    pub(super) fn plain(name: &str, ty: Type) -> Self {
        Self {
            name: name.to_owned(),
            key: fold(name).collect(),
            description: String::new(),
            required: false,
            example: None,
            ty,
        }
    }
}

impl Type {
    pub(super) fn role() -> Self {
        Self::Enum {
            name: "Role".to_owned(),
            variants: Role::NAMES.iter().map(|&name| name.to_owned()).collect(),
            is_role: true,
        }
    }

    fn optional(self) -> Self {
        if matches!(self, Self::Optional(_)) { self } else { Self::Optional(Box::new(self)) }
    }
}

/// Refuses fields that are too many, or that templates could not tell apart.
pub(super) fn check_fields(fields: &[Field], path: &Path<'_>) -> Result<(), DataError> {
    if fields.len() > MOST_FIELDS {
        return Err(
            path.error(format!("there are more than {MOST_FIELDS} fields"), "use a map instead")
        );
    }
    let mut seen = HashMap::default();
    fields.iter().try_for_each(|field| match seen.insert(&field.key, &field.name) {
        Some(other) => {
            let message = format!(
                "`{}` and `{}` are one name to a template",
                quoted(other),
                quoted(&field.name)
            );
            Err(path.error(message, "rename one; case and underscores do not count"))
        }
        None => Ok(()),
    })
}

fn text<'j>(schema: &'j Object, key: &str) -> Option<&'j str> {
    schema.get(key)?.as_str()
}

/// The names of an `enum` or `const` of strings, and whether it allows `null`.
fn variants(schema: &Json) -> Option<(Vec<String>, bool)> {
    let values = schema
        .get("enum")
        .and_then(Json::as_array)
        .map(Vec::as_slice)
        .or(schema.get("const").map(std::slice::from_ref))?;
    let names = values
        .iter()
        .filter(|value| !value.is_null())
        .map(|value| value.as_str().map(str::to_owned));
    Some((names.collect::<Option<_>>()?, values.contains(&Json::Null)))
}

impl<'j> Reader<'j> {
    fn reserve(&mut self, path: &Path<'_>) -> Result<usize, DataError> {
        if self.definitions.len() >= MOST_DEFINITIONS {
            let message =
                format!("the schema has more than {MOST_DEFINITIONS} objects and references");
            return Err(path.error(message, "describe only the data that the template reads"));
        }
        self.definitions.push(Definition::default());
        Ok(self.definitions.len() - 1)
    }

    fn target(&self, reference: &str, path: &Path<'_>) -> Result<&'j Json, DataError> {
        let found = reference
            .strip_prefix('#')
            .and_then(|pointer| self.document.pointer(&percent_decoded(pointer)));
        let help =
            "refer to a definition in this file, as in \"#/$defs/Name\"; other files are not read";
        found.ok_or_else(|| {
            path.error(format!("`$ref` \"{}\" leads nowhere", quoted(reference)), help)
        })
    }

    fn reference(&mut self, reference: &'j str, path: &Path<'_>) -> Result<Type, DataError> {
        if let Some(&at) = self.references.get(reference) {
            return Ok(Type::Newtype(at));
        }
        let at = self.reserve(path)?;
        self.references.insert(reference, at);
        self.pending.push((reference, self.target(reference, path)?, at));
        Ok(Type::Newtype(at))
    }

    fn structure(
        &mut self,
        schema: &'j Object,
        name: &str,
        path: &Path<'_>,
    ) -> Result<Type, DataError> {
        let at = self.reserve(path)?;
        let required = schema.get("required").and_then(Json::as_array).into_iter().flatten();
        let required: foldhash::HashSet<&str> = required.filter_map(Json::as_str).collect();
        let mut fields = Vec::new();
        for (key, property) in
            schema.get("properties").and_then(Json::as_object).into_iter().flatten()
        {
            let ty = self.ty(property, key, &path.key(key))?;
            fields.push(Field {
                description: property["description"].as_str().unwrap_or("").to_owned(),
                example: property["examples"].get(0).cloned(),
                ..Field::plain(
                    key,
                    if required.contains(key.as_str()) { ty } else { ty.optional() },
                )
            });
        }
        // Whether serde_json keeps the order of keys depends on other crates' features.
        fields.sort_by(|a, b| a.name.cmp(&b.name));
        check_fields(&fields, path)?;
        let (name, description) = (
            quoted(text(schema, "title").unwrap_or(name)),
            text(schema, "description").unwrap_or(""),
        );
        self.definitions[at] = Definition { name, description: description.to_owned(), fields };
        Ok(Type::Struct(at))
    }

    fn ty(&mut self, json: &'j Json, name: &str, path: &Path<'_>) -> Result<Type, DataError> {
        if path.depth > DEEPEST {
            return Err(path.error(
                format!("the schema is nested more than {DEEPEST} deep"),
                "flatten it, or use `$ref`",
            ));
        }
        let schema = match json {
            Json::Object(schema) => schema,
            Json::Bool(_) => return Ok(Type::Json),
            _ => {
                return Err(path.error(
                    format!("expected a schema, found {}", in_words(json)),
                    "write one, such as {\"type\": \"string\"}",
                ));
            }
        };
        let mut kinds = match schema.get("type") {
            Some(Json::Array(kinds)) => Vec::from_iter(kinds),
            kind => Vec::from_iter(kind),
        };
        let mut is_nullable =
            kinds.extract_if(.., |kind| **kind == "null").count() > 0 || json["nullable"] == true;
        let choices =
            ["anyOf", "oneOf", "allOf"].iter().find_map(|key| schema.get(*key)?.as_array());
        let ty = match (text(schema, EXTENSION), text(schema, "$ref"), variants(json), choices) {
            (Some("untrusted"), ..) => Type::Untrusted,
            (Some("role"), ..) => Type::role(),
            (_, Some(reference), ..) => self.reference(reference, path)?,
            (_, _, Some((variants, has_null)), _) => {
                is_nullable |= has_null;
                Type::Enum {
                    name: quoted(text(schema, "title").unwrap_or(name)),
                    variants,
                    is_role: false,
                }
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
        Ok(if is_nullable { ty.optional() } else { ty })
    }

    /// One type or `null`; names with a description each; or else JSON of unknown structure.
    fn one_of(
        &mut self,
        choices: &'j [Json],
        name: &str,
        path: &Path<'_>,
    ) -> Result<Type, DataError> {
        let is_null =
            |choice: &&Json| choice["type"] == "null" || choice.get("const") == Some(&Json::Null);
        let (nulls, others): (Vec<_>, Vec<_>) = choices.iter().partition(is_null);
        let names: Option<Vec<_>> = others.iter().map(|choice| Some(variants(choice)?.0)).collect();
        let ty = match (&others[..], names) {
            ([only], _) => self.ty(only, name, &path.deeper())?,
            (_, Some(names)) => {
                Type::Enum { name: quoted(name), variants: names.concat(), is_role: false }
            }
            _ => Type::Json,
        };
        Ok(if nulls.is_empty() { ty } else { ty.optional() })
    }

    fn of_kind(
        &mut self,
        kind: &Json,
        schema: &'j Object,
        name: &str,
        path: &Path<'_>,
    ) -> Result<Type, DataError> {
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
            ("array", Some(Json::Array(parts))) if parts.len() > LONGEST_TUPLE => {
                Type::List(Box::new(Type::Json))
            }
            ("array", Some(Json::Array(parts))) => {
                let parts =
                    parts.iter().enumerate().map(|(at, part)| self.ty(part, name, &path.index(at)));
                Type::Tuple(parts.collect::<Result<_, _>>()?)
            }
            ("array", Some(item)) => {
                Type::List(Box::new(self.ty(item, name, &path.key("items"))?))
            }
            ("array", None) => Type::List(Box::new(Type::Json)),
            ("object", _)
                if schema.contains_key("properties")
                    || values.is_some_and(|values| *values == false) =>
            {
                self.structure(schema, name, path)?
            }
            ("object", _) => match values {
                Some(values) => {
                    Type::Map(Box::new(self.ty(values, name, &path.key("additionalProperties"))?))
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

/// A `$ref` is a URI, in which schemars encodes the spaces and brackets of a type's name.
fn percent_decoded(text: &str) -> String {
    let mut pieces = text.split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or(""));
    for piece in pieces {
        match piece
            .split_at_checked(2)
            .and_then(|(hex, rest)| Some((u8::from_str_radix(hex, 16).ok()?, rest)))
        {
            Some((byte, rest)) => bytes.extend([byte].into_iter().chain(rest.bytes())),
            None => bytes.extend("%".bytes().chain(piece.bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
