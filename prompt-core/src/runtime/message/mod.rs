//! Chat messages: a rendered prompt, or a history.

mod media;
mod model;
mod part;
mod provider;
#[cfg(feature = "json")]
mod wire;

pub use media::Media;
pub use model::{Message, Messages, Role};
pub use part::{Opaque, Part, ToolCall, ToolResult};
pub use provider::Provider;
#[cfg(feature = "json")]
pub use wire::{
    AnthropicMessages, GeminiMessages, HistoryError, OpenAiMessages, ResponsesMessages,
};
