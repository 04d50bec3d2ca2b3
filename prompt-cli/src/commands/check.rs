//! `check`: files as `Prompt::validate` sees them, folders as `Overrides::build` does, and rows as
//! the store does.

use std::fmt;
use std::path::Path;

use serde::Serialize;
use typed_prompt::{DynamicPrompt, Limits, Overridable};

use crate::args::Check;
use crate::failure::{Failure, Outcome, Result};
use crate::fields::{NAME_THE_PROMPT, Prompts};
use crate::input;
use crate::overrides::database::{self, Database};
use crate::overrides::folder;
use crate::report::{Finding, Report, Severity, Subject};
use crate::terminal::{counted, visible};

#[derive(Default, Serialize)]
struct Summary {
    checked: u64,
    errors: u64,
    warnings: u64,
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (errors, warnings) = (counted(self.errors, "error"), counted(self.warnings, "warning"));
        write!(f, "checked {}: {errors}, {warnings}", counted(self.checked, "template"))
    }
}

struct Checker<'p> {
    prompts: &'p Prompts,
    report: Report,
    summary: Summary,
}

pub fn run(args: &Check) -> Result<Outcome> {
    let prompts = Prompts::load(&args.from)?;
    // Wrong use is found before the report starts, so that it leaves no half of one.
    for path in &args.paths {
        prompts.require_name(path)?;
        if let (false, Err(cause)) = (input::is_stdin(path), path.metadata()) {
            let message = format!("cannot read {}: {cause}", path.display());
            return Err(Failure::usage(message, "check its path and permissions"));
        }
    }
    let database = args.database.as_deref().map(Database::open).transpose()?;

    let mut checker = Checker {
        prompts: &prompts,
        report: Report::new(args.format),
        summary: Summary::default(),
    };
    checker.report.list("findings")?;
    for path in &args.paths {
        match !input::is_stdin(path) && path.is_dir() {
            true => checker.folder(path)?,
            false => {
                checker.file(path, |_| input::read(path, input::MOST_TEMPLATE_BYTES).map(Ok))?
            }
        }
    }
    // `--database` conflicts with the flags that choose prompts in any other way.
    if let (Some(database), Prompts::ByName(catalog)) = (&database, &prompts) {
        let judge = |row: &_| {
            Some(database::judge(row, catalog).findings).filter(|found| !found.is_empty())
        };
        let rows = database.scan(judge, |findings| checker.add(&findings))?;
        checker.summary.checked += rows;
    }
    checker.report.finish(&checker.summary)?;
    Ok(if checker.summary.errors == 0 { Outcome::Fine } else { Outcome::Findings })
}

/// A file's bytes, or the finding that it cannot be read.
type Body = std::result::Result<Vec<u8>, Box<Finding>>;

impl Checker<'_> {
    fn add(&mut self, findings: &[Finding]) -> Result<()> {
        for finding in findings {
            match finding.severity {
                Severity::Error => self.summary.errors += 1,
                Severity::Warning => self.summary.warnings += 1,
            }
            self.report.add(finding)?;
        }
        Ok(())
    }

    fn folder(&mut self, path: &Path) -> Result<()> {
        for claim in folder::list(path)? {
            if let Prompts::ByName(catalog) = self.prompts {
                self.summary.checked +=
                    if claim.is_template { claim.files.len() as u64 } else { 0 };
                self.add(&claim.judge(catalog).0.findings)?;
            } else if claim.is_template {
                for file in &claim.files {
                    self.file(file, |subject| Ok(folder::read(file, subject)))?;
                }
            }
        }
        Ok(())
    }

    fn file(&mut self, path: &Path, read: impl FnOnce(&Subject) -> Result<Body>) -> Result<()> {
        self.summary.checked += 1;
        let findings = match self.prompts.for_file(path) {
            Ok(prompt) => {
                let subject = Subject::file(path, Some(prompt.name()));
                match read(&subject)? {
                    Ok(body) => validate(prompt, path, &subject, &body),
                    Err(unreadable) => vec![*unreadable],
                }
            }
            Err(error) => {
                let subject = Subject::file(path, None);
                vec![Finding::unknown_prompt(&subject, &error.diagnostics()[0], NAME_THE_PROMPT)]
            }
        };
        self.add(&findings)
    }
}

fn validate(prompt: &DynamicPrompt, path: &Path, subject: &Subject, body: &[u8]) -> Vec<Finding> {
    let mut findings = match prompt.validate_as(&visible(&input::label(path)), body, Limits::new())
    {
        Ok(template) => Finding::all(subject, template.warnings()),
        Err(error) => Finding::all(subject, error.diagnostics()),
    };
    // Only a warning, because the file may be a draft of the default.
    if prompt.overridable() < Overridable::Operator {
        findings.push(folder::forbidden(subject, prompt).into_warning());
    }
    findings
}
