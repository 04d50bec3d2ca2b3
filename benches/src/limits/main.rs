//! Renders that run until a limit ends them: each may take ten times as long as an empty loop, and
//! twice the output limit in memory. Arguments pick the cases whose names contain one of them.
//!
//! As a test it uses small limits, and asserts only on memory and that no function lacks a case.

mod cases;
mod operands;

use std::collections::BTreeSet;
use std::path::Path;

use cpu_time::ThreadTime;
use prompt_core::interpret::validate::validate;
use typed_prompt::{Limits, Prompt};

const MAX_TIME_RATIO: f64 = 10.0;
const MAX_MEMORY_RATIO: f64 = 2.0;
/// A busy machine can only slow a render, so one that seems too slow gets this many tries.
const TRIES: usize = 3;

/// Renders as messages, which costs the most, and returns the error of the limit; or else what is
/// wrong with the case.
type Case<'d> = Result<Box<dyn Fn() -> String + 'd>, String>;

/// The constants that the `functions!` blocks under `folder` define.
fn defined_functions(folder: &Path) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            names.extend(defined_functions(&path));
            continue;
        }
        let source = std::fs::read_to_string(path).unwrap();
        let lines = source.split("\nfunctions! {").skip(1).flat_map(str::lines);
        let starts = lines.filter_map(|line| Some(line.strip_prefix("    ")?.split_once(':')?.0));
        let is_constant =
            |name: &&str| name.chars().all(|c| c.is_uppercase() || "_0123456789".contains(c));
        names.extend(starts.filter(is_constant).map(str::to_owned));
    }
    names
}

fn endless<'d, P: Prompt<Static = P>>(
    data: &'d P,
    function: Option<&str>,
    turn: &str,
    limits: Limits,
) -> Case<'d> {
    let body = match P::__SPEC.name {
        "angle" => format!("<<range 999999999>><<with $>>{turn}<<end>><<end>>"),
        _ => format!("{{% for _ in range(999999999) %}}{turn}{{% endfor %}}"),
    };
    let checked = validate(P::__SPEC, "case", body.as_bytes(), limits)
        .map_err(|error| error.diagnostics()[0].message().to_owned())?;
    if let Some(name) = function.filter(|name| !checked.functions().contains(name)) {
        return Err(format!("it does not call {name}"));
    }
    Ok(Box::new(move || checked.messages(data, &checked.scratch()).unwrap_err().to_string()))
}

/// One case for each expression, which `tag` holds in place of its `#`.
fn calls<'d, P: Prompt<Static = P>>(
    data: &'d P,
    rows: &'static [cases::Row],
    tag: &'static str,
    limits: Limits,
) -> impl Iterator<Item = (String, Case<'d>)> {
    rows.iter().flat_map(move |&(function, expressions)| {
        expressions.iter().map(move |expression| {
            let (subject, link) = expression.split_once('@').unwrap_or((expression, ""));
            let turn = tag.replace('#', &(subject.to_owned() + &link.repeat(20))).repeat(8);
            (format!("{function}: {expression}"), endless(data, Some(function), &turn, limits))
        })
    })
}

fn seconds(work: impl FnOnce()) -> f64 {
    let start = ThreadTime::now();
    work();
    start.elapsed().as_secs_f64()
}

fn main() {
    let covered = cases::ANGLE.iter().chain(cases::JINJA).filter(|row| !row.1.is_empty());
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../prompt-core/src/runtime/functions");
    let covered = BTreeSet::from_iter(covered.map(|row| row.0.to_owned()));
    let defined = defined_functions(&folder);
    let differing = Vec::from_iter(defined.symmetric_difference(&covered));
    assert!(differing.is_empty(), "cases.rs needs one row for each function: {differing:?}");

    let is_timed = std::env::args().any(|argument| argument == "--bench");
    let wanted = Vec::from_iter(std::env::args().skip(1).filter(|word| !word.starts_with("--")));
    let (size, output, steps) =
        if is_timed { (1 << 16, 64 << 20, 10_000_000) } else { (1 << 9, 256 << 10, 40_000) };
    let limits = Limits::new().output_bytes(output).steps(steps);
    let (angle, jinja) = (&operands::Angle::new(size), &operands::Jinja::new(size));

    let statements =
        cases::STATEMENTS.iter().map(|&turn| (turn, endless(angle, None, &turn.repeat(8), limits)));
    let captures =
        cases::CAPTURES.iter().map(|&turn| (turn, endless(jinja, None, &turn.repeat(8), limits)));
    let all = calls(angle, cases::ANGLE, "<<$v := #>>", limits)
        .chain(calls(jinja, cases::JINJA, "{% set v = # %}", limits))
        .chain(statements.chain(captures).map(|(turn, render)| (turn.to_owned(), render)));

    let empty = operands::Angle::validate_with("<<range 999999999>><<end>>", limits).unwrap();
    let empty_seconds = || seconds(|| drop(empty.render(angle).unwrap_err()));
    println!("an empty loop takes {:.0} ms", 1e3 * empty_seconds());
    println!("{:>6} {:>6} {:<6}", "time", "memory", "limit");
    let (mut worst_time, mut worst_memory, mut broken) = (0f64, 0f64, Vec::new());
    for (name, render) in all {
        if !wanted.is_empty() && !wanted.iter().any(|word| name.contains(word)) {
            continue;
        }
        let Ok(render) = render.map_err(|why| broken.push(format!("{name}: {why}"))) else {
            continue;
        };
        let (mut time, mut peak, mut error) = (f64::INFINITY, 0, String::new());
        for _ in 0..if is_timed { TRIES } else { 1 } {
            if time > MAX_TIME_RATIO {
                let taken =
                    seconds(|| peak = allocation_counter::measure(|| error = render()).bytes_max);
                time = time.min(taken / empty_seconds());
            }
        }
        let limit = if error.contains("takes more than") { "steps" } else { "output" };
        let memory = peak as f64 / output as f64;
        println!("{time:>6.1} {memory:>6.2} {limit:<6} {}", name.replace('\t', " "));
        (worst_time, worst_memory) = (worst_time.max(time), worst_memory.max(memory));
    }
    println!("{worst_time:>6.1} {worst_memory:>6.2} at worst");
    assert!(broken.is_empty(), "{broken:#?}");
    assert!(worst_memory <= MAX_MEMORY_RATIO && (!is_timed || worst_time <= MAX_TIME_RATIO));
}
