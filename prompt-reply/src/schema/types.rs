//! The table of types. Types refer to each other by index, so recursion needs no special case.

use std::ops::{Bound, Index, RangeBounds};

use serde_json::Value;

use crate::fold::fold;

pub type Id = usize;

/// Every table has [`Type::Any`] here.
pub const ANY: Id = 0;
/// What an object is where any value may stand.
pub static ANY_OBJECT: Object =
    Object { fields: Vec::new(), other_keys: OtherKeys::Kept { value: ANY, are_integers: false } };

#[derive(Debug)]
pub struct Types {
    pub root: Id,
    pub entries: Vec<Entry>,
}

#[derive(Debug, Default)]
pub struct Entry {
    pub ty: Type,
    /// Its name in `$defs`, or its title.
    pub name: Option<String>,
    pub doc: String,
    /// The alternatives, with nested unions opened. For any other type, just itself.
    pub leaves: Vec<Id>,
    /// How many places refer to it. Every cycle has a type with more than one.
    pub uses: usize,
}

#[derive(Debug, Default)]
pub enum Type {
    #[default]
    Any,
    Null,
    Bool,
    /// `stated` is what the schema says, and `width` what its `format` adds, such as `int32`.
    Integer {
        stated: Bounds,
        width: Bounds,
    },
    Number(Bounds),
    Text {
        length: Bounds,
        format: Option<String>,
        pattern: Option<String>,
    },
    Choice(Vec<Constant>),
    List {
        item: Id,
        length: Bounds,
    },
    Tuple(Vec<Id>),
    Object(Object),
    Union(Vec<Id>),
}

#[derive(Clone, Debug)]
pub struct Constant {
    pub value: Value,
    /// The value as it is written, without quotes.
    pub spelling: String,
    pub folded: String,
    pub doc: String,
}

/// A struct, a map, or a struct with a map flattened into it.
#[derive(Debug)]
pub struct Object {
    /// In declared order.
    pub fields: Vec<Field>,
    pub other_keys: OtherKeys,
}

#[derive(Debug)]
pub struct Field {
    pub name: String,
    pub folded: String,
    /// The name as a JSON string.
    pub quoted: String,
    pub ty: Id,
    pub is_required: bool,
    pub doc: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OtherKeys {
    Ignored,
    Refused,
    Kept { value: Id, are_integers: bool },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub low: Bound<f64>,
    pub high: Bound<f64>,
}

impl Index<Id> for Types {
    type Output = Type;

    fn index(&self, id: Id) -> &Type {
        &self.entries[id].ty
    }
}

impl Types {
    /// A table that accepts anything.
    pub fn any() -> Self {
        Self { root: ANY, entries: vec![Entry { leaves: vec![ANY], ..Entry::default() }] }
    }

    pub fn leaves(&self, id: Id) -> &[Id] {
        &self.entries[id].leaves
    }

    /// Whether the type, or one of its alternatives, passes the test.
    pub fn may_be(&self, id: Id, test: impl Fn(&Type) -> bool) -> bool {
        self.leaves(id).iter().any(|&leaf| test(&self[leaf]))
    }

    /// Whether a description of the whole must name this type, and define it once.
    pub fn is_shared(&self, id: Id) -> bool {
        self.entries[id].uses > 1
            && (!self[id].children().is_empty()
                || matches!(&self[id], Type::Choice(constants) if constants.len() > 1))
    }

    /// A name for a shared type that no other has.
    pub fn unique_name(&self, id: Id) -> String {
        let is_plain = |name: &&str| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let name = self.entries[id].name.as_deref().filter(is_plain).unwrap_or("Type");
        let is_taken = |other: Id| self.entries[other].name.as_deref() == Some(name);
        if name == "Type" || (0..id).any(|other| is_taken(other) && self.is_shared(other)) {
            format!("{name}_{id}")
        } else {
            name.to_owned()
        }
    }

