//! The kinds of data that minijinja has no type for.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use minijinja::Value;
use minijinja::value::{DynObject, Enumerator, Object, ObjectRepr, ValueKind};
use typed_prompt::{Prompt, Untrusted};

use super::inspect::folded;

/// A struct: its fields keep their order, and match whatever their case and underscores.
#[derive(Debug)]
pub struct Record(pub Vec<(&'static str, Value)>);

impl Object for Record {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let key = folded(key.as_str()?);
        self.0.iter().find(|(name, _)| name.replace('_', "") == key).map(|(_, value)| value.clone())
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(self.0.iter().map(|&(name, _)| name.into()).collect())
    }
}

/// A variant of an enum with data.
#[derive(Debug)]
pub struct Variant {
    /// What it prints and compares as.
    pub name: &'static str,
    /// The key that holds the name, if the enum is internally tagged.
    pub tag: Option<&'static str>,
    /// Its named fields, or else `value`.
    pub fields: Vec<(&'static str, Value)>,
}

impl Variant {
    fn tagged_fields(&self) -> Value {
        let tag = self.tag.map(|tag| (tag, self.name.into()));
        Value::from_object(Record(tag.into_iter().chain(self.fields.clone()).collect()))
    }

    fn payload(&self) -> Option<&Value> {
        if let [("value", payload)] = &self.fields[..] { Some(payload) } else { None }
    }

    fn json(&self) -> Value {
        let data = match (self.tag, self.payload()) {
            (Some(_), _) => return self.tagged_fields(),
            _ if self.fields.is_empty() => return self.name.into(),
            (_, Some(payload)) => payload.clone(),
            (_, None) => self.tagged_fields(),
        };
        Value::from_pairs([(self.name, data)])
    }
}

impl Object for Variant {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let read = |of: &Value| of.as_object()?.get_value(key);
        read(&self.tagged_fields()).or_else(|| read(self.payload()?))
    }

    fn is_true(self: &Arc<Self>) -> bool {
        true
    }

    fn custom_cmp(self: &Arc<Self>, other: &DynObject) -> Option<Ordering> {
        Some(self.name.cmp(other.downcast_ref::<Self>()?.name))
    }

    fn render(self: &Arc<Self>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// The value, with its name in place of each variant.
pub fn as_name(value: &Value) -> Value {
    replace_variants(value, |variant| variant.name.into())
}

/// The value, with its JSON in place of each variant.
pub fn as_json(value: &Value) -> Value {
    replace_variants(value, Variant::json)
}

fn replace_variants(value: &Value, replace: fn(&Variant) -> Value) -> Value {
    let items = || value.try_iter().into_iter().flatten();
    match value.kind() {
        ValueKind::Seq => items().map(|item| replace_variants(&item, replace)).collect(),
        // No struct holds a variant.
        ValueKind::Map if !value.is_kwargs() && value.downcast_object_ref::<Record>().is_none() => {
            Value::from_pairs(items().map(|key| {
                let entry = replace_variants(&value.get_item(&key).unwrap_or_default(), replace);
                (key, entry)
            }))
        }
        _ => value.downcast_object_ref().map_or_else(|| value.clone(), replace),
    }
}

/// Untrusted text.
#[derive(Debug)]
pub struct Fenced(pub String);

/// How a fence's tag follows from its content is no part of the language, so the library makes it.
#[derive(Prompt)]
#[prompt(source = "<<.Text>>")]
struct Fence<'a> {
    text: Untrusted<&'a str>,
}

impl Object for Fenced {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn is_true(self: &Arc<Self>) -> bool {
        !self.0.is_empty()
    }

    fn render(self: &Arc<Self>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Fence { text: Untrusted(&self.0) }.render())
    }
}

/// JSON. Its `null` is the only `none` that the oracle knows: all else that is absent is undefined.
pub fn from_json(json: &serde_json::Value) -> Value {
    Value::from(minijinja::value::Serde(json))
}
