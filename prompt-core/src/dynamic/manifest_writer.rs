//! A catalog as JSON. docs/manifest.md describes the format.

use serde_json::{Map, Value as Json, json};

use super::declaration::Declaration;
use super::model::{Definition, Field, Type};

pub(super) const FORMAT: u64 = 1;

/// The manifest of these prompts. Keys are sorted, whatever serde_json's features are.
pub fn write_manifest<'d>(prompts: impl Iterator<Item = &'d Declaration>) -> String {
    let prompts = Map::from_iter(prompts.map(|prompt| (prompt.name.clone(), entry(prompt))));
    let mut manifest = json!({ "format": FORMAT, "prompts": prompts });
    manifest.sort_all_objects();
    format!("{manifest:#}\n")
}

/// Text is kept as its lines, so that a change to it is a readable diff.
fn lines(text: &str) -> Json {
    text.split('\n').collect()
}

fn entry(prompt: &Declaration) -> Json {
    let field = |field: &Field| {
        let keys = [
            ("name", Some(json!(field.name))),
            ("type", Some(written_type(prompt, &field.ty))),
            ("description", (!field.description.is_empty()).then(|| json!(field.description))),
            ("required", field.required.then_some(json!(true))),
            ("example", field.example.clone()),
        ];
        Json::from_iter(keys.into_iter().filter_map(|(key, value)| Some((key, value?))))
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
    let inner = |ty| written_type(prompt, ty);
    match ty {
        Type::Bool => json!("boolean"),
        Type::Int => json!("integer"),
        Type::Float => json!("float"),
        Type::Text => json!("text"),
        Type::Json => json!("json"),
        Type::Untrusted(ty) if **ty == Type::Json => json!("untrusted"),
        Type::Untrusted(ty) => json!({ "untrusted": inner(ty) }),
        Type::Enum { is_role: true, .. } => json!("role"),
        Type::Enum { name, variants, .. } => {
            json!({ "enum": { "name": name, "variants": variants } })
        }
        Type::Optional(ty) => json!({ "optional": inner(ty) }),
        Type::List(ty) => json!({ "list": inner(ty) }),
        Type::Map(ty) => json!({ "map": inner(ty) }),
        Type::Tuple(parts) => json!({ "tuple": Json::from_iter(parts.iter().map(inner)) }),
        Type::Struct(at) => json!({ "struct": at }),
        Type::Newtype(at) => json!({ "newtype": at }),
        Type::Prompt(at) => json!({ "prompt": prompt.nested[*at].name }),
    }
}
