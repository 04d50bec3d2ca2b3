//! Data from outside, marked as such in the output.

use super::PromptData;
use crate::runtime::{JsonScalar, JsonStyle, Scratch, Value, to_json};
use crate::types::shape::Shape;

/// Data that someone else wrote: a fetched page, a tool's result, an email.
///
/// It prints between `[EXTERNAL_DATA:tag]` and `[/EXTERNAL_DATA:tag]` lines. The tag follows from
/// the content and never occurs in it, so the content cannot close its own fence. No template,
/// compiled or override, can print it unfenced: it can be tested for emptiness, measured, trimmed
/// and truncated, and nothing else.
///
/// Text is fenced as it is, other data as JSON. The fence marks data; it does not make a model
/// obey.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Untrusted<T>(pub T);

impl<T> Untrusted<T> {
    /// Marks `data` as untrusted.
    pub const fn new(data: T) -> Self {
        Self(data)
    }

    /// Gives the data back.
    pub fn into_inner(self) -> T {
        self.0
    }
}

impl<T> From<T> for Untrusted<T> {
    fn from(data: T) -> Self {
        Self(data)
    }
}

impl<T: PromptData> PromptData for Untrusted<T> {
    const SHAPE: Shape<'static> = match T::SHAPE {
        Shape::Optional(_) => Shape::Optional(&Shape::Untrusted(&T::SHAPE)),
        _ => Shape::Untrusted(&T::SHAPE),
    };

    fn prompt_value<'a>(&'a self, scratch: &'a Scratch) -> Value<'a> {
        match self.0.prompt_value(scratch) {
            plain @ (Value::Text(_) | Value::Untrusted(_) | Value::Absent) => {
                fenced(plain, scratch)
            }
            _ => scratch.once(&self.0, |data, scratch| fenced(data.prompt_value(scratch), scratch)),
        }
    }
}

/// Any value as untrusted text.
pub(super) fn fenced<'a>(value: Value<'a>, scratch: &'a Scratch) -> Value<'a> {
    match value {
        Value::Text(text) | Value::Untrusted(text) => Value::Untrusted(text),
        Value::Absent => Value::Absent,
        // Keeps an empty collection false in `if`.
        Value::List(_) | Value::Set(_) | Value::Map(_) | Value::Json(JsonScalar::Null)
            if !value.is_true() =>
        {
            Value::Untrusted("")
        }
        Value::Variant(_) => Value::Untrusted(to_json(value, JsonStyle::Compact, scratch)),
        _ => Value::Untrusted(value.text(scratch)),
    }
}
