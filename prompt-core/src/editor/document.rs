//! A text in an editor, and its check.

use std::ops::Range;

use crate::base::diagnostic::{Diagnostic, DiagnosticKind, ValidationError};
use crate::base::limits::Limits;
use crate::compile::{NoPartial, Partials, folders_in};
use crate::interpret::validate::{Embedded, validate_among};
use crate::interpret::validated::Validated;
use crate::types::spec::Spec;

/// The partials of a default, as they are on disk or in an editor.
pub trait Files {
    /// As [`Partials::load`].
    ///
    /// # Errors
    /// If there is none, or it cannot be read.
    fn load(&self, name: &str) -> Result<String, NoPartial>;
    /// As [`Partials::folder`].
    fn folder(&self) -> String;
    /// The names that a template could include.
    fn names(&self) -> Vec<String>;
}

/// A template that is being edited, with the prompt that it is for.
#[derive(Clone, Copy)]
pub struct Document<'d> {
    /// The prompt.
    pub spec: &'d Spec<'d>,
    /// Those of its check.
    pub limits: Limits,
    /// What diagnostics call the body.
    pub label: &'d str,
    /// The text.
    pub text: &'d str,
    /// If the text is a partial: its name, and the body that uses it.
    pub partial_of: Option<(&'d str, &'d str)>,
    /// `None` for an override, which has the partials of its default.
    pub files: Option<&'d dyn Files>,
}

/// A diagnostic, and its place in the document.
pub struct Problem {
    /// `None` if it is about the whole template, or lies in a partial.
    pub range: Option<Range<usize>>,
    /// What is wrong.
    pub diagnostic: Diagnostic,
}

/// Text that replaces a range of the document.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

impl<'d> Document<'d> {
    /// An override.
    pub fn new(spec: &'d Spec<'d>, limits: Limits, text: &'d str) -> Self {
        Self { spec, limits, label: spec.name, text, partial_of: None, files: None }
    }

    pub(super) fn body(&self) -> &'d str {
        self.partial_of.map_or(self.text, |(_, body)| body)
    }

    /// Checks the whole template that the document is, or is a part of.
    ///
    /// # Errors
    /// With every independent mistake in it.
    pub fn check(&self) -> Result<Validated, ValidationError> {
        validate_among(self.spec, self.label, self.body().as_bytes(), self.limits, &mut { *self })
    }

    /// Its errors, or else its warnings. A partial has only those that lie in it.
    pub fn problems(&self) -> Vec<Problem> {
        let mut diagnostics = match self.check() {
            Ok(validated) => validated.warnings().to_vec(),
            Err(error) => error.diagnostics().to_vec(),
        };
        let own = self.partial_of.map(|(name, _)| name);
        // An edit of the default is not measured against its own earlier text.
        let is_relevant = |found: &Diagnostic| {
            self.files.is_none() || found.kind() != DiagnosticKind::WeakenedPrompt
        };
        diagnostics.retain(|found| is_relevant(found) && (own.is_none() || found.partial() == own));
        let is_unused = |found: &&mut Diagnostic| found.kind() == DiagnosticKind::UnusedVariable;
        for found in diagnostics.iter_mut().filter(is_unused).filter(|_| self.files.is_some()) {
            let name = found.message().split('`').nth(1).unwrap_or_default();
            let help = "the build refuses that without `allow_unused`; use the field, or remove it";
            let message = format!("`{name}` is no longer used");
            *found = Diagnostic::__whole(found.kind(), self.label, message, help.to_owned());
        }
        let mut lines = Vec::new();
        if !diagnostics.is_empty() {
            lines.extend(
                [0].into_iter()
                    .chain(memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at + 1)),
            );
        }
        let after = |from: usize, count| {
            self.text[from..].char_indices().nth(count).map_or(self.text.len(), |(at, _)| from + at)
        };
        let problems = diagnostics.into_iter().map(|diagnostic| {
            let line = lines
                .get(diagnostic.line() - 1)
                .filter(|_| diagnostic.length() > 0 && diagnostic.partial() == own);
            let start = line.map(|&line| after(line, diagnostic.column() - 1));
            Problem {
                range: start.map(|start| start..after(start, diagnostic.length())),
                diagnostic,
            }
        });
        problems.collect()
    }

    /// The errors that there would be after `edits`, which are in order and do not overlap.
    pub(super) fn errors_after(&self, edits: &[Edit]) -> Vec<Diagnostic> {
        let mut text = self.text.to_owned();
        for edit in edits.iter().rev() {
            text.replace_range(edit.range.clone(), &edit.text);
        }
        let error = Document { text: &text, ..*self }.check().err();
        error.map_or(Vec::new(), |error| error.diagnostics().to_vec())
    }
}

impl Partials for Document<'_> {
    fn load(&mut self, name: &str) -> Result<String, NoPartial> {
        match (self.partial_of, self.files) {
            (Some((own, _)), _) if own == name => Ok(self.text.to_owned()),
            (_, Some(files)) => files.load(name),
            (_, None) => Embedded(self.spec.partials).load(name),
        }
    }

    fn folder(&self) -> String {
        // A partial knows its own diagnostics by its bare name.
        self.files.filter(|_| self.partial_of.is_none()).map(Files::folder).unwrap_or_default()
    }

    fn folders_above(&self) -> usize {
        match self.files {
            Some(files) => folders_in(&files.folder()),
            None => Embedded(self.spec.partials).folders_above(),
        }
    }
}
