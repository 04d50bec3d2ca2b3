//! A rendered prompt as chat messages.

#[cfg(feature = "json")]
mod anthropic;
mod media;
mod model;
#[cfg(feature = "json")]
mod openai;
mod part;
mod provider;

#[cfg(feature = "json")]
pub use anthropic::AnthropicMessages;
pub use media::Media;
pub use model::{Message, Messages, Role};
pub use part::{Opaque, Part, ToolCall, ToolResult};
pub use provider::Provider;