    /// What a message says was expected.
    pub fn describe(&self, id: Id) -> String {
        const MAX_LISTED: usize = 30;
        let mut parts = Vec::new();
        for &leaf in self.leaves(id) {
            let part = match &self[leaf] {
                Type::Any | Type::Union(_) => "a value".to_owned(),
                Type::Null => "null".to_owned(),
                Type::Bool => "true or false".to_owned(),
                Type::Integer { .. } => "a whole number".to_owned(),
                Type::Number(_) => "a number".to_owned(),
                Type::Text { .. } => "a string".to_owned(),
                Type::List { .. } => "a list".to_owned(),
                Type::Tuple(items) => format!("a list of {} values", items.len()),
                Type::Choice(constants) => {
                    parts.extend(constants.iter().map(|constant| constant.value.to_string()));
                    continue;
                }
                Type::Object(object) => self.describe_object(object),
            };
            if parts.last() != Some(&part) {
                parts.push(part);
            }
            if parts.len() > MAX_LISTED {
                break;
            }
        }
        if parts.len() > MAX_LISTED {
            parts.splice(MAX_LISTED.., ["another of those in the format".to_owned()]);
        }
        if parts.is_empty() { "no value".to_owned() } else { parts.join(" or ") }
    }

    fn describe_object(&self, object: &Object) -> String {
        let required = object.fields.iter().filter(|field| field.is_required).take(8);
        let keys = Vec::from_iter(required.map(|field| match self.tag(field) {
            Some(tag) => format!("{}: {}", field.quoted, tag.value),
            None => field.quoted.clone(),
        }));
        if keys.is_empty() {
            "an object".to_owned()
        } else {
            format!("an object with {}", keys.join(", "))
        }
    }

    /// The field's one possible value, by which it tells the variants of an enum apart.
    pub fn tag(&self, field: &Field) -> Option<&Constant> {
        match &self[field.ty] {
            Type::Choice(constants) if constants.len() == 1 => constants.first(),
            _ => None,
        }
    }
}

impl Type {
    pub fn children(&self) -> Vec<Id> {
        match self {
            Self::List { item, .. } => vec![*item],
            Self::Tuple(ids) | Self::Union(ids) => ids.clone(),
            Self::Object(object) => {
                object.fields.iter().map(|field| field.ty).chain(object.map_value()).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn is_list(&self) -> bool {
        matches!(self, Self::List { .. } | Self::Tuple(_) | Self::Any)
    }

    pub fn is_object(&self) -> bool {
        matches!(self, Self::Object(_) | Self::Any)
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Self::Text { .. })
    }
}

impl Constant {
    pub fn new(value: Value, doc: &str) -> Self {
        let spelling = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        Self { folded: fold(&spelling), spelling, value, doc: doc.to_owned() }
    }
}

impl Object {
    /// The index of the field that a key names: exactly, or else as the only one spelt like it.
    /// A map's keys are data, so beside one only the exact name counts.
    pub fn find(&self, key: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.name == key).or_else(|| {
            if self.fields.is_empty() || self.map_value().is_some_and(|value| value != ANY) {
                return None;
            }
            let folded = fold(key);
            let mut alike = (0..self.fields.len()).filter(|&at| self.fields[at].folded == folded);
            alike.next().filter(|_| alike.next().is_none())
        })
    }

    pub fn map_value(&self) -> Option<Id> {
        match self.other_keys {
            OtherKeys::Kept { value, .. } => Some(value),
            _ => None,
        }
    }
}

impl Bounds {
    pub const NONE: Self = Self { low: Bound::Unbounded, high: Bound::Unbounded };

    pub fn contains(&self, number: f64) -> bool {
        (self.low, self.high).contains(&number)
    }

    /// Like `at least 1, at most 5`; empty if there are no bounds.
    pub fn describe(&self) -> String {
        let side = |bound, included, excluded| match bound {
            Bound::Included(number) => Some(format!("{included} {number}")),
            Bound::Excluded(number) => Some(format!("{excluded} {number}")),
            Bound::Unbounded => None,
        };
        let sides = [side(self.low, "at least", "above"), side(self.high, "at most", "below")];
        Vec::from_iter(sides.into_iter().flatten()).join(", ")
    }
}
