//! `diff`: what a release changes, and what that does to the overrides that exist.

use std::fmt;

use serde::Serialize;
use typed_prompt::__tooling::{Claim, Placement};
use typed_prompt::{Catalog, NoticeKind};

use crate::args::Diff;
use crate::changes::{self, Change};
use crate::failure::{Outcome, Result};
use crate::input;
use crate::overrides::database::{self, Database};
use crate::overrides::folder;
use crate::overrides::{Judgement, State};
use crate::report::{Entry, Finding, Report, Subject, Verdict, github};
use crate::terminal::{WARNING, counted, visible};

#[derive(Default, Serialize)]
struct Summary {
    changes: u64,
    can_break: u64,
    /// `None` if no folder or database was given.
    checked: Option<u64>,
    broken: u64,
    already_broken: u64,
    outdated: u64,
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { changes, can_break, checked, broken, already_broken, outdated } = *self;
        write!(f, "{}, of which {can_break} can break an override", counted(changes, "change"))?;
        match checked {
            Some(checked) => write!(
                f,
                "\nchecked {}: {broken} broken by this change, {already_broken} already broken, \
                 {outdated} outdated",
                counted(checked, "override")
            ),
            None if can_break > 0 => {
                f.write_str("\nadd `--overrides DIR` or `--database URL` to see whether any does")
            }
            None => Ok(()),
        }
    }
}

/// One override that is worth a mention, and why.
type Affected = (Verdict, Vec<Finding>);

pub fn run(args: &Diff) -> Result<Outcome> {
    let (old, new) = (input::manifest(&args.old)?, input::manifest(&args.new)?);
    let folders =
        args.overrides.iter().map(|path| folder::list(path, &[])).collect::<Result<Vec<_>>>()?;
    let database = args.database.as_deref().map(Database::open).transpose()?;
    let (mut report, mut summary) = (Report::new(args.format), Summary::default());

    report.list("changes")?;
    for change in changes::between(&old, &new) {
        summary.changes += 1;
        summary.can_break += u64::from(change.can_break);
        report.add(&change)?;
    }

    report.list("findings")?;
    let mut add = |(verdict, findings): Affected| {
        *match verdict {
            Verdict::Broken => &mut summary.broken,
            Verdict::AlreadyBroken => &mut summary.already_broken,
            Verdict::Outdated => &mut summary.outdated,
        } += 1;
        findings.into_iter().try_for_each(|finding| report.add(&finding.with_verdict(verdict)))
    };
    let mut checked = 0;
    for claim in folders.iter().flatten().filter(|claim| claim.placement == Placement::Template) {
        checked += claim.entries.len() as u64;
        file(claim, &old, &new).map_or(Ok(()), &mut add)?;
    }
    if let Some(database) = &database {
        checked += database.scan(|stored| row(stored, &old, &new), &mut add)?;
    }
    summary.checked = (database.is_some() || !folders.is_empty()).then_some(checked);
    report.finish(&summary)?;

    // Verdicts on real overrides are exact, so they replace the forecast.
    let faults = if summary.checked.is_some() { summary.broken } else { summary.can_break };
    Ok(if faults == 0 { Outcome::Fine } else { Outcome::Findings })
}

fn breakage(before: State, after: Judgement) -> Option<Affected> {
    let verdict = match (before, after.state) {
        (_, State::Used) | (State::PassedOver, State::PassedOver) => return None,
        (State::Refused, _) => Verdict::AlreadyBroken,
        (State::Used | State::PassedOver, _) => Verdict::Broken,
    };
    Some((verdict, after.findings))
}

fn row(row: &typed_prompt_store::Row, old: &Catalog, new: &Catalog) -> Option<Affected> {
    let after = database::judge(row, new);
    if after.state == State::Used {
        return (!after.findings.is_empty()).then_some((Verdict::Outdated, after.findings));
    }
    breakage(database::judge(row, old).state, after)
}

/// A file does not record the default that it was edited from, so that is taken to be the old one.
fn file(claim: &Claim, old: &Catalog, new: &Catalog) -> Option<Affected> {
    let (before, (after, template)) =
        (folder::judge(claim, old).0.state, folder::judge(claim, new));
    let (State::Used, Some(template)) = (before, template) else { return breakage(before, after) };
    let (was, is) = (old.get(&claim.name).ok()?, new.get(&claim.name).ok()?);
    if [was.default_body(), template.source()].contains(&is.default_body()) {
        return None;
    }
    let (message, help) = if template.source() == was.default_body() {
        ("it is an unedited copy of the old default", "delete it, so that the new default applies")
    } else {
        ("the default that it replaces has changed", "it stays in use; carry the change over to it")
    };
    let subject = Subject::file(claim.entries[0].path(), Some(is.name()));
    let finding = Finding::new(&subject, NoticeKind::Outdated.as_str(), message, help);
    Some((Verdict::Outdated, vec![finding]))
}

impl Entry for Change {
    fn human(&self) -> String {
        let mark = if self.can_break { "can break" } else { "" };
        format!("{WARNING}{mark:9}{WARNING:#}  {}: {}\n", self.prompt, visible(&self.message))
    }

    fn github(&self) -> String {
        let (level, risk) = match self.can_break {
            true => ("warning", "; this can break an override"),
            false => ("notice", ""),
        };
        let message = format!("{}: {}{risk}", self.prompt, self.message);
        github::annotation(level, &[("title", self.kind.to_owned())], &[&message])
    }
}
