//! Choosing tools, and judging whether a call is safe to run unasked.

use serde_json::Value;
use typed_prompt::{Prompt, PromptData, Untrusted};

use crate::Tool;

/// Asks which of many tools fit a query.
///
/// The reply is to be a `Tool:`, a `Description:` and a `Schema:` line for each. The tools come
/// before a cache breakpoint, so many queries can share them.
#[derive(Clone, Copy, Debug, Prompt)]
#[prompt(path = "templates/tool_router.tmpl", group = "Tools", trim_blocks)]
pub struct ToolRouter<'a> {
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

/// A part of a system prompt that tells the agent to look its tools up as it needs them.
#[derive(Clone, Copy, Debug, Prompt)]
#[prompt(path = "templates/tool_discovery.tmpl", group = "Tools", trim_blocks, trim)]
pub struct ToolDiscovery<'a> {
    /// The tool that finds other tools.
    #[prompt(required, example = "find_tools")]
    pub search_tool: &'a str,
    /// The tools that need no search.
    #[prompt(example = ["list_resources", "read_resource"])]
    pub always_loaded: &'a [&'a str],
}

/// Asks which tool calls only read. A call that leaves any doubt counts as a write.
///
/// The reply is to be `{"read_only_tools": [..]}`. It is a model's opinion, not an access control.
#[derive(Clone, Copy, Debug, Prompt)]
#[prompt(path = "templates/permission_judge.tmpl", group = "Tools", overrides = "operator")]
pub struct PermissionJudge<'a> {
    /// The calls. They are fenced, because a misled agent could use them to address the judge.
    #[prompt(required, example = r#"[{"name":"sql","arguments":{"query":"SELECT 1"}}]"#)]
    pub calls: Untrusted<&'a [ToolCall<'a>]>,
}

/// A call that an agent wants to make.
#[derive(Clone, Copy, Debug, PromptData)]
pub struct ToolCall<'a> {
    /// The tool's name.
    #[prompt(example = "sql")]
    pub name: &'a str,
    /// The arguments.
    pub arguments: &'a Value,
}
