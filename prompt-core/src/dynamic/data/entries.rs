//! The entries of one JSON object, which its fields, flattened fields and tag take in turn.

use std::rc::Rc;

use serde_json::{Map, Value as Json};

use super::scalars::{find_name, suggest_name};
use super::values::Layout;
use crate::base::diagnostic::quoted;
use crate::base::names::nearest;
use crate::dynamic::declaration::Declaration;
use crate::dynamic::mistakes::{DataMistake, Mistakes, Path, in_words};
use crate::dynamic::model::{Type, Types, Union};
use crate::dynamic::words::one_of;
use crate::types::shape::{Form, Spread};

pub(super) type Entry<'j> = (&'j str, &'j Json);

#[derive(Clone)]
pub(super) struct Entries<'j> {
    /// Those that nothing has taken yet.
    pub rest: Vec<Entry<'j>>,
    /// The keys that were looked for in vain.
    pub missing: Vec<(&'j str, &'j Type)>,
    /// The definitions that took keys.
    layouts: Vec<Rc<Layout<'j>>>,
}

/// Whether a flattened value of this type has entries of its own. Any other stays under its name.
pub(in crate::dynamic) fn is_merged(ty: &Type) -> bool {
    matches!(ty, Type::Struct(_) | Type::Map(..) | Type::Json | Type::Enum { .. } | Type::Union(_))
}

/// The value that serde most likely left out with `skip_serializing_if`, if the type has one.
pub(in crate::dynamic) fn empty_value(types: &Types, ty: &Type) -> Option<&'static Json> {
    static EMPTY: std::sync::LazyLock<Json> =
        std::sync::LazyLock::new(|| serde_json::json!([null, false, 0, "", [], {}]));
    Some(match types.unwrapped(ty) {
        Type::Optional(_) | Type::Json => &EMPTY[0],
        Type::Bool => &EMPTY[1],
        Type::Int | Type::Float => &EMPTY[2],
        Type::Text | Type::Untrusted(_) => &EMPTY[3],
        Type::List(_) => &EMPTY[4],
        Type::Map(..) => &EMPTY[5],
        _ => return None,
    })
}

impl<'j> Entries<'j> {
    pub fn new(object: &'j Map<String, Json>) -> Self {
        let rest = object.iter().map(|(key, json)| (key.as_str(), json)).collect();
        Self { rest, missing: Vec::new(), layouts: Vec::new() }
    }

