//! An override folder, judged as `Overrides::build` judges it, but one file at a time and with the
//! warnings kept.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use typed_prompt::__tooling::FileName;
use typed_prompt::{
    Catalog, DiagnosticKind, DynamicPrompt, DynamicTemplate, Limits, NoticeKind, Overridable,
};

use super::{Judgement, State};
use crate::failure::{Failure, Result};
use crate::input;
use crate::report::{Finding, Subject};
use crate::terminal::visible;

/// The files of a folder that claim one name. More than one is a conflict.
pub struct Claim {
    pub name: String,
    /// Whether they have a template's extension.
    pub is_template: bool,
    /// Sorted, and never empty.
    pub files: Vec<PathBuf>,
}

/// What `folder` holds, sorted by name.
pub fn list(folder: &Path) -> Result<Vec<Claim>> {
    let paths = fs::read_dir(folder)
        .and_then(|listing| listing.map(|file| Ok(file?.path())).collect::<io::Result<Vec<_>>>());
    let mut paths = paths.map_err(|cause| {
        Failure::usage(
            format!("cannot list the folder {}: {cause}", folder.display()),
            "check its path and permissions",
        )
    })?;
    paths.sort();
    let mut claims = BTreeMap::new();
    for path in paths {
        let (name, is_template) = match FileName::of(&input::file_name(&path)) {
            FileName::Template(name) => (name, true),
            FileName::Other(name) if !path.is_dir() => (name, false),
            FileName::Other(_) | FileName::Ignored => continue,
        };
        let key = (name.replace(['_', '-'], "").to_ascii_lowercase(), is_template);
        claims
            .entry(key)
            .or_insert(Claim { name, is_template, files: Vec::new() })
            .files
            .push(path);
    }
    Ok(claims.into_values().collect())
}

/// Reads a file that was found in a folder.
pub fn read(path: &Path, subject: &Subject) -> std::result::Result<Vec<u8>, Box<Finding>> {
    input::read_found_template(path).map_err(|cause| {
        let (kind, help) = (NoticeKind::Unreadable.as_str(), "check the file and its permissions");
        Box::new(Finding::new(subject, kind, format!("cannot read the file: {cause}"), help))
    })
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

impl Claim {
    /// With the template, if it is used.
    pub fn judge(&self, catalog: &Catalog) -> (Judgement, Option<DynamicTemplate>) {
        let prompt = match catalog.get(&self.name) {
            Ok(prompt) if self.is_template => prompt,
            Ok(_) => return (self.pass_over(wrong_extension), None),
            Err(error) => {
                let (answer, advice) = (&error.diagnostics()[0], "the file is not used; ");
                return (
                    self.pass_over(|file| Finding::unknown_prompt(file, answer, advice)),
                    None,
                );
            }
        };
        let (path, others) = (&self.files[0], &self.files[1..]);
        let subject = Subject::file(path, Some(prompt.name()));
        if !others.is_empty() {
            let others = Vec::from_iter(others.iter().map(|other| input::label(other)));
            let message =
                format!("this overrides `{}`, and so does {}", prompt.name(), others.join(" and "));
            let conflict =
                Finding::new(&subject, NoticeKind::Conflict.as_str(), message, "keep one");
            return (Judgement::refused(conflict), None);
        }
        let body = match read(path, &subject) {
            Ok(body) => body,
            Err(finding) => return (Judgement::refused(*finding), None),
        };
        let checked = prompt.validate_as(&visible(&input::label(path)), body, Limits::new());
        let (state, findings) = match &checked {
            Err(error) if error.diagnostics()[0].kind() == DiagnosticKind::EmptyTemplate => {
                (State::Idle, Vec::new())
            }
            _ if prompt.overridable() < Overridable::Operator => {
                (State::Refused, vec![forbidden(&subject, prompt)])
            }
            Ok(template) => (State::Used, Finding::all(&subject, template.warnings())),
            Err(error) => (State::Refused, Finding::all(&subject, error.diagnostics())),
        };
        (Judgement { state, findings }, checked.ok().filter(|_| state == State::Used))
    }

    fn pass_over(&self, why: impl Fn(&Subject) -> Finding) -> Judgement {
        let warning = |path: &PathBuf| why(&Subject::file(path, None)).into_warning();
        Judgement { state: State::Idle, findings: self.files.iter().map(warning).collect() }
    }
}

fn wrong_extension(subject: &Subject) -> Finding {
    Finding::new(
        subject,
        NoticeKind::UnknownPrompt.as_str(),
        "the file is not used, because of its extension",
        "end it in .tmpl, .md, .txt, .j2, .jinja or .jinja2",
    )
}
