//! JSON as people save it, with the exact text of the values that the sandbox does not know.

use std::collections::HashSet;
use std::fmt;

use serde::de::{self, DeserializeOwned, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;
use typed_prompt::__tooling::{decode_file, quoted};

/// Parses a file of at most `most` bytes. An error says what is wrong and how to fix it.
pub fn read<T: DeserializeOwned>(bytes: &[u8], most: usize, shape: &str) -> Result<T, String> {
    if bytes.len() > most {
        return Err(format!("it is over {} MiB; shorten it", most >> 20));
    }
    let text = decode_file("file", bytes).map_err(|(fault, fix)| format!("{fault}; {fix}"))?;
    serde_json::from_str(&text).map_err(|cause| {
        let fix = if cause.is_data() { shape } else { "correct the JSON there" };
        format!("{}; {fix}", shortened(&cause.to_string()))
    })
}

/// serde quotes a misplaced string whole, and ends with the part that helps.
fn shortened(message: &str) -> String {
    const EACH_END: usize = 100;
    let chars = Vec::from_iter(message.chars());
    if chars.len() <= 3 * EACH_END {
        return message.to_owned();
    }
    chars[..EACH_END].iter().chain(&['…']).chain(&chars[chars.len() - EACH_END..]).collect()
}

/// An object's members in their order, each value as it was written.
#[derive(Clone, Debug, Default)]
pub struct Members(pub Vec<(String, Box<RawValue>)>);

impl Members {
    pub fn take(&mut self, key: &str) -> Option<Box<RawValue>> {
        let at = self.0.iter().position(|(known, _)| known == key)?;
        Some(self.0.remove(at).1)
    }

    /// Null counts as absent. `wanted` describes a `T`, for the error.
    pub fn take_as<T: DeserializeOwned>(
        &mut self,
        key: &str,
        wanted: &str,
    ) -> Result<Option<T>, String> {
        let value = self.take(key).map_or(Ok(None), |value| serde_json::from_str(value.get()));
        value.map_err(|cause| match cause.is_data() {
            true => format!("`{key}` has another kind of value; make it {wanted}"),
            // All that JSON allows and Rust's types cannot hold.
            false => format!(
                "`{key}` has half of a surrogate pair, a huge number or very deep nesting; remove it"
            ),
        })
    }
}

impl Serialize for Members {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

impl<'de> Deserialize<'de> for Members {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Members {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        let mut seen = HashSet::new();
        while let Some(key) = map.next_key::<String>()? {
            if !seen.insert(key.clone()) {
                return Err(de::Error::custom(format!("the key `{}` is repeated", quoted(&key))));
            }
            self.0.push((key, map.next_value()?));
        }
        Ok(self)
    }
}
