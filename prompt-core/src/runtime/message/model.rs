//! Roles and messages, in no provider's shape.

use std::fmt;
use std::ops::Deref;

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

/// One chat message.
///
/// With the `json` feature, it serializes as `{"role": .., "content": ..}`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Message {
    pub(crate) role: Role,
    pub(crate) content: String,
    pub(crate) cache: bool,
}

impl Message {
    /// A message that no template made, such as a model's reply.
    pub fn new(role: Role, content: impl Into<String>) -> Self {
        Self { role, content: content.into(), cache: false }
    }

    /// Who it is from.
    pub fn role(&self) -> Role {
        self.role
    }

    /// The text.
    pub fn content(&self) -> &str {
        &self.content
    }

    /// The text, without a copy.
    pub fn into_content(self) -> String {
        self.content
    }

    /// Whether the template marked this message with `cache`.
    pub fn is_cache_breakpoint(&self) -> bool {
        self.cache
    }
}

/// The messages of one render, in order. It reads like a slice.
///
/// With the `json` feature, it serializes as the `messages` array of an OpenAI-style chat
/// completion, which carries no cache marks. `anthropic()` gives Anthropic's shape, which does.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Messages(pub(crate) Vec<Message>);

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
