//! A catalog from JSON. Every format that a release has written stays readable.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use serde_json::Value as Json;

use super::declaration::Declaration;
use super::manifest_writer::FORMAT;
use super::mistakes::{DataError, Path, in_words, parse};
use super::model::{Definition, Field, Type, intern};
use super::schema_reader::{MAX_DEFINITIONS, check_fields};
use crate::base::diagnostic::quoted;
use crate::base::limits::size_in_words;
use crate::base::names::{is_prompt_name, prompt_key};
use crate::base::options::{Options, Syntax};
use crate::base::source::normalize;
use crate::types::spec::Overridable;

const MAX_BYTES: usize = 64 << 20;
const MAX_PROMPTS: usize = 10_000;
/// How deep prompts may nest in prompts, and lists and the like in one field's type.
const MAX_DEPTH: usize = 16;
/// How much larger than the file its defaults may be together, with partials and macros expanded.
const MAX_EXPANSION: usize = 16 << 20;
const REWRITE: &str =
    "a manifest is not edited by hand: write it again from the application's catalog";

type Result<T> = std::result::Result<T, DataError>;

/// A value of the manifest, with the path that errors name. A missing key reads as `null`.
struct Node<'j, 'p>(&'j Json, Path<'p>);

impl<'j> Node<'j, '_> {
    fn key<'p>(&'p self, key: &'p str) -> Node<'j, 'p> {
        Node(&self.0[key], self.1.key(key))
    }

    /// What `read` makes of the value, or else an error that says what was `wanted`.
    fn expect<T>(&self, wanted: &str, read: impl FnOnce(&'j Json) -> Option<T>) -> Result<T> {
        let message = || format!("expected {wanted}, found {}", in_words(self.0));
        read(self.0).ok_or_else(|| self.1.error(message(), REWRITE))
    }

    fn optional<T>(&self, read: impl FnOnce(&Self) -> Result<T>) -> Result<Option<T>> {
        (!self.0.is_null()).then(|| read(self)).transpose()
    }

    fn text(&self) -> Result<String> {
        self.expect("text", |json| json.as_str().map(str::to_owned))
    }

    fn description(&self) -> Result<String> {
        Ok(self.key("description").optional(Node::text)?.unwrap_or_default())
    }

    fn flag(&self) -> Result<bool> {
        self.expect("true or false", |json| json.as_bool().or(json.is_null().then_some(false)))
    }

    fn one_of<T: Copy>(&self, known: &[T], name: fn(T) -> &'static str) -> Result<T> {
        let wanted = Vec::from_iter(known.iter().map(|&known| name(known))).join(" or ");
        self.expect(&wanted, |json| known.iter().copied().find(|&known| *json == name(known)))
    }

    fn texts(&self) -> Result<Vec<String>> {
        self.expect("a list of texts", |json| serde::Deserialize::deserialize(json).ok())
    }

    fn template(&self) -> Result<String> {
        Ok(normalize(&self.texts()?.join("\n")).into_owned())
    }

    fn each<T>(&self, mut read: impl FnMut(&Node<'j, '_>) -> Result<T>) -> Result<Vec<T>> {
        let items = self.expect(&format!("a list of at most {MAX_DEFINITIONS} items"), |json| {
            json.as_array().filter(|items| items.len() <= MAX_DEFINITIONS)
        })?;
        items.iter().enumerate().map(|(at, item)| read(&Node(item, self.1.index(at)))).collect()
    }
}

/// The prompts of a manifest, each with its default body checked.
///
/// # Errors
/// If it is damaged, too large, or of a newer format.
pub fn read_manifest(bytes: &[u8]) -> Result<Vec<Arc<Declaration>>> {
    let manifest = Node(&parse("manifest", bytes, MAX_BYTES)?, Path::ROOT);
    let Some(format @ 1..) = manifest.0["format"].as_u64() else {
        let help = "pass the `prompts.lock.json` that the application wrote";
        return Err(Path::ROOT.error("this is not a manifest: it has no `format` version", help));
    };
    if format > FORMAT {
        let message = format!(
            "the manifest is format version {format}, and this program reads up to {FORMAT}"
        );
        return Err(Path::ROOT.error(message, "upgrade typed-prompt to the version that wrote it"));
    }
    let prompts = &manifest.key("prompts");
    let entries = prompts
        .expect(&format!("an object of at most {MAX_PROMPTS} prompts"), |json| {
            json.as_object().filter(|all| all.len() <= MAX_PROMPTS)
        })?;
    let mut reader = Reader { prompts, read: Vec::new(), known: HashMap::default() };
    let mut taken = HashSet::default();
    for name in entries.keys() {
        if !is_prompt_name(name) || !taken.insert(prompt_key(name)) {
            return Err(not_a_prompt(name, &prompts.1));
        }
        reader.prompt(name, 0, &prompts.1)?;
    }
    let mut checked = 0;
    // The check needs much stack, so it waits until the recursion of reading is over.
    for prompt in &reader.read {
        let default = prompt.default_template().map_err(|error| {
            let first = &error.diagnostics()[0];
            let (line, cause) = (first.line(), first.message());
            prompts.1.key(&prompt.name).key("default").error(
                format!("the default does not pass the check: line {line}: {cause}"),
                format!("{}; or else {REWRITE}", first.help().unwrap_or_default()),
            )
        })?;
        prompt.used.get_or_init(|| default.used().to_vec());
        checked += default.expanded_bytes;
        if checked > bytes.len() + MAX_EXPANSION {
            let limit = size_in_words(MAX_EXPANSION);
            let message = format!("partials and macros expand the defaults by more than {limit}");
            return Err(prompts.1.error(message, "use them fewer times, or split the catalog"));
        }
    }
    Ok(reader.read)
}

