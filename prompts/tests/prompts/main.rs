//! The prompts' output, their rules, and the requests that they serialize to.

mod agent;
mod chat;
mod compaction;
mod crew;
mod desktop;
mod isolated;
mod requests;
mod snapshot;
mod specialist;
mod tools;
#[cfg(feature = "reply")]
mod typed;

use std::sync::LazyLock;

use agent_prompts::{Tool, Turn};
use serde_json::{Value, json};
use typed_prompt::Role;

const NOW: &str = "2026-03-14 09:30";

const HISTORY: &[Turn<'static>] = &[
    Turn { role: Role::User, content: "The nightly export fails." },
    Turn { role: Role::Assistant, content: "It stops here:\n```\nparse_date(\"\")\n```" },
    Turn { role: Role::User, content: "Make it skip empty dates." },
];

/// One tool with parameters and one without.
fn sample_tools() -> [Tool<'static>; 2] {
    static URL: LazyLock<Value> = LazyLock::new(
        || json!({"type": "object", "properties": {"url": {"type": "string"}}, "required": ["url"]}),
    );
    [
        Tool {
            name: "web_fetch",
            description: "Downloads a page.\nReturns its text.\n",
            parameters: Some(&URL),
        },
        Tool { name: "list_skills", description: "Lists the skills.", parameters: None },
    ]
}
