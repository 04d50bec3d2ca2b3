//! From the chunks of a stream to a reply. Endpoints differ in what they leave out, so a chunk is
//! read as plain JSON.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use tokio::time::Instant;

use super::Fault;
use super::secrets::Secrets;
use crate::workbench::chat::{ToolCall, Usage};
use crate::workbench::event::Event;

/// Of text, reasoning and tool calls together.
const MAX_REPLY_BYTES: usize = 1 << 20;
const MAX_CALLS: usize = 128;

#[derive(Default)]
pub struct Reply {
    pub text: String,
    /// Empty until the reply is complete.
    pub tool_calls: Vec<ToolCall>,
    /// By OpenAI's name if it has one, and otherwise in the endpoint's own words.
    pub finish_reason: Option<String>,
    pub usage: Option<Usage>,
    pub first_token: Option<Instant>,
}

impl Reply {
    /// Whether the model ended it. Endpoints have many words for cutting a reply off, so only those
    /// for a good ending are listed.
    pub fn is_whole(&self) -> bool {
        matches!(self.finish_reason.as_deref(), None | Some("stop" | "tool_calls"))
    }
}

/// A tool call whose pieces are still coming.
struct OpenCall {
    index: Option<u64>,
    /// Whether its first piece had all its arguments.
    came_whole: bool,
    call: ToolCall,
}

pub struct Assembler<'a> {
    reply: &'a mut Reply,
    secrets: &'a Secrets,
    emit: &'a (dyn Fn(Event) + Sync),
    /// The ends of the text and of the reasoning, while they may be the start of a secret.
    held: [String; 2],
    calls: Vec<OpenCall>,
    bytes: usize,
    has_chunks: bool,
}

impl<'a> Assembler<'a> {
    pub fn new(
        reply: &'a mut Reply,
        secrets: &'a Secrets,
        emit: &'a (dyn Fn(Event) + Sync),
    ) -> Self {
        let (held, calls) = Default::default();
        Self { reply, secrets, emit, held, calls, bytes: 0, has_chunks: false }
    }

    pub fn has_begun(&self) -> bool {
        self.bytes > 0
    }

    /// Returns whether the chunk added to the reply.
    pub fn take(&mut self, chunk: &Value) -> Result<bool, Fault> {
        if !chunk["error"].is_null() || chunk["object"] == "error" {
            return Err(Fault::Reported(self.secrets.quote(chunk)));
        }
        let usage = Usage::deserialize(&chunk["usage"]).ok();
        self.reply.usage = usage.or(self.reply.usage);
        // A chunk without choices is a count of tokens, a ping or a note of the endpoint's own.
        let choice = &chunk["choices"][0];
        self.has_chunks |= choice.is_object();
        let (delta, before) = (&choice["delta"], self.bytes);

        let reasoning = delta["reasoning_content"].as_str().or(delta["reasoning"].as_str());
        let (mut text, mut reasoning) = (String::new(), reasoning.unwrap_or_default().to_owned());
        read_content(&delta["content"], &mut text, &mut reasoning)
            .ok_or_else(|| Fault::Garbled(self.secrets.quote(&delta["content"])))?;
        text.push_str(delta["refusal"].as_str().unwrap_or_default());
        let reasoning = self.count(&reasoning)?;
        let reasoning = self.secrets.release(&mut self.held[1], reasoning);
        let text = self.count(&text)?;
        let text = self.secrets.release(&mut self.held[0], text);
        self.pass_on(text, reasoning);
        for piece in delta["tool_calls"].as_array().into_iter().flatten() {
            self.add_to_call(piece)?;
        }

        match usual_name(choice["finish_reason"].as_str().unwrap_or_default()) {
            "" => {}
            "error" => return Err(Fault::Reported(String::new())),
            // A later `stop` does not bring back what was cut off.
            _ if !self.reply.is_whole() => {}
            reason => self.reply.finish_reason = Some(self.secrets.hide_in_reply(reason)),
        }
        if self.bytes > before {
            self.reply.first_token.get_or_insert_with(Instant::now);
        }
        Ok(self.bytes > before)
    }

