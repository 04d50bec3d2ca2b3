//! Reading replies: clean JSON against serde_json, damaged JSON against the crates that repair it,
//! and the growth of time with the length of a stream or of hostile text.
//!
//! As a test it only asserts that we read the right value. A peer that does not is marked.

#[allow(dead_code, reason = "Criterion is not used here")]
mod ratios;

use std::hint::black_box;
use std::time::Instant;

use prompt_reply::{JsonSchema, ReplyStream, parse};
use serde::Deserialize;

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
struct Review {
    summary: String,
    approved: bool,
    findings: Vec<Finding>,
}

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
struct Finding {
    path: String,
    line: u32,
    severity: Severity,
    fix: Option<String>,
}

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
enum Severity {
    Low,
    High,
}

const SUMMARY: &str = "The change is sound but two error paths drop the cause and one is untested.";

fn clean(findings: usize) -> String {
    let finding = |n| {
        let fix = "Return the error instead of logging it.";
        format!(r#"{{"path": "part{n}.rs", "line": {n}, "severity": "High", "fix": "{fix}"}}"#)
    };
    let findings = Vec::from_iter((0..findings).map(finding)).join(",\n  ");
    format!("{{\"summary\": \"{SUMMARY}\", \"approved\": false, \"findings\": [\n  {findings}\n]}}")
}

fn damaged(findings: usize) -> [(&'static str, String); 3] {
    let clean = clean(findings);
    let keys = ["summary", "approved", "findings", "path", "line", "severity", "fix"];
    let bare =
        keys.iter().fold(clean.clone(), |text, key| text.replace(&format!("\"{key}\""), key));
    [
        ("fenced, trailing commas", format!("```json\n{}\n```", clean.replace("\"}", "\",}"))),
        ("Python", clean.replace('"', "'").replace("false", "False")),
        ("bare keys", bare),
    ]
}

fn with_llm_json(text: &str) -> Option<Review> {
    serde_json::from_str(&llm_json::repair_json(text, &Default::default()).ok()?).ok()
}

fn with_jsonrepair(text: &str) -> Option<Review> {
    serde_json::from_str(&jsonrepair::repair_to_string(text, &Default::default()).ok()?).ok()
}

fn stream(text: &str) {
    let mut stream = ReplyStream::<Review>::new();
    for start in (0..text.len()).step_by(4) {
        black_box(stream.push(&text[start..text.len().min(start + 4)]));
    }
    stream.finish().unwrap();
}

/// Prints the best time for the longer text, and its ratio to that for a tenth of it.
fn growth(title: &str, text: impl Fn(usize) -> String, work: impl Fn(&str)) {
    let (texts, mut best) = ([text(1), text(10)], [f64::MAX; 2]);
    // Turns of equal size, so that a slow moment costs each the same.
    for _ in 0..10 {
        for ((text, calls), best) in texts.iter().zip([10, 1]).zip(&mut best) {
            let start = Instant::now();
            (0..calls).for_each(|_| work(text));
            *best = best.min(start.elapsed().as_secs_f64() / f64::from(calls));
        }
    }
    let (kilobytes, milliseconds) = (texts[1].len() / 1000, best[1] * 1e3);
    println!("{title:<24} {kilobytes:>5} kB {milliseconds:>7.2} ms {:>5.1}", best[1] / best[0]);
}

fn main() {
    for findings in [1, 50] {
        let text = clean(findings);
        let expected: Review = serde_json::from_str(&text).unwrap();
        assert_eq!(parse::<Review>(&text).unwrap().value(), &expected);
        ratios::report(
            &format!("clean, {} bytes", text.len()),
            &[
                ("serde_json", &|| drop(black_box(serde_json::from_str::<Review>(&text)))),
                ("typed-prompt", &|| drop(black_box(parse::<Review>(&text)))),
            ],
        );
        for (damage, text) in damaged(findings) {
            assert_eq!(parse::<Review>(&text).unwrap().value(), &expected, "{damage}");
            let note = |read: Option<Review>| {
                if read.as_ref() == Some(&expected) { "" } else { ", fails" }
            };
            let llm_json = format!("llm_json{}", note(with_llm_json(&text)));
            let jsonrepair = format!("jsonrepair{}", note(with_jsonrepair(&text)));
            ratios::report(
                &format!("{damage}, {} bytes", text.len()),
                &[
                    ("typed-prompt", &|| drop(black_box(parse::<Review>(&text)))),
                    (&llm_json, &|| drop(black_box(with_llm_json(&text)))),
                    (&jsonrepair, &|| drop(black_box(with_jsonrepair(&text)))),
                ],
            );
        }
    }
    if std::env::args().any(|argument| argument == "--bench") {
        growth("stream, many items", |scale| clean(380 * scale), stream);
        growth(
            "stream, one text",
            |n| clean(1).replace(SUMMARY, &"word ".repeat(8000 * n)),
            stream,
        );
        for unit in ["{", "\"", "```\n", "{\"a\":\"", "{a ", "[/*", "{}", "<think>"] {
            let refuse = |text: &str| drop(parse::<Review>(text).unwrap_err());
            growth(&format!("{unit:?}"), |n| unit.repeat(100_000 * n / unit.len()), refuse);
        }
    }
}
