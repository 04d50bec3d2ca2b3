//! Roles and messages, in no provider's shape.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use super::part::{Part, ToolCall, text_of};
use crate::types::shape::ROLE;

/// Who a message is from. As a field, it can start a message: `<<role .Speaker>>`.
///
/// With the `json` feature, serde writes and reads it as its [name](Self::as_str).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// Instructions for the model.
    System,
    /// The person or program that asks.
    User,
    /// The model.
    Assistant,
}

impl Role {
    pub(crate) const NAMES: &[&str] = ROLE.variants;

    /// `system`, `user` or `assistant`.
    pub const fn as_str(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        [Self::System, Self::User, Self::Assistant].into_iter().find(|role| role.as_str() == name)
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// One chat message: a role and its [parts](Self::parts).
///
/// With the `json` feature, it serializes as a message of an OpenAI-style chat completion: for text,
/// `{"role": .., "content": ..}`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Message {
    pub(crate) role: Role,
    pub(crate) cache: bool,
    body: Body,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Body {
    /// Always a [`Part::Text`], so that a message of text is one allocation.
    Text(Part),
    Parts(Arc<Parts>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Parts {
    parts: Vec<Part>,
    content: String,
    original: Option<Original>,
}

/// The JSON that a message was read from. It is kept only if writing the parts would not give it
/// again, as with a signature or a citation. A message never changes, so it cannot go stale.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Original {
    format: &'static str,
    size: usize,
    #[cfg(feature = "json")]
    items: Vec<serde_json::Value>,
}

impl Message {
    /// A message that no template made, such as a model's reply.
    pub fn new(role: Role, content: impl Into<String>) -> Self {
        Self { role, cache: false, body: Body::Text(Part::Text(content.into())) }
    }

    /// A message of any parts. Tool calls belong to the assistant, and their results to the user.
    pub fn from_parts(role: Role, parts: impl IntoIterator<Item = impl Into<Part>>) -> Self {
        let parts = parts.into_iter().map(Into::into).filter(|part| part.as_text() != Some(""));
        let mut parts: Vec<Part> = parts.collect();
        let body = match parts[..] {
            [] | [Part::Text(_)] => Body::Text(parts.pop().unwrap_or(Part::Text(String::new()))),
            _ => Body::Parts(Arc::new(Parts { content: text_of(&parts), parts, original: None })),
        };
        Self { role, cache: false, body }
    }

    /// Makes it a cache breakpoint, as `cache` does in a template.
    #[must_use]
    pub fn with_cache_breakpoint(self) -> Self {
        self.marked(true)
    }

    pub(crate) fn marked(self, cache: bool) -> Self {
        Self { cache, ..self }
    }

    /// Who it is from.
    pub fn role(&self) -> Role {
        self.role
    }

    /// The text: that of its text parts, with nothing between them.
    pub fn content(&self) -> &str {
        match &self.body {
            Body::Text(part) => part.as_text().unwrap_or_default(),
            Body::Parts(parts) => &parts.content,
        }
    }

    /// The text, without a copy if that is all it has.
    pub fn into_content(self) -> String {
        match self.body {
            Body::Text(Part::Text(text)) => text,
            _ => self.content().to_owned(),
        }
    }

    /// Its parts, in order. No part is empty text.
    pub fn parts(&self) -> &[Part] {
        match &self.body {
            Body::Text(_) if self.content().is_empty() => &[],
            Body::Text(part) => std::slice::from_ref(part),
            Body::Parts(parts) => &parts.parts,
        }
    }

    /// The tool calls among its parts.
    pub fn tool_calls(&self) -> impl Iterator<Item = &ToolCall> {
        self.parts().iter().filter_map(|part| match part {
            Part::ToolCall(call) => Some(call),
            _ => None,
        })
    }

    /// Whether the template marked this message with `cache`.
    pub fn is_cache_breakpoint(&self) -> bool {
        self.cache
    }

    /// Whether a user's own turn begins here: a user message that answers no call. A history can
    /// be cut before such a message without parting a call from its result.
    #[cfg(feature = "run-time")]
    pub(crate) fn begins_turn(&self) -> bool {
        let parts = self.parts();
        // A provider's own kinds of tool result are opaque.
        let is_opaque = !parts.is_empty() && parts.iter().all(|p| matches!(p, Part::Opaque(_)));
        let has_result = parts.iter().any(|part| matches!(part, Part::ToolResult(_)));
        self.role == Role::User && !has_result && !is_opaque
    }

    /// The bytes that it adds to a request, before encoding.
    pub(crate) fn size(&self) -> usize {
        let parts: usize = self.parts().iter().map(Part::size).sum();
        parts.max(self.original().map_or(0, |original| original.size))
    }

    fn original(&self) -> Option<&Original> {
        if let Body::Parts(parts) = &self.body { parts.original.as_ref() } else { None }
    }

    /// The JSON that it was read from, if that was in `format` and its parts do not say it all.
    #[cfg(feature = "json")]
    #[doc(hidden)]
    pub fn __original(&self, format: &str) -> Option<&[serde_json::Value]> {
        self.original().filter(|original| original.format == format).map(|found| &*found.items)
    }

    #[cfg(feature = "json")]
    #[doc(hidden)]
    #[must_use]
    pub fn __with_original(self, format: &'static str, items: Vec<serde_json::Value>) -> Self {
        let size = items.iter().map(|item| item.to_string().len()).sum();
        let (parts, content) = (self.parts().to_vec(), self.content().to_owned());
        let parts = Parts { parts, content, original: Some(Original { format, size, items }) };
        Self { body: Body::Parts(Arc::new(parts)), ..self }
    }
}

/// As in `render()`: its text, and a line with a marker for each other part.
impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let runs = self.parts().chunk_by(|one, next| one.as_text().and(next.as_text()).is_some());
        runs.enumerate().try_for_each(|(index, run)| {
            f.write_str(if index == 0 { "" } else { "\n" })?;
            run.iter().try_for_each(|part| part.fmt(f))
        })
    }
}

/// Messages in order: those of one render, or a chat's history. It reads like a slice.
///
/// With the `json` feature, serde writes and reads it as the `messages` array of an OpenAI-style
/// chat completion, which has no place for cache marks or other providers' opaque blocks. For a
/// request, use `openai()`, `responses()`, `anthropic()` or `gemini()`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Messages(pub(crate) Vec<Message>);

impl Messages {
    /// Adds a message at the end.
    pub fn push(&mut self, message: Message) {
        self.0.push(message);
    }

    /// Removes every cache mark, such as those of a history that was read from an earlier request.
    pub fn clear_cache_breakpoints(&mut self) {
        self.0.iter_mut().for_each(|message| message.cache = false);
    }
}

impl Deref for Messages {
    type Target = [Message];

    fn deref(&self) -> &[Message] {
        &self.0
    }
}

impl IntoIterator for Messages {
    type Item = Message;
    type IntoIter = std::vec::IntoIter<Message>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'m> IntoIterator for &'m Messages {
    type Item = &'m Message;
    type IntoIter = std::slice::Iter<'m, Message>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl FromIterator<Message> for Messages {
    fn from_iter<I: IntoIterator<Item = Message>>(messages: I) -> Self {
        Self(Vec::from_iter(messages))
    }
}

impl Extend<Message> for Messages {
    fn extend<I: IntoIterator<Item = Message>>(&mut self, messages: I) {
        self.0.extend(messages);
    }
}

impl From<Messages> for Vec<Message> {
    fn from(messages: Messages) -> Self {
        messages.0
    }
}

impl From<Vec<Message>> for Messages {
    fn from(messages: Vec<Message>) -> Self {
        Self(messages)
    }
}
