//! JSON data, checked against a declaration and read as a derived prompt's data is.

use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::HashMap;
use serde_json::Value as Json;

use super::fields::one_of;
use super::mistakes::{DataError, Mistakes, Path, in_words};
use super::{Declaration, Field, Type};
use crate::base::diagnostic::quoted;
use crate::base::names::{fold, nearest};
use crate::runtime::data::{PromptData, Untrusted};
use crate::runtime::{Record, Scratch, Value};
use crate::types::shape::Shape;

/// Checking recurses, so data may nest this deep. JSON fields can hold more.
const DEEPEST: usize = 128;

enum Data<'j> {
    Plain(Value<'j>),
    Json(&'j Json),
    Untrusted(Untrusted<&'j Json>),
    List(Vec<Data<'j>>),
    Map(BTreeMap<&'j str, Data<'j>>),
    Struct(Fields<'j>),
    Prompt(&'j Declaration, Fields<'j>),
}

/// Its size follows the data, since a list of `{}` can stand for many absent fields.
struct Fields<'j> {
    names: Rc<[&'j str]>,
    /// Those that are given, in order, each with its index.
    values: Vec<(usize, Data<'j>)>,
}

impl PromptData for Data<'_> {
    /// Its declaration has the shape.
    const SHAPE: Shape<'static> = Shape::Unknown;

    fn prompt_value<'a>(&'a self, scratch: &'a Scratch) -> Value<'a> {
        match self {
            Self::Plain(value) => *value,
            Self::Json(json) => json.prompt_value(scratch),
            Self::Untrusted(json) => json.prompt_value(scratch),
            Self::List(items) => Value::List(items),
            Self::Map(entries) => Value::Map(entries),
            Self::Struct(fields) => Value::Record(fields),
            // The default of a nested prompt was checked by the build, or when its manifest was read.
            Self::Prompt(..) => scratch.once(self, |data, scratch| {
                let Self::Prompt(prompt, fields) = data else { return Value::Absent };
                let template = scratch
                    .replacement(prompt.id)
                    .or_else(|| Some(prompt.default_template().ok()?));
                template.map_or(Value::Absent, |template| template.nested(fields, scratch))
            }),
        }
    }
}

impl Record for Fields<'_> {
    fn names(&self) -> &[&str] {
        &self.names
    }

    fn field<'a>(&'a self, index: usize, scratch: &'a Scratch) -> Value<'a> {
        let found = self.values.binary_search_by_key(&index, |value| value.0);
        found.map_or(Value::Absent, |at| self.values[at].1.prompt_value(scratch))
    }
}

impl Declaration {
    /// Checks `json` against the fields.
    ///
    /// # Errors
    /// With the path of each mistake.
    pub fn read_data<'j>(&'j self, json: &'j Json) -> Result<impl Record + 'j, DataError> {
        self.check_nested_defaults();
        let mut mistakes = Mistakes::default();
        let names = &mut HashMap::default();
        let fields = Reader { declaration: self, mistakes: &mut mistakes, names }.fields(
            0,
            json,
            &Path::ROOT,
        );
        mistakes.or(fields)
    }
}

struct Reader<'j, 'm> {
    declaration: &'j Declaration,
    mistakes: &'m mut Mistakes,
    /// The names of the fields, by prompt and definition.
    names: &'m mut HashMap<(u64, usize), Rc<[&'j str]>>,
}

impl<'j> Reader<'j, '_> {
    fn value(&mut self, ty: &'j Type, json: &'j Json, path: &Path<'_>) -> Data<'j> {
        if path.depth > DEEPEST {
            self.mistakes.add(|| {
                Path::ROOT
                    .mistake(format!("the data is nested more than {DEEPEST} deep"), "flatten it")
            });
            return Data::Plain(Value::Absent);
        }
        let mut ty = self.declaration.unwrapped(ty);
        // An optional adds no level to the data. The bound is for one that wraps only itself.
        for _ in 0..DEEPEST {
            match (ty, json) {
                (Type::Optional(_), Json::Null) => return Data::Plain(Value::Absent),
                (Type::Optional(inner), _) => ty = self.declaration.unwrapped(inner),
                _ => break,
            }
        }
        match (ty, json) {
            (Type::List(item), Json::Array(items)) => {
                self.items(std::iter::repeat(&**item), items, path)
            }
            (Type::Tuple(parts), Json::Array(items)) if parts.len() == items.len() => {
                self.items(parts.iter(), items, path)
            }
            (Type::Map(value), Json::Object(entries)) => {
                let mut map = BTreeMap::new();
                for (key, json) in entries {
                    map.insert(key.as_str(), self.value(value, json, &path.key(key)));
                }
                Data::Map(map)
            }
            (Type::Struct(at), _) => Data::Struct(self.fields(*at, json, path)),
            (Type::Prompt(at), _) => {
                let declaration = &*self.declaration.nested[*at];
                Data::Prompt(
                    declaration,
                    Reader { declaration, mistakes: self.mistakes, names: self.names }
                        .fields(0, json, path),
                )
            }
            (ty, _) => scalar(ty, json).unwrap_or_else(|| self.mismatch(ty, json, path)),
        }
    }

    fn items(
        &mut self,
        types: impl Iterator<Item = &'j Type>,
        items: &'j [Json],
        path: &Path<'_>,
    ) -> Data<'j> {
        let mut list = Vec::with_capacity(items.len());
        for (at, (ty, json)) in types.zip(items).enumerate() {
            list.push(self.value(ty, json, &path.index(at)));
        }
        Data::List(list)
    }

    fn fields(&mut self, definition: usize, json: &'j Json, path: &Path<'_>) -> Fields<'j> {
        let fields = &self.declaration.definitions[definition].fields;
        let names = self.names.entry((self.declaration.id, definition));
        let names = names.or_insert_with(|| fields.iter().map(|field| &*field.name).collect());
        let mut read = Fields { names: Rc::clone(names), values: Vec::new() };
        let Some(given) = self.match_keys(fields, json, path) else { return read };
        for (at, given) in given.into_iter().enumerate() {
            if let Some((key, json)) = given {
                read.values.push((at, self.value(&fields[at].ty, json, &path.key(key))));
            }
        }
        read
    }

    /// The key and value given for each field.
    fn match_keys(
        &mut self,
        fields: &'j [Field],
        json: &'j Json,
        path: &Path<'_>,
    ) -> Option<Vec<Option<(&'j str, &'j Json)>>> {
        let names = || fields.iter().map(|field| field.name.as_str());
        let listed = || quoted(&Vec::from_iter(names()).join(", "));
        let Json::Object(entries) = json else {
            let message = || format!("expected an object, found {}", in_words(json));
            self.mistakes.add(|| {
                path.mistake(message(), format!("write an object with the keys {}", listed()))
            });
            return None;
        };
        let (mut given, mut meant) = (vec![None; fields.len()], Vec::new());
        for (key, json) in entries {
            let folded = String::from_iter(fold(key));
            match fields
                .iter()
                .position(|field| field.key == folded)
                .map(|at| given[at].replace((key.as_str(), json)))
            {
                Some(None) => {}
                Some(Some((earlier, _))) => self.mistakes.add(|| {
                    path.key(key).mistake(
                        format!("this is the same field as `{}`", quoted(earlier)),
                        "remove one; case and underscores do not count",
                    )
                }),
                None => self.mistakes.add(|| {
                    let near = nearest(key, names());
                    meant.extend(near);
                    let help = near.map_or_else(
                        || format!("remove it; the fields are {}", listed()),
                        |near| format!("did you mean `{near}`?"),
                    );
                    path.key(key).mistake("there is no such field", help)
                }),
            }
        }
        for (field, _) in fields.iter().zip(&given).filter(|(_, given)| given.is_none()) {
            if !matches!(self.declaration.unwrapped(&field.ty), Type::Optional(_))
                && !meant.contains(&field.name.as_str())
            {
                let help = || format!("add it, as {}", self.declaration.in_words(&field.ty));
                self.mistakes
                    .add(|| path.key(&field.name).mistake("this field is missing", help()));
            }
        }
        Some(given)
    }

    fn mismatch(&mut self, ty: &Type, json: &Json, path: &Path<'_>) -> Data<'j> {
        self.mistakes.add(|| {
            let near = match (ty, json) {
                (Type::Enum { variants, .. }, Json::String(name)) => {
                    nearest(name, variants.iter().map(String::as_str))
                }
                _ => None,
            };
            let help = match (ty, json) {
                (_, Json::Null) => "give it a value; only an optional field can be null".to_owned(),
                (Type::Text, Json::Number(_) | Json::Bool(_)) => "put it in quotes".to_owned(),
                (Type::Int | Type::Float, Json::String(_)) => {
                    "write digits without quotes, spaces or separators, and `.` for the point"
                        .to_owned()
                }
                (Type::Bool, _) => "write `true` or `false`, without quotes".to_owned(),
                (Type::Int, Json::Number(_)) => "write a whole number that fits 64 bits".to_owned(),
                (Type::Tuple(parts), _) => format!("write a list of {} items", parts.len()),
                (Type::List(_), _) => "write a list, even for one item".to_owned(),
                (Type::Enum { variants, .. }, _) => near.map_or_else(
                    || format!("write {}", one_of(variants)),
                    |near| format!("did you mean `{near}`?"),
                ),
                _ => "give a value of that type".to_owned(),
            };
            path.mistake(
                format!("expected {}, found {}", self.declaration.in_words(ty), in_words(json)),
                help,
            )
        });
        Data::Plain(Value::Absent)
    }
}

fn scalar<'j>(ty: &'j Type, json: &'j Json) -> Option<Data<'j>> {
    /// Up to here a float holds every integer.
    const EXACT: f64 = (1u64 << 53) as f64;
    Some(Data::Plain(match (ty, json) {
        (Type::Json, _) => return Some(Data::Json(json)),
        (Type::Untrusted, _) => return Some(Data::Untrusted(Untrusted(json))),
        (Type::Bool, Json::Bool(flag)) => Value::Bool(*flag),
        (Type::Text, Json::String(text)) => Value::Text(text),
        (Type::Float, Json::Number(number)) => Value::Float(number.as_f64()?),
        (Type::Int, Json::Number(number)) => {
            let whole =
                || number.as_f64().filter(|float| float.fract() == 0.0 && float.abs() <= EXACT);
            Value::from_i128(number.as_i128().or_else(|| Some(whole()? as i128))?)
        }
        (Type::Enum { variants, .. }, Json::String(name)) => {
            let mut alike = variants.iter().filter(|variant| fold(variant).eq(fold(name)));
            let only_alike = || alike.next().filter(|_| alike.next().is_none());
            Value::Text(variants.iter().find(|variant| *variant == name).or_else(only_alike)?)
        }
        _ => return None,
    }))
}
