//! An override folder, judged as `Overrides::build` judges it, but one file at a time and with the
//! warnings kept.

use std::io;
use std::path::{Path, PathBuf};

use typed_prompt::__tooling::{Claim, EXTENSIONS, Entry, Refusal, Ruling, claims, files};
use typed_prompt::{Catalog, DynamicPrompt, DynamicTemplate, NoticeKind};

use super::{Judgement, State};
use crate::failure::{Failure, Result};
use crate::report::{Finding, Subject};

/// What `folder` holds, sorted by name. `named` are all the paths that the command was given.
pub fn list(folder: &Path, named: &[PathBuf]) -> Result<Vec<Claim>> {
    let entries = files(folder).map_err(|cause| {
        Failure::usage(
            format!("cannot list the folder {}: {cause}", folder.display()),
            "check its path and permissions",
        )
    })?;
    let is_named = |path: &Path| named.iter().any(|other| other == path);
    Ok(claims(entries, |entry| entry.path().ancestors().take(2).any(is_named)))
}

pub fn unreadable(subject: &Subject, cause: &io::Error) -> Finding {
    let (kind, help) = (NoticeKind::Unreadable.as_str(), "check the file and its permissions");
    Finding::new(subject, kind, format!("cannot read the file: {cause}"), help)
}

pub fn forbidden(subject: &Subject, prompt: &DynamicPrompt) -> Finding {
    let message = format!("`{}` cannot be overridden (`overrides = \"none\"`)", prompt.name());
    Finding::new(
        subject,
        NoticeKind::Forbidden.as_str(),
        message,
        "keep it out of override folders",
    )
}

/// With the template, if it is used.
pub fn judge(claim: &Claim, catalog: &Catalog) -> (Judgement, Option<DynamicTemplate>) {
    let pass_over = |why: &dyn Fn(&Subject) -> Finding| {
        (Judgement { state: State::PassedOver, findings: warn_of_each(claim, why) }, None)
    };
    let (prompt, checked) = match claim.judge(catalog) {
        Ruling::NoSuchPrompt(error) => {
            let (answer, advice) = (&error.diagnostics()[0], "the file is not used; ");
            return pass_over(&|file| Finding::unknown_prompt(file, answer, advice));
        }
        Ruling::WrongExtension => return pass_over(&wrong_extension),
        Ruling::InSubfolder => return pass_over(&in_subfolder),
        Ruling::Overrides(prompt, checked) => (prompt, checked),
    };
    let subject = Subject::file(claim.entries[0].path(), Some(prompt.name()));
    let (state, findings) = match &checked {
        Ok(None) => (State::PassedOver, Vec::new()),
        Ok(Some(template)) => (State::Used, Finding::all(&subject, template.warnings())),
        Err(Refusal::Conflict) => {
            let (kind, message) = (NoticeKind::Conflict.as_str(), claim.conflict(prompt));
            (State::Refused, vec![Finding::new(&subject, kind, message, "keep one")])
        }
        Err(Refusal::Unreadable(cause)) => (State::Refused, vec![unreadable(&subject, cause)]),
        Err(Refusal::Forbidden) => (State::Refused, vec![forbidden(&subject, prompt)]),
        Err(Refusal::Invalid(error)) => {
            (State::Refused, Finding::all(&subject, error.diagnostics()))
        }
    };
    (Judgement { state, findings }, checked.ok().flatten())
}

pub fn warn_of_each(claim: &Claim, why: &dyn Fn(&Subject) -> Finding) -> Vec<Finding> {
    let warning = |entry: &Entry| why(&Subject::file(entry.path(), None)).into_warning();
    claim.entries.iter().map(warning).collect()
}

pub fn in_subfolder(subject: &Subject) -> Finding {
    Finding::new(
        subject,
        NoticeKind::UnknownPrompt.as_str(),
        "the file is not used, because it is in a subfolder",
        "move it up, or give that subfolder too, here and to the application",
    )
}

fn wrong_extension(subject: &Subject) -> Finding {
    let [others @ .., last] = EXTENSIONS;
    Finding::new(
        subject,
        NoticeKind::UnknownPrompt.as_str(),
        "the file is not used, because of its extension",
        format!("end it in .{} or .{last}", others.join(", .")),
    )
}
