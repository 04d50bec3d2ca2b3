//! One application's prompts, in successive releases.

use typed_prompt::{Overrides, Prompt, catalog};
use typed_prompt_store::{Change, Row, Store};

pub const USER: &str = "user-1";

#[derive(Prompt)]
#[prompt(source = "You plan.\n\nGoal: <<.Goal>>\n\nBe brief.\n")]
pub struct Plan<'a> {
    pub goal: &'a str,
}

pub const PLAN: Plan<'static> = Plan { goal: "ship" };

/// The first default of [`Plan`], and an edit of its first line.
pub const DEFAULT: &str = "You plan.\n\nGoal: <<.Goal>>\n\nBe brief.\n";
pub const EDITED: &str = "You plan well.\n\nGoal: <<.Goal>>\n\nBe brief.\n";

#[derive(Prompt)]
#[prompt(source = "Hello.")]
pub struct ShortGreeting {}

#[derive(Prompt)]
#[prompt(source = "Policy.", overrides = "operator")]
pub struct Policy {}

#[derive(Prompt)]
#[prompt(source = "Safety.", overrides = "none")]
pub struct Safety {}

#[derive(Prompt)]
#[prompt(name = "plan", source = "You plan.\n\nGoal: <<.Goal>>\n\nBe thorough.\n")]
pub struct Reworded<'a> {
    pub goal: &'a str,
}

#[derive(Prompt)]
#[prompt(name = "plan", source = "You plan.\n\nGoal: <<.Aim>>\n\nBe brief.\n")]
pub struct FieldRenamed<'a> {
    pub aim: &'a str,
}

#[derive(Prompt)]
#[prompt(name = "plan", syntax = "go", source = "Go: {{.Goal}}")]
pub struct GoSyntax<'a> {
    pub goal: &'a str,
}

#[derive(Prompt)]
#[prompt(name = "plan", source = "Locked: <<.Goal>>", overrides = "operator")]
pub struct Locked<'a> {
    pub goal: &'a str,
}

#[derive(Prompt)]
#[prompt(name = "plans", source = "Plans.")]
pub struct Renamed {}

#[derive(Prompt)]
#[prompt(name = "ShortGreeting", source = "Hello.")]
pub struct Respelled {}

macro_rules! release {
    ($($prompt:ty),+) => {
        typed_prompt::Overrides::builder(typed_prompt::catalog![$($prompt),+]).build().unwrap()
    };
}
pub(crate) use release;

pub fn first() -> Overrides {
    Overrides::builder(catalog![Plan<'_>, ShortGreeting, Policy, Safety]).build().unwrap()
}

pub fn plan() -> Change<'static> {
    Change::new(USER, "plan")
}

/// Saves the user's `plan` in the first release.
pub async fn save(store: &Store, body: &str) -> Row {
    store.save(&first(), plan(), body).await.unwrap().row().clone()
}
