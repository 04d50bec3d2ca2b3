//! What a message is made of.

use std::fmt;
use std::sync::Arc;

use super::media::Media;
use super::provider::Provider;

/// One piece of a message.
///
/// It displays as it does in `render()`: text as it is, and anything else as a marker of one line.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Part {
    /// Text.
    Text(String),
    /// An image or a file.
    Media(Media),
    /// The model's call of a tool, in an assistant message.
    ToolCall(ToolCall),
    /// What a tool returned, in a user message.
    ToolResult(ToolResult),
    /// A block that only one provider understands, such as signed reasoning.
    Opaque(Opaque),
}

/// The model's call of a tool.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ToolCall {
    id: Box<str>,
    name: Box<str>,
    arguments: Box<str>,
}

impl ToolCall {
    /// A call whose `arguments` are the text of a JSON object.
    pub fn new(
        id: impl Into<String>,
        name: impl Into<String>,
        arguments: impl Into<String>,
    ) -> Self {
        Self { id: id.into().into(), name: name.into().into(), arguments: arguments.into().into() }
    }

    /// What its result must name.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The tool's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The arguments as the model wrote them: meant as a JSON object, but not always valid.
    pub fn arguments(&self) -> &str {
        &self.arguments
    }
}

/// What a tool returned for one call.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ToolResult {
    pub(super) call_id: Box<str>,
    pub(super) parts: Vec<Part>,
    pub(super) is_error: bool,
}

impl ToolResult {
    /// The result of the call with this id.
    pub fn new(call_id: impl Into<String>, content: impl Into<String>) -> Self {
        let parts = Some(content.into()).filter(|text| !text.is_empty()).map(Part::Text);
        Self { call_id: call_id.into().into(), parts: Vec::from_iter(parts), is_error: false }
    }

    /// The failure of the call with this id. OpenAI has no flag for it, so say so in `content`.
    pub fn error(call_id: impl Into<String>, content: impl Into<String>) -> Self {
        Self { is_error: true, ..Self::new(call_id, content) }
    }

    /// Adds an image or a file, such as a screenshot.
    #[must_use]
    pub fn with_media(mut self, media: Media) -> Self {
        self.parts.push(Part::Media(media));
        self
    }

    /// The id of the call that it answers.
    pub fn call_id(&self) -> &str {
        &self.call_id
    }

    /// Its text, media and opaque blocks.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// Its text.
    pub fn content(&self) -> String {
        text_of(&self.parts)
    }

    /// Whether the tool failed.
    pub fn is_error(&self) -> bool {
        self.is_error
    }
}

/// A block that only one provider understands. Requests to the others leave it out.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Opaque {
    pub(super) provider: Provider,
    pub(super) kind: Box<str>,
    pub(super) json: Arc<str>,
}

impl Opaque {
    /// Whose it is.
    pub fn provider(&self) -> Provider {
        self.provider
    }

    /// The provider's word for it, such as `thinking`.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// The block, as JSON text.
    pub fn json(&self) -> &str {
        &self.json
    }
}

impl Part {
    /// The text, if it is text.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The bytes that it adds to a request, before encoding.
    pub(super) fn size(&self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            Self::Media(media) => media.size(),
            Self::ToolCall(call) => call.id.len() + call.name.len() + call.arguments.len(),
            Self::ToolResult(result) => {
                result.call_id.len() + result.parts.iter().map(Self::size).sum::<usize>()
            }
            Self::Opaque(opaque) => opaque.json.len(),
        }
    }
}

pub(super) fn text_of(parts: &[Part]) -> String {
    parts.iter().filter_map(Part::as_text).collect()
}

// A marker names its part and holds none of its content. Names are escaped, so it is one line.
impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (label, name) = match self {
            Self::Text(text) => return f.write_str(text),
            Self::Media(media) => ("media", media.media_type()),
            Self::ToolCall(call) => ("tool call", call.name()),
            Self::ToolResult(result) if result.is_error => ("tool error", result.call_id()),
            Self::ToolResult(result) => ("tool result", result.call_id()),
            Self::Opaque(opaque) => ("opaque", opaque.kind()),
        };
        write!(f, "[{label}: {}]", name.escape_debug())
    }
}

macro_rules! parts_from {
    ($($variant:ident($type:ty)),*) => {$(
        impl From<$type> for Part {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

parts_from!(
    Text(String),
    Text(&str),
    Media(Media),
    ToolCall(ToolCall),
    ToolResult(ToolResult),
    Opaque(Opaque)
);
