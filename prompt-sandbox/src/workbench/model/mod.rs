//! The operator's OpenAI-compatible endpoint.

mod address;
mod fault;
mod reply;
mod secrets;
mod stream;
mod wire;

use std::time::Duration;

use address::Address;
pub use fault::Fault;
use reply::Assembler;
pub use reply::Reply;
use secrets::Secrets;
use serde::Serialize;
use serde_json::{Value, json};
use stream::Chunks;
use tokio::time::{Instant, sleep, timeout, timeout_at};
use typed_prompt::{Messages, OpenAiMessages};

use super::chat::ChatMessage;
use super::event::Event;
use super::tools::Tool;

/// A longer `Retry-After` is reported instead of waited for.
const MAX_WAIT: Duration = Duration::from_secs(30);
const MAX_WAITS: usize = 2;
/// A list needs no model to be loaded, and a page is waiting for it.
const LIST_TIMEOUT: Duration = Duration::from_secs(20);

pub struct Endpoint {
    address: Address,
    http: reqwest::Client,
    secrets: Secrets,
    /// The longest time without progress.
    timeout: Duration,
}

pub struct Question<'q> {
    pub model: &'q str,
    pub messages: &'q [ChatMessage],
    pub tools: &'q [Tool],
}

#[derive(Serialize)]
struct Request<'q, T> {
    model: &'q str,
    #[serde(flatten)]
    messages: OpenAiMessages<'q>,
    stream: bool,
    stream_options: Value,
    // Some endpoints refuse an empty list.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<T>,
}

impl Endpoint {
    /// An error says what is wrong and how to fix it, and quotes neither the URL nor the key.
    pub fn new(url: &str, key: Option<&str>, timeout: Duration) -> Result<Self, String> {
        let (address, secrets) = Address::new(url, key)?;
        let http = wire::client(&address)?;
        Ok(Self { address, http, secrets, timeout })
    }

    pub async fn models(&self) -> Result<Vec<String>, Fault> {
        let (request, limit) =
            (self.http.get(self.address.url("/models")), self.timeout.min(LIST_TIMEOUT));
        let list = timeout(limit, wire::json(request, &self.secrets)).await;
        let list = list.map_err(|_| Fault::Silent(limit))??;
        let ids = match list.get("data").unwrap_or(&list) {
            // Together sends the list bare.
            Value::Array(models) => models.iter().map(|one| one["id"].as_str()).collect(),
            // Ollama, with no model installed.
            Value::Null => Some(Vec::new()),
            _ => None,
        };
        let ids = ids.ok_or_else(|| Fault::Garbled(self.secrets.quote(&list)))?;
        let mut ids = Vec::from_iter(ids.into_iter().map(|id| self.secrets.hide_in_reply(id)));
        ids.sort();
        ids.dedup();
        Ok(ids)
    }

    /// Streams the model's answer to `emit`. `reply` has what came, even if this fails or is dropped.
    pub async fn ask(
        &self,
        question: &Question<'_>,
        reply: &mut Reply,
        emit: &(dyn Fn(Event) + Sync),
    ) -> Result<(), Fault> {
        for _ in 0..MAX_WAITS {
            match self.ask_once(question, reply, emit).await {
                Err(Fault::Status {
                    code: code @ (429 | 503), retry_after: Some(wait), ..
                }) if wait <= MAX_WAIT => {
                    let seconds = wait.as_secs();
                    let message = format!(
                        "the model endpoint is busy (HTTP {code}); trying again in {seconds} s"
                    );
                    emit(Event::Waiting { seconds, message });
                    sleep(wait).await;
                }
                outcome => return outcome,
            }
        }
        self.ask_once(question, reply, emit).await
    }

    async fn ask_once(
        &self,
        question: &Question<'_>,
        reply: &mut Reply,
        emit: &(dyn Fn(Event) + Sync),
    ) -> Result<(), Fault> {
        let messages: Messages = question.messages.iter().map(ChatMessage::to_message).collect();
        let request = Request {
            model: question.model,
            messages: messages.openai(),
            stream: true,
            stream_options: json!({"include_usage": true}),
            tools: question.tools.iter().map(Tool::on_the_wire).collect(),
        };
        let request = self.http.post(self.address.url("/chat/completions")).json(&request);
        let mut deadline = Instant::now() + self.timeout;
        let opened = timeout_at(deadline, wire::event_stream(request, &self.secrets)).await;
        let response = opened.map_err(|_| Fault::Silent(self.timeout))??;

        let mut chunks = Chunks::new(response, &self.secrets);
        let mut assembler = Assembler::new(reply, &self.secrets, emit);
        let ending = loop {
            match timeout_at(deadline, chunks.next()).await {
                // Only progress counts, or keep-alives could hold a run open for ever.
                Ok(Ok(Some(chunk))) => {
                    if assembler.take(&chunk)? {
                        deadline = Instant::now() + self.timeout;
                    }
                }
                Ok(Ok(None)) => break None,
                Ok(Err(Fault::Cut)) => break Some(Fault::Cut),
                Ok(Err(fault)) => return Err(fault),
                Err(_) if assembler.has_begun() => break Some(Fault::Stalled(self.timeout)),
                Err(_) => break Some(Fault::Silent(self.timeout)),
            }
        };
        assembler.finish(ending)
    }
}
