//! `Messages` and `Media` as prompt data.

use super::prompt_data::{PromptData, prompt_data};
use crate::runtime::message::{Media, Message, Messages};
use crate::runtime::{List, Record, Scratch, Value};
use crate::types::message::{MEDIA, MESSAGES};
use crate::types::shape::Shape;

prompt_data! {
    Messages => Shape::Newtype(MESSAGES), |messages, _| Value::List(messages);
    Media => Shape::Struct(MEDIA), |media, _| Value::Record(media);
}

impl List for Messages {
    fn count(&self) -> usize {
        self.len()
    }

    fn item<'a>(&'a self, index: usize, _: &'a Scratch) -> Value<'a> {
        self.get(index).map_or(Value::Absent, |message| Value::Record(message))
    }
}

impl Record for Message {
    fn names(&self) -> &[&str] {
        &["role", "content"]
    }

    fn field<'a>(&'a self, index: usize, _: &'a Scratch) -> Value<'a> {
        Value::Text(if index == 0 { self.role().as_str() } else { self.content() })
    }

    fn __as_message(&self) -> Option<&Message> {
        Some(self)
    }
}

impl Record for Media {
    fn names(&self) -> &[&str] {
        &["media_type", "name"]
    }

    fn field<'a>(&'a self, index: usize, _: &'a Scratch) -> Value<'a> {
        let text = if index == 0 { Some(self.media_type()) } else { self.name() };
        text.map_or(Value::Absent, Value::Text)
    }

    fn __as_media(&self) -> Option<&Media> {
        Some(self)
    }
}
