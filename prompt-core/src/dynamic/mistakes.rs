//! Mistakes in JSON: data, a schema or a manifest.

use std::fmt;

use serde_json::Value as Json;

use crate::base::diagnostic::{MAX_DIAGNOSTICS, harmless, quoted};
use crate::base::limits::size_in_words;
use crate::base::source::to_unicode;

/// One mistake in JSON data, a JSON Schema or a manifest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataMistake {
    path: String,
    message: String,
    help: String,
}

impl DataMistake {
    /// Where it is, such as `tasks[2].title`; empty for the whole document.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// How to fix it.
    pub fn help(&self) -> &str {
        &self.help
    }
}

impl fmt::Display for DataMistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.path.is_empty() { "" } else { ": " };
        write!(f, "error: {}{separator}{}\n   = help: {}", self.path, self.message, self.help)
    }
}

/// Why JSON data, a JSON Schema or a manifest was refused.
#[derive(Clone, PartialEq, Eq)]
pub struct DataError(pub(super) Vec<DataMistake>);

impl DataError {
    /// The mistakes, up to 100. Never empty.
    pub fn mistakes(&self) -> &[DataMistake] {
        &self.0
    }
}

impl fmt::Display for DataError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.0.iter().map(ToString::to_string)).join("\n\n"))
    }
}

impl fmt::Debug for DataError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for DataError {}

/// The way to a value. It becomes text only if there is a mistake to report.
#[derive(Clone, Copy)]
pub(super) struct Path<'p> {
    parent: Option<&'p Path<'p>>,
    step: Step<'p>,
    pub depth: usize,
}

#[derive(Clone, Copy)]
enum Step<'p> {
    Stay,
    Key(&'p str),
    Index(usize),
}

impl<'p> Path<'p> {
    pub const ROOT: Self = Self { parent: None, step: Step::Stay, depth: 0 };

    fn then(&'p self, step: Step<'p>) -> Self {
        Self { parent: Some(self), step, depth: self.depth + 1 }
    }

    pub fn key(&'p self, key: &'p str) -> Self {
        self.then(Step::Key(key))
    }

    pub fn index(&'p self, index: usize) -> Self {
        self.then(Step::Index(index))
    }

    /// The same place, one level of recursion deeper.
    pub fn deeper(&'p self) -> Self {
        self.then(Step::Stay)
    }

    pub fn mistake(&self, message: impl Into<String>, help: impl Into<String>) -> DataMistake {
        let steps = Vec::from_iter(std::iter::successors(Some(self), |path| path.parent));
        let mut path = String::new();
        for place in steps.iter().rev() {
            match place.step {
                Step::Stay => {}
                Step::Key(key) => {
                    path += &format!("{}{}", if path.is_empty() { "" } else { "." }, quoted(key))
                }
                Step::Index(index) => path += &format!("[{index}]"),
            }
        }
        DataMistake { path, message: harmless(message.into()), help: harmless(help.into()) }
    }

    pub fn error(&self, message: impl Into<String>, help: impl Into<String>) -> DataError {
        DataError(vec![self.mistake(message, help)])
    }
}

#[derive(Default)]
pub(super) struct Mistakes(Vec<DataMistake>);

impl Mistakes {
    pub fn add(&mut self, mistake: impl FnOnce() -> DataMistake) {
        if self.0.len() < MAX_DIAGNOSTICS {
            self.0.push(mistake());
        }
    }

    pub fn or<T>(self, value: T) -> Result<T, DataError> {
        if self.0.is_empty() { Ok(value) } else { Err(DataError(self.0)) }
    }
}

/// A JSON value as a message names it.
pub(super) fn in_words(value: &Json) -> String {
    match value {
        Json::Array(_) => "a list".to_owned(),
        Json::Object(_) => "an object".to_owned(),
        Json::String(text) => format!("the text \"{}\"", quoted(text)),
        scalar => format!("`{scalar}`"),
    }
}

/// Parses a file as editors save it. serde_json refuses nesting of 128 or more.
pub(super) fn parse(what: &str, bytes: &[u8], most_bytes: usize) -> Result<Json, DataError> {
    if bytes.len() > most_bytes {
        let message = format!("the {what} is larger than {}", size_in_words(most_bytes));
        return Err(Path::ROOT.error(message, "check that this is the right file"));
    }
    let text = to_unicode(bytes).ok_or_else(|| {
        let message = format!("the {what} is not UTF-8, or UTF-16 with a byte order mark");
        Path::ROOT.error(message, "save the file as UTF-8")
    })?;
    serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|cause| {
        let rule =
            "it must be JSON, without comments or trailing commas, nested less than 128 deep";
        let help = why_not_json(&text, &cause).unwrap_or(rule);
        Path::ROOT.error(format!("the {what} cannot be read: {cause}"), help)
    })
}

/// The fix for a file that did not parse, if it has a fault that the parser's message would hide.
pub fn why_not_json(text: &str, cause: &serde_json::Error) -> Option<&'static str> {
    let text = text.trim_start_matches('\u{feff}');
    let line = text.lines().nth(cause.line().saturating_sub(1)).unwrap_or_default();
    let fault = line.get(cause.column().saturating_sub(1)..).unwrap_or_default();
    let lines = || text.lines().map(str::trim_start);
    let has_line = |start: &str| lines().any(|line| line.starts_with(start));
    Some(if lines().all(str::is_empty) {
        "the file is empty; check that it is the right one, and that it was saved"
    } else if has_line("<<<<<<< ") {
        "it has the markers of a merge conflict; resolve that, or write the file again"
    } else if has_line("```") {
        "remove the lines of the Markdown code fence (```) around it"
    } else if has_line("//") || has_line("/*") || has_line("#") {
        "JSON has no comments; remove them"
    } else if fault.starts_with("NaN") || fault.starts_with("Infinity") {
        "JSON has no NaN or Infinity; write a finite number, or null"
    } else if fault.starts_with(['“', '”', '\'']) {
        "JSON takes straight double quotes only"
    } else if fault.starts_with('\u{a0}') {
        "replace the no-break space there with a plain one"
    } else {
        return None;
    })
}
