//! Reads the choices of a `oneOf` that has `"x-prompt": "enum"` as variants, in serde's forms.

use serde_json::Value as Json;

use super::mistakes::{Path, Result};
use super::schema_writer::{EXTENSION, PAYLOAD};

pub(super) struct Choice<'j> {
    pub name: &'j str,
    pub description: &'j str,
    pub untagged: bool,
    pub data: ChoiceData<'j>,
}

pub(super) enum ChoiceData<'j> {
    Unit,
    /// The schema of its value.
    Unnamed(&'j Json),
    /// The schema of an object with its fields, and with the tag if there is one.
    Named(&'j Json),
}

/// The values of an `enum` or a `const`.
fn constants(schema: &Json) -> Option<&[Json]> {
    let listed = schema.get("enum").and_then(Json::as_array).map(Vec::as_slice);
    listed.or(schema.get("const").map(std::slice::from_ref))
}

/// The names of an `enum` or `const` of strings, and whether it allows `null`.
pub(super) fn names(schema: &Json) -> Option<(Vec<&str>, bool)> {
    let values = constants(schema)?;
    let names = values.iter().filter(|value| !value.is_null()).map(Json::as_str);
    Some((names.collect::<Option<_>>()?, values.contains(&Json::Null)))
}

pub(super) fn is_null(schema: &Json) -> bool {
    schema["type"] == "null" || schema.get("const") == Some(&Json::Null)
}

/// Whether a choice lets the enum be absent. A `null` with a title is a variant instead.
pub(super) fn allows_absence(choice: &Json) -> bool {
    let has_null = is_null(choice) || names(choice).is_some_and(|(_, has_null)| has_null);
    has_null && choice[EXTENSION] != "untagged" && !(is_null(choice) && choice["title"].is_string())
}

/// The name that a choice has under the key `tag`.
fn tagged_name<'j>(choice: &'j Json, tag: &str) -> Option<&'j str> {
    match constants(&choice["properties"][tag])? {
        [Json::String(name)] => Some(name),
        _ => None,
    }
}

/// The property that holds a different name in each choice that is an object.
pub(super) fn find_tag<'j>(schema: &'j Json, choices: &[(&'j Json, &str)]) -> Option<&'j str> {
    if let Some(declared) = schema["discriminator"]["propertyName"].as_str() {
        return Some(declared);
    }
    let objects = choices.iter().map(|choice| choice.0);
    let objects =
        objects.filter(|one| one["properties"].is_object() && one[EXTENSION] != "untagged");
    let objects = Vec::from_iter(objects);
    let is_tag = |key: &&str| {
        let mut seen = foldhash::HashSet::default();
        objects.iter().all(|object| tagged_name(object, key).is_some_and(|name| seen.insert(name)))
    };
    objects.first()?["properties"].as_object()?.keys().map(String::as_str).filter(is_tag).min()
}

/// The variants that one choice stands for. `referred_as` is its name in `$defs`, or empty.
pub(super) fn variants<'j>(
    (choice, referred_as): (&'j Json, &'j str),
    tag: Option<&str>,
    path: &Path<'_>,
) -> Result<Vec<Choice<'j>>> {
    let description = choice["description"].as_str().unwrap_or("");
    let tagged = |name, data| Choice { name, description, untagged: false, data };
    let data = |schema: &'j Json| match schema.get("properties") {
        _ if is_null(schema) => ChoiceData::Unit,
        Some(_) => ChoiceData::Named(schema),
        None => ChoiceData::Unnamed(schema),
    };
    let (title, properties) = (choice["title"].as_str(), choice["properties"].as_object());
    if choice[EXTENSION] != "untagged" {
        if is_null(choice) && allows_absence(choice) {
            return Ok(Vec::new());
        } else if let Some(name) = tag.and_then(|tag| tagged_name(choice, tag)) {
            let data = choice.get(PAYLOAD).map_or(ChoiceData::Named(choice), ChoiceData::Unnamed);
            return Ok(vec![tagged(name, data)]);
        } else if let (None, Some((names, _)), false) = (tag, names(choice), is_null(choice)) {
            return Ok(names.into_iter().map(|name| tagged(name, ChoiceData::Unit)).collect());
        } else if let Some((name, content)) = properties.and_then(|all| all.iter().next())
            && tag.is_none()
            && properties.is_some_and(|all| all.len() == 1)
            && choice["required"][0] == **name
            && title.is_none_or(|title| title == name)
        {
            return Ok(vec![tagged(name, data(content))]);
        }
    }
    let Some(name) = title.or(Some(referred_as).filter(|name| !name.is_empty())) else {
        let help = "give it a `title`; or give every choice one property with a `const` name";
        return Err(path.error("this choice has no name for its variant", help));
    };
    Ok(vec![Choice { untagged: true, ..tagged(name, data(choice)) }])
}
