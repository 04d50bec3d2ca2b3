//! The kinds of data that minijinja has no type for.

use std::fmt;
use std::sync::Arc;

use minijinja::Value;
use minijinja::value::{Enumerator, Object, ObjectRepr};
use typed_prompt::{Prompt, Untrusted};

/// A struct: its fields keep their order, and match whatever their case and underscores.
#[derive(Debug)]
pub struct Record(pub Vec<(&'static str, Value)>);

impl Object for Record {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let key = key.as_str()?.to_lowercase().replace('_', "");
        self.0.iter().find(|(name, _)| *name == key).map(|(_, value)| value.clone())
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(self.0.iter().map(|&(name, _)| name.into()).collect())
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
