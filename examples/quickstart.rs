//! Renders a prompt, accepts one replacement template and refuses another.
//!
//! To see the build refuse a template, change `.Title` to `.Titel` in `prompts/plan.tmpl`.

use typed_prompt::{Prompt, PromptData};

#[derive(PromptData)]
enum Status {
    Running,
    Done,
}

#[derive(PromptData)]
struct Task {
    id: u64,
    title: String,
    status: Status,
}

/// Asks for the next step.
#[derive(Prompt)]
#[prompt(path = "examples/prompts/plan.tmpl")]
struct Plan<'a> {
    /// What the user asked for.
    #[prompt(required)]
    goal: &'a str,
    tasks: &'a [Task],
    deadline: Option<String>,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let tasks = [
        Task { id: 1, title: "Write the parser".into(), status: Status::Done },
        Task { id: 2, title: "Test the parser".into(), status: Status::Running },
    ];
    let plan = Plan { goal: "ship version 2", tasks: &tasks, deadline: Some("on Friday".into()) };
    println!("== The compiled template\n{}", plan.render());

    let custom = Plan::validate(
        "Goal: <<.Goal>>, due <<.Deadline | default \"whenever\">>\n\
         <<range .Tasks>><<if eq .Status \"Running\">>Finish this first: <<.Title>><<end>><<end>>\n",
    )?;
    println!("== An override that passes the check\n{}", custom.render(&plan)?);

    match Plan::validate("Goal: <<.Goal>>\n<<range .Tasks>>- <<.Titel>>\n<<end>>") {
        Ok(_) => return Err("a misspelled field was accepted".into()),
        Err(refusal) => println!("== An override that does not\n{refusal}"),
    }
    Ok(())
}
