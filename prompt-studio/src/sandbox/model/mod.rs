//! The operator's OpenAI-compatible endpoint.
//!
//! `async-openai` builds the requests and parses the event stream. Its own configuration, which
//! reads `OPENAI_*` variables and has a default URL, and its transport, which retries unseen and
//! logs error bodies, are both replaced.

mod address;
mod fault;
mod reply;
mod secrets;
mod wire;

use std::sync::Arc;
use std::time::Duration;

use address::Address;
use async_openai::Client;
pub use fault::Fault;
use futures_util::StreamExt;
use reply::Assembler;
pub use reply::{ChatMessage, Reply, Usage};
use secrets::Secrets;
use serde::Serialize;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, timeout, timeout_at};
use wire::{Exchange, Kind};

use super::event::Event;
use super::tools::Tool;

/// A longer `Retry-After` is reported instead of waited for.
const LONGEST_WAIT: Duration = Duration::from_secs(30);
const MOST_WAITS: usize = 2;
/// A list needs no model to be loaded, and a page is waiting for it.
const LIST_TIMEOUT: Duration = Duration::from_secs(20);

pub struct Endpoint {
    address: Address,
    http: reqwest::Client,
    secrets: Arc<Secrets>,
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
    messages: Vec<Value>,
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
        let http = wire::client(address.is_https())?;
        Ok(Self { address, http, secrets: Arc::new(secrets), timeout })
    }

    pub async fn models(&self) -> Result<Vec<String>, Fault> {
        let ((client, exchange), most) = (self.client(Kind::List), self.timeout.min(LIST_TIMEOUT));
        let list = timeout(most, client.models().list_byot::<Value>()).await;
        let list = list.map_err(|_| Fault::Silent(most))?.map_err(|_| exchange.fault())?;
        let ids = match list.get("data") {
            Some(Value::Array(models)) => models.iter().map(|one| one["id"].as_str()).collect(),
            // Ollama, with no model installed.
            Some(Value::Null) => Some(Vec::new()),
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
        for _ in 0..MOST_WAITS {
            match self.ask_once(question, reply, emit).await {
                Err(Fault::Status {
                    code: code @ (429 | 503), retry_after: Some(wait), ..
                }) if wait <= LONGEST_WAIT => {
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
        let plain = |one: &ChatMessage| json!({"role": one.role, "content": one.content});
        let request = Request {
            model: question.model,
            messages: question.messages.iter().map(plain).collect(),
            stream: true,
            stream_options: json!({"include_usage": true}),
            tools: question.tools.iter().map(Tool::on_the_wire).collect(),
        };
        let (client, exchange) = self.client(Kind::Stream);
        let mut deadline = Instant::now() + self.timeout;
        let chat = client.chat();
        let opened = timeout_at(deadline, chat.create_stream_byot::<_, Value>(request)).await;
        let opened = opened.map_err(|_| Fault::Silent(self.timeout))?;
        let mut chunks = opened.map_err(|_| exchange.fault())?;

        let mut assembler = Assembler::new(reply, &self.secrets, emit);
        let ending = loop {
            match timeout_at(deadline, chunks.next()).await {
                // Only progress counts, or keep-alives could hold a run open for ever.
                Ok(Some(Ok(chunk))) => {
                    if assembler.take(&chunk)? {
                        deadline = Instant::now() + self.timeout;
                    }
                }
                Ok(Some(Err(error))) => match exchange.fault_in_stream(error) {
                    Fault::Cut => break Some(Fault::Cut),
                    fault => return Err(fault),
                },
                // The library ends the stream at `[DONE]` and at the body's end alike.
                Ok(None) => break exchange.reached_the_end().then_some(Fault::Cut),
                Err(_) if assembler.has_begun() => break Some(Fault::Stalled(self.timeout)),
                Err(_) => break Some(Fault::Silent(self.timeout)),
            }
        };
        assembler.finish(ending)
    }

    fn client(&self, kind: Kind) -> (Client<Address>, Arc<Exchange>) {
        let exchange = Arc::new(Exchange::new(kind, Arc::clone(&self.secrets)));
        let (http, shared) = (self.http.clone(), Arc::clone(&exchange));
        let transport =
            tower::service_fn(move |request| Arc::clone(&shared).send(http.clone(), request));
        let client = Client::build(self.http.clone(), self.address.clone());
        (client.with_http_service(transport), exchange)
    }
}
