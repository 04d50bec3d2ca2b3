//! One thing that is wrong with one override.

use std::path::Path;

use serde::Serialize;
use typed_prompt::{Diagnostic, Layer, NoticeKind};
use typed_prompt_store::Row;

use super::{Entry, github};
use crate::input;
use crate::terminal::{BOLD, ERROR, WARNING, visible};

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    #[default]
    Error,
    Warning,
}

/// What a change of manifest does to an override.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Broken,
    AlreadyBroken,
    Outdated,
}

/// Which override it is: a file, or a stored row.
#[derive(Clone, Default, Serialize)]
pub struct Subject {
    file: Option<String>,
    user: Option<String>,
    prompt: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shared: Option<Shared>,
}

/// A draft or a published text.
#[derive(Clone, Serialize)]
struct Shared {
    /// `None` for everyone.
    team: Option<String>,
    revision: u64,
    /// 0 for a draft.
    percent: u8,
}

impl Subject {
    pub fn file(path: &Path, prompt: Option<&str>) -> Self {
        Self {
            file: Some(input::label(path)),
            prompt: prompt.map(str::to_owned),
            ..Self::default()
        }
    }

    pub fn row(row: &Row) -> Self {
        let shared = (row.layer() != Layer::User).then(|| Shared {
            team: row.team().map(str::to_owned),
            revision: row.revision(),
            percent: row.percent().unwrap_or(0),
        });
        let user = shared.is_none().then(|| row.user().to_owned());
        Self { file: None, user, prompt: Some(row.prompt().to_owned()), shared }
    }

    /// How a message about a row begins.
    fn lead(&self) -> String {
        let prompt = self.prompt.as_deref().unwrap_or_default();
        let Some(Shared { team, revision, percent }) = &self.shared else {
            let user = self.user.as_ref();
            return user
                .map_or(String::new(), |user| format!("user `{user}`, prompt `{prompt}`: "));
        };
        let whose = team.as_ref().map_or("everyone".to_owned(), |team| format!("team `{team}`"));
        let state =
            if *percent == 0 { "a draft".to_owned() } else { format!("published to {percent}%") };
        format!("{whose}, prompt `{prompt}`, revision {revision} ({state}): ")
    }
}

/// Its fields are the keys of `--format json`.
#[derive(Default, Serialize)]
pub struct Finding {
    pub severity: Severity,
    #[serde(skip_serializing_if = "Option::is_none")]
    verdict: Option<Verdict>,
    kind: &'static str,
    #[serde(flatten)]
    subject: Subject,
    partial: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
    length: Option<usize>,
    message: String,
    help: String,
    /// The library's lines under the message: place, excerpt and help.
    #[serde(skip)]
    excerpt: Option<String>,
}

impl Finding {
    /// An error about the override as a whole.
    pub fn new(
        subject: &Subject,
        kind: &'static str,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        let (subject, message, help) = (subject.clone(), message.into(), help.into());
        Self { kind, subject, message, help, ..Self::default() }
    }

    /// A name that is no prompt's, from the catalog's answer.
    pub fn unknown_prompt(subject: &Subject, answer: &Diagnostic, advice: &str) -> Self {
        let help = format!("{advice}{}", answer.help().unwrap_or_default());
        Self::new(subject, NoticeKind::UnknownPrompt.as_str(), answer.message(), help)
    }

    pub fn all(subject: &Subject, diagnostics: &[Diagnostic]) -> Vec<Self> {
        diagnostics.iter().map(|diagnostic| Self::of(subject, diagnostic)).collect()
    }

    fn of(subject: &Subject, diagnostic: &Diagnostic) -> Self {
        let (kind, message) = (diagnostic.kind(), diagnostic.message());
        let shown = diagnostic.for_compiler();
        Self {
            severity: if kind.__is_warning() { Severity::Warning } else { Severity::Error },
            partial: diagnostic.partial().map(str::to_owned),
            line: Some(diagnostic.line()),
            column: Some(diagnostic.column()),
            length: Some(diagnostic.length()),
            excerpt: shown.strip_prefix(message).map(|rest| rest.trim_matches('\n').to_owned()),
            ..Self::new(subject, kind.as_str(), message, diagnostic.help().unwrap_or_default())
        }
    }

    pub fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    pub fn into_error(self) -> Self {
        Self { severity: Severity::Error, ..self }
    }

    /// In a diff, only what the change breaks is an error.
    pub fn with_verdict(self, verdict: Verdict) -> Self {
        let severity = if verdict == Verdict::Broken { Severity::Error } else { Severity::Warning };
        Self { severity, verdict: Some(verdict), ..self }
    }

    fn level(&self) -> &'static str {
        match self.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
        }
    }

    /// The message, after the verdict and, for a row, whose it is.
    fn headline(&self) -> String {
        let verdict = match self.verdict {
            Some(Verdict::Broken) => "broken by this change: ",
            Some(Verdict::AlreadyBroken) => "already broken: ",
            Some(Verdict::Outdated) => "outdated: ",
            None => "",
        };
        format!("{verdict}{}{}", self.subject.lead(), self.message)
    }
}

impl Entry for Finding {
    fn human(&self) -> String {
        let style = if self.severity == Severity::Error { ERROR } else { WARNING };
        let (level, headline) = (self.level(), visible(&self.headline()));
        let mut lines = vec![format!("{style}{level}{style:#}{BOLD}: {headline}{BOLD:#}")];
        if let Some(excerpt) = &self.excerpt {
            lines.extend(excerpt.split('\n').map(visible));
        } else {
            lines.extend(self.subject.file.iter().map(|file| format!("  --> {}", visible(file))));
            lines.push(format!("   = help: {}", visible(&self.help)));
        }
        lines.join("\n") + "\n\n"
    }

    fn github(&self) -> String {
        let (mut properties, mut headline) = (Vec::new(), self.headline());
        if let Some(file) = &self.subject.file {
            properties.push(("file", file.strip_prefix("./").unwrap_or(file).to_owned()));
        }
        if let (Some(line), Some(column), Some(length)) = (self.line, self.column, self.length) {
            match (&self.subject.file, &self.partial) {
                (Some(_), None) => {
                    let last = column + length.saturating_sub(1);
                    let place = [("line", line), ("col", column), ("endColumn", last)];
                    properties.extend(place.map(|(key, number)| (key, number.to_string())));
                }
                // The line is not one of a file in the repository.
                (_, Some(partial)) => headline += &format!(" (line {line} of {partial})"),
                (None, None) => headline += &format!(" (line {line}, column {column})"),
            }
        }
        properties.push(("title", self.kind.to_owned()));
        github::annotation(self.level(), &properties, &[&headline, &format!("help: {}", self.help)])
    }
}
