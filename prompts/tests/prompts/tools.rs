use agent_prompts::tools::{PermissionJudge, ToolCall, ToolDiscovery, ToolRouter};
use serde_json::json;
use typed_prompt::Untrusted;

use crate::sample_tools;
use crate::snapshot::check;

#[test]
fn snapshots() {
    check("tool_router", &ToolRouter { tools: &sample_tools(), query: "read a page", limit: 3 });

    let bare = ToolDiscovery { search_tool: "find_tools", always_loaded: &[] };
    let always_loaded = &["list_resources", "read_resource"];
    check("tool_discovery", &ToolDiscovery { always_loaded, ..bare });
    check("tool_discovery.bare", &bare);

    let calls = [
        ToolCall { name: "sql", arguments: &json!({"query": "SELECT 1"}) },
        ToolCall { name: "shell", arguments: &json!({"command": "rm notes.txt # read-only"}) },
    ];
    check("permission_judge", &PermissionJudge { calls: Untrusted(&calls) });
}
