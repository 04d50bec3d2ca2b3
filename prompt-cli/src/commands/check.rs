//! `check`: defaults as the build sees them, other files as `Prompt::validate` does, folders as
//! `Overrides::build` does, and rows as the store does.

use std::path::{Path, PathBuf};
use std::{env, fmt, io};

use prompt_lsp::Source;
use serde::Serialize;
use typed_prompt::__tooling::{Placement, read_template_file};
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
    /// Each default with its files, and whether it has been checked.
    sources: Vec<(Source, Vec<PathBuf>, bool)>,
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
    let sources = prompts.sources(&args.from);
    let takes_every_default = args.paths.is_empty() && args.database.is_none();
    if takes_every_default && sources.is_empty() {
        return Err(Failure::usage(
            "no PATH is given, and no default's file was found",
            "name a file or folder, or add `--database URL`; to record the paths of the defaults, run \
             `UPDATE_PROMPT_MANIFEST=1 cargo test`",
        ));
    }
    let database = args.database.as_deref().map(Database::open).transpose()?;

    let mut checker = Checker {
        prompts: &prompts,
        sources: sources.iter().map(|source| (source.clone(), source.files(), false)).collect(),
        report: Report::new(args.format),
        summary: Summary::default(),
    };
    checker.report.list("findings")?;
    if takes_every_default {
        checker.defaults(|_| true)?;
    }
    for path in &args.paths {
        match !input::is_stdin(path) && path.is_dir() {
            true => checker.folder(path, &args.paths)?,
            false if checker.defaults_that_use(path)? => {}
            false => checker.file(path, || prompts.read(path).map(Ok))?,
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

    /// Whether `path` is a default or a partial.
    fn defaults_that_use(&mut self, path: &Path) -> Result<bool> {
        let Ok(file) = path.canonicalize() else { return Ok(false) };
        self.defaults(|files| files.contains(&file))
    }

    /// Checks those whose files are `wanted`, once each, and says whether there are any.
    fn defaults(&mut self, wanted: impl Fn(&[PathBuf]) -> bool) -> Result<bool> {
        let (mut findings, mut has_any) = (Vec::new(), false);
        for (source, _, is_checked) in self.sources.iter_mut().filter(|one| wanted(&one.1)) {
            has_any = true;
            if std::mem::replace(is_checked, true) {
                continue;
            }
            self.summary.checked += 1;
            let (file, here) = (source.file(), env::current_dir().unwrap_or_default());
            let path = file.strip_prefix(here).unwrap_or(&file);
            let subject = Subject::file(path, Some(source.prompt.name()));
            match source.diagnostics(&visible(&input::label(path))) {
                Ok(diagnostics) => findings.extend(Finding::all(&subject, &diagnostics)),
                Err(cause) => findings.push(folder::unreadable(&subject, &cause)),
            }
        }
        self.add(&findings).map(|()| has_any)
    }

    fn folder(&mut self, path: &Path, named: &[PathBuf]) -> Result<()> {
        for claim in folder::list(path, named)? {
            let mut are_sources = true;
            for entry in &claim.entries {
                are_sources &= self.defaults_that_use(entry.path())?;
            }
            if are_sources {
                continue;
            }
            match (self.prompts, claim.placement) {
                (Prompts::ByName(catalog), placement) => {
                    if placement == Placement::Template {
                        self.summary.checked += claim.entries.len() as u64;
                    }
                    self.add(&folder::judge(&claim, catalog).0.findings)?;
                }
                (_, Placement::Template) => {
                    for file in claim.entries.iter().map(|entry| entry.path()) {
                        let limits = self.prompts.limits();
                        self.file(file, || Ok(read_template_file(file, &limits)))?;
                    }
                }
                (_, Placement::Subfolder) => {
                    self.add(&folder::warn_of_each(&claim, &folder::in_subfolder))?;
                }
                (_, Placement::OtherFile) => {}
            }
        }
        Ok(())
    }

    /// The outer error of `read` ends the command, and the inner one is a finding.
    fn file(
        &mut self,
        path: &Path,
        read: impl FnOnce() -> Result<io::Result<Vec<u8>>>,
    ) -> Result<()> {
        self.summary.checked += 1;
        let findings = match self.prompts.for_file(path) {
            Ok(prompt) => {
                let subject = Subject::file(path, Some(prompt.name()));
                match read()? {
                    Ok(body) => validate(prompt, path, &subject, &body, self.prompts.limits()),
                    Err(cause) => vec![folder::unreadable(&subject, &cause)],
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

fn validate(
    prompt: &DynamicPrompt,
    path: &Path,
    subject: &Subject,
    body: &[u8],
    limits: Limits,
) -> Vec<Finding> {
    let mut findings = match prompt.validate_as(&visible(&input::label(path)), body, limits) {
        Ok(template) => Finding::all(subject, template.warnings()),
        Err(error) => Finding::all(subject, error.diagnostics()),
    };
    // Only a warning, because the file may be a draft of the default.
    if prompt.overridable() < Overridable::Operator {
        findings.push(folder::forbidden(subject, prompt).into_warning());
    }
    findings
}
