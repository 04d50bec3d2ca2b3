//! A catalog from JSON. Every format that a release has written stays readable.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use serde_json::Value as Json;

use super::coherence::{check_types, settle_fields};
use super::declaration::Declaration;
use super::manifest_node::{Node, REWRITE};
use super::manifest_writer::{FORMAT, form_name, in_json_name};
use super::mistakes::{DataError, Path, Result, parse};
use super::model::{Definition, Field, Function, Keys, Type, Types, Union, Variant, intern};
use crate::base::diagnostic::quoted;
use crate::base::limits::{Limits, MAX_VARIANTS, size_in_words};
use crate::base::names::{is_prompt_name, prompt_key};
use crate::base::options::{Options, Syntax};
use crate::types::shape::{Form, InJson, Keep, Required, Shrink, Spread};
use crate::types::spec::Overridable;

const MAX_BYTES: usize = 64 << 20;
const MAX_PROMPTS: usize = 10_000;
/// How deep prompts may nest in prompts, and lists and the like in one field's type.
const MAX_DEPTH: usize = 16;
/// How much larger than the file its defaults may be together, with partials and macros expanded.
const MAX_EXPANSION: usize = 16 << 20;

/// What a manifest holds.
pub struct Manifest {
    /// The version that it was written in.
    pub format: u64,
    /// Each comes after those nested in it.
    pub prompts: Vec<Arc<Declaration>>,
    /// Those of the application's overrides.
    pub limits: Limits,
}

/// Reads a manifest, and checks each default body.
///
/// # Errors
/// If it is damaged, too large, or of a newer format.
pub fn read_manifest(bytes: &[u8]) -> Result<Manifest> {
    let (read, prompts) = (read_manifest_unchecked(bytes)?, Path::ROOT.key("prompts"));
    let mut checked = 0;
    // The check needs much stack, so it waits until the recursion of reading is over.
    for prompt in read.prompts.iter().flat_map(Declaration::and_variants) {
        let default = prompt.default_template().map_err(|error| {
            let first = &error.diagnostics()[0];
            let (line, cause) = (first.line(), first.message());
            prompts.key(&prompt.name).key("default").error(
                format!("the default does not pass the check: line {line}: {cause}"),
                format!("{}; or else {REWRITE}", first.help().unwrap_or_default()),
            )
        })?;
        prompt.footprint.get_or_init(|| default.footprint().clone());
        checked += default.expanded_bytes;
        if checked > bytes.len() + MAX_EXPANSION {
            let limit = size_in_words(MAX_EXPANSION);
            let message = format!("partials and macros expand the defaults by more than {limit}");
            return Err(prompts.error(message, "use them fewer times, or split the catalog"));
        }
    }
    Ok(read)
}

/// Reads a manifest without checking its defaults.
///
/// # Errors
/// If it is damaged, too large, or of a newer format.
pub fn read_manifest_unchecked(bytes: &[u8]) -> Result<Manifest> {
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
    let recorded = manifest.key("limits");
    let limits = (!recorded.0.is_null()).then(|| limits(&recorded)).transpose()?;
    Ok(Manifest { format, prompts: reader.read, limits: limits.unwrap_or_default() })
}

fn limits(node: &Node<'_, '_>) -> Result<Limits> {
    Ok(Limits::new()
        .body_bytes(node.key("body_bytes").integer(0)?)
        .nesting(node.key("nesting").integer(0)?)
        .output_bytes(node.key("output_bytes").integer(0)?)
        .steps(node.key("steps").integer(0)?))
}

fn file(node: &Node<'_, '_>) -> Result<Option<(String, String)>> {
    let file = node.key("file");
    Ok(file.key("package").optional_text()?.zip(file.key("path").optional_text()?))
}

fn partials(node: &Node<'_, '_>) -> Result<Vec<(String, String)>> {
    let all = node.key("partials");
    all.keys()?.map(|name| Ok((name.clone(), all.key(name).template()?))).collect()
}

fn variants(prompt: &Declaration, all: &Node<'_, '_>) -> Result<Vec<Arc<Declaration>>> {
    let mut taken = HashSet::default();
    let variant = |name: &String| {
        if !is_prompt_name(name) || !taken.insert(prompt_key(name)) || taken.len() > MAX_VARIANTS {
            let message = format!("expected up to {MAX_VARIANTS} variants with distinct names");
            return Err(all.1.error(message, REWRITE));
        }
        let node = all.key(name);
        let variant = prompt.variant(name, node.key("default").template()?, partials(&node)?);
        Ok(Arc::new(Declaration { file: file(&node)?, ..variant }))
    };
    all.keys()?.map(variant).collect()
}

fn not_a_prompt(name: &str, path: &Path<'_>) -> DataError {
    let message = format!("`{}` is not the name of one prompt in this manifest", quoted(name));
    path.error(message, REWRITE)
}

