//! async-openai 0.43. Its types have the JSON of chat completions, so serde converts.

use async_openai::types::chat::ChatCompletionRequestMessage;
use typed_prompt::{HistoryError, Messages};

/// Reads a history.
///
/// # Errors
/// As [`Messages::from_openai`].
pub fn from_client(history: &[ChatCompletionRequestMessage]) -> Result<Messages, HistoryError> {
    let json = serde_json::to_value(history).map_err(|error| HistoryError::__new("", error))?;
    Messages::from_openai(&json)
}

/// The messages of a request. The leading system messages are joined, as by [`Messages::openai`].
///
/// # Errors
/// If calls and results do not pair up, or a part has no form in a chat completion.
pub fn to_client(messages: &Messages) -> Result<Vec<ChatCompletionRequestMessage>, HistoryError> {
    serde_json::from_value(messages.openai().to_json()?["messages"].take())
        .map_err(|error| HistoryError::__new("messages", error))
}
