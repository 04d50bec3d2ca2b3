//! A catalog as JSON. docs/manifest.md describes the format; every version of it stays readable.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use serde_json::{Map, Value as Json, json};

use super::mistakes::{DataError, Path, in_words, parse};
use super::schema_reader::{MOST_DEFINITIONS, check_fields};
use super::{Declaration, Definition, Field, Type, fresh_id};
use crate::base::diagnostic::quoted;
use crate::base::names::is_prompt_name;
use crate::base::options::{Options, Syntax};
use crate::base::source::normalize;
use crate::runtime::data::PromptData;
use crate::runtime::{JsonStyle, Scratch, to_json};
use crate::types::spec::Overridable;

const FORMAT: u64 = 1;
const MOST_BYTES: usize = 64 << 20;
const MOST_PROMPTS: usize = 10_000;
/// How deep prompts may nest in prompts, and lists and the like in one field's type.
const DEEPEST: usize = 16;

const SCALARS: [(&str, Type); 6] = [
    ("boolean", Type::Bool),
    ("integer", Type::Int),
    ("float", Type::Float),
    ("text", Type::Text),
    ("json", Type::Json),
    ("untrusted", Type::Untrusted),
];

/// The manifest of these prompts. Keys are sorted, whatever serde_json's features are.
pub fn write<'d>(prompts: impl Iterator<Item = &'d Declaration>) -> String {
    let prompts = Map::from_iter(prompts.map(|prompt| (prompt.name.clone(), entry(prompt))));
    let (manifest, scratch) =
        (json!({ "format": FORMAT, "prompts": prompts }), Scratch::unlimited());
    format!("{}\n", to_json(manifest.prompt_value(&scratch), JsonStyle::Indented(2), &scratch))
}

/// Text is kept as its lines, so that a change to it is a readable diff.
fn lines(text: &str) -> Json {
    text.split('\n').collect()
}

fn entry(prompt: &Declaration) -> Json {
    let field = |field: &Field| {
        let mut written = json!({ "name": field.name, "type": written_type(prompt, &field.ty) });
        let extras = [
            (
                "description",
                Some(json!(field.description)).filter(|_| !field.description.is_empty()),
            ),
            ("required", field.required.then_some(json!(true))),
            ("example", field.example.clone()),
        ];
        extras
            .into_iter()
            .filter_map(|(key, value)| Some((key, value?)))
            .for_each(|(key, value)| written[key] = value);
        written
    };
    let definition = |definition: &Definition| {
        let fields = Json::from_iter(definition.fields.iter().map(field));
        json!({ "name": definition.name, "description": definition.description, "fields": fields })
    };
    json!({
        "group": prompt.group,
        "description": prompt.description(),
        "syntax": prompt.options.syntax.as_str(),
        "options": { "overrides": prompt.overrides.as_str(), "trim": prompt.options.trim, "trim_blocks": prompt.options.trim_blocks },
        "default": lines(&prompt.body),
        "partials": Json::from_iter(prompt.partials.iter().map(|(name, text)| (name, lines(text)))),
        "types": Json::from_iter(prompt.definitions.iter().map(definition)),
    })
}

fn written_type(prompt: &Declaration, ty: &Type) -> Json {
    match ty {
        Type::Enum { is_role: true, .. } => json!("role"),
        Type::Enum { name, variants, .. } => {
            json!({ "enum": { "name": name, "variants": variants } })
        }
        Type::Optional(ty) => json!({ "optional": written_type(prompt, ty) }),
        Type::List(ty) => json!({ "list": written_type(prompt, ty) }),
        Type::Map(ty) => json!({ "map": written_type(prompt, ty) }),
        Type::Tuple(parts) => {
            json!({ "tuple": Json::from_iter(parts.iter().map(|part| written_type(prompt, part))) })
        }
        Type::Struct(at) => json!({ "struct": at }),
        Type::Newtype(at) => json!({ "newtype": at }),
        Type::Prompt(at) => json!({ "prompt": prompt.nested[*at].name }),
        scalar => json!(SCALARS.iter().find(|known| known.1 == *scalar).map(|known| known.0)),
    }
}

const REWRITE: &str =
    "a manifest is not edited by hand: write it again from the application's catalog";

/// `json` as `read` gives it, or an error that says what was `wanted`.
fn expect<'j, T>(
    json: &'j Json,
    path: &Path<'_>,
    wanted: &str,
    read: impl FnOnce(&'j Json) -> Option<T>,
) -> Result<T, DataError> {
    read(json)
        .ok_or_else(|| path.error(format!("expected {wanted}, found {}", in_words(json)), REWRITE))
}

fn text(parent: &Json, key: &str, path: &Path<'_>) -> Result<String, DataError> {
    expect(&parent[key], &path.key(key), "text", |json| json.as_str().map(str::to_owned))
}

fn optional_text(parent: &Json, key: &str, path: &Path<'_>) -> Result<Option<String>, DataError> {
    (!parent[key].is_null()).then(|| text(parent, key, path)).transpose()
}

