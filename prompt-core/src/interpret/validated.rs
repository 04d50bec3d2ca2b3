//! A body that passed the check, and rendering it.

use std::sync::Arc;

use foldhash::HashMap;

use crate::base::diagnostic::{Diagnostic, DiagnosticKind, Locator, Problem, RenderError};
use crate::base::limits::{Limits, size_in_words};
use crate::base::source::File;
use crate::compile::ir::Program;
use crate::interpret::machine::{self, Overrun};
use crate::runtime::message::Messages;
use crate::runtime::{Exhausted, Layout, Record, Scratch, Value};

/// Nested prompts share one stack, and this many levels of theirs fit 2 MiB in a debug build. It
/// is enough for the 16 that a manifest may nest, at the default [`Limits::nesting`].
const MOST_LEVELS: usize = 2_200;
/// What entering a prompt takes of the stack, in levels.
const LEVELS_OF_A_PROMPT: usize = 8;

/// A body that passed the check. It renders any record with the fields of its prompt.
pub struct Validated {
    pub(super) program: Program,
    pub(super) resolved: Box<[u32]>,
    pub(super) trim: bool,
    pub(super) limits: Limits,
    /// The label of the body, and its length: it starts the program's text.
    pub(super) body: (Box<str>, usize),
    /// The label and text of each partial.
    pub(super) partials: Vec<(Box<str>, Box<str>)>,
    pub(super) warnings: Vec<Diagnostic>,
    pub(super) used: Vec<bool>,
}

impl Validated {
    /// The body, normalized.
    pub fn source(&self) -> &str {
        &self.program.text[..self.body.1]
    }

    /// What is allowed but may not be meant.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// For each field, whether the body uses it.
    pub fn used(&self) -> &[bool] {
        &self.used
    }

    /// The budget for one render.
    #[inline]
    pub fn scratch(&self) -> Scratch {
        Scratch::limited(&self.limits)
    }

    /// Appends the output to `out`.
    ///
    /// # Errors
    /// If a limit is passed. `out` is then as it was.
    pub fn render_into(
        &self,
        data: &dyn Record,
        out: &mut String,
        scratch: &Scratch,
    ) -> Result<(), RenderError> {
        let origin = out.len();
        let mut layout = Layout::new(self.program.structure, self.trim, origin);
        let result = self.run(data, out, &mut layout, scratch);
        match result {
            Ok(()) => layout.finish(out, scratch),
            Err(_) => out.truncate(origin),
        }
        result
    }

    /// The output as messages.
    ///
    /// # Errors
    /// If a limit is passed.
    pub fn messages(&self, data: &dyn Record, scratch: &Scratch) -> Result<Messages, RenderError> {
        let (mut out, mut layout) =
            (String::new(), Layout::for_messages(self.program.structure, self.trim));
        self.run(data, &mut out, &mut layout, scratch)?;
        Ok(layout.into_messages(out, scratch))
    }

    /// Writes the output and leaves `layout` open.
    ///
    /// # Errors
    /// If a limit is passed.
    pub fn run(
        &self,
        data: &dyn Record,
        out: &mut String,
        layout: &mut Layout,
        scratch: &Scratch,
    ) -> Result<(), RenderError> {
        machine::run(&self.program, &self.resolved, data, out, layout, scratch)
            .map_err(|overrun| self.explain(overrun, scratch))
    }

    /// The output as the value of a field of another prompt.
    pub fn nested<'a>(&self, data: &dyn Record, scratch: &'a Scratch) -> Value<'a> {
        let (mut text, outer) = (String::new(), scratch.depth.get());
        scratch.depth.set(outer + self.program.depth + LEVELS_OF_A_PROMPT);
        if scratch.depth.get() > MOST_LEVELS {
            scratch.fail(self.too_deep());
        } else if let Err(error) = self.render_into(data, &mut text, scratch) {
            scratch.fail(error);
        }
        scratch.depth.set(outer);
        scratch.capture(&mut text, 0)
    }

    #[cold]
    fn too_deep(&self) -> RenderError {
        let problem = Problem::whole(
            DiagnosticKind::RenderingFailed,
            format!("this template and those around it nest more than {MOST_LEVELS} levels deep"),
            "flatten the blocks and expressions in the overrides of nested prompts",
        );
        let files = [File { name: "", label: &self.body.0, text: self.source() }];
        RenderError::__new(Locator::new(&files).diagnostic(problem))
    }

    #[cold]
    fn explain(&self, overrun: Overrun, scratch: &Scratch) -> RenderError {
        let partials = self.partials.iter().map(|(label, text)| (&**label, &**text));
        let files = std::iter::once((&*self.body.0, self.source())).chain(partials);
        let files = Vec::from_iter(files.map(|(label, text)| File { name: "", label, text }));
        scratch.failure().unwrap_or_else(|| overrun_error(overrun, &self.limits, &files))
    }
}

/// Whether a compiled prompt, which checks no budget itself, stayed within that of the overrides
/// nested in it.
///
/// # Errors
/// If it did not, with `output` bytes counted.
pub fn check_budget(
    name: &str,
    output: usize,
    limits: &Limits,
    scratch: &Scratch,
) -> Result<(), RenderError> {
    let Some(limit) = scratch.exhausted(output) else { return Ok(()) };
    let files = [File { name: "", label: name, text: "" }];
    Err(scratch
        .failure()
        .unwrap_or_else(|| overrun_error(Overrun { limit, span: None }, limits, &files)))
}

fn overrun_error(
    Overrun { limit, span }: Overrun,
    limits: &Limits,
    files: &[File<'_>],
) -> RenderError {
    let message = match limit {
        Exhausted::Output => format!(
            "the output, with the values made on the way, is larger than {}",
            size_in_words(limits.output_bytes)
        ),
        Exhausted::Steps => format!("rendering takes more than {} steps", limits.steps),
    };
    let help = "look for a loop or a growing text that runs away, or raise the limit in `Limits`";
    let problem =
        Problem { span, ..Problem::whole(DiagnosticKind::RenderingFailed, message, help) };
    RenderError::__new(Locator::new(files).diagnostic(problem))
}

/// Overrides, by the id of their prompt.
#[derive(Default)]
pub struct Replacements(HashMap<u64, Arc<Validated>>);

impl Replacements {
    /// The override of a prompt.
    #[inline]
    pub fn get(&self, id: u64) -> Option<&Validated> {
        self.0.get(&id).map(|validated| &**validated)
    }
}

impl FromIterator<(u64, Arc<Validated>)> for Replacements {
    fn from_iter<I: IntoIterator<Item = (u64, Arc<Validated>)>>(entries: I) -> Self {
        Self(HashMap::from_iter(entries))
    }
}
