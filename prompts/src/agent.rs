//! A general-purpose agent with extensions, the subagents it starts, and its planner.
//!
//! These templates are Jinja.

use typed_prompt::{Prompt, PromptData};

use crate::tools::ToolDiscovery;
use crate::{Tool, Turn};

/// The system prompt of a general-purpose agent whose tools come from extensions.
///
/// The date is a second system message, after a cache breakpoint, so that it spoils no cache hit
/// on the first.
#[derive(Clone, Copy, Debug, Prompt)]
#[prompt(path = "templates/agent_system.j2", group = "Agent", trim_blocks)]
pub struct AgentSystem<'a> {
    /// What the agent is called.
    #[prompt(example = "Workbench")]
    pub name: &'a str,
    /// Whether it should see a task through without stopping to ask.
    #[prompt(example = true)]
    pub autonomous: bool,
    /// The extensions that are switched on.
    pub extensions: &'a [Extension<'a>],
    /// The tools that find and switch extensions, if the agent has them.
    pub manager: Option<ExtensionManager<'a>>,
    /// How much should be switched on at once. Above that, the agent suggests switching some off.
    pub limits: Option<ExtensionLimits>,
    /// How to look tools up, if they are loaded on demand.
    pub tool_discovery: Option<ToolDiscovery<'a>>,
    /// The current date and time.
    #[prompt(example = "2026-03-14 09:30")]
    pub now: &'a str,
}

/// A plug-in that gives an agent tools and data.
#[derive(Clone, Copy, Debug, PromptData)]
pub struct Extension<'a> {
    /// Its name.
    #[prompt(example = "developer")]
    pub name: &'a str,
    /// Its own advice on using it.
    #[prompt(example = "Run the tests after each edit.")]
    pub instructions: Option<&'a str>,
    /// Whether it offers resources to list and read.
    #[prompt(example = true)]
    pub has_resources: bool,
}

/// The tools with which an agent changes its own extensions.
#[derive(Clone, Copy, Debug, PromptData)]
pub struct ExtensionManager<'a> {
    /// The tool that lists the extensions that can be switched on or off.
    #[prompt(example = "search_extensions")]
    pub search_tool: &'a str,
    /// The tool that switches one on or off.
    #[prompt(example = "manage_extensions")]
    pub switch_tool: &'a str,
}

/// The recommended size of an agent's tool set.
#[derive(Clone, Copy, Debug, PromptData)]
pub struct ExtensionLimits {
    /// How many tools the active extensions have in all.
    #[prompt(example = 64)]
    pub tool_count: usize,
    /// The most tools that should be active.
    #[prompt(example = 50)]
    pub max_tools: usize,
    /// The most extensions that should be active.
    #[prompt(example = 5)]
    pub max_extensions: usize,
}

/// Starts a subagent on one task with a budget of turns: a system message, then the task.
#[derive(Clone, Copy, Debug, Prompt)]
#[prompt(path = "templates/subagent.j2", group = "Agent", trim_blocks)]
pub struct Subagent<'a> {
    /// The id by which the main agent knows it.
    #[prompt(example = "sub-12")]
    pub id: Option<&'a str>,
    /// What it must do.
    #[prompt(required, example = "Find every caller of `parse_date`.")]
    pub task: &'a str,
    /// How many turns it has.
    #[prompt(example = 10)]
    pub max_turns: u32,
    /// The names of its tools.
    #[prompt(example = ["search", "read_file"])]
    pub tools: &'a [&'a str],
    /// The current date and time.
    #[prompt(example = "2026-03-14 09:30")]
    pub now: &'a str,
}

/// Asks for a plan that another agent can follow with no other context, or else for questions.
#[derive(Clone, Copy, Debug, Prompt)]
#[prompt(path = "templates/planner.j2", group = "Agent", trim_blocks)]
pub struct Planner<'a> {
    /// The tools of the agent that will follow the plan.
    pub tools: &'a [Tool<'a>],
    /// The conversation so far, which ends with the user's request. It is replayed as messages.
    #[prompt(required)]
    pub history: &'a [Turn<'a>],
}
