//! The structs that every engine renders.
//!
//! Each `.j2` file ends in a blank line, because askama and minijinja drop the last newline.

use askama::Template;
use serde::Serialize;
use typed_prompt::{Prompt, PromptData};

/// About 0.6 KB: the fixed cost of a render.
#[derive(Prompt, Template, Serialize)]
#[prompt(path = "templates/question.tmpl")]
#[template(path = "question.j2", escape = "none")]
pub struct Question {
    product: &'static str,
    language: &'static str,
    max_words: u32,
    passage: String,
    cite: bool,
    question: &'static str,
}

/// About 15 KB: mostly fixed text.
#[derive(Prompt, Template, Serialize)]
#[prompt(path = "templates/system.tmpl")]
#[template(path = "system.j2", escape = "none")]
pub struct System {
    agent: &'static str,
    user: &'static str,
    date: &'static str,
    folder: &'static str,
    careful: bool,
    max_steps: u32,
}

/// About 17 KB: mostly data, in three lists of 20.
#[derive(Prompt, Template, Serialize)]
#[prompt(path = "templates/lists.tmpl")]
#[template(path = "lists.j2", escape = "none")]
pub struct Lists {
    goal: &'static str,
    tools: Vec<Tool>,
    tasks: Vec<Task>,
    documents: Vec<Document>,
}

#[derive(PromptData, Serialize)]
struct Tool {
    name: String,
    description: String,
}

#[derive(PromptData, Serialize)]
struct Task {
    id: u32,
    done: bool,
    title: String,
    result: String,
}

#[derive(PromptData, Serialize)]
struct Document {
    source: String,
    text: String,
}

fn prose(bytes: usize) -> String {
    let sentence = "The importer reads each row, checks <id> & \"name\", and keeps the newest. ";
    sentence.chars().cycle().take(bytes).collect()
}

pub fn question() -> Question {
    Question {
        product: "the importer",
        language: "English",
        max_words: 120,
        passage: prose(190),
        cite: true,
        question: "Which of two rows with one id is kept?",
    }
}

pub fn system() -> System {
    System {
        agent: "Wren",
        user: "Ada",
        date: "3 March",
        folder: "projects/importer",
        careful: true,
        max_steps: 12,
    }
}

pub fn lists() -> Lists {
    let tool = |n| Tool { name: format!("tool_{n}"), description: prose(180) };
    let task = |id| Task { id, done: id % 3 == 0, title: prose(40), result: prose(160) };
    let document = |n| Document { source: format!("docs/page-{n}.md"), text: prose(400) };
    Lists {
        goal: "Make the importer keep the newest row",
        tools: (1..=20).map(tool).collect(),
        tasks: (1..=20).map(task).collect(),
        documents: (1..=20).map(document).collect(),
    }
}
