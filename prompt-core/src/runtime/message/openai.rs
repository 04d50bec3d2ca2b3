//! The messages' own serde form: that of OpenAI-style chat completions.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, Visitor};
use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::model::{Message, Messages, Role};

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

// No cache mark: `prompt_cache_breakpoint` is for OpenAI's newer models only, and this shape must
// suit every server that speaks the protocol.
impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut message = serializer.serialize_struct("Message", 2)?;
        message.serialize_field("role", &self.role)?;
        message.serialize_field("content", self.content())?;
        message.end()
    }
}

impl Serialize for Messages {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self)
    }
}