    /// `ending` is how the stream stopped, if not with `[DONE]`. After a finish reason, that can
    /// only have cost the count of tokens.
    pub fn finish(mut self, ending: Option<Fault>) -> Result<(), Fault> {
        match ending {
            None | Some(Fault::Cut) if !self.has_chunks => Err(Fault::Empty),
            Some(fault) if self.reply.finish_reason.is_none() => Err(fault),
            _ => {
                let [text, reasoning] = std::mem::take(&mut self.held);
                self.pass_on(text, reasoning);
                let hide = |text: String| self.secrets.hide_in_reply(&text);
                let calls = self.calls.into_iter().map(|OpenCall { call, .. }| ToolCall {
                    id: hide(call.id),
                    name: hide(call.name),
                    arguments: hide(call.arguments),
                });
                self.reply.tool_calls = calls.collect();
                Ok(())
            }
        }
    }

    fn count<'t>(&mut self, text: &'t str) -> Result<&'t str, Fault> {
        self.bytes += text.len();
        if self.bytes > MAX_REPLY_BYTES {
            return Err(Fault::TooLong(format!("{} MiB", MAX_REPLY_BYTES >> 20)));
        }
        Ok(text)
    }

    fn pass_on(&mut self, text: String, reasoning: String) {
        if !reasoning.is_empty() {
            (self.emit)(Event::Reasoning { text: reasoning });
        }
        if !text.is_empty() {
            self.reply.text.push_str(&text);
            (self.emit)(Event::Delta { text });
        }
    }

    fn add_to_call(&mut self, piece: &Value) -> Result<(), Fault> {
        let (index, function) = (piece["index"].as_u64(), &piece["function"]);
        let id = self.count(piece["id"].as_str().unwrap_or_default())?;
        let name = self.count(function["name"].as_str().unwrap_or_default())?;
        let arguments = match &function["arguments"] {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            whole => whole.to_string(),
        };
        self.count(&arguments)?;
        // Some endpoints give every call the same index, or none, so a new id starts one too.
        let begun = self.calls.iter().rposition(|OpenCall { index: known, call, .. }| {
            *known == index && (id.is_empty() || call.id.is_empty() || call.id == id)
        });
        // Gemini may give no id either, but sends each call in one piece.
        let could_be_a_call = id.is_empty() && !name.is_empty() && !arguments.is_empty();
        let begun = begun.filter(|&at| !(could_be_a_call && self.calls[at].came_whole));
        let at = match begun {
            Some(at) => at,
            None if self.calls.len() == MAX_CALLS => {
                return Err(Fault::TooLong(format!("{MAX_CALLS} tool calls")));
            }
            None => {
                let came_whole = serde_json::from_str::<IgnoredAny>(&arguments).is_ok();
                self.calls.push(OpenCall { index, came_whole, call: ToolCall::default() });
                self.calls.len() - 1
            }
        };
        let call = &mut self.calls[at].call;
        if call.id.is_empty() {
            call.id = id.to_owned();
        }
        // Most send the name once, some in pieces, and some with every piece.
        if call.name != name {
            call.name.push_str(name);
        }
        call.arguments.push_str(&arguments);
        Ok(())
    }
}

/// Mistral's content can be a list of parts, of text and of thinking. `None` for any other part.
fn read_content(content: &Value, text: &mut String, reasoning: &mut String) -> Option<()> {
    match content {
        Value::Null => {}
        Value::String(more) => text.push_str(more),
        Value::Array(parts) => {
            for part in parts {
                match part["type"].as_str()? {
                    "text" => text.push_str(part["text"].as_str()?),
                    "thinking" => read_content(&part["thinking"], reasoning, &mut String::new())?,
                    _ => return None,
                }
            }
        }
        _ => return None,
    }
    Some(())
}

/// OpenAI's name for a finish reason of Together, Hugging Face, Mistral, Anthropic or Gemini.
fn usual_name(reason: &str) -> &str {
    match &*reason.to_ascii_lowercase() {
        "stop" | "eos" | "eos_token" | "stop_sequence" | "end_turn" => "stop",
        "tool_calls" | "function_call" | "tool_use" => "tool_calls",
        "length" | "model_length" | "max_tokens" => "length",
        "error" => "error",
        other if other.starts_with("content_filter") => "content_filter",
        _ => reason,
    }
}
