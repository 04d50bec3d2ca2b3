//! What a test run or a chat streams. The doc comments here are those of the OpenAPI document.

use serde::Serialize;
use serde_json::{Map, Value, json};
use utoipa::ToSchema;

use super::chat::{ChatMessage, Usage};
use crate::diagnostic::Diagnostic;
use crate::error::Code;

/// One line of a stream. The last is `done` or `error`. Later versions may add types.
#[derive(Debug, Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    /// What is sent to the model.
    Start {
        session: String,
        model: String,
        messages: Vec<ChatMessage>,
        /// The tools that are offered.
        tools: Vec<String>,
        /// Those that the set enables and the server does not define.
        unknown_tools: Vec<String>,
    },
    /// More of the reply.
    Delta { text: String },
    /// More of the model's reasoning, which is not stored.
    Reasoning { text: String },
    /// A complete call. It is never run.
    ToolCall {
        id: String,
        name: String,
        arguments: String,
        /// The set's options for this tool, over the server's.
        #[schema(value_type = Object)]
        options: Map<String, Value>,
    },
    /// The server is waiting for as long as the endpoint's `Retry-After` asks.
    Waiting { seconds: u64, message: String },
    /// The model's edit failed the check and went back to it. A new reply follows.
    Retry {
        /// 1 or 2.
        attempt: usize,
        template: String,
        diagnostics: Vec<Diagnostic>,
    },
    /// A complete answer that passed any check. It is not saved.
    Edit { system_prompt: String, user_prompt: String },
    /// The model's last edit, which failed the check and must not be applied.
    Rejected { system_prompt: String, user_prompt: String, diagnostics: Vec<Diagnostic> },
    /// The reply of a test run, read as its prompt's reply type.
    Parsed {
        /// The value as JSON text, so that no client rounds a large integer.
        json: String,
        /// The first 100.
        repairs: Vec<String>,
    },
    /// Why the reply could not be read as that type.
    Unparsed { problems: Vec<String> },
    /// The run is over and stored.
    Done {
        elapsed_ms: u64,
        first_token_ms: Option<u64>,
        finish_reason: Option<String>,
        /// Whether something other than the model ended the reply, such as a limit or a filter.
        cut_off: bool,
        /// Of all its replies together; null if the endpoint did not count one of them.
        usage: Option<Usage>,
    },
    /// The run failed.
    Error { code: Code, message: String },
}

impl Event {
    /// What a session keeps of an event that judges a reply. The prompts are left out, since the
    /// limit on a chat's size does not count them.
    pub(super) fn verdict(&self) -> Option<Value> {
        Some(match self {
            Self::Retry { attempt, diagnostics, .. } => {
                json!({"type": "retry", "attempt": attempt, "diagnostics": diagnostics})
            }
            Self::Rejected { diagnostics, .. } => {
                json!({"type": "rejected", "diagnostics": diagnostics})
            }
            Self::Edit { .. } => json!({"type": "edit"}),
            Self::Unparsed { problems } => json!({"type": "unparsed", "problems": problems}),
            _ => return None,
        })
    }
}
