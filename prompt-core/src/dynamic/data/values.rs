//! Checked JSON data, as the values that templates read.

use std::cell::Cell;
use std::rc::Rc;

use foldhash::HashMap;
use serde_json::Value as Json;

use crate::base::names::fold;
use crate::dynamic::declaration::Declaration;
use crate::dynamic::model::{Definition, Field, Keys, Type, Types, Union};
use crate::interpret::replacements::Replacement;
use crate::runtime::data::{PromptData, Untrusted};
use crate::runtime::message::{Media, Messages};
use crate::runtime::{Map, Placement, Record, Scratch, ShrinkableField, Shrunk, Value, Variant};
use crate::types::shape::{Form, InJson, Shape, Spread, Tagging};
use crate::types::visible::split_index;

pub(super) enum Data<'j> {
    Plain(Value<'j>),
    Json(&'j Json),
    Messages(Messages),
    Media(Box<Media>),
    Untrusted(Untrusted<Box<Data<'j>>>),
    List(Vec<Data<'j>>),
    Map(Box<MapData<'j>>),
    Struct(Fields<'j>),
    Prompt(&'j Declaration, Fields<'j>),
    Variant(Box<VariantData<'j>>),
    /// A schema's default, which is read once for all its uses.
    Shared(Rc<Data<'j>>),
    /// Stands for a field that serde left out, and that `json` leaves out too.
    Omitted(Box<Data<'j>>),
    Shrinkable(Box<(Data<'j>, ShrinkableField<'j>)>),
}

impl Data<'_> {
    pub const ABSENT: Self = Self::Plain(Value::Absent);

    fn shrunk<'a>(&'a self, scratch: &'a Scratch) -> Shrunk<'a> {
        let Self::Shrinkable(field) = self else { return Shrunk::NOTHING };
        scratch.shrunk(&**field, |(data, field), scratch| (data.prompt_value(scratch), field))
    }
}

/// The fields of a prompt, a struct or a variant.
pub struct Fields<'j> {
    pub(super) layout: Rc<Layout<'j>>,
    /// Sorted by index. Absent fields take no room, since a short list of `{}` can stand for very
    /// many of them.
    pub(super) values: Vec<(usize, Data<'j>)>,
    /// Set for a prompt.
    pub(super) calls: Option<Rc<Calls<'j>>>,
}

/// What all the values of one definition share.
pub(super) struct Layout<'j> {
    pub definition: &'j Definition,
    names: Vec<&'j str>,
    is_unit_enum: Vec<bool>,
    /// The fields that have a key in the data, by each folded spelling.
    spellings: HashMap<String, usize>,
    /// The flattened fields. Those that can take more kinds of keys come later.
    pub flattened: Vec<usize>,
}

/// The application's functions, for one prompt.
pub(super) struct Calls<'j> {
    pub prompt: &'j Declaration,
    /// One for each function, if they have no code.
    pub placeholders: Vec<Data<'j>>,
    /// The first function for which a placeholder stood in, in any prompt of the data.
    pub not_run: Rc<Cell<Option<&'j str>>>,
}

pub(super) struct MapData<'j> {
    pub entries: Vec<(&'j str, Data<'j>)>,
    pub positions: HashMap<&'j str, usize>,
}

pub(super) struct VariantData<'j> {
    pub union: &'j Union,
    pub index: usize,
    pub fields: Fields<'j>,
}

impl<'j> Layout<'j> {
    pub fn new(types: &'j Types, definition: &'j Definition) -> Self {
        let fields = || definition.fields.iter().enumerate();
        let keyed = || fields().filter(|(_, field)| field.spread != Spread::Flatten);
        let keys = keyed().map(|(at, field)| (field.key.clone(), at));
        let spellings = keys.chain(keyed().map(|(at, field)| (fold(&field.name).collect(), at)));
        let breadth = |&at: &usize| {
            let leaves = types.flattened(&definition.fields[at..=at]).unwrap_or_default();
            let leaves = leaves.into_iter().filter(|(leaf, _)| leaf.spread == Spread::Flatten);
            let breadths = leaves.map(|(leaf, _)| match types.present(&leaf.ty).0 {
                Type::Map(Keys::Text | Keys::Ordered, _) | Type::Json => 3,
                Type::Map(Keys::Int | Keys::Enum(_), _) => 2,
                // Its variants may hold maps.
                Type::Union(_) => 1,
                _ => 0,
            });
            breadths.max().unwrap_or(0)
        };
        let flattened = fields().filter(|(_, field)| field.spread == Spread::Flatten);
        let mut flattened = Vec::from_iter(flattened.map(|(at, _)| at));
        flattened.sort_by_cached_key(breadth);
        let is_unit_enum = |field: &Field| matches!(types.present(&field.ty).0, Type::Enum { .. });
        Self {
            definition,
            names: definition.fields.iter().map(|field| &*field.name).collect(),
            is_unit_enum: definition.fields.iter().map(is_unit_enum).collect(),
            spellings: spellings.collect(),
            flattened,
        }
    }

    /// The field that a key of the data names.
    pub fn find(&self, key: &str) -> Option<usize> {
        self.spellings.get(&String::from_iter(fold(key))).copied()
    }
}

impl<'j> Fields<'j> {
    fn get(&self, index: usize) -> Option<&Data<'j>> {
        let found = self.values.binary_search_by_key(&index, |value| value.0);
        found.ok().map(|at| &self.values[at].1)
    }

    /// The first function that a render called and that has no code here.
    pub fn function_not_run(&self) -> Option<&str> {
        self.calls.as_ref()?.not_run.get()
    }
}

impl PromptData for Data<'_> {
    /// Never read: the check takes the shape from the declaration.
    const SHAPE: Shape<'static> = Shape::Unknown;

    fn prompt_value<'a>(&'a self, scratch: &'a Scratch) -> Value<'a> {
        match self {
            Self::Plain(value) => *value,
            Self::Json(json) => json.prompt_value(scratch),
            Self::Messages(messages) => messages.prompt_value(scratch),
            Self::Media(media) => media.prompt_value(scratch),
            Self::Untrusted(data) => data.prompt_value(scratch),
            Self::List(items) => Value::List(items),
            Self::Map(map) => Value::Map(&**map),
            Self::Struct(fields) => Value::Record(fields),
            Self::Variant(variant) => Value::Variant(&**variant),
            Self::Shared(data) => data.prompt_value(scratch),
            Self::Omitted(data) => data.prompt_value(scratch),
            Self::Shrinkable(_) => self.shrunk(scratch).value,
            // A nested default was checked by the build, or when its manifest was read.
            Self::Prompt(..) => scratch.once_nested(self, |data, scratch| {
                let Self::Prompt(prompt, fields) = data else { return Value::Absent };
                let template = match scratch.replacement(prompt.id) {
                    Some(Replacement::Override(template)) => Ok(template),
                    Some(Replacement::Variant(at)) => prompt.variants[*at].default_template(),
                    None => prompt.default_template(),
                };
                template.map_or(Value::Absent, |template| template.nested(fields, scratch))
            }),
        }
    }
}

impl Record for Fields<'_> {
    fn names(&self) -> &[&str] {
        &self.layout.names
    }

    fn field<'a>(&'a self, index: usize, scratch: &'a Scratch) -> Value<'a> {
        let (own, inner) = split_index(index, self.layout.names.len());
        let value = self.get(own).map_or(Value::Absent, |data| data.prompt_value(scratch));
        inner.map_or(value, |inner| value.spread_field(inner, scratch))
    }

    fn placement(&self, index: usize) -> Placement {
        let Some(field) = self.layout.definition.fields.get(index) else { return Placement::PLAIN };
        Placement {
            is_flattened: field.spread == Spread::Flatten,
            is_in_json: match field.in_json {
                InJson::Always => true,
                InJson::Sometimes => !matches!(self.get(index), None | Some(Data::Omitted(_))),
                InJson::Never => false,
            },
            is_unit_enum: self.layout.is_unit_enum[index],
            ..Placement::PLAIN
        }
    }

    fn __shrunk<'a>(&'a self, index: usize, scratch: &'a Scratch) -> Shrunk<'a> {
        self.get(index).map_or(Shrunk::NOTHING, |data| data.shrunk(scratch))
    }

    fn call<'a>(
        &'a self,
        index: usize,
        arguments: &[Value<'a>],
        scratch: &'a Scratch,
    ) -> Value<'a> {
        let Some(calls) = &self.calls else { return Value::Absent };
        if let Some(dispatch) = calls.prompt.dispatch {
            return dispatch(index, arguments, scratch);
        }
        calls.not_run.update(|first| first.or(Some(&calls.prompt.types.functions[index].name)));
        calls.placeholders.get(index).map_or(Value::Absent, |data| data.prompt_value(scratch))
    }
}

impl Map for MapData<'_> {
    fn count(&self) -> usize {
        self.entries.len()
    }

    fn lookup<'a>(&'a self, key: &str, scratch: &'a Scratch) -> Option<Value<'a>> {
        Some(self.entries[*self.positions.get(key)?].1.prompt_value(scratch))
    }

    fn entries<'a>(&'a self, scratch: &'a Scratch) -> &'a [(&'a str, Value<'a>)] {
        scratch.once(self, |map, scratch| {
            let entries = map.entries.iter().map(|(key, data)| (*key, data.prompt_value(scratch)));
            &scratch.collect(entries)[..]
        })
    }
}

impl Variant for VariantData<'_> {
    fn name(&self) -> &str {
        &self.union.names[self.index]
    }

    fn form(&self) -> Form {
        match self.union.variants[self.index].form {
            // Its one field is the content key, which holds a struct of the named fields.
            Form::Named if self.union.content.is_some() && !self.is_untagged() => Form::Unnamed,
            form => form,
        }
    }

    fn data(&self) -> &dyn Record {
        &self.fields
    }

    fn tagging(&self) -> Tagging<'_> {
        self.union.tagging()
    }

    fn is_untagged(&self) -> bool {
        self.union.variants[self.index].untagged
    }
}
