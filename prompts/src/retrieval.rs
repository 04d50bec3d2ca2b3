//! Answering from documents that a search found, within a token budget.

use typed_prompt::{Messages, Prompt, PromptData, Untrusted};

/// A passage that a search found.
#[derive(Clone, Copy, Debug, PromptData)]
pub struct Document<'a> {
    /// Its title or address. Others may have written it.
    #[prompt(example = "Refund policy")]
    pub title: Untrusted<&'a str>,
    /// The passage.
    #[prompt(example = "A double charge is refunded within five working days.")]
    pub text: Untrusted<&'a str>,
}

/// The whole request for an answer that cites its sources. Under a
/// `Budget`, the oldest turns give way first, and then the last documents.
#[derive(Clone, Copy, Debug, Prompt)]
#[prompt(path = "templates/retrieval_answer.tmpl", group = "Chat", trim_blocks)]
pub struct RetrievalAnswer<'a> {
    /// The conversation so far, without system messages.
    #[prompt(shrink(keep = "last", order = 1, step = 8))]
    pub history: &'a Messages,
    /// What the search found, best first.
    #[prompt(required, shrink(keep = "first", order = 2, min = 1))]
    pub documents: &'a [Document<'a>],
    /// What the user asks.
    #[prompt(required = "always", example = "When will I get my money back?")]
    pub question: &'a str,
    /// The date, for questions that depend on it.
    #[prompt(volatile, example = "2026-03-14")]
    pub today: Option<&'a str>,
}
