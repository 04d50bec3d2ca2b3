//! Twins of the router and the judge in [`tools`](crate::tools), whose replies are Rust types.

use schemars::JsonSchema;
use serde::Deserialize;
use typed_prompt::{Catalog, Prompt, Untrusted, catalog};

use crate::Tool;
use crate::tools::ToolCall;

/// The prompts of this module. They are apart from [`catalog`](crate::catalog()), so that
/// turning the feature on changes no application's manifest.
pub fn catalog() -> Catalog {
    catalog![TypedToolRouter, TypedPermissionJudge]
}

/// Asks which of many tools fit a query, and reads the reply as a [`ToolChoice`].
///
/// The tools come before a cache breakpoint, so many queries can share them.
#[derive(Clone, Copy, Debug, Prompt)]
#[prompt(path = "templates/typed_tool_router.tmpl", group = "Tools", trim_blocks)]
#[prompt(reply = ToolChoice)]
pub struct TypedToolRouter<'a> {
    /// The tools to choose from.
    #[prompt(required)]
    pub tools: &'a [Tool<'a>],
    /// What the agent needs a tool for.
    #[prompt(required, example = "read text from a PDF")]
    pub query: &'a str,
    /// The most tools to return.
    #[prompt(example = 5)]
    pub limit: u32,
}

/// The tools that can serve the query.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ToolChoice {
    /// Their exact names, best match first. Empty if none fits.
    pub tools: Vec<String>,
}

/// Asks which tool calls only read, and reads the reply as a [`Judgement`]. It is a model's
/// opinion, not an access control.
#[derive(Clone, Copy, Debug, Prompt)]
#[prompt(path = "templates/typed_permission_judge.tmpl", group = "Tools", overrides = "operator")]
#[prompt(reply = Judgement)]
pub struct TypedPermissionJudge<'a> {
    /// The calls. They are fenced, because a misled agent could use them to address the judge.
    #[prompt(required, example = r#"[{"name":"sql","arguments":{"query":"SELECT 1"}}]"#)]
    pub calls: Untrusted<&'a [ToolCall<'a>]>,
}

/// Which calls are read-only.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Judgement {
    /// What each call does, in a few words.
    pub reasoning: String,
    /// The names of the tools whose calls are all read-only. It may be empty.
    pub read_only_tools: Vec<String>,
}
