//! A cursor into a manifest, whose errors name their path.

use serde_json::Value as Json;

use super::coherence::MAX_DEFINITIONS;
use super::mistakes::{Path, Result, in_words};
use crate::base::source::normalize;

pub(super) const REWRITE: &str =
    "a manifest is not edited by hand: write it again from the application's catalog";

/// A value and its path. A missing key reads as `null`, and that as the default of its kind.
pub(super) struct Node<'j, 'p>(pub &'j Json, pub Path<'p>);

impl<'j> Node<'j, '_> {
    pub fn key<'p>(&'p self, key: &'p str) -> Node<'j, 'p> {
        Node(&self.0[key], self.1.key(key))
    }

    /// What `read` makes of the value, or else an error that says what was `wanted`.
    pub fn expect<T>(&self, wanted: &str, read: impl FnOnce(&'j Json) -> Option<T>) -> Result<T> {
        let message = || format!("expected {wanted}, found {}", in_words(self.0));
        read(self.0).ok_or_else(|| self.1.error(message(), REWRITE))
    }

    fn optional<T>(
        &self,
        wanted: &str,
        read: impl FnOnce(&'j Json) -> Option<T>,
    ) -> Result<Option<T>> {
        (!self.0.is_null()).then(|| self.expect(wanted, read)).transpose()
    }

    pub fn optional_text(&self) -> Result<Option<String>> {
        self.optional("text", |json| json.as_str().map(str::to_owned))
    }

    pub fn text(&self) -> Result<String> {
        Ok(self.optional_text()?.unwrap_or_default())
    }

    pub fn flag(&self) -> Result<bool> {
        Ok(self.optional("true or false", Json::as_bool)?.unwrap_or_default())
    }

    pub fn integer<T: TryFrom<u64>>(&self, least: u64) -> Result<T> {
        let read = |json: &Json| json.as_u64().filter(|&found| found >= least)?.try_into().ok();
        self.expect(&format!("an integer from {least} up"), read)
    }

    /// The first of `known` is the default.
    pub fn one_of<T: Copy>(&self, known: &[T], name: fn(T) -> &'static str) -> Result<T> {
        let wanted = Vec::from_iter(known.iter().map(|&known| name(known))).join(" or ");
        let find = |json: &Json| known.iter().copied().find(|&known| *json == name(known));
        Ok(self.optional(&wanted, find)?.unwrap_or(known[0]))
    }

    pub fn texts(&self) -> Result<Vec<String>> {
        self.expect("a list of texts", |json| serde::Deserialize::deserialize(json).ok())
    }

    pub fn template(&self) -> Result<String> {
        Ok(normalize(&self.texts()?.join("\n")).into_owned())
    }

    pub fn keys(&self) -> Result<impl Iterator<Item = &'j String>> {
        Ok(self
            .optional("an object", Json::as_object)?
            .into_iter()
            .flat_map(|object| object.keys()))
    }

    pub fn each<T>(&self, mut read: impl FnMut(&Node<'j, '_>) -> Result<T>) -> Result<Vec<T>> {
        let items = self
            .optional(&format!("a list of at most {MAX_DEFINITIONS} items"), |json| {
                json.as_array().filter(|items| items.len() <= MAX_DEFINITIONS)
            })?;
        // Types recurse through here, and a plain loop takes less stack than iterator adapters.
        let mut all = Vec::new();
        for (at, item) in items.map_or(&[][..], Vec::as_slice).iter().enumerate() {
            all.push(read(&Node(item, self.1.index(at)))?);
        }
        Ok(all)
    }
}
