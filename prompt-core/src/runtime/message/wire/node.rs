//! A place in the JSON that is being read.

use std::fmt::Display;

use serde_json::Value;

use super::error::{HistoryError, Read};
use crate::runtime::message::part::{Opaque, Part};
use crate::runtime::message::provider::Provider;

/// Errors quote no more of a name than this many characters.
const MAX_QUOTED: usize = 80;

/// A value and its path. A missing key reads as `null`, which is how the SDKs dump one.
#[derive(Clone)]
pub(super) struct Node<'j> {
    pub value: &'j Value,
    pub path: String,
}

impl<'j> Node<'j> {
    pub fn root(value: &'j Value) -> Self {
        Self { value, path: String::new() }
    }

    pub fn get(&self, key: &str) -> Self {
        let dot = if self.path.is_empty() { "" } else { "." };
        Self { value: &self.value[key], path: format!("{}{dot}{key}", self.path) }
    }

    /// The first of `keys` that is there; or else the first, for an error to name.
    pub fn get_any(&self, keys: &[&str]) -> Self {
        self.get(keys.iter().find(|key| !self.value[**key].is_null()).unwrap_or(&keys[0]))
    }

    pub fn present(self) -> Option<Self> {
        (!self.value.is_null()).then_some(self)
    }

    pub fn text(&self) -> Read<&'j str> {
        self.value.as_str().ok_or_else(|| self.expected("a string"))
    }

    pub fn optional_text(&self) -> Read<Option<&'j str>> {
        if self.value.is_null() { Ok(None) } else { self.text().map(Some) }
    }

    pub fn flag(&self) -> Read<bool> {
        let unset = self.value.is_null().then_some(false);
        self.value.as_bool().or(unset).ok_or_else(|| self.expected("`true` or `false`"))
    }

    pub fn object(&self) -> Read<&'j Value> {
        if self.value.is_object() { Ok(self.value) } else { Err(self.expected("an object")) }
    }

    pub fn items(&self) -> Read<Vec<Self>> {
        let items = self.value.as_array().ok_or_else(|| self.expected("an array"))?;
        let item = |(index, value)| Self { value, path: format!("{}[{index}]", self.path) };
        Ok(items.iter().enumerate().map(item).collect())
    }

    pub fn optional_items(&self) -> Read<Vec<Self>> {
        if self.value.is_null() { Ok(Vec::new()) } else { self.items() }
    }

    /// Content that is a string, or an array of objects for `block` to read.
    pub fn content(&self, block: impl Fn(&Self) -> Read<Part>) -> Read<Vec<(Self, Part)>> {
        let read = |item: Self| item.object().and_then(|_| block(&item)).map(|part| (item, part));
        match self.value {
            Value::String(text) => Ok(vec![(self.clone(), Part::Text(text.clone()))]),
            Value::Array(_) => self.items()?.into_iter().map(read).collect(),
            _ => Err(self.expected("a string or an array")),
        }
    }

    pub fn opaque(&self, provider: Provider, kind: &str) -> Part {
        Part::Opaque(Opaque { provider, kind: kind.into(), json: self.value.to_string().into() })
    }

    pub fn error(&self, message: impl Display) -> HistoryError {
        HistoryError::__new(&self.path, message)
    }

    /// The error for a string that is none of the `known` words.
    pub fn unknown(&self, what: &str, known: &str) -> HistoryError {
        let word = quoted(self.value.as_str().unwrap_or_default());
        self.error(format_args!("unknown {what} {word}; expected {known}"))
    }

    pub fn expected(&self, what: &str) -> HistoryError {
        let found = match self.value {
            Value::Null => "nothing",
            Value::Bool(_) => "a boolean",
            Value::Number(_) => "a number",
            Value::String(_) => "a string",
            Value::Array(_) => "an array",
            Value::Object(_) => "an object",
        };
        self.error(format_args!("expected {what}, found {found}"))
    }
}

pub(super) fn quoted(name: &str) -> String {
    format!("`{}`", name.escape_debug().take(MAX_QUOTED).collect::<String>())
}
