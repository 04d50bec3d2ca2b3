//! A template that matches on an enum, beside the `match` that one would write by hand.

mod ratios;

use std::fmt::Write;
use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use typed_prompt::{Prompt, PromptData};

#[derive(PromptData, serde::Serialize)]
struct Call {
    tool: String,
    input: String,
}

#[derive(PromptData, serde::Serialize)]
#[prompt(serde)]
#[serde(tag = "type")]
enum Step {
    Think { text: String },
    Read { path: String, lines: u32 },
    Edit { path: String, diff: String },
    Shell(String),
    Tool(Call),
    Done,
}

#[derive(Prompt)]
#[prompt(path = "templates/steps.tmpl", trim_blocks)]
struct Steps<'a> {
    steps: &'a [Step],
}

/// Its template compares the tag, where the other compares the enum itself.
#[derive(Prompt)]
#[prompt(path = "templates/steps.j2", trim_blocks)]
struct JinjaSteps<'a> {
    steps: &'a [Step],
}

/// As fast as plain Rust gets: the buffer never grows, and only the number is formatted.
fn with_push_str(steps: &[Step], capacity: usize) -> String {
    let mut out = String::with_capacity(capacity);
    macro_rules! push {
        ($($part:expr),+) => {{ $(out.push_str($part);)+ }};
    }
    for step in steps {
        match step {
            Step::Think { text } => push!("Thought: ", text, "\n"),
            Step::Read { path, lines } => {
                push!("Read ", path, " (", itoa::Buffer::new().format(*lines), " lines)\n");
            }
            Step::Edit { path, diff } => push!("Edited ", path, ": ", diff, "\n"),
            Step::Shell(command) => push!("$ ", command, "\n"),
            Step::Tool(Call { tool, input }) => push!("Called ", tool, " with ", input, "\n"),
            Step::Done => push!("Done.\n"),
        }
    }
    out
}

/// As it is usually written.
fn with_writeln(steps: &[Step], capacity: usize) -> String {
    let mut out = String::with_capacity(capacity);
    for step in steps {
        let _ = match step {
            Step::Think { text } => writeln!(out, "Thought: {text}"),
            Step::Read { path, lines } => writeln!(out, "Read {path} ({lines} lines)"),
            Step::Edit { path, diff } => writeln!(out, "Edited {path}: {diff}"),
            Step::Shell(command) => writeln!(out, "$ {command}"),
            Step::Tool(Call { tool, input }) => writeln!(out, "Called {tool} with {input}"),
            Step::Done => writeln!(out, "Done."),
        };
    }
    out
}

/// The variants come in no short cycle.
fn step(at: u32) -> Step {
    let path = format!("src/module_{at}.rs");
    match (at.wrapping_mul(2_654_435_761) >> 16) % 6 {
        0 => Step::Think { text: "the parser drops the last line. ".repeat(1 + at as usize % 3) },
        1 => Step::Read { path, lines: at * 7 },
        2 => Step::Edit { path, diff: format!("-let limit = {at};\n+let limit = {};", at + 1) },
        3 => Step::Shell(format!("cargo test module_{at}")),
        4 => Step::Tool(Call { tool: "search".into(), input: path }),
        _ => Step::Done,
    }
}

fn enums(criterion: &mut Criterion) {
    let steps = &Vec::from_iter((0..200).map(step))[..];
    let expected = with_writeln(steps, 0);
    let custom = Steps::validate(include_str!("../templates/steps.tmpl")).unwrap();
    let renders: [(&str, &dyn Fn() -> String); 5] = [
        ("push_str", &|| with_push_str(black_box(steps), expected.len())),
        ("writeln", &|| with_writeln(black_box(steps), expected.len())),
        ("compiled", &|| Steps { steps: black_box(steps) }.render()),
        ("compiled-jinja", &|| JinjaSteps { steps: black_box(steps) }.render()),
        ("override", &|| custom.render(&Steps { steps: black_box(steps) }).unwrap()),
    ];
    for (engine, render) in renders {
        assert_eq!(render(), expected, "{engine} renders other bytes");
    }
    let renders = renders.map(|(engine, render)| (engine, move || drop(black_box(render()))));
    let renders = renders.each_ref().map(|(engine, render)| (*engine, render as &dyn Fn()));
    ratios::measure(criterion, "render/steps", &renders);
}

criterion_group!(benches, enums);
criterion_main!(benches);
