//! A bot on a crew, whose prompt is put together from texts that people and the bot have written.

use typed_prompt::{Prompt, PromptData};

/// The system prompt of a bot: who it is, its instructions, its workspace, and then its memories.
///
/// Every text is trimmed, and a part whose text is missing or blank is left out with its heading.
#[derive(Clone, Copy, Debug, Default, Prompt)]
#[prompt(path = "templates/bot_system.tmpl", group = "Crew", trim_blocks)]
pub struct BotSystem<'a> {
    /// The bot itself.
    pub bot: Option<Bot<'a>>,
    /// The bot's core instructions.
    #[prompt(example = "Review pull requests and keep the changelog current.")]
    pub system_prompt: Option<&'a str>,
    /// The instructions that every bot of the installation gets.
    #[prompt(example = "Write dates as YYYY-MM-DD.")]
    pub appendix: Option<&'a str>,
    /// What the bot remembers wherever it works.
    #[prompt(example = "Releases go out on Tuesdays.")]
    pub memory: Option<&'a str>,
    /// What the bot remembers about its user.
    #[prompt(example = "Prefers short answers.")]
    pub user_memory: Option<&'a str>,
    /// The workspace that the bot is in. Its heading shows even if it holds no text.
    pub workspace: Option<Workspace<'a>>,
    /// The bot's instructions and notes for that workspace. Ignored outside a workspace.
    pub workspace_bot: Option<WorkspaceBot<'a>>,
}

/// Who a bot is.
#[derive(Clone, Copy, Debug, Default, PromptData)]
pub struct Bot<'a> {
    /// The id by which tools and messages refer to it. Without one, the bot is not introduced.
    #[prompt(example = "7")]
    pub id: Option<&'a str>,
    /// Its name; "A bot" if missing or blank.
    #[prompt(example = "Reviewer")]
    pub name: Option<&'a str>,
    /// Its place on the crew.
    #[prompt(example = "Worker")]
    pub kind: BotKind,
    /// Its job, in one line.
    #[prompt(example = "code review")]
    pub role: Option<&'a str>,
}

/// A bot's place on its crew.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PromptData)]
#[non_exhaustive]
pub enum BotKind {
    /// Does the work that it is given.
    #[default]
    Worker,
    /// Directs the other bots.
    Coordinator,
}

/// A workspace, as its user describes it.
#[derive(Clone, Copy, Debug, Default, PromptData)]
pub struct Workspace<'a> {
    /// Its name; "Untitled" if missing or blank.
    #[prompt(example = "Billing")]
    pub name: Option<&'a str>,
    /// What it is about.
    #[prompt(example = "The service that sends invoices.")]
    pub description: Option<&'a str>,
    /// The instructions for every bot in it.
    #[prompt(example = "Keep amounts in cents.")]
    pub system_prompt: Option<&'a str>,
}

/// What one bot has in one workspace.
#[derive(Clone, Copy, Debug, Default, PromptData)]
pub struct WorkspaceBot<'a> {
    /// The bot's instructions there.
    #[prompt(example = "Check every migration for a rollback.")]
    pub system_prompt: Option<&'a str>,
    /// The notes that the bot has taken there.
    #[prompt(example = "The tax tests need a fixed clock.")]
    pub memory: Option<&'a str>,
}
