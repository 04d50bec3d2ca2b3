//! JSON that keeps the order of its keys. A model writes fields in the order of `properties`, and
//! a `serde_json::Value` would sort them.

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::Value;

/// The keys that ask a provider for structured output, as an object to flatten into a request.
///
/// Serialize it straight into the request's body. A `serde_json::Value` sorts the schema's fields,
/// so that the model may have to give its verdict before its reasons.
#[derive(Clone, Debug)]
pub struct OutputSetting(pub(super) Json);

#[derive(Clone, Debug)]
pub enum Json {
    Plain(Value),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl Json {
    pub fn plain(value: impl Into<Value>) -> Self {
        Self::Plain(value.into())
    }

    pub fn object<const N: usize>(entries: [(&str, Self); N]) -> Self {
        Self::Object(entries.map(|(key, value)| (key.to_owned(), value)).into())
    }

    /// Adds an entry to an object.
    pub fn set(&mut self, key: &str, value: Self) {
        if let Self::Object(entries) = self {
            entries.push((key.to_owned(), value));
        }
    }
}

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Plain(value) => value.serialize(serializer),
            Self::List(items) => serializer.collect_seq(items),
            Self::Object(entries) => serializer.collect_map(entries.iter().map(|(k, v)| (k, v))),
        }
    }
}

impl Serialize for OutputSetting {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

/// Compact JSON.
impl fmt::Display for OutputSetting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}
