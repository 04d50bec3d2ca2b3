//! The JSON of our own types. That of roles and messages is the one of OpenAI's chat completions.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, Visitor};
use serde::ser::{self, Serialize, SerializeMap, SerializeStruct, Serializer};
use serde_json::Value;

use super::calls::Calls;
use super::error::Read;
use super::node::Node;
use super::openai::{TURNS, read};
use crate::runtime::message::media::Media;
use crate::runtime::message::model::{Message, Messages, Role};
use crate::runtime::message::part::Part;

/// The keys that come first in a request, a message or a block.
const KEY_ORDER: [&str; 7] =
    ["system", "systemInstruction", "instructions", "type", "role", "text", "content"];
/// The keys whose values are messages or blocks. The rest, such as arguments, keep their order.
const NESTING_KEYS: [&str; 6] = ["system", "messages", "input", "contents", "content", "parts"];

/// Serializes JSON with its keys in reading order, where `serde_json` would sort them.
pub(super) struct Ordered<'v>(pub &'v Value);

impl Serialize for Ordered<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let object = match self.0 {
            Value::Array(items) => return serializer.collect_seq(items.iter().map(Ordered)),
            Value::Object(object) => object,
            other => return other.serialize(serializer),
        };
        let mut entries = Vec::from_iter(object);
        entries.sort_by_key(|(key, _)| KEY_ORDER.iter().take_while(|first| *first != key).count());
        let mut map = serializer.serialize_map(Some(entries.len()))?;
        for (key, value) in entries {
            if value.is_array() && NESTING_KEYS.contains(&key.as_str()) {
                map.serialize_entry(key, &Ordered(value))?;
            } else {
                map.serialize_entry(key, value)?;
            }
        }
        map.end()
    }
}

impl Serialize for Role {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Role {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(RoleName)
    }
}

struct RoleName;

impl Visitor<'_> for RoleName {
    type Value = Role;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a role")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Role, E> {
        Role::named(name).ok_or_else(|| E::unknown_variant(name, Role::NAMES))
    }
}

impl Media {
    /// Reads a `Media` field of a prompt's JSON data.
    pub(crate) fn from_data(json: &Value) -> Read<Self> {
        let fields = Node::root(json);
        let media_type = fields.get("media_type").text()?;
        let media = match (fields.get("data").present(), fields.get("url").present()) {
            (Some(data), None) => data.base64(media_type)?,
            (None, Some(url)) => url.address(media_type)?,
            _ => return Err(fields.error("media needs exactly one of `data` and `url`")),
        };
        Ok(fields.get("name").optional_text()?.into_iter().fold(media, Self::with_name))
    }
}

/// Whether a message is just its role and content, which need no copy.
fn is_plain(message: &Message) -> bool {
    matches!(message.parts(), [] | [Part::Text(_)]) && message.__original(TURNS.name).is_none()
}

impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if is_plain(self) {
            let mut message = serializer.serialize_struct("Message", 2)?;
            message.serialize_field("role", &self.role)?;
            message.serialize_field("content", self.content())?;
            return message.end();
        }
        match &TURNS.write_one(self, &Calls::default()).map_err(ser::Error::custom)?[..] {
            [item] => Ordered(item).serialize(serializer),
            items => Err(ser::Error::custom(format_args!(
                "this message is {} messages in OpenAI's shape; serialize it in a `Messages`",
                items.len()
            ))),
        }
    }
}

impl Serialize for Messages {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.iter().all(is_plain) {
            return serializer.collect_seq(self);
        }
        let items = TURNS.write_all(self, 0).map_err(ser::Error::custom)?;
        serializer.collect_seq(items.iter().map(Ordered))
    }
}

impl<'de> Deserialize<'de> for Messages {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = Value::deserialize(deserializer)?;
        read(&Node::root(&json)).map(Self).map_err(de::Error::custom)
    }
}
