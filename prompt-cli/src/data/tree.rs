//! Building a JSON value within limits. `serde_json::Value` alone would keep the last of two equal
//! keys, turn infinity into `null`, and grow as far as YAML's aliases take it.

use std::fmt;

use prompt_core::base::diagnostic::quoted;
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::map::Entry;
use serde_json::{Map, Number, Value};

pub const DEEPEST: usize = 64;
pub const MAX_VALUES: usize = 1_000_000;
const MAX_TEXT_MIB: usize = 32;

const TOO_DEEP: &str = "the data is nested more than";
const TOO_MUCH: &str = "the data expands to more than";
const BAD_NUMBER: &str = "the number is not finite, or does not fit 64 bits";
const REPEATED: &str = "duplicate";

/// The fix for a message that a parser has passed on, if it is not about syntax.
pub fn remedy(message: &str) -> Option<&'static str> {
    let remedies = [
        (TOO_DEEP, "flatten it"),
        (TOO_MUCH, "shorten it; a YAML alias counts each time that it is used"),
        (BAD_NUMBER, "put it in quotes to pass it as text"),
        (REPEATED, "give each key once"),
        // The YAML parser's own words.
        ("is not a finite number", "put it in quotes to pass it as text"),
        ("too complex", "shorten it; it may have 50000 anchors, 50000 aliases and 10000 merges"),
        ("unsupported tag", "remove the tag, or quote text that starts with `!`"),
        ("tagged scalar", "remove the tag; a date is read as text"),
    ];
    remedies.into_iter().find(|(fault, _)| message.contains(fault)).map(|(_, remedy)| remedy)
}

/// The YAML and TOML parsers may stop a very deep document themselves, in words of their own.
pub fn state_depth_limit(message: String) -> String {
    if !["recursion limit", "cannot recurse"].iter().any(|start| message.starts_with(start)) {
        return message;
    }
    let place = message.rfind(" at line ").map_or("", |at| &message[at..]);
    format!("{TOO_DEEP} {DEEPEST} deep{place}")
}

/// What a document has used so far.
#[derive(Default)]
pub struct Budget {
    values: usize,
    text_bytes: usize,
}

impl Budget {
    /// Counts a value that has `depth` lists and objects around it.
    pub fn value(&mut self, depth: usize) -> Result<(), String> {
        self.values += 1;
        if depth > DEEPEST {
            return Err(format!("{TOO_DEEP} {DEEPEST} deep"));
        }
        if self.values > MAX_VALUES {
            return Err(format!("{TOO_MUCH} {MAX_VALUES} values"));
        }
        Ok(())
    }

    fn text(&mut self, text: &str) -> Result<(), String> {
        self.text_bytes += text.len();
        if self.text_bytes > MAX_TEXT_MIB << 20 {
            return Err(format!("{TOO_MUCH} {MAX_TEXT_MIB} MiB of text"));
        }
        Ok(())
    }
}

pub fn number(number: Option<Number>) -> Result<Value, String> {
    number.map(Value::Number).ok_or_else(|| BAD_NUMBER.to_owned())
}

pub struct Tree(pub Value);

impl<'de> Deserialize<'de> for Tree {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Node { budget: &mut Budget::default(), depth: 0 }.deserialize(deserializer).map(Self)
    }
}

struct Node<'b> {
    budget: &'b mut Budget,
    depth: usize,
}

impl Node<'_> {
    fn child(&mut self) -> Node<'_> {
        Node { budget: self.budget, depth: self.depth + 1 }
    }
}

impl<'de> DeserializeSeed<'de> for Node<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        self.budget.value(self.depth).map_err(de::Error::custom)?;
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Node<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text, a number, a boolean, null, a list or an object")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(flag.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i128<E: de::Error>(self, value: i128) -> Result<Value, E> {
        number(Number::from_i128(value)).map_err(E::custom)
    }

    fn visit_u128<E: de::Error>(self, value: u128) -> Result<Value, E> {
        number(Number::from_u128(value)).map_err(E::custom)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Value, E> {
        number(Number::from_f64(value)).map_err(E::custom)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Value, E> {
        self.budget.text(text).map_err(E::custom)?;
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Value, A::Error> {
        let mut list = Vec::new();
        while let Some(item) = items.next_element_seed(self.child())? {
            list.push(item);
        }
        Ok(Value::Array(list))
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Value, A::Error> {
        let mut object = Map::new();
        while let Some(key) = entries.next_key::<String>()? {
            self.budget.text(&key).map_err(de::Error::custom)?;
            match object.entry(key) {
                Entry::Vacant(slot) => slot.insert(entries.next_value_seed(self.child())?),
                Entry::Occupied(taken) => {
                    let message = format!("{REPEATED} key `{}`", quoted(taken.key()));
                    return Err(de::Error::custom(message));
                }
            };
        }
        Ok(Value::Object(object))
    }
}
