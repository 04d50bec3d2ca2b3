use agent_prompts::agent::{
    AgentSystem, Extension, ExtensionLimits, ExtensionManager, Planner, Subagent,
};
use agent_prompts::tools::ToolDiscovery;
use typed_prompt::Prompt;

use crate::snapshot::check;
use crate::{HISTORY, NOW, sample_tools};

const EXTENSIONS: &[Extension<'static>] = &[
    Extension { name: "developer", instructions: Some("Test each edit.\n"), has_resources: false },
    Extension { name: "memory", instructions: None, has_resources: true },
];

const BARE: AgentSystem<'static> = AgentSystem {
    name: "Workbench",
    autonomous: false,
    extensions: &[],
    manager: None,
    limits: None,
    tool_discovery: None,
    now: NOW,
};

#[test]
fn snapshots() {
    let full = AgentSystem {
        autonomous: true,
        extensions: EXTENSIONS,
        manager: Some(ExtensionManager {
            search_tool: "search_extensions",
            switch_tool: "manage_extensions",
        }),
        limits: Some(ExtensionLimits { tool_count: 64, max_tools: 50, max_extensions: 5 }),
        tool_discovery: Some(ToolDiscovery { search_tool: "find_tools", always_loaded: &[] }),
        ..BARE
    };
    check("agent_system", &full);
    check("agent_system.bare", &BARE);

    let bare = Subagent { id: None, task: "Find the callers.", max_turns: 9, tools: &[], now: NOW };
    check("subagent", &Subagent { id: Some("sub-12"), tools: &["search", "read_file"], ..bare });
    check("subagent.bare", &bare);

    check("planner", &Planner { tools: &sample_tools(), history: HISTORY });
    check("planner.bare", &Planner { tools: &[], history: &HISTORY[..1] });
}

#[test]
fn the_advice_on_limits_appears_only_above_one() {
    for (tool_count, max_extensions, advised) in [(50, 2, false), (51, 2, true), (50, 1, true)] {
        let limits = Some(ExtensionLimits { tool_count, max_tools: 50, max_extensions });
        let text = AgentSystem { extensions: EXTENSIONS, limits, ..BARE }.render();
        assert_eq!(text.contains("# Too much is switched on"), advised, "{limits:?}");
    }
}
