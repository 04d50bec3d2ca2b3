//! An agent in a desktop application, and recipes: saved instructions that start a conversation.

use typed_prompt::Prompt;

/// An addition to the system prompt that describes the desktop application around the agent.
#[derive(Clone, Copy, Debug, Prompt)]
#[prompt(path = "templates/desktop.tmpl", group = "Desktop and recipes", trim_blocks)]
pub struct Desktop<'a> {
    /// The application's name.
    #[prompt(example = "Workbench")]
    pub app: &'a str,
    /// Where in the application the user adds extensions.
    #[prompt(example = "Settings > Extensions")]
    pub settings_page: &'a str,
    /// The extensions that come with the application.
    #[prompt(example = ["Developer", "Memory"])]
    pub built_in: &'a [&'a str],
    /// The address at which to browse other extensions.
    #[prompt(example = "https://example.com/extensions")]
    pub directory_url: Option<&'a str>,
}

/// The system prompt of a desktop conversation that was started from a recipe.
#[derive(Clone, Copy, Debug, Prompt)]
#[prompt(path = "templates/recipe_instructions.tmpl", group = "Desktop and recipes", trim_blocks)]
pub struct RecipeInstructions<'a> {
    /// The application's name.
    #[prompt(example = "Workbench")]
    pub app: &'a str,
    /// The recipe's instructions.
    #[prompt(required, example = "Turn the merged pull requests into release notes.")]
    pub instructions: &'a str,
}

/// A last user message that asks for the conversation as a reusable recipe.
///
/// The reply is to be a JSON object with `title`, `description`, `instructions` and `activities`.
#[derive(Clone, Copy, Debug, Default, Prompt)]
#[prompt(path = "templates/recipe_draft.tmpl", group = "Desktop and recipes", trim_blocks, trim)]
pub struct RecipeDraft<'a> {
    /// The part of the conversation to capture, if not all of it.
    #[prompt(example = "the release notes")]
    pub focus: Option<&'a str>,
}
