//! A chat or a test run, as it is stored. The doc comments here are those of the OpenAPI document.
//!
//! A key that is added to the format must be optional, so that earlier files still open.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;

use super::chat::{ChatMessage, Usage};
use super::messages::Variant;

pub(super) const FORMAT: u32 = 1;

/// A chat or a test run, without its messages.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct SessionSummary {
    pub id: String,
    /// The name of the set.
    pub set: String,
    pub model: String,
    /// Whether it is a test run.
    pub hidden: bool,
    pub title: String,
    /// Unix seconds.
    pub updated_at: i64,
    /// The side of a comparison, if the request named one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variant: Option<Variant>,
}

/// A chat or a test run. All after `messages` is about its last turn.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct Session {
    /// The version of the stored format.
    pub(super) format: u32,
    #[serde(flatten)]
    pub summary: SessionSummary,
    pub messages: Vec<SessionMessage>,
    /// The tools that were offered.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tools: Vec<OfferedTool>,
    #[serde(flatten)]
    pub ending: Ending,
}

/// A stored message.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct SessionMessage {
    #[serde(flatten)]
    pub message: ChatMessage,
    /// On the last message of each turn of a chat but the newest.
    #[serde(skip_serializing_if = "Option::is_none")]
    turn: Option<EarlierTurn>,
}

/// What the session said of a turn before the next one began.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
struct EarlierTurn {
    model: String,
    #[serde(flatten)]
    ending: Ending,
}

/// A tool, with the options that its calls had.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct OfferedTool {
    pub name: String,
    #[schema(value_type = Object)]
    pub options: Map<String, Value>,
}

/// How a test run or a turn of a chat ended.
#[derive(Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct Ending {
    pub outcome: Outcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elapsed_ms: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_token_ms: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finish_reason: Option<String>,
    /// Whether something other than the model ended the reply, such as a limit or a filter.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cut_off: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
    /// Why it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// Its `retry`, `edit`, `rejected` and `unparsed` events, without their prompts. Absent if they
    /// were not recorded.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<Object>>)]
    pub verdicts: Option<Vec<Value>>,
}

/// A run is `stopped` until it ends, so one that a kill cut off stays so.
#[derive(Clone, Copy, Default, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Done,
    #[default]
    Stopped,
    Failed,
}

impl Session {
    pub fn new(
        summary: SessionSummary,
        messages: Vec<ChatMessage>,
        tools: Vec<OfferedTool>,
        ending: Ending,
    ) -> Self {
        let messages = messages.into_iter().map(|message| SessionMessage { message, turn: None });
        Self { format: FORMAT, summary, messages: messages.collect(), tools, ending }
    }

    /// Puts this session's messages after those of `earlier`.
    pub(super) fn follow(&mut self, mut earlier: Self) {
        let begins_a_turn = self.messages.first().is_some_and(|first| first.message.role == "user");
        if begins_a_turn && let Some(last) = earlier.messages.last_mut() {
            last.turn = Some(EarlierTurn { model: earlier.summary.model, ending: earlier.ending });
        }
        self.messages.splice(..0, earlier.messages);
        self.summary.title = earlier.summary.title;
    }
}
