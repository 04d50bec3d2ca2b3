//! A chat whose history has tool calls, results and attachments.

use typed_prompt::{Media, Messages, Prompt};

/// The whole request for the next reply of a chat.
#[derive(Clone, Copy, Debug, Prompt)]
#[prompt(path = "templates/chat_with_history.tmpl", group = "Chat", trim_blocks)]
pub struct ChatWithHistory<'a> {
    /// What the application adds to the standing rules, such as who the assistant works for.
    #[prompt(example = "You answer questions about the Orion billing service.")]
    pub instructions: Option<&'a str>,
    /// The conversation so far, without system messages. Under a budget, its oldest part gives way.
    #[prompt(required, shrink(keep = "task", min = 1, step = 8))]
    pub history: &'a Messages,
    /// What the user has just written. There is none when the history ends with tool results.
    #[prompt(required, example = "Why was I charged twice?")]
    pub message: Option<&'a str>,
    /// The images and files that came with it.
    #[prompt(required)]
    pub attachments: &'a [Media],
}
