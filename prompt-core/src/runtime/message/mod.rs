//! A rendered prompt as chat messages.

#[cfg(feature = "json")]
mod anthropic;
mod model;
#[cfg(feature = "json")]
mod openai;

#[cfg(feature = "json")]
pub use anthropic::AnthropicMessages;
pub use model::{Message, Messages, Role};