struct Reader<'j> {
    prompts: &'j Node<'j, 'j>,
    read: Vec<Arc<Declaration>>,
    /// By name, each with how many levels of prompts it holds.
    known: HashMap<&'j str, (Arc<Declaration>, usize)>,
}

/// The prompt that is being read.
struct Entry<'j, 'r> {
    reader: &'r mut Reader<'j>,
    json: &'j Json,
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
        let options = node.key("options");
        node.key("types").expect("a list of types", |types| types.get(0))?;
        let mut entry = Entry { reader: self, json: node.0, nested: Vec::new(), depth, height: 0 };
        let mut types = Types {
            definitions: node.key("types").each(|node| entry.definition(node))?,
            unions: node.key("enums").each(|node| entry.union(node))?,
            functions: node.key("functions").each(|node| entry.function(node))?,
        };
        check_types(&types, &node.1)?;
        let reply = node.0.get("reply").cloned();
        if reply.is_some() {
            node.key("reply").expect("a JSON Schema", Json::as_object)?;
            types.settle_reply_format(None);
        }
        let Entry { nested, height, .. } = entry;
        let syntaxes = &[Syntax::Angle, Syntax::Go, Syntax::Jinja];
        let layers = &[Overridable::User, Overridable::Operator, Overridable::None];
        let plain = Declaration {
            group: node.key("group").optional_text()?,
            options: Options {
                syntax: node.key("syntax").one_of(syntaxes, Syntax::as_str)?,
                trim_blocks: options.key("trim_blocks").flag()?,
                trim: options.key("trim").flag()?,
            },
            overrides: options.key("overrides").one_of(layers, Overridable::as_str)?,
            body: node.key("default").template()?,
            file: file(&node)?,
            partials: partials(&node)?,
            reply,
            ..Declaration::new(name, types, nested)
        };
        let variants = variants(&plain, &node.key("variants"))?;
        let declaration = Arc::new(Declaration { variants, ..plain });
        let fields = declaration.types.definitions[0].fields.iter();
        if fields.filter(|field| field.shrink.is_some()).count() != declaration.shrinkable.len() {
            return Err(node.1.error("a field has `shrink`, but a type that cannot", REWRITE));
        }
        self.read.push(Arc::clone(&declaration));
        self.known.insert(name, (declaration, height));
        Ok(())
    }
}

fn shrink(node: &Node<'_, '_>) -> Result<Shrink> {
    let keep = |json: &Json| match json {
        Json::Null => Some(None),
        _ => Keep::NAMED.iter().find(|named| *json == named.0).map(|named| Some(named.1)),
    };
    Ok(Shrink {
        keep: node.key("keep").expect("first or last or ends or task", keep)?,
        order: node.key("order").integer(0)?,
        min: node.key("min").integer(0)?,
        step: node.key("step").integer(1)?,
    })
}

