//! Whatever the check accepts renders the right thing.
//!
//! Templates are arbitrary, and many are ill-typed. Each one that passes is rendered with empty
//! data, full data and two mixed sets.

use std::collections::{BTreeMap, BTreeSet};

use properties::fields::{Angle, Jinja};
use properties::grammar::{ANGLE, Generated, Grammar, JINJA};
use properties::sample::Sample;
use properties::soundness::{Fault, FaultKind, Outcome, Subject};
use typed_prompt::{Limits, Prompt, catalog};

use crate::seeds;

const DATA_SETS: usize = 64;
const USUAL_CASES: u64 = 6_000;
/// How many failures of each kind are shrunk and shown.
const SHOWN: usize = 12;
const LIMITS: Limits = Limits::new().output_bytes(1 << 20).steps(100_000);

/// The Go-style grammar writes `∅` after a printed value that equals `nil`. JSON's `null` does too.
fn absence_probe(text: &str) -> Option<FaultKind> {
    let mut before_probes = text.match_indices('∅').map(|(at, _)| &text[..at]);
    before_probes.any(|before| !before.ends_with("null")).then_some(FaultKind::PrintsAbsent)
}

/// Tries each seed, and returns the words of the templates that passed the check.
fn try_seeds<P: Prompt<Static = P> + Sample>(
    grammar: &Grammar,
    subject: &Subject<P>,
) -> BTreeSet<String> {
    let examine = |body: &str, sets: &[usize]| -> Option<Result<Vec<Outcome>, Fault>> {
        Some(subject.examine(&P::validate_with(body, LIMITS).ok()?, sets, absence_probe))
    };
    let (mut cases, mut accepted, mut words) = (0, 0, BTreeSet::new());
    let mut outcomes = BTreeMap::<Outcome, usize>::new();
    let mut failures = BTreeMap::<FaultKind, Vec<(u64, Generated, [usize; 4])>>::new();
    for (seed, mut rng) in seeds(USUAL_CASES) {
        let body = grammar.generate("Template", &mut rng);
        let sets = [0, 1, rng.usize(2..DATA_SETS), rng.usize(2..DATA_SETS)];
        cases += 1;
        let Some(result) = examine(&body.text, &sets) else { continue };
        accepted += 1;
        words.extend(body.text.split(|c: char| !c.is_alphabetic()).map(str::to_owned));
        match result {
            Ok(all) => {
                all.into_iter().for_each(|outcome| *outcomes.entry(outcome).or_default() += 1)
            }
            Err(fault) => failures.entry(fault.kind).or_default().push((seed, body, sets)),
        }
    }
    println!("{accepted} of {cases} templates passed the check; their renders: {outcomes:?}");

    let mut report = String::new();
    for (kind, mut all) in failures {
        report += &format!("\n{kind:?}: {} templates, from seed {} on\n", all.len(), all[0].0);
        all.sort_by_key(|(_, body, _)| body.text.len());
        for (seed, body, sets) in all.into_iter().take(SHOWN) {
            let fault = |body: &str| examine(body, &sets)?.err().filter(|fault| fault.kind == kind);
            // Shrinking could part a probe from the value that it is about.
            let is_probed = body.text.contains('∅') && kind == FaultKind::PrintsAbsent;
            let body =
                if is_probed { body.text } else { body.shrink(|body| fault(body).is_some()) };
            let detail = fault(&body).expect("it failed before").detail;
            report += &format!("  seed {seed}: {body}\n      {detail:.400}\n");
        }
    }
    assert!(report.is_empty(), "{report}");
    if cases >= USUAL_CASES {
        let checked = outcomes[&Outcome::Checked];
        assert!(accepted * 4 > cases, "too few templates pass the check");
        assert!(
            checked * 100 > outcomes.values().sum::<usize>() * 97,
            "too many renders are skipped"
        );
    }
    words
}

/// Fails unless `words` has each name in a `column` of the manual's tables under `headings`.
fn assert_covers(words: &BTreeSet<String>, manual: &str, headings: &[&str], column: usize) {
    if std::env::var_os("PROPERTY_CASES").is_some() {
        return;
    }
    let sections = manual
        .split("\n#")
        .filter(|section| headings.iter().any(|heading| section.starts_with(heading)));
    let cells = sections
        .flat_map(str::lines)
        .filter_map(|row| row.strip_prefix('|')?.split('|').nth(column));
    let code = cells.flat_map(|cell| cell.split('`').skip(1).step_by(2));
    let names = BTreeSet::from_iter(
        code.filter_map(|code| code.split(|c: char| !c.is_alphabetic()).next()),
    );
    let missing = Vec::from_iter(names.iter().filter(|&&name| !words.contains(name)));
    assert!(names.len() > 40, "the manual's tables were not found");
    assert!(missing.is_empty(), "no accepted template has {missing:?}; add them to the grammar");
}

#[test]
fn jinja() {
    let catalog = catalog![Jinja];
    let subject =
        Subject::<Jinja>::new(DATA_SETS).compared_with_minijinja(catalog.get("jinja").unwrap());
    let words = try_seeds(&JINJA, &subject);
    assert_covers(&words, include_str!("../../../../docs/jinja.md"), &["# Filters", "# Tests"], 1);
}

#[test]
fn go_style() {
    let words = try_seeds(&ANGLE, &Subject::<Angle>::new(DATA_SETS));
    assert_covers(&words, include_str!("../../../../docs/language.md"), &["# Functions"], 0);
}
