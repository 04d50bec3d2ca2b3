//! An application whose defaults are files.

use typed_prompt::{Prompt, PromptData, catalog};

use crate::sandbox::Sandbox;

#[derive(PromptData)]
struct Task {
    /// What to do, in a few words.
    title: String,
    /// Who does it.
    owner: Option<String>,
}

#[derive(Prompt)]
#[prompt(path = "tests/cli/project/prompts/plan.tmpl")]
struct Plan {
    /// What the user asked for.
    goal: String,
    tasks: Vec<Task>,
}

#[derive(Prompt)]
#[prompt(path = "tests/cli/project/prompts/review.j2")]
struct Review {
    tasks: Vec<Task>,
}

pub const PROMPTS: &str = "app/tests/cli/project/prompts";

/// A workspace with this application in `app`, where its manifest is too.
pub fn workspace() -> Sandbox {
    let sandbox = Sandbox::new();
    std::fs::remove_file(sandbox.path("prompts.lock.json")).unwrap();
    sandbox
        .write("Cargo.toml", "[workspace]\nmembers = ['app']")
        .write("app/Cargo.toml", concat!("[package]\nname = '", env!("CARGO_PKG_NAME"), "'"))
        .write("app/prompts.lock.json", catalog![Plan, Review].manifest())
        .write("app/src/lib.rs", include_str!("mod.rs"))
        .write(&format!("{PROMPTS}/plan.tmpl"), include_str!("prompts/plan.tmpl"))
        .write(&format!("{PROMPTS}/task.tmpl"), include_str!("prompts/task.tmpl"))
        .write(&format!("{PROMPTS}/review.j2"), include_str!("prompts/review.j2"));
    sandbox
}
