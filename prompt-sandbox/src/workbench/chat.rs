//! What is said to a model and by it. The doc comments here are those of the OpenAPI document.

use serde::{Deserialize, Serialize};
use typed_prompt::{Message, Role};
use utoipa::ToSchema;

/// A message to or from a model.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ChatMessage {
    /// `system`, `user` or `assistant`.
    pub role: String,
    pub content: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tool_calls: Vec<ToolCall>,
}

impl ChatMessage {
    pub fn new(role: &str, content: impl Into<String>) -> Self {
        Self { role: role.to_owned(), content: content.into(), tool_calls: Vec::new() }
    }

    /// Its role and text. The sandbox runs no tools, so calls have no results and are not sent.
    pub(super) fn to_message(&self) -> Message {
        let role = match self.role.as_str() {
            "system" => Role::System,
            "assistant" => Role::Assistant,
            _ => Role::User,
        };
        Message::new(role, &self.content)
    }
}

/// A call that the model asked for.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct ToolCall {
    pub id: String,
    pub name: String,
    /// As the model wrote them, which may not be JSON.
    pub arguments: String,
}

/// The endpoint's count of tokens.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
pub struct Usage {
    pub prompt_tokens: u64,
    pub completion_tokens: u64,
}
