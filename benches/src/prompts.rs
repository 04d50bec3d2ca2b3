//! The structs that every engine renders.
//!
//! The files for askama, minijinja and sailfish end in a blank line, because those engines drop the
//! last newline. askama has its own file where a condition tests a text or a list.

use serde::Serialize;
use typed_prompt::{Prompt, PromptData};

// askama and sailfish both read `#[template]`, so sailfish gets a wrapper around the same struct.
macro_rules! for_sailfish {
    ($wrapper:ident, $prompt:ty, $path:literal) => {
        #[derive(sailfish::Template)]
        #[template(path = $path)]
        struct $wrapper<'a> {
            prompt: &'a $prompt,
        }

        impl Sailfish for $prompt {
            fn sailfish(&self) -> String {
                sailfish::Template::render(&$wrapper { prompt: self }).unwrap()
            }
        }
    };
}

pub trait Sailfish {
    fn sailfish(&self) -> String;
}

for_sailfish!(SailfishQuestion, Question, "question.stpl");
for_sailfish!(SailfishSystem, System, "system.stpl");
for_sailfish!(SailfishLists, Lists, "lists.stpl");

/// About 0.5 KB, with three optional parts: the fixed cost of a render.
#[derive(Prompt, askama::Template, Serialize)]
#[prompt(path = "templates/question.tmpl")]
#[template(path = "question.askama", escape = "none")]
pub struct Question {
    product: &'static str,
    passage: String,
    question: &'static str,
    code: &'static str,
    log: &'static str,
}

/// About 15 KB: mostly fixed text, with 44 values and three optional parts.
#[derive(Prompt, askama::Template, Serialize)]
#[prompt(path = "templates/system.tmpl")]
#[template(path = "system.askama", escape = "none")]
pub struct System {
    agent: &'static str,
    user: &'static str,
    date: &'static str,
    language: &'static str,
    folder: &'static str,
    careful: bool,
    max_steps: u32,
    read_tool: &'static str,
    plan_tool: &'static str,
    edit_tool: &'static str,
    shell_tool: &'static str,
    search_tool: &'static str,
    history_tool: &'static str,
    ask_tool: &'static str,
    report_tool: &'static str,
    finish_tool: &'static str,
    notes: String,
    files: &'static str,
}

/// About 4 KB: half of it short values, in three lists of three.
#[derive(Prompt, askama::Template, Serialize)]
#[prompt(path = "templates/lists.tmpl")]
#[template(path = "lists.askama", escape = "none")]
pub struct Lists {
    goal: Record,
    earlier: Vec<Record>,
    finished: Vec<Record>,
    current: Record,
    planned: Vec<Record>,
}

#[derive(PromptData, Serialize)]
struct Record {
    id: i64,
    title: String,
    text: String,
    status: &'static str,
    result: String,
}

fn prose(bytes: usize) -> String {
    let sentence = "The importer reads each row, checks <id> & \"name\", and keeps the newest. ";
    sentence.chars().cycle().take(bytes).collect()
}

pub fn question() -> Question {
    Question {
        product: "the importer",
        passage: prose(52),
        question: "Which of two rows with one id is kept?",
        code: "rows.sort(); rows.dedup_by_key(|row| row.id);",
        log: "read 2 rows, kept 1, skipped 0, in 12 ms",
    }
}

pub fn system() -> System {
    System {
        agent: "Wren",
        user: "Ada",
        date: "3 March",
        language: "English",
        folder: "projects/importer",
        careful: true,
        max_steps: 12,
        read_tool: "read_file",
        plan_tool: "plan",
        edit_tool: "edit_file",
        shell_tool: "terminal",
        search_tool: "search_the_web",
        history_tool: "git",
        ask_tool: "ask_a_person",
        report_tool: "report",
        finish_tool: "done",
        notes: prose(190),
        files: "rows.csv, rows-2.csv",
    }
}

pub fn lists() -> Lists {
    lists_of(3)
}

pub fn lists_of(count: usize) -> Lists {
    let record = |n: usize| Record {
        id: 10_482 + 977 * n as i64,
        title: prose(9 + n % 7 * 17),
        text: prose(60 - n % 5 * 11),
        status: if n.is_multiple_of(3) { "failed" } else { "finished" },
        result: prose(24 + n % 4 * 12),
    };
    let records = || (0..count).map(record).collect();
    Lists {
        goal: record(1),
        earlier: records(),
        finished: records(),
        current: record(2),
        planned: records(),
    }
}
