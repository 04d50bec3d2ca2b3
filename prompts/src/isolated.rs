//! A sandboxed subagent that reads outside content, so that the main agent does not have to.
//!
//! [`Identity`] and [`Security`] are prompts of their own, so each can be overridden alone.

use typed_prompt::{Prompt, Untrusted};

use crate::Tool;

/// Tells an isolated subagent what it is for and what it cannot do.
#[derive(Clone, Copy, Debug, Prompt)]
#[prompt(path = "templates/identity.tmpl", group = "Isolated subagent", trim)]
pub struct Identity<'a> {
    /// The tool that downloads content.
    #[prompt(example = "web_fetch")]
    pub fetch_tool: &'a str,
}

/// Tells an isolated subagent how to treat outside content and how to report an injection attempt.
#[derive(Clone, Copy, Debug, Prompt)]
#[prompt(path = "templates/security.tmpl", group = "Isolated subagent", trim)]
#[prompt(overrides = "operator")]
pub struct Security<'a> {
    /// The word that the application looks for in a reply to learn of an injection attempt.
    #[prompt(required, example = "PROMPT_INJECTION_DETECTED")]
    pub alarm: &'a str,
}

/// The system prompt of an isolated subagent: identity, security rules, skills, tools and the time.
// Operators only: whoever replaces this template decides what surrounds the security rules.
#[derive(Clone, Copy, Debug, Prompt)]
#[prompt(path = "templates/isolated_system.tmpl", group = "Isolated subagent", trim_blocks)]
#[prompt(overrides = "operator")]
pub struct IsolatedSystem<'a> {
    /// What the subagent is for.
    pub identity: Identity<'a>,
    /// How it treats outside content.
    #[prompt(required)]
    pub security: Security<'a>,
    /// The read-only folder of skills, if one is mounted.
    #[prompt(example = "/workspace/skills")]
    pub skills_path: Option<&'a str>,
    /// The tools that it can call.
    pub tools: &'a [Tool<'a>],
    /// The local date and time. It comes last, so that the text before it is the same in every run.
    #[prompt(example = "2026-03-14 09:30")]
    pub now: &'a str,
    /// The time zone of that date and time.
    #[prompt(example = "Europe/Lisbon")]
    pub time_zone: &'a str,
}

/// Hands an isolated subagent some fetched content and a request about it.
#[derive(Clone, Copy, Debug, Prompt)]
#[prompt(path = "templates/fetched_content.tmpl", group = "Isolated subagent", trim)]
pub struct FetchedContent<'a> {
    /// What the main agent wants from the content.
    #[prompt(required, example = "List the breaking changes.")]
    pub request: &'a str,
    /// The content, which always prints inside a fence.
    #[prompt(required, example = "Version 2 removes the --legacy flag.")]
    pub content: Untrusted<&'a str>,
}
