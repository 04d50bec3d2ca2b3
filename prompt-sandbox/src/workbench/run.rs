//! One test run or one turn of a chat: from its messages to its events and its stored session.

use std::sync::Arc;

use serde_json::Value;
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::task::JoinHandle;
use tokio::time::Instant;
use typed_prompt::Overrides;

use super::chat::{ChatMessage, Usage};
use super::creator::{Creator, Review};
use super::disk::Home;
use super::disk::sessions::{Sessions, new_id};
use super::event::Event;
use super::messages::Variant;
use super::model::{Endpoint, Question, Reply};
use super::name::SetName;
use super::parsed::parse;
use super::session::{Ending, OfferedTool, Outcome, Session, SessionSummary};
use super::set::PromptSet;
use super::setup::{Sandbox, Setup};
use super::slots::Slot;
use super::task::blocking;
use super::tools::{self, Offer};
use crate::error::{Error, Result};

const MAX_MODEL_BYTES: usize = 256;
const MAX_TITLE_CHARS: usize = 80;

/// A run that has its place, and has sent nothing yet.
pub struct Run {
    endpoint: Arc<Endpoint>,
    slot: Slot,
    offer: Offer,
    summary: SessionSummary,
    /// Where it is stored, if anywhere.
    home: Option<Home>,
    reply_schema: Option<Value>,
}

/// A run under way. Dropping or closing `events` stops it.
pub struct Running {
    /// Unbounded, as the reply is bounded: a slow reader must not look like a stalled model.
    pub events: UnboundedReceiver<Event>,
    /// Ends when the session is stored.
    task: JoinHandle<()>,
}

impl Running {
    /// Returns when the run is stored.
    pub async fn stop(self) {
        drop(self.events);
        let _ = self.task.await;
    }
}

/// What has come so far. It outlives the request to the model, which a stop drops.
#[derive(Default)]
struct Progress {
    reply: Reply,
    /// The replies that went back to the model.
    earlier: Vec<Reply>,
    verdicts: Vec<Value>,
}

impl Run {
    pub fn new(sandbox: &Sandbox, user: &str, set: &PromptSet, home: Option<Home>) -> Result<Self> {
        let setup = Setup::of(sandbox);
        let endpoint = Arc::clone(setup.endpoint()?);
        let model = set.model.trim();
        if model.is_empty() || model.len() > MAX_MODEL_BYTES {
            let message = "the set names no usable model; choose one that the endpoint lists";
            return Err(Error::bad_request(message));
        }
        let summary = SessionSummary {
            id: new_id(),
            set: set.name.clone(),
            model: model.to_owned(),
            hidden: true,
            title: String::new(),
            updated_at: 0,
            variant: None,
        };
        // A set that was never saved may have no name.
        if home.is_some() && !set.name.is_empty() {
            SetName::new(&set.name)?;
        }
        let (offer, slot) = (tools::offer(&setup.tools, set), setup.slots.take(user)?);
        Ok(Self { endpoint, slot, offer, summary, home, reply_schema: None })
    }

    /// Makes it parse the reply, if the set's prompt has a reply type.
    pub fn parsing(self, set: &PromptSet, overrides: &Overrides) -> Self {
        let prompt =
            set.catalog_prompt.as_ref().and_then(|name| overrides.catalog().get(name).ok());
        Self { reply_schema: prompt.and_then(|prompt| prompt.reply_schema().cloned()), ..self }
    }

    /// Records which side of a comparison it is.
    pub fn comparing(mut self, variant: Option<Variant>) -> Self {
        self.summary.variant = variant;
        self
    }

    pub async fn test(mut self, set: &PromptSet, messages: Vec<ChatMessage>) -> Result<Running> {
        let script = set.test_script.as_deref().filter(|script| !script.trim().is_empty());
        let last = messages.last().map(|message| message.content.as_str());
        self.summary.title = title(script.or(last).unwrap_or_default());
        self.start(messages.clone(), messages, None).await
    }

    /// `earlier` is the chat that `message` continues.
    pub async fn chat(
        mut self,
        creator: Creator,
        earlier: Option<Session>,
        message: String,
    ) -> Result<Running> {
        (self.summary.hidden, self.summary.title) = (false, title(&message));
        let history = earlier.map_or(Vec::new(), |earlier| {
            self.summary.id = earlier.summary.id;
            earlier.messages.into_iter().map(|stored| stored.message).collect()
        });
        let message = ChatMessage::new("user", message);
        let messages = creator.messages(history, message.clone())?;
        self.start(messages, vec![message], Some(creator)).await
    }

    /// `kept` is stored first, so that a session exists as soon as its id is known.
    async fn start(
        self,
        messages: Vec<ChatMessage>,
        kept: Vec<ChatMessage>,
        creator: Option<Creator>,
    ) -> Result<Running> {
        self.store(kept, Ending::default()).await?;
        let (sender, events) = mpsc::unbounded_channel();
        Ok(Running { events, task: tokio::spawn(self.drive(messages, creator, sender)) })
    }