    /// Takes the first entry that `read` makes something of.
    pub fn take<T>(&mut self, mut read: impl FnMut(Entry<'j>) -> Option<T>) -> Option<T> {
        let mut entries = self.rest.iter().enumerate();
        let (at, found) = entries.find_map(|(at, &entry)| Some((at, read(entry)?)))?;
        self.rest.remove(at);
        Some(found)
    }

    /// Takes the entry of each field. Of two spellings, the exact one is taken.
    pub fn take_fields(&mut self, layout: &Rc<Layout<'j>>) -> Vec<Option<Entry<'j>>> {
        let fields = &layout.definition.fields;
        let (mut given, mut others) = (vec![None; fields.len()], Vec::new());
        for entry in self.rest.drain(..) {
            others.extend(match layout.find(entry.0) {
                Some(at) if given[at].is_none() || fields[at].name == entry.0 => {
                    given[at].replace(entry)
                }
                _ => Some(entry),
            });
        }
        self.rest = others;
        self.layouts.push(Rc::clone(layout));
        given
    }

    /// Takes the entry that names a variant with a tag. Gives that variant, and the entry's value.
    pub fn take_variant(&mut self, union: &Union, is_strict: bool) -> Option<(usize, &'j Json)> {
        self.take(|(key, json)| {
            let name = match &union.tag {
                Some(tag) => json.as_str().filter(|_| key == tag)?,
                None => key,
            };
            let at = find_name(&union.names, name, is_strict)?;
            (!union.variants[at].untagged).then_some((at, json))
        })
    }

    /// Reports the keys that nothing took, and those that are missing.
    pub fn report(mut self, prompt: &Declaration, path: &Path<'_>, mistakes: &mut Mistakes) {
        let is_open = self.layouts.iter().any(|layout| layout.definition.is_open);
        let fields = self.layouts.iter().flat_map(|layout| &layout.definition.fields);
        let names =
            fields.filter(|field| field.spread != Spread::Flatten).map(|field| &*field.name);
        for &(key, _) in &self.rest {
            if !mistakes.wants_more() {
                break;
            }
            // Without a key that it needs the data is refused anyway, so it does no harm to call
            // an extra key a misspelling of that one, even where extra keys are allowed.
            let meant = nearest(key, self.missing.iter().map(|missing| missing.0));
            self.missing.retain(|missing| Some(missing.0) != meant);
            if meant.is_some() || !is_open {
                mistakes.add(|| self.unknown_key(key, meant, names.clone(), path));
            }
        }
        for (name, ty) in self.missing {
            let help = || format!("add it, as {}", prompt.in_words(ty));
            mistakes.add(|| path.key(name).mistake("this field is missing", help()));
        }
    }

    fn unknown_key<'n>(
        &self,
        key: &str,
        meant: Option<&'n str>,
        names: impl Iterator<Item = &'n str> + Clone,
        path: &Path<'_>,
    ) -> DataMistake {
        let mut layouts = self.layouts.iter();
        if let Some(same) =
            layouts.find_map(|layout| layout.definition.fields.get(layout.find(key)?))
        {
            let message = format!("this is the same field as `{}`", quoted(&same.name));
            return path.key(key).mistake(message, "remove one; case and underscores do not count");
        }
        let help = match meant.or_else(|| nearest(key, names.clone())) {
            Some(near) => format!("did you mean `{near}`?"),
            None if names.clone().next().is_none() => "remove it".to_owned(),
            None => format!("remove it; the fields are {}", listed(names)),
        };
        path.key(key).mistake("there is no such field", help)
    }
}

pub(super) fn listed<'n>(names: impl Iterator<Item = &'n str>) -> String {
    quoted(&Vec::from_iter(names).join(", "))
}

/// The mistake in a value, or in the `entries` of an object, that is no variant of `union`.
pub(super) fn no_variant(
    union: &Union,
    json: Option<&Json>,
    entries: &[Entry<'_>],
    path: &Path<'_>,
) -> DataMistake {
    let found = json.map_or("an object".to_owned(), in_words);
    let message = format!("expected {}, found {found}", one_of(&union.names));
    let Some(tagged) = union.variants.iter().position(|variant| !variant.untagged) else {
        let help = "write the data of one variant; to see what is wrong, write {\"Variant\": data}";
        return path.mistake(message, help);
    };
    let named = |name: &str| find_name(&union.names, name, false).map(|at| &union.variants[at]);
    let help = match (&union.tag, json.and_then(Json::as_str), entries) {
        (Some(tag), ..) => match entries.iter().find(|entry| entry.0 == tag) {
            Some((_, name)) => {
                let message =
                    format!("expected {}, found {}", one_of(&union.names), in_words(name));
                return path.key(tag).mistake(message, suggest_name(&union.names, name.as_str()));
            }
            None => format!("name the variant, as in {{\"{tag}\": \"{}\"}}", union.names[tagged]),
        },
        (None, Some(name), _) if named(name).is_some_and(|variant| variant.form != Form::Unit) => {
            format!("this variant has data: write {{\"{name}\": data}}")
        }
        (None, Some(name), _) | (None, _, &[(name, _)]) => suggest_name(&union.names, Some(name)),
        (None, ..) => "write \"Variant\", or {\"Variant\": data} for one that has data".to_owned(),
    };
    path.mistake(message, help)
}
