//! Data that prompts of several modules take.

use serde_json::Value;
use typed_prompt::{PromptData, Role};

/// A tool that a model can call.
#[derive(Clone, Copy, Debug, PromptData)]
pub struct Tool<'a> {
    /// The name that the model calls it by.
    #[prompt(example = "web_fetch")]
    pub name: &'a str,
    /// What it does and when to use it.
    #[prompt(example = "Downloads a page and returns its text.")]
    pub description: &'a str,
    /// The JSON Schema of its arguments, if it takes any.
    pub parameters: Option<&'a Value>,
}

/// One message of an earlier conversation.
#[derive(Clone, Copy, Debug, PromptData)]
pub struct Turn<'a> {
    /// Who wrote it.
    #[prompt(example = "user")]
    pub role: Role,
    /// What they wrote.
    #[prompt(example = "The nightly export fails. Can you find out why?")]
    pub content: &'a str,
}
