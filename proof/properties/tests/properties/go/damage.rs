//! One random edit inside a tag, to find the edges of the language: where either side then refuses
//! a template, the other does too, or the difference is documented.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::data::Job;
use super::generator::Generated;
use super::oracle::{Go, Outcome};
use super::{Style, assert_none, parting};
use crate::{pick, seeds};

#[rustfmt::skip]
const INSERTS: &[&str] = &[
    "", "", "", "", "", "", " ", "\n", "-", "+", ".", "$", "|", "(", ")", ",", "=", ":=", "\"", "'", "`", "\\", "_", "0", "9", "e", "x",
    "p", "i", "%", "#", "*", "[", "[1]", "/*", "*/", "{{", "}}", "é", "\u{301}", "²", "\u{a0}", " nil ", "else ", "if ", "with ", "$x := ",
    "}}{{end}}{{", "}}{{else}}{{", "}}{{break}}{{",
];

/// Parts of the errors that Go gives where docs/language.md says that we accept more.
#[rustfmt::skip]
const ONLY_GO_REFUSES: &[&str] = &[
    // Spelling that is looser here.
    "U+0024 '$'", "U+003D '='", "U+0022 '\"'", "U+0060 '`'", "U+00B2 '²'", "range can only initialize variables",
    "unexpected \"/\" in command", "comment ends before closing delimiter", "illegal number syntax", "invalid syntax",
    "unexpected <with>", "unexpected <if>",
    // Names that match here.
    "can't evaluate field",
    // Absence and clamping.
    "out of range", "nil pointer evaluating",
    // Numbers.
    "incompatible types for comparison", "overflows int",
];

/// Parts of our syntax errors where it says that Go accepts more.
#[rustfmt::skip]
const ONLY_WE_REFUSE: &[&str] = &[
    // Go minds these only when it runs them, or prints a complaint.
    "is not a function, so", "cannot take", "`nil` is not a value", "there is no template", "there is no variable",
    "is not a supported verb", "bad argument number", "must be a literal",
    // Syntax that is not supported.
    "a value is missing", "assigning to `$`", "unexpected `:=`", "unexpected `=`", "unexpected `)`",
    "not valid UTF-8", "this is not a number",
];

fn damaged(body: &str, rng: &mut Rng) -> String {
    let (start, _) = rng.choice(Vec::from_iter(body.match_indices("{{"))).unwrap();
    let end = body[start..].find("}}").map_or(body.len(), |length| start + length + 2);
    let at = body.floor_char_boundary(rng.usize(start + 2..end.max(start + 3)));
    let insert = pick(rng, INSERTS);
    let removed = usize::from(insert.is_empty() || rng.u8(..4) == 0);
    [&body[..at], insert, &body[body.ceil_char_boundary(at + removed)..]].concat()
}

#[test]
#[ignore = "needs Go: run .ci/go"]
fn damaged_templates_meet_the_same_fate() {
    let (mut go, mut differences, mut counts) = (Go::start(), Vec::new(), BTreeMap::new());
    for (seed, mut rng) in seeds(2000) {
        // In the angle syntax, a damaged tag is often text.
        let body = Generated::in_style(&mut rng, Style::Braces).body;
        let (body, job) = (damaged(&body, &mut rng), Job::random(&mut rng));
        let (ours, theirs) =
            (Style::Braces.render(&body, &job), go.render(Style::Braces, &body, &job));
        let has_any = |text: &str, parts: &[&str]| parts.iter().any(|part| text.contains(part));
        let broken = |text: &str| text.matches(char::REPLACEMENT_CHARACTER).count();
        let fate = match (&ours, theirs.outcome) {
            (Ok(ours), Outcome::Rendered) if *ours == theirs.text => Ok("the same"),
            // Go's `slice` cut a character in two, and its `js` may have replaced the pieces.
            (Ok(_), Outcome::Bytes) => Ok("documented"),
            (Ok(ours), Outcome::Rendered) if broken(ours) < broken(&theirs.text) => {
                Ok("documented")
            }
            (Ok(ours), Outcome::Rendered) => Err(parting(ours, "Go", &theirs.text)),
            (Ok(_), _) if has_any(&theirs.text, ONLY_GO_REFUSES) => Ok("documented"),
            (Ok(_), _) => Err(format!("only Go fails: {}", theirs.text)),
            (Err(_), Outcome::ParseError | Outcome::RunError) => Ok("failed on both sides"),
            (Err(error), _) => {
                let mut syntax = error
                    .diagnostics()
                    .iter()
                    .filter(|found| found.kind().as_str() == "syntax_error")
                    .peekable();
                match syntax.peek().copied() {
                    None => Ok("refused by the check"),
                    _ if syntax.any(|found| has_any(found.message(), ONLY_WE_REFUSE)) => {
                        Ok("documented")
                    }
                    Some(first) => Err(format!("only we refuse: {}", first.message())),
                }
            }
        };
        match fate {
            Ok(fate) => *counts.entry(fate).or_insert(0) += 1,
            Err(difference) => differences.push(format!("seed {seed}: {body:?}\n {difference}")),
        }
    }
    println!("damaged: {counts:?}, {} differ", differences.len());
    assert_none(differences);
}