fn flag(parent: &Json, key: &str, path: &Path<'_>) -> Result<bool, DataError> {
    expect(&parent[key], &path.key(key), "true or false", |json| {
        json.as_bool().or(json.as_null().map(|()| false))
    })
}

fn texts(json: &Json, path: &Path<'_>) -> Result<Vec<String>, DataError> {
    expect(json, path, "a list of texts", |json| {
        json.as_array()?.iter().map(|item| item.as_str().map(str::to_owned)).collect()
    })
}

fn template(json: &Json, path: &Path<'_>) -> Result<String, DataError> {
    Ok(normalize(&texts(json, path)?.join("\n")).into_owned())
}

fn each<T>(
    json: &Json,
    path: &Path<'_>,
    mut read: impl FnMut(&Json, &Path<'_>) -> Result<T, DataError>,
) -> Result<Vec<T>, DataError> {
    let wanted = format!("a list of at most {MOST_DEFINITIONS} items");
    let items = expect(json, path, &wanted, |json| {
        json.as_array().filter(|items| items.len() <= MOST_DEFINITIONS)
    })?;
    items.iter().enumerate().map(|(at, item)| read(item, &path.index(at))).collect()
}

/// The prompts of a manifest, each with its default body checked.
///
/// # Errors
/// If it is damaged, too large, or of a newer format.
pub fn read(bytes: &[u8]) -> Result<Vec<Arc<Declaration>>, DataError> {
    let (manifest, root) = (parse("manifest", bytes, MOST_BYTES)?, Path::ROOT);
    match manifest["format"].as_u64() {
        Some(FORMAT) => {}
        Some(newer @ FORMAT..) => {
            let message = format!(
                "the manifest is format version {newer}, and this program reads up to {FORMAT}"
            );
            return Err(root.error(message, "upgrade typed-prompt to the version that wrote it"));
        }
        _ => {
            return Err(root.error(
                "this is not a manifest: it has no `format` version",
                "pass the `prompts.lock.json` that the application wrote",
            ));
        }
    }
    let wanted = format!("an object of at most {MOST_PROMPTS} prompts");
    let entries = expect(&manifest["prompts"], &root.key("prompts"), &wanted, |json| {
        json.as_object().filter(|all| all.len() <= MOST_PROMPTS)
    })?;
    let mut reader = Reader { entries, known: Vec::new(), places: HashMap::default() };
    for name in entries.keys() {
        reader.prompt(name, 0, &root.key("prompts"))?;
    }
    // Only now, because the check needs the stack that reading nested prompts takes.
    reader.known.into_iter().map(|(prompt, _)| check_default(&prompt).map(|()| prompt)).collect()
}

fn check_default(prompt: &Declaration) -> Result<(), DataError> {
    let default = prompt.default_template().map_err(|error| {
        let first = &error.diagnostics()[0];
        let (line, cause, help) = (first.line(), first.message(), first.help().unwrap_or_default());
        Path::ROOT.key("prompts").key(&prompt.name).key("default").error(
            format!("the default does not pass the check: line {line}: {cause}"),
            format!("{help}; or else {REWRITE}"),
        )
    })?;
    prompt.footprint.get_or_init(|| default.footprint().clone());
    Ok(())
}

struct Reader<'j> {
    entries: &'j Map<String, Json>,
    /// With how many levels of prompts each holds.
    known: Vec<(Arc<Declaration>, usize)>,
    /// Indices into `known`, by a name without its case and separators, which do not count.
    places: HashMap<String, usize>,
}

/// The entry that is being read.
struct Entry<'j> {
    types: &'j Json,
    nested: Vec<Arc<Declaration>>,
    /// How many prompts are around it, and how many levels of them are inside.
    depth: usize,
    height: usize,
}

impl<'j> Reader<'j> {
    fn prompt(
        &mut self,
        name: &str,
        depth: usize,
        from: &Path<'_>,
    ) -> Result<(Arc<Declaration>, usize), DataError> {
        let key = name.replace(['_', '-'], "").to_ascii_lowercase();
        let known = self.places.get(&key).map(|&at| &self.known[at]);
        if depth + known.map_or(0, |known| known.1) > DEEPEST {
            return Err(from.error(
                format!("prompts are nested in themselves, or more than {DEEPEST} deep"),
                REWRITE,
            ));
        }
        let not_one = || {
            let message =
                format!("`{}` is not the name of one prompt in this manifest", quoted(name));
            from.error(message, REWRITE)
        };
        match (known, self.entries.get(name)) {
            (Some(known), _) if known.0.name == name => Ok(known.clone()),
            (None, Some(json)) if is_prompt_name(name) => {
                let read = self.entry(name, json, depth, &Path::ROOT.key("prompts").key(name))?;
                // A prompt inside it may have taken the name meanwhile.
                if self.places.insert(key, self.known.len()).is_some() {
                    return Err(not_one());
                }
                self.known.push(read.clone());
                Ok(read)
            }
            _ => Err(not_one()),
        }
    }

