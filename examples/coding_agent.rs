//! A coding agent's session as such a program would store it, read by a checked template.
//!
//! Rename a variant's field or add a variant, and the build fails at the template's line.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;
use typed_prompt::{Prompt, PromptData};

/// One thing that happened in a session.
#[derive(PromptData, Serialize)]
#[prompt(serde)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Event {
    UserSaid { text: String },
    FileEdited { path: PathBuf, diff: String },
    CommandRan(Command),
    Compacted,
}

#[derive(PromptData, Serialize)]
#[prompt(serde)]
struct Command {
    line: String,
    took: Duration,
    outcome: Outcome,
}

#[derive(PromptData, Serialize)]
enum Outcome {
    Passed,
    Failed { code: i32, output: String },
    TimedOut(Duration),
}

#[derive(PromptData, Serialize)]
#[prompt(serde)]
#[serde(rename_all = "camelCase")]
struct Settings {
    working_dir: PathBuf,
    max_turns: NonZeroU32,
    /// No template or override can read it, because serde does not write it.
    #[serde(skip)]
    api_key: String,
}

/// Tells the model where its session stands.
#[derive(Prompt)]
#[prompt(path = "examples/prompts/coding_agent.j2", trim_blocks)]
#[prompt(functions = Helpers, computed(commands_run))]
struct Session<'a> {
    #[prompt(flatten)]
    settings: &'a Settings,
    events: &'a [Event],
    /// What is left to do, by step number.
    plan: BTreeMap<u32, &'a str>,
    #[prompt(with = dollars)]
    spent: Cents,
}

impl Session<'_> {
    fn commands_run(&self) -> usize {
        self.events.iter().filter(|event| matches!(event, Event::CommandRan(_))).count()
    }
}

struct Cents(u64);

fn dollars(amount: &Cents) -> String {
    format!("${}.{:02}", amount.0 / 100, amount.0 % 100)
}

struct Helpers;

#[typed_prompt::functions]
impl Helpers {
    /// The last lines of a text.
    fn tail(text: &str, lines: usize) -> String {
        let skipped = text.lines().count().saturating_sub(lines);
        Vec::from_iter(text.lines().skip(skipped)).join("\n")
    }
}

fn main() {
    let ran = |line: &str, seconds, outcome| {
        let took = Duration::from_secs(seconds);
        Event::CommandRan(Command { line: line.into(), took, outcome })
    };
    let output = "running 2 tests\nleap_year ... FAILED\n1 passed; 1 failed".into();
    let diff = "-year % 4 == 0\n+year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)".into();
    let events = [
        Event::Compacted,
        Event::UserSaid { text: "Fix the date tests.".into() },
        ran("cargo test", 90, Outcome::Failed { code: 101, output }),
        Event::FileEdited { path: "src/date.rs".into(), diff },
        ran("cargo test", 4, Outcome::Passed),
        ran("cargo bench", 600, Outcome::TimedOut(Duration::from_secs(600))),
    ];
    let settings = Settings {
        working_dir: "/srv/calendar".into(),
        max_turns: NonZeroU32::new(40).unwrap(),
        api_key: "not-a-real-key".into(),
    };
    let plan = BTreeMap::from([(9, "Run clippy"), (10, "Write the summary")]);

    let text = Session { settings: &settings, events: &events, plan, spent: Cents(142) }.render();
    assert!(!text.contains(&settings.api_key));
    println!("{text}");
}