    async fn drive(
        self,
        messages: Vec<ChatMessage>,
        creator: Option<Creator>,
        sender: UnboundedSender<Event>,
    ) {
        let emit = |event| drop(sender.send(event));
        emit(Event::Start {
            session: self.summary.id.clone(),
            model: self.summary.model.clone(),
            messages: messages.clone(),
            tools: self.offer.tools.iter().map(|tool| tool.name.clone()).collect(),
            unknown_tools: self.offer.unknown.clone(),
        });
        let (start, mut progress) = (Instant::now(), Progress::default());
        let ending = tokio::select! {
            biased;
            () = sender.closed() => None,
            ending = self.converse(messages, creator.as_ref(), &mut progress, &emit) => Some(ending),
        };
        let since_start = |time: Instant| (time - start).as_millis() as u64;
        let (elapsed_ms, usage) = (since_start(Instant::now()), progress.usage());

        let first_token_ms =
            progress.replies().find_map(|reply| reply.first_token).map(since_start);
        let (finish_reason, cut_off) =
            (progress.reply.finish_reason.clone(), !progress.reply.is_whole());
        let (outcome, error) = match &ending {
            None => (Outcome::Stopped, None),
            Some(Ok(())) => (Outcome::Done, None),
            Some(Err(error)) => (Outcome::Failed, Some(error.message.clone())),
        };
        let reply = Vec::from_iter(progress.message());
        let record = Ending {
            outcome,
            elapsed_ms: Some(elapsed_ms),
            first_token_ms,
            finish_reason: finish_reason.clone(),
            cut_off,
            usage,
            error,
            verdicts: Some(progress.verdicts),
        };
        let stored = self.store(reply, record).await;
        // Before the last event, on which a client may start its next run.
        drop(self.slot);
        match ending.map(|ending| ending.and(stored)) {
            None => {}
            Some(Ok(())) => {
                emit(Event::Done { elapsed_ms, first_token_ms, finish_reason, cut_off, usage });
            }
            Some(Err(Error { code, message, .. })) => emit(Event::Error { code, message }),
        }
    }

    async fn converse(
        &self,
        mut messages: Vec<ChatMessage>,
        creator: Option<&Creator>,
        progress: &mut Progress,
        emit: &(dyn Fn(Event) + Sync),
    ) -> Result<()> {
        let (model, tools) = (&self.summary.model, &self.offer.tools);
        loop {
            let question = Question { model, messages: &messages, tools };
            self.endpoint.ask(&question, &mut progress.reply, emit).await?;
            for call in progress.reply.tool_calls.iter().cloned() {
                let tool = tools.iter().find(|tool| tool.name == call.name);
                let options = tool.map(|tool| tool.options.clone()).unwrap_or_default();
                let (id, name, arguments) = (call.id, call.name, call.arguments);
                emit(Event::ToolCall { id, name, arguments, options });
            }
            let mut judge = |event: Event| {
                progress.verdicts.extend(event.verdict());
                emit(event);
            };
            if let Some(schema) = self.reply_schema.clone() {
                let text = progress.reply.text.clone();
                judge(blocking(move || Ok(parse(schema, &text))).await?);
            }
            let Some(creator) = creator else { return Ok(()) };
            match creator.review(&progress.reply, progress.earlier.len()).await? {
                Review::Over(verdict) => {
                    verdict.into_iter().for_each(judge);
                    return Ok(());
                }
                Review::Again { notice, correction } => {
                    judge(notice);
                    messages
                        .extend([ChatMessage::new("assistant", &progress.reply.text), correction]);
                    progress.earlier.push(std::mem::take(&mut progress.reply));
                }
            }
        }
    }

    async fn store(&self, messages: Vec<ChatMessage>, ending: Ending) -> Result<()> {
        let Some(home) = self.home.clone() else { return Ok(()) };
        let tools = (self.offer.tools.iter())
            .map(|tool| OfferedTool { name: tool.name.clone(), options: tool.options.clone() });
        let session = Session::new(self.summary.clone(), messages, tools.collect(), ending);
        blocking(move || Sessions::open(&home)?.append(session)).await
    }
}

impl Progress {
    fn replies(&self) -> impl DoubleEndedIterator<Item = &Reply> {
        self.earlier.iter().chain([&self.reply])
    }

    /// The last reply that has anything in it.
    fn message(&self) -> Option<ChatMessage> {
        let reply =
            self.replies().rfind(|one| !one.text.is_empty() || !one.tool_calls.is_empty())?;
        let tool_calls = reply.tool_calls.clone();
        Some(ChatMessage { tool_calls, ..ChatMessage::new("assistant", &reply.text) })
    }

    fn usage(&self) -> Option<Usage> {
        self.replies().try_fold(Usage { prompt_tokens: 0, completion_tokens: 0 }, |sum, reply| {
            let more = reply.usage?;
            Some(Usage {
                prompt_tokens: sum.prompt_tokens.saturating_add(more.prompt_tokens),
                completion_tokens: sum.completion_tokens.saturating_add(more.completion_tokens),
            })
        })
    }
}

fn title(text: &str) -> String {
    let line = text.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default();
    match line.char_indices().nth(MAX_TITLE_CHARS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    }
}
