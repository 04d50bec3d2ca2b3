use agent_prompts::tools::ToolCall;
use agent_prompts::typed::{TypedPermissionJudge, TypedToolRouter};
use serde_json::json;
use typed_prompt::Untrusted;

use crate::sample_tools;
use crate::snapshot::check;

#[test]
fn snapshots() {
    let router = TypedToolRouter { tools: &sample_tools(), query: "read a page", limit: 3 };
    check("typed_tool_router", &router);
    let calls = [ToolCall { name: "sql", arguments: &json!({"query": "SELECT 1"}) }];
    check("typed_permission_judge", &TypedPermissionJudge { calls: Untrusted(&calls) });
}

#[test]
fn replies_are_read_and_a_verdict_cut_short_is_not() {
    let choice = TypedToolRouter::parse_reply("{tools: web_fetch}").unwrap();
    assert_eq!(choice.value().tools, ["web_fetch"]);
    let cut = r#"{"reasoning": "It selects.", "read_only_tools": ["sql""#;
    assert!(TypedPermissionJudge::parse_reply(cut).is_err());
    let whole = TypedPermissionJudge::parse_reply(&format!("{cut}]}}")).unwrap();
    assert_eq!(whole.value().read_only_tools, ["sql"]);
}
