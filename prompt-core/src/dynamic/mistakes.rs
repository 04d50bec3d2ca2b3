//! Mistakes in JSON: data, a schema or a manifest.

use std::fmt;

use serde_json::Value as Json;

use crate::base::diagnostic::{MAX_DIAGNOSTICS, harmless, quoted};
use crate::base::limits::size_in_words;
use crate::base::source::to_unicode;

pub(super) type Result<T> = std::result::Result<T, DataError>;

/// One mistake in JSON data, a JSON Schema or a manifest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataMistake {
    path: String,
    message: String,
    help: String,
}

impl DataMistake {
    /// The same mistake at `rest`, a path that starts from this one's.
    pub(super) fn below(self, rest: &str) -> Self {
        let dot = if rest.is_empty() || rest.starts_with('[') { "" } else { "." };
        Self { path: format!("{}{dot}{rest}", self.path), ..self }
    }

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

/// The path to a value. It becomes text only if there is a mistake to report.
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
    pub const ROOT: Self = Self::at_depth(0);

    pub const fn at_depth(depth: usize) -> Self {
        Self { parent: None, step: Step::Stay, depth }
    }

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
        let path = self.to_string();
        DataMistake { path, message: harmless(message.into()), help: harmless(help.into()) }
    }

    pub fn error(&self, message: impl Into<String>, help: impl Into<String>) -> DataError {
        DataError(vec![self.mistake(message, help)])
    }
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let steps = Vec::from_iter(std::iter::successors(Some(self), |path| path.parent));
        let mut separator = "";
        for place in steps.iter().rev() {
            match place.step {
                Step::Stay => continue,
                Step::Key(key) => write!(f, "{separator}{}", quoted(key))?,
                Step::Index(index) => write!(f, "[{index}]")?,
            }
            separator = ".";
        }
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct Mistakes {
    list: Vec<DataMistake>,
    /// Whether it only notes that there is a mistake, for data that is being tried.
    pub is_silent: bool,
    has_any: bool,
}

impl Mistakes {
    pub fn silent() -> Self {
        Self { is_silent: true, ..Self::default() }
    }

    /// An empty list that is silent if this one is.
    pub fn fresh(&self) -> Self {
        Self { is_silent: self.is_silent, ..Self::default() }
    }

    /// Whether it is worth looking for another.
    pub fn wants_more(&self) -> bool {
        if self.is_silent { !self.has_any } else { self.list.len() < MAX_DIAGNOSTICS }
    }

    pub fn add(&mut self, mistake: impl FnOnce() -> DataMistake) {
        self.has_any = true;
        if self.wants_more() {
            self.list.push(mistake());
        }
    }

    pub fn append(&mut self, other: Self) {
        self.has_any |= other.has_any;
        other.list.into_iter().for_each(|mistake| self.add(|| mistake));
    }

    /// Puts the mistakes that `report` adds before all but the first `start`.
    pub fn insert_at(&mut self, start: usize, report: impl FnOnce(&mut Self)) {
        let end = self.len();
        report(self);
        self.list[start..].rotate_left(end - start);
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn is_empty(&self) -> bool {
        !self.has_any
    }

    pub fn or<T>(self, value: T) -> Result<T> {
        if self.is_empty() { Ok(value) } else { Err(DataError(self.list)) }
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
pub(super) fn parse(what: &str, bytes: &[u8], max_bytes: usize) -> Result<Json> {
    if bytes.len() > max_bytes {
        let message = format!("the {what} is larger than {}", size_in_words(max_bytes));
        return Err(Path::ROOT.error(message, "check that this is the right file"));
    }
    let text = to_unicode(bytes).ok_or_else(|| {
        let message = format!("the {what} is not UTF-8, or UTF-16 with a byte order mark");
        Path::ROOT.error(message, "save the file as UTF-8")
    })?;
    serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|cause| {
        let rule =
            "it must be JSON, without comments or trailing commas, nested less than 128 deep";
        Path::ROOT.error(format!("the {what} cannot be read: {cause}"), rule)
    })
}