impl<'j> Entry<'j, '_> {
    fn definition(&mut self, node: &Node<'j, '_>) -> Result<Definition> {
        node.expect("an object", Json::as_object)?;
        let mut fields = node.key("fields").each(|node| self.field(node))?;
        settle_fields(&mut fields, &node.1)?;
        let (name, description) = (node.key("name").text()?, node.key("description").text()?);
        Ok(Definition { name, description, fields, is_open: false })
    }

    fn field(&mut self, node: &Node<'j, '_>) -> Result<Field> {
        let (name, ty) = (node.key("name").text()?, self.ty(&node.key("type"), 0)?);
        let choices = &[InJson::Always, InJson::Sometimes, InJson::Never];
        Ok(Field {
            required: match node.key("required") {
                always if always.0 == "always" => Required::Always,
                flag if flag.flag()? => Required::Somewhere,
                _ => Required::No,
            },
            spread: if node.key("flatten").flag()? { Spread::Flatten } else { Spread::No },
            in_json: node.key("in_json").one_of(choices, in_json_name)?,
            is_volatile: node.key("volatile").flag()?,
            shrink: node.0.get("shrink").map(|_| shrink(&node.key("shrink"))).transpose()?,
            example: node.0.get("example").cloned(),
            ..Field::new(&name, &node.key("description").text()?, ty)
        })
    }

    fn union(&mut self, node: &Node<'j, '_>) -> Result<Union> {
        let tag = node.key("tag").optional_text()?;
        let content = node.key("content").optional_text()?.filter(|_| tag.is_some());
        let variants = node.key("variants").each(|node| self.variant(node, content.is_some()))?;
        let names = variants.iter().map(|variant| variant.definition.name.clone()).collect();
        let (name, description) = (node.key("name").text()?, node.key("description").text()?);
        Ok(Union { name, description, tag, content, names, variants })
    }

    fn variant(&mut self, node: &Node<'j, '_>, has_content_key: bool) -> Result<Variant> {
        let mut definition = self.definition(node)?;
        let form = node.key("form").one_of(&[Form::Unit, Form::Unnamed, Form::Named], form_name)?;
        let untagged = node.key("untagged").flag()?;
        match (form, has_content_key && !untagged, &mut definition.fields[..]) {
            (Form::Unit, _, []) | (Form::Named, false, _) => {}
            (Form::Unnamed, false, [payload]) => payload.spread = Spread::Payload,
            (Form::Unnamed | Form::Named, true, [content]) => content.spread = Spread::No,
            _ => return Err(node.1.error("these fields do not fit the variant's form", REWRITE)),
        }
        Ok(Variant { form, untagged, definition })
    }

    fn function(&mut self, node: &Node<'j, '_>) -> Result<Function> {
        let parameters = node.key("parameters").each(|node| {
            let ty = self.ty(&node.key("type"), 0)?;
            node.key("type")
                .expect("a type that a template can pass", |_| can_pass(&ty).then_some(()))?;
            Ok((node.key("name").text()?, ty))
        })?;
        let (name, description) = (node.key("name").text()?, node.key("description").text()?);
        let result = self.ty(&node.key("result"), 0)?;
        Ok(Function { name, description, parameters, result })
    }

    fn ty(&mut self, node: &Node<'j, '_>, depth: usize) -> Result<Type> {
        let object = node.0.as_object().filter(|object| object.len() == 1 && depth <= MAX_DEPTH);
        let Some(kind) = object.and_then(|object| object.keys().next()) else {
            return node.expect(&format!("a type, nested at most {MAX_DEPTH} deep"), scalar);
        };
        let node = &node.key(kind);
        let wrap: fn(Box<Type>) -> Type = match kind.as_str() {
            "optional" => Type::Optional,
            "untrusted" => Type::Untrusted,
            "list" => Type::List,
            "map" => |values| Type::Map(Keys::Text, values),
            "integer_map" => |values| Type::Map(Keys::Int, values),
            "ordered_map" => |values| Type::Map(Keys::Ordered, values),
            "enum_map" => return self.enum_map(node, depth),
            "tuple" => return node.each(|part| self.ty(part, depth + 1)).map(Type::Tuple),
            "prompt" => return self.nested_prompt(node),
            _ => return self.named_type(kind, node),
        };
        self.ty(node, depth + 1).map(|inner| wrap(Box::new(inner)))
    }

    fn enum_map(&mut self, node: &Node<'j, '_>, depth: usize) -> Result<Type> {
        let values = Box::new(self.ty(&node.key("values"), depth + 1)?);
        Ok(Type::Map(Keys::Enum(node.key("keys").texts()?), values))
    }

    fn nested_prompt(&mut self, node: &Node<'j, '_>) -> Result<Type> {
        let name = node.expect("a name", Json::as_str)?;
        self.reader.prompt(name, self.depth + 1, &node.1)?;
        let (nested, height) = self.reader.known[name].clone();
        self.height = self.height.max(height + 1);
        Ok(Type::Prompt(intern(&mut self.nested, nested, |a, b| a.id == b.id)))
    }

    fn named_type(&self, kind: &str, node: &Node<'j, '_>) -> Result<Type> {
        let (types, enums) = (&self.json["types"], &self.json["enums"]);
        let index = |list: &Json, json: &Json| {
            usize::try_from(json.as_u64()?).ok().filter(|&at| list.get(at).is_some())
        };
        let wraps_one = |at: &usize| types[*at]["fields"].as_array().is_some_and(|f| f.len() == 1);
        Ok(match kind {
            "enum" => Type::Enum {
                name: node.key("name").text()?,
                variants: node.key("variants").texts()?.into(),
                is_role: false,
            },
            "data_enum" => {
                Type::Union(node.expect("the index of an enum", |json| index(enums, json))?)
            }
            "struct" => {
                Type::Struct(node.expect("the index of a type", |json| index(types, json))?)
            }
            "newtype" => {
                let wanted = "the index of a type with one field";
                Type::Newtype(node.expect(wanted, |json| index(types, json).filter(wraps_one))?)
            }
            _ => return Err(node.1.error("there is no such type", REWRITE)),
        })
    }
}

/// Whether a function's parameter can have this type.
fn can_pass(ty: &Type) -> bool {
    match ty {
        Type::Optional(inner) | Type::List(inner) => can_pass(inner),
        Type::Bool | Type::Int | Type::Float | Type::Text | Type::Json | Type::Untrusted(_) => true,
        _ => false,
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
        "messages" => Type::Messages,
        "media" => Type::Media,
        "role" => Type::role(),
        _ => return None,
    })
}
