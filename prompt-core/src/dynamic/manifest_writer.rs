//! A catalog as JSON. docs/manifest.md describes the format.

use serde_json::{Map, Value as Json, json};

use super::declaration::Declaration;
use super::model::{Definition, Field, Function, Keys, Type, Union, Variant};
use crate::base::limits::Limits;
use crate::base::options::Syntax;
use crate::types::shape::{Form, InJson, Keep, Required, Shrink, Spread};
use crate::types::spec::Overridable;

pub(super) const FORMAT: u64 = 2;

/// The manifest of these prompts. Keys are sorted, whatever serde_json's features are.
pub fn write_manifest<'d>(
    prompts: impl Iterator<Item = &'d Declaration>,
    limits: Limits,
) -> String {
    let plain = prompts.filter(|prompt| prompt.variant_name().is_none());
    let prompts = Map::from_iter(plain.map(|prompt| (prompt.name.clone(), prompt.entry())));
    let Limits { body_bytes, nesting, output_bytes, steps } = limits;
    let limits = (limits != Limits::new()).then(|| {
        json!({ "body_bytes": body_bytes, "nesting": nesting, "output_bytes": output_bytes, "steps": steps })
    });
    let mut manifest = with(json!({ "format": FORMAT, "prompts": prompts }), "limits", limits);
    manifest.sort_all_objects();
    format!("{manifest:#}\n")
}

/// `object` without the keys that have their default: `null`, `false`, or anything empty. So a key
/// that a later release adds changes only the manifests that use it.
fn sparse(mut object: Json) -> Json {
    if let Json::Object(entries) = &mut object {
        entries.retain(|_, value| match value {
            Json::Null | Json::Bool(false) => false,
            Json::String(text) => !text.is_empty(),
            Json::Array(items) => !items.is_empty(),
            Json::Object(entries) => !entries.is_empty(),
            Json::Bool(true) | Json::Number(_) => true,
        });
    }
    object
}

/// `object` with a key that means something even when its value is empty.
fn with(mut object: Json, key: &str, value: Option<impl Into<Json>>) -> Json {
    if let Some(value) = value {
        object[key] = value.into();
    }
    object
}

/// Text is kept as its lines, so that a change to it is a readable diff.
fn lines(text: &str) -> Json {
    text.split('\n').collect()
}

pub(super) const fn in_json_name(in_json: InJson) -> &'static str {
    match in_json {
        InJson::Always => "always",
        InJson::Sometimes => "sometimes",
        InJson::Never => "never",
    }
}

pub(super) const fn form_name(form: Form) -> &'static str {
    match form {
        Form::Unit => "unit",
        Form::Unnamed => "unnamed",
        Form::Named => "named",
    }
}

fn shrink_entry(Shrink { keep, order, min, step }: Shrink) -> Json {
    let keep = Keep::NAMED.iter().find(|named| Some(named.1) == keep).map(|named| named.0);
    sparse(json!({ "keep": keep, "order": order, "min": min, "step": step }))
}

impl Declaration {
    fn entry(&self) -> Json {
        let (types, syntax) = (&self.types, self.options.syntax);
        let options = json!({
            "overrides": (self.overrides != Overridable::User).then(|| self.overrides.as_str()),
            "trim": self.options.trim,
            "trim_blocks": self.options.trim_blocks,
        });
        let variants = self.variants.iter().map(|variant| {
            let entry =
                json!({ "default": lines(&variant.body), "partials": variant.partials_entry(), "file": variant.file_entry() });
            (variant.variant_name().unwrap_or_default(), sparse(entry))
        });
        let entry = json!({
            "description": self.description(),
            "syntax": (syntax != Syntax::Angle).then(|| syntax.as_str()),
            "options": sparse(options),
            "default": lines(&self.body),
            "partials": self.partials_entry(),
            "file": self.file_entry(),
            "variants": Json::from_iter(variants),
            "types": Json::from_iter(types.definitions.iter().map(|one| self.definition_entry(one))),
            "enums": Json::from_iter(types.unions.iter().map(|one| self.union_entry(one))),
            "functions": Json::from_iter(types.functions.iter().map(|one| self.function_entry(one))),
        });
        with(with(sparse(entry), "group", self.group.as_deref()), "reply", self.reply.clone())
    }

