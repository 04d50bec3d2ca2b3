//! One language, one check: generated templates through the derive, in crates of a batch each.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Output;

use fastrand::Rng;
use typed_prompt::{Diagnostic, ValidationError};

use super::data::Job;
use super::generator::{Generated, Mistake, Mutant};
use super::{Style, assert_none, parting};
use crate::scratch::Crate;
use crate::seeds;

const BATCH: usize = 200;

/// How many values of `Job` each compiled template renders.
const JOBS: u64 = 8;

/// Prints each output as JSON, on a line.
const MAIN: &str = "
fn show(prompt: impl typed_prompt::Prompt) {
    println!(\"{}\", serde_json::Value::from(prompt.render()));
}
fn job(seed: u64) -> Job {
    Job::random(&mut fastrand::Rng::with_seed(seed))
}";

/// A program with a prompt `Case{seed}` for each template.
fn program<'b>(
    name: &str,
    cases: impl Iterator<Item = (u64, Style, &'b str)>,
    main: &str,
) -> Crate {
    let package = Crate::new(name, "fastrand = \"2\"");
    package.write("src/random.rs", include_str!("../random.rs"));
    let mut code = "mod random;\n".to_owned() + &include_str!("data.rs").replace("//!", "//");
    for (seed, style, body) in cases {
        let syntax = if style == Style::Angle { "angle" } else { "go" };
        package.write(&format!("{seed}.tmpl"), body);
        code += &format!("prompt!(Case{seed}(path = \"{seed}.tmpl\", syntax = {syntax:?}));\n");
    }
    package.write("src/main.rs", &format!("{code}{MAIN}\nfn main() {{\n{main}}}\n"));
    package
}

#[test]
#[ignore = "builds a crate: run .ci/go"]
fn compiled_templates_give_the_bytes_of_overrides() {
    let cases =
        Vec::from_iter(seeds(100).map(|(seed, mut rng)| (seed, Generated::random(&mut rng))));
    let jobs = |seed: u64| seed * JOBS..(seed + 1) * JOBS;
    let (mut renders, mut differences) = (0, Vec::new());
    for batch in cases.chunks(BATCH) {
        let main = String::from_iter(batch.iter().map(|&(seed, _)| {
            format!("for seed in {:?} {{ show(Case{seed}::from(&job(seed))); }}\n", jobs(seed))
        }));
        let templates = batch.iter().map(|(seed, case)| (*seed, case.style, &*case.body));
        let Output { stdout, stderr, status } =
            program("compiled", templates, &main).cargo(&["run"]);
        assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
        let mut outputs = serde_json::Deserializer::from_slice(&stdout).into_iter::<String>();
        for (seed, Generated { style, body, .. }) in batch {
            for job in jobs(*seed).map(|seed| Job::random(&mut Rng::with_seed(seed))) {
                let compiled = outputs.next().unwrap().unwrap();
                renders += 1;
                let difference = match style.render(body, &job) {
                    Ok(interpreted) if interpreted == compiled => continue,
                    Ok(interpreted) => parting(&interpreted, "compiled", &compiled),
                    Err(error) => format!("only `validate` refuses it: {error}"),
                };
                differences.push(format!("seed {seed}: {body:?}\n {difference}"));
            }
        }
    }
    println!(
        "compiled: {} templates, {renders} renders, {} differ",
        cases.len(),
        differences.len()
    );
    assert_none(differences);
}

fn mutants(usual: u64) -> impl Iterator<Item = (u64, Style, Mutant)> {
    seeds(usual).filter_map(|(seed, mut rng)| {
        let case = Generated::random(&mut rng);
        Some((seed, case.style, case.mutant(&mut rng)?))
    })
}

fn diagnostics(refusal: &Option<ValidationError>) -> &[Diagnostic] {
    refusal.as_ref().map_or(&[], ValidationError::diagnostics)
}

#[test]
fn validate_refuses_one_wrong_name_or_type_on_its_line() {
    let (mut counts, mut failures) =
        (BTreeMap::from(Mistake::ALL.map(|kind| (kind, 0))), Vec::new());
    for (seed, style, mutant) in mutants(500) {
        let refusal = style.refusal(&mutant.body);
        let is_it = |found: &Diagnostic| {
            found.kind().as_str() == mutant.mistake.kind()
                && mutant.lines.contains(&found.line())
                && mutant.column.is_none_or(|column| column == found.column())
        };
        *counts.entry(mutant.mistake).or_default() += 1;
        if !diagnostics(&refusal).iter().any(is_it) {
            failures.push(format!("seed {seed}: {mutant:?}\n {:?}", diagnostics(&refusal)));
        }
    }
    let total: usize = counts.values().sum();
    println!("mutants: {total}, {} not refused on their line; {counts:?}", failures.len());
    assert_none(failures);
    assert!(total < 400 || counts.values().all(|&count| count > 0), "a kind is never made");
}

#[test]
#[ignore = "builds a crate: run .ci/go"]
fn the_build_refuses_it_on_the_same_lines_in_the_same_words() {
    let (cases, mut failures) = (Vec::from_iter(mutants(100)), Vec::new());
    for batch in cases.chunks(BATCH) {
        let templates = batch.iter().map(|(seed, style, mutant)| (*seed, *style, &*mutant.body));
        let mut errors = program("mutated", templates, "").errors();
        for (seed, style, mutant) in batch {
            let (place, refusal) = (format!("--> {seed}.tmpl:"), style.refusal(&mutant.body));
            // One compiler error can hold several of ours.
            let built = String::from_iter(errors.extract_if(.., |error| error.contains(&place)));
            // `validate` ran on the prompt that is named after the style.
            let built = built.replace(&format!("`Case{seed}`"), &format!("`{style:?}`"));
            let lines =
                built.split(&place).skip(1).filter_map(|at| at.split(':').next()?.parse().ok());
            let (lines, expected) = (BTreeSet::from_iter(lines), diagnostics(&refusal));
            let agree = lines == BTreeSet::from_iter(expected.iter().map(Diagnostic::line))
                && expected.iter().all(|diagnostic| built.contains(diagnostic.message()));
            if !agree || !lines.iter().any(|line| mutant.lines.contains(line)) {
                failures.push(format!(
                    "seed {seed}: {mutant:?}\n build: {built}\n validate: {expected:?}"
                ));
            }
        }
        failures.extend(errors.iter().map(|error| format!("belongs to no template: {error}")));
    }
    println!("mutants built: {}, {} differ", cases.len(), failures.len());
    assert_none(failures);
}
