use agent_prompts::specialist::{
    Container, ExecutionContext, SpecialistQuestion, SpecialistSystem, Status, Subtask, Task,
    ToolNames,
};
use typed_prompt::Prompt;

use crate::NOW;
use crate::snapshot::check;

const TASKS: &[Task<'static>] = &[
    Task {
        id: 2,
        input: "Restore the staging database.",
        status: Status::Finished,
        result: Some("Restored from the nightly dump."),
        subtasks: &[],
    },
    Task {
        id: 3,
        input: "Make the invoice search take < 1 s.",
        status: Status::Running,
        result: None,
        subtasks: &[
            Subtask {
                id: 11,
                title: "Find the slow query",
                description: "Read the query log.",
                status: Status::Finished,
                result: Some("It scans all invoices.</result>"),
            },
            Subtask {
                id: 12,
                title: "Add an index",
                description: "Index invoices by customer and date.",
                status: Status::Running,
                result: None,
            },
            Subtask {
                id: 13,
                title: "Measure again",
                description: "Repeat the search.",
                status: Status::Planned,
                result: None,
            },
        ],
    },
];

const CONTEXT: ExecutionContext<'static> =
    ExecutionContext { tasks: TASKS, current_subtask: Some(12), detailed: false };

const BARE: SpecialistSystem<'static> = SpecialistSystem {
    specialty: "database migrations",
    container: Container { image: "postgres:17", cwd: "/work", ports: &[], user_files: &[] },
    tools: ToolNames {
        terminal: "terminal",
        result: "submit_result",
        knowledge: "search_knowledge",
        ask_user: "ask_user",
    },
    knowledge_enabled: false,
    ask_user_enabled: false,
    summary_prefix: None,
    language: "Portuguese",
    execution_context: ExecutionContext { tasks: &[], current_subtask: None, detailed: false },
    now: NOW,
};

#[test]
fn snapshots() {
    let (ports, user_files) = (&[5432, 8080], &["/work/schema.sql"]);
    let full = SpecialistSystem {
        container: Container { ports, user_files, ..BARE.container },
        knowledge_enabled: true,
        ask_user_enabled: true,
        summary_prefix: Some("Summary of earlier work:"),
        execution_context: CONTEXT,
        ..BARE
    };
    check("specialist_system", &full);
    check("specialist_system.bare", &BARE);

    let bare = SpecialistQuestion { question: "Add the index.", criteria: &[] };
    let criteria = &["The table is never locked", "The migration can be rolled back"];
    check("specialist_question", &SpecialistQuestion { criteria, ..bare });
    check("specialist_question.bare", &bare);

    check("execution_context", &CONTEXT);
    let detailed = ExecutionContext { detailed: true, current_subtask: None, ..CONTEXT };
    check("execution_context.detailed", &detailed);
}

#[test]
fn each_flag_names_only_its_own_tool() {
    for (knowledge_enabled, ask_user_enabled) in [(true, false), (false, true)] {
        let text = SpecialistSystem { knowledge_enabled, ask_user_enabled, ..BARE }.render();
        assert_eq!(text.contains("`search_knowledge`"), knowledge_enabled);
        assert_eq!(text.contains("`ask_user`"), ask_user_enabled);
    }
}

#[test]
fn progress_leaves_the_cached_message_alone() {
    let before = BARE.messages();
    let after = SpecialistSystem { execution_context: CONTEXT, now: "later", ..BARE }.messages();
    assert!(before[0].is_cache_breakpoint());
    assert_eq!(before[0], after[0]);
    assert!(after[1].content().starts_with(&CONTEXT.render()));
}
