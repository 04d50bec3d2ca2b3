//! Compares the public API of each library with that of the last release.
//!
//! `released/` holds that API, and nothing here writes to it. `added/` holds what has come since,
//! and `--update` rewrites it. `widened.txt` is written by hand, in pairs of lines: a released item,
//! and the looser form that stands for it now and still accepts every program that it did.

mod compare;
mod surface;

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::ExitCode;

use compare::{Lines, Verdict};
use surface::LIBRARIES;

fn read(file: &Path) -> Result<Lines, String> {
    let text = fs::read_to_string(file).map_err(|cause| format!("{}: {cause}", file.display()))?;
    Ok(text.lines().map(str::to_owned).collect())
}

fn run() -> Result<(), Box<dyn Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (checkout, updates) = (folder.join("../.."), std::env::args().any(|arg| arg == "--update"));
    surface::document(&checkout)?;
    let widened = Vec::from_iter(include_str!("../widened.txt").lines());
    let mut verdicts = Vec::new();
    for library in LIBRARIES {
        let file = |kind: &str| folder.join(kind).join(library.package).with_extension("txt");
        let (mut released, recorded) = (read(&file("released"))?, read(&file("added"))?);
        for [before, now] in widened.as_chunks().0 {
            if released.remove(*before) {
                released.insert(now.to_string());
            }
        }
        let verdict = Verdict::of(&released, &recorded, &library.lines(&checkout)?);
        verdict.lines().for_each(|line| println!("{}: {line}", library.package));
        if updates && verdict.breaks.is_empty() {
            let lines = verdict.added.iter().flat_map(|line| [line, "\n"]);
            fs::write(file("added"), String::from_iter(lines))?;
        }
        verdicts.push(verdict);
    }
    Ok(compare::conclude(&verdicts, updates)?)
}

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}
