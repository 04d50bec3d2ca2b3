//! Messages in the providers' JSON.
//!
//! A provider's file says only how one message is spelled. What holds for all of them is in
//! `format.rs` (grouping, leading system messages, losing nothing) and `calls.rs` (pairing).

mod anthropic;
mod api;
mod calls;
mod error;
mod format;
mod gemini;
mod node;
mod openai;
mod own_form;
mod responses;
mod values;

pub use api::{AnthropicMessages, GeminiMessages, OpenAiMessages, ResponsesMessages};
pub use error::HistoryError;