    fn entry(
        &mut self,
        name: &str,
        json: &'j Json,
        depth: usize,
        path: &Path<'_>,
    ) -> Result<(Arc<Declaration>, usize), DataError> {
        let mut entry = Entry { types: &json["types"], nested: Vec::new(), depth, height: 0 };
        expect(entry.types, &path.key("types"), "a list of types", |types| types.get(0))?;
        let definitions = each(entry.types, &path.key("types"), |json, path| {
            self.definition(json, &mut entry, path)
        })?;
        let (options, at_options) = (&json["options"], path.key("options"));
        let syntaxes = [Syntax::Angle, Syntax::Go, Syntax::Jinja].into_iter();
        let layers = [Overridable::None, Overridable::Operator, Overridable::User].into_iter();
        let partials =
            expect(&json["partials"], &path.key("partials"), "an object", Json::as_object)?.iter();
        let declaration = Declaration {
            id: fresh_id(),
            name: name.to_owned(),
            group: optional_text(json, "group", path)?,
            options: Options {
                syntax: expect(&json["syntax"], &path.key("syntax"), "a syntax", |json| {
                    syntaxes.clone().find(|known| *json == known.as_str())
                })?,
                trim_blocks: flag(options, "trim_blocks", &at_options)?,
                trim: flag(options, "trim", &at_options)?,
            },
            overrides: expect(
                &options["overrides"],
                &at_options.key("overrides"),
                "a layer",
                |json| layers.clone().find(|known| *json == known.as_str()),
            )?,
            body: template(&json["default"], &path.key("default"))?,
            partials: partials
                .map(|(name, json)| {
                    Ok((name.clone(), template(json, &path.key("partials").key(name))?))
                })
                .collect::<Result<_, _>>()?,
            nested: entry.nested,
            definitions,
            footprint: OnceLock::new(),
            holds_untrusted: false,
            default: OnceLock::new(),
        };
        Ok((Arc::new(declaration.finish()), entry.height))
    }

    fn definition(
        &mut self,
        json: &Json,
        entry: &mut Entry<'j>,
        path: &Path<'_>,
    ) -> Result<Definition, DataError> {
        let fields = each(&json["fields"], &path.key("fields"), |json, path| {
            Ok(Field {
                description: optional_text(json, "description", path)?.unwrap_or_default(),
                required: flag(json, "required", path)?,
                example: json.get("example").cloned(),
                ..Field::plain(
                    &text(json, "name", path)?,
                    self.ty(&json["type"], entry, 0, &path.key("type"))?,
                )
            })
        })?;
        check_fields(&fields, path)?;
        Ok(Definition {
            name: text(json, "name", path)?,
            description: optional_text(json, "description", path)?.unwrap_or_default(),
            fields,
        })
    }

    fn ty(
        &mut self,
        json: &Json,
        entry: &mut Entry<'j>,
        depth: usize,
        path: &Path<'_>,
    ) -> Result<Type, DataError> {
        let only = json
            .as_object()
            .filter(|object| object.len() == 1 && depth <= DEEPEST)
            .and_then(|object| object.iter().next());
        let Some((key, inner)) = only else {
            let scalar = |json: &Json| {
                SCALARS.into_iter().chain([("role", Type::role())]).find(|known| json == known.0)
            };
            return expect(json, path, &format!("a type, nested at most {DEEPEST} deep"), scalar)
                .map(|known| known.1);
        };
        let (types, path) = (entry.types, &path.key(key));
        let index = |json: &Json| {
            usize::try_from(json.as_u64()?).ok().filter(|&at| types.get(at).is_some())
        };
        let mut boxed = || self.ty(inner, entry, depth + 1, path).map(Box::new);
        Ok(match key.as_str() {
            "optional" => Type::Optional(boxed()?),
            "list" => Type::List(boxed()?),
            "map" => Type::Map(boxed()?),
            "tuple" => {
                Type::Tuple(each(inner, path, |json, path| self.ty(json, entry, depth + 1, path))?)
            }
            "enum" => Type::Enum {
                name: text(inner, "name", path)?,
                variants: texts(&inner["variants"], path)?,
                is_role: false,
            },
            "struct" => Type::Struct(expect(inner, path, "the index of a type", index)?),
            "newtype" => {
                let wraps_one = |at: &usize| {
                    types[*at]["fields"].as_array().is_some_and(|fields| fields.len() == 1)
                };
                Type::Newtype(expect(inner, path, "the index of a type with one field", |json| {
                    index(json).filter(wraps_one)
                })?)
            }
            "prompt" => {
                let (nested, height) = self.prompt(
                    expect(inner, path, "a name", Json::as_str)?,
                    entry.depth + 1,
                    path,
                )?;
                entry.height = entry.height.max(height + 1);
                Type::Prompt(super::reflect::place(&mut entry.nested, nested, |a, b| a.id == b.id))
            }
            _ => return Err(path.error("there is no such type", REWRITE)),
        })
    }
}
