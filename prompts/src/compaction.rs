//! Carrying a conversation past the end of the context window.

use typed_prompt::Prompt;

use crate::Turn;

/// Asks for a summary that is full enough for the agent to carry on from it alone.
#[derive(Clone, Copy, Debug, Prompt)]
#[prompt(path = "templates/summary.tmpl", group = "Compaction", trim_blocks)]
pub struct Summary<'a> {
    /// The conversation. It is quoted in one message, so that the model reads it and does not reply
    /// to it.
    #[prompt(required)]
    pub history: &'a [Turn<'a>],
}

/// Replaces a conversation with its summary, and tells the agent to carry on without remark.
#[derive(Clone, Copy, Debug, Prompt)]
#[prompt(path = "templates/continuation.tmpl", group = "Compaction", trim)]
pub struct Continuation<'a> {
    /// What the model wrote when it was asked for a summary.
    #[prompt(required, example = "The export failed on empty dates. The fix is not tested yet.")]
    pub summary: &'a str,
}
