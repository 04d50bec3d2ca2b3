//! The prompt creator: what the model is told, and what becomes of its answers.

mod answer;

use answer::Prompts;
use typed_prompt::{DynamicPrompt, Limits, Overrides, Prompt, PromptData};

use super::chat::ChatMessage;
use super::event::Event;
use super::messages::{self, MAX_MESSAGE_BYTES};
use super::model::Reply;
use super::set::PromptSet;
use super::task::blocking;
use crate::check::verdict;
use crate::error::{Code, Error, Result};

const MAX_RETRIES: usize = 2;
const MAX_MESSAGES: usize = 200;

/// The system message of a chat.
#[derive(Prompt)]
#[prompt(path = "src/workbench/creator/creator.tmpl", trim_blocks, trim)]
struct Instructions<'a> {
    #[prompt(required)]
    system_prompt: &'a str,
    #[prompt(required)]
    user_prompt: &'a str,
    template: Option<TemplateFacts<'a>>,
}

#[derive(PromptData)]
struct TemplateFacts<'a> {
    name: &'a str,
    description: &'a str,
    syntax: &'a str,
    fields: Vec<FieldFacts>,
    partials: Vec<&'a str>,
}

#[derive(PromptData)]
struct FieldFacts {
    path: String,
    kind: String,
    required: bool,
    description: String,
}

/// Sends an edit that failed the check back to the model.
#[derive(Prompt)]
#[prompt(path = "src/workbench/creator/correction.tmpl", trim_blocks, trim)]
struct Correction {
    #[prompt(required)]
    problems: Vec<Problem>,
}

#[derive(PromptData)]
struct Problem {
    line: usize,
    column: usize,
    partial: Option<String>,
    words: String,
}

pub struct Creator {
    current: Prompts,
    /// The prompt that the system prompt is a template of.
    target: Option<DynamicPrompt>,
    limits: Limits,
}

pub(super) enum Review {
    /// With an `edit`, a `rejected`, or nothing if the reply is just chat.
    Over(Option<Event>),
    Again {
        notice: Event,
        correction: ChatMessage,
    },
}

impl Creator {
    /// The present template need not pass the check: mending it is a thing to ask for.
    pub fn new(set: &PromptSet, overrides: &Overrides) -> Result<Self> {
        Ok(Self {
            current: Prompts { system: set.system_prompt.clone(), user: set.user_prompt.clone() },
            target: messages::catalog_prompt(set, overrides)?.cloned(),
            limits: overrides.limits(),
        })
    }

    pub fn messages(
        &self,
        history: Vec<ChatMessage>,
        new: ChatMessage,
    ) -> Result<Vec<ChatMessage>> {
        if new.content.trim().is_empty() {
            return Err(Error::bad_request("the message is blank; say what to change"));
        }
        let mut messages = vec![ChatMessage::new("system", self.instructions())];
        // Only whole exchanges: many chat templates refuse two user messages in a row.
        for pair in history.windows(2) {
            if pair[0].role == "user" && pair[1].role == "assistant" && !pair[1].content.is_empty()
            {
                messages.extend(pair.iter().map(|one| ChatMessage::new(&one.role, &one.content)));
            }
        }
        let all = history.iter().chain([&messages[0], &new]);
        let calls = |one: &ChatMessage| {
            one.tool_calls.iter().map(|call| call.arguments.len()).sum::<usize>()
        };
        let bytes: usize = all.map(|one| one.content.len() + calls(one)).sum();
        if history.len() >= MAX_MESSAGES || bytes > MAX_MESSAGE_BYTES {
            let message = format!(
                "the chat is past its limit of {MAX_MESSAGES} messages or {} MiB; start a new \
                 one, or shorten the message",
                MAX_MESSAGE_BYTES >> 20
            );
            return Err(Error::new(Code::TooLarge, message));
        }
        messages.push(new);
        Ok(messages)
    }

    fn instructions(&self) -> String {
        let template = self.target.as_ref().map(|prompt| {
            let fields = prompt.fields().into_iter().map(|field| FieldFacts {
                path: field.path().to_owned(),
                kind: field
                    .conditions()
                    .fold(field.type_name().to_owned(), |kind, (path, variant)| {
                        format!("{kind}, if {path} is {variant}")
                    }),
                required: field.is_required(),
                description: field.description().replace('\n', " "),
            });
            TemplateFacts {
                name: prompt.name(),
                description: prompt.description(),
                syntax: prompt.syntax().as_str(),
                fields: fields.collect(),
                partials: prompt.partials().map(|(name, _)| name).collect(),
            }
        });
        let Prompts { system, user } = &self.current;
        Instructions { system_prompt: system, user_prompt: user, template }.render()
    }

    /// `retries` is how many replies have gone back already.
    pub(super) async fn review(&self, reply: &Reply, retries: usize) -> Result<Review> {
        let found = answer::parse(&reply.text, &self.current).filter(|_| reply.is_whole());
        let Some(Prompts { system: system_prompt, user: user_prompt }) = found else {
            return Ok(Review::Over(None));
        };
        let (target, body, limits) = (self.target.clone(), system_prompt.clone(), self.limits);
        let check = move || Ok(target.map(|prompt| verdict(&prompt, &body, limits, Vec::new())));
        let Some(refusal) = blocking(check).await?.filter(|found| !found.valid) else {
            return Ok(Review::Over(Some(Event::Edit { system_prompt, user_prompt })));
        };
        let diagnostics = refusal.diagnostics;
        if retries == MAX_RETRIES {
            let rejected = Event::Rejected { system_prompt, user_prompt, diagnostics };
            return Ok(Review::Over(Some(rejected)));
        }
        let problems = diagnostics.iter().map(|found| Problem {
            line: found.line,
            column: found.column,
            partial: found.partial.clone(),
            words: found.in_words(),
        });
        let correction = Correction { problems: problems.collect() }.render();
        Ok(Review::Again {
            notice: Event::Retry { attempt: retries + 1, template: system_prompt, diagnostics },
            correction: ChatMessage::new("user", correction),
        })
    }
}