fn not_a_prompt(name: &str, path: &Path<'_>) -> DataError {
    let message = format!("`{}` is not the name of one prompt in this manifest", quoted(name));
    path.error(message, REWRITE)
}

struct Reader<'j> {
    prompts: &'j Node<'j, 'j>,
    /// Each prompt comes after those nested in it.
    read: Vec<Arc<Declaration>>,
    /// By name, each with how many levels of prompts it holds.
    known: HashMap<&'j str, (Arc<Declaration>, usize)>,
}

/// The prompt that is being read.
struct Entry<'j, 'r> {
    reader: &'r mut Reader<'j>,
    types: &'j Json,
    nested: Vec<Arc<Declaration>>,
    /// How many prompts are around it.
    depth: usize,
    /// How many levels of prompts are inside it.
    height: usize,
}

impl<'j> Reader<'j> {
    /// Reads a prompt, unless it is known. `from` is the place that names it.
    fn prompt(&mut self, name: &'j str, depth: usize, from: &Path<'_>) -> Result<()> {
        let (node, known) = (self.prompts.key(name), self.known.get(name));
        if depth + known.map_or(0, |known| known.1) > MAX_DEPTH {
            let message =
                format!("prompts are nested in themselves, or more than {MAX_DEPTH} deep");
            return Err(from.error(message, REWRITE));
        } else if node.0.is_null() {
            return Err(not_a_prompt(name, from));
        } else if known.is_some() {
            return Ok(());
        }
        let (types, options, partials) =
            (node.key("types"), node.key("options"), node.key("partials"));
        types.expect("a list of types", |types| types.get(0))?;
        let mut entry =
            Entry { reader: self, types: types.0, nested: Vec::new(), depth, height: 0 };
        let definitions = types.each(|node| entry.definition(node))?;
        let (Entry { nested, height, .. }, layer) = (entry, options.key("overrides"));
        let syntaxes = &[Syntax::Angle, Syntax::Go, Syntax::Jinja];
        let layers = &[Overridable::None, Overridable::Operator, Overridable::User];
        let partial = |name: &String| Ok((name.clone(), partials.key(name).template()?));
        let partial_names = partials.expect("an object", Json::as_object)?.keys();
        let declaration = Arc::new(Declaration {
            group: node.key("group").optional(Node::text)?,
            options: Options {
                syntax: node.key("syntax").one_of(syntaxes, Syntax::as_str)?,
                trim_blocks: options.key("trim_blocks").flag()?,
                trim: options.key("trim").flag()?,
            },
            overrides: layer.one_of(layers, Overridable::as_str)?,
            body: node.key("default").template()?,
            partials: partial_names.map(partial).collect::<Result<_>>()?,
            ..Declaration::new(name, definitions, nested)
        });
        self.read.push(Arc::clone(&declaration));
        self.known.insert(name, (declaration, height));
        Ok(())
    }
}

impl<'j> Entry<'j, '_> {
    fn definition(&mut self, node: &Node<'j, '_>) -> Result<Definition> {
        let fields = node.key("fields").each(|node| {
            let (name, ty) = (node.key("name").text()?, self.ty(&node.key("type"), 0)?);
            Ok(Field {
                required: node.key("required").flag()?,
                example: node.0.get("example").cloned(),
                ..Field::new(&name, &node.description()?, ty)
            })
        })?;
        check_fields(&fields, &node.1)?;
        Ok(Definition { name: node.key("name").text()?, description: node.description()?, fields })
    }

    fn ty(&mut self, node: &Node<'j, '_>, depth: usize) -> Result<Type> {
        let object = node.0.as_object().filter(|object| object.len() == 1 && depth <= MAX_DEPTH);
        let Some(kind) = object.and_then(|object| object.keys().next()) else {
            return node.expect(&format!("a type, nested at most {MAX_DEPTH} deep"), scalar);
        };
        let (types, node) = (self.types, &node.key(kind));
        let index = |json: &Json| {
            usize::try_from(json.as_u64()?).ok().filter(|&at| types.get(at).is_some())
        };
        let wraps_one = |at: &usize| types[*at]["fields"].as_array().is_some_and(|f| f.len() == 1);
        let mut inner = || self.ty(node, depth + 1).map(Box::new);
        Ok(match kind.as_str() {
            "optional" => Type::Optional(inner()?),
            "untrusted" => Type::Untrusted(inner()?),
            "list" => Type::List(inner()?),
            "map" => Type::Map(inner()?),
            "tuple" => Type::Tuple(node.each(|part| self.ty(part, depth + 1))?),
            "enum" => Type::Enum {
                name: node.key("name").text()?,
                variants: node.key("variants").texts()?,
                is_role: false,
            },
            "struct" => Type::Struct(node.expect("the index of a type", index)?),
            "newtype" => {
                let wanted = "the index of a type with one field";
                Type::Newtype(node.expect(wanted, |json| index(json).filter(wraps_one))?)
            }
            "prompt" => {
                let name = node.expect("a name", Json::as_str)?;
                self.reader.prompt(name, self.depth + 1, &node.1)?;
                let (nested, height) = self.reader.known[name].clone();
                self.height = self.height.max(height + 1);
                Type::Prompt(intern(&mut self.nested, nested, |a, b| a.id == b.id))
            }
            _ => return Err(node.1.error("there is no such type", REWRITE)),
        })
    }
}

fn scalar(json: &Json) -> Option<Type> {
    Some(match json.as_str()? {
        "boolean" => Type::Bool,
        "integer" => Type::Int,
        "float" => Type::Float,
        "text" => Type::Text,
        "json" => Type::Json,
        "untrusted" => Type::Untrusted(Box::new(Type::Json)),
        "role" => Type::role(),
        _ => return None,
    })
}