    fn file_entry(&self) -> Option<Json> {
        self.file.as_ref().map(|(package, path)| json!({ "package": package, "path": path }))
    }

    fn partials_entry(&self) -> Json {
        self.partials.iter().map(|(name, text)| (name, lines(text))).collect()
    }

    fn definition_entry(&self, Definition { name, description, fields, .. }: &Definition) -> Json {
        let fields = Json::from_iter(fields.iter().map(|field| self.field_entry(field)));
        sparse(json!({ "name": name, "description": description, "fields": fields }))
    }

    fn field_entry(&self, field: &Field) -> Json {
        let required = match field.required {
            Required::No => json!(false),
            Required::Somewhere => json!(true),
            Required::Always => json!("always"),
        };
        let entry = json!({
            "name": field.name,
            "type": self.type_entry(&field.ty),
            "description": field.description,
            "required": required,
            "flatten": field.spread == Spread::Flatten,
            "in_json": (field.in_json != InJson::Always).then(|| in_json_name(field.in_json)),
            "volatile": field.is_volatile,
            "shrink": field.shrink.map(shrink_entry),
        });
        with(sparse(entry), "example", field.example.clone())
    }

    fn union_entry(&self, union: &Union) -> Json {
        let variant = |variant: &Variant| {
            let mut entry = self.definition_entry(&variant.definition);
            entry["form"] = json!((variant.form != Form::Unit).then(|| form_name(variant.form)));
            entry["untagged"] = json!(variant.untagged);
            sparse(entry)
        };
        let variants = Json::from_iter(union.variants.iter().map(variant));
        let Union { name, description, tag, content, .. } = union;
        let entry =
            sparse(json!({ "name": name, "description": description, "variants": variants }));
        with(with(entry, "tag", tag.as_deref()), "content", content.as_deref())
    }

    fn function_entry(&self, function: &Function) -> Json {
        let parameter =
            |(name, ty): &(String, Type)| json!({ "name": name, "type": self.type_entry(ty) });
        sparse(json!({
            "name": function.name,
            "description": function.description,
            "parameters": Json::from_iter(function.parameters.iter().map(parameter)),
            "result": self.type_entry(&function.result),
        }))
    }

    fn type_entry(&self, ty: &Type) -> Json {
        let inner = |ty| self.type_entry(ty);
        let (kind, detail) = match ty {
            Type::Bool => return json!("boolean"),
            Type::Int => return json!("integer"),
            Type::Float => return json!("float"),
            Type::Text => return json!("text"),
            Type::Messages => return json!("messages"),
            Type::Media => return json!("media"),
            Type::Json => return json!("json"),
            Type::Untrusted(ty) if **ty == Type::Json => return json!("untrusted"),
            Type::Enum { is_role: true, .. } => return json!("role"),
            Type::Untrusted(ty) => ("untrusted", inner(ty)),
            Type::Enum { name, variants, .. } => {
                ("enum", json!({ "name": name, "variants": **variants }))
            }
            Type::Union(at) => ("data_enum", json!(at)),
            Type::Optional(ty) => ("optional", inner(ty)),
            Type::List(ty) => ("list", inner(ty)),
            Type::Map(Keys::Text, ty) => ("map", inner(ty)),
            Type::Map(Keys::Int, ty) => ("integer_map", inner(ty)),
            Type::Map(Keys::Ordered, ty) => ("ordered_map", inner(ty)),
            Type::Map(Keys::Enum(keys), ty) => {
                ("enum_map", json!({ "keys": keys, "values": inner(ty) }))
            }
            Type::Tuple(parts) => ("tuple", parts.iter().map(inner).collect()),
            Type::Struct(at) => ("struct", json!(at)),
            Type::Newtype(at) => ("newtype", json!(at)),
            Type::Prompt(at) => ("prompt", json!(self.nested[*at].name)),
        };
        Json::from_iter([(kind, detail)])
    }
}
