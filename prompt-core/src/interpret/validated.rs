//! A body that passed the check, and rendering it.

use crate::base::diagnostic::{Diagnostic, DiagnosticKind, Locator, Problem, RenderError};
use crate::base::limits::{Limits, size_in_words};
use crate::base::source::File;
use crate::compile::ir::Program;
use crate::interpret::machine::{self, Overrun};
use crate::runtime::message::Messages;
use crate::runtime::{Layout, Limit, Piece, Record, Scratch, Structure, Value};
use crate::types::footprint::Footprint;

/// Nested prompts share one stack, and this many levels of theirs fit 2 MiB in a debug build. It
/// is enough for the 16 that a manifest may nest, at the default [`Limits::nesting`].
const MAX_LEVELS: usize = 2_200;
/// What entering a prompt takes of the stack, in levels.
const LEVELS_PER_PROMPT: usize = 8;
const STEPS_PER_PROMPT: usize = 4;

/// A body that passed the check. It renders any record with the fields of its prompt.
pub struct Validated {
    pub(super) program: Program,
    pub(super) resolved: Box<[u32]>,
    pub(super) trim: bool,
    pub(super) limits: Limits,
    /// The label of the body and of each partial, and where it is in the program's text.
    pub(super) files: Vec<(Box<str>, Piece)>,
    pub(super) warnings: Vec<Diagnostic>,
    pub(super) footprint: Footprint,
    /// The size of the body with its partials and macros expanded.
    pub expanded_bytes: usize,
}

impl Validated {
    /// The body, normalized.
    pub fn source(&self) -> &str {
        self.files[0].1.of(&self.program.text)
    }

    /// Which message tags the body has.
    pub fn structure(&self) -> Structure {
        self.program.structure
    }

    /// What is allowed but may not be meant.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// What the body sends to the model.
    pub fn footprint(&self) -> &Footprint {
        &self.footprint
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
        // Spare room in the buffer counts as if the render had allocated it, as far as it can use it.
        scratch.budget.claim((out.capacity() - origin).min(self.limits.output_bytes));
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
        self.laid_out(data, scratch, Layout::into_messages)
    }

    /// What `finish` makes of the output and its messages.
    ///
    /// # Errors
    /// If a limit is passed.
    pub fn laid_out<T>(
        &self,
        data: &dyn Record,
        scratch: &Scratch,
        finish: fn(Layout, String, &Scratch) -> T,
    ) -> Result<T, RenderError> {
        let (mut out, mut layout) =
            (String::new(), Layout::for_messages(self.program.structure, self.trim));
        self.run(data, &mut out, &mut layout, scratch)?;
        let finished = finish(layout, out, scratch);
        check_budget(&self.files[0].0, 0, &self.limits, scratch).map(|()| finished)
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
        machine::run(&self.program, &self.resolved, data, out, layout, scratch, None)
            .map_err(|overrun| explain(*overrun, &self.limits, &self.files(), scratch))
    }

    /// The output as the value of a field of another prompt. An error ends the whole render.
    pub fn nested<'a>(&self, data: &dyn Record, scratch: &'a Scratch) -> Value<'a> {
        let (mut text, depth) = (String::new(), &scratch.nesting.depth);
        scratch.budget.charge(STEPS_PER_PROMPT);
        let outer = depth.replace(depth.get() + self.program.depth + LEVELS_PER_PROMPT);
        let mut layout = Layout::for_nested(self.program.structure, self.trim, scratch);
        let result = match depth.get() {
            ..=MAX_LEVELS => self.run(data, &mut text, &mut layout, scratch),
            _ => Err(self.too_deep()),
        };
        depth.set(outer);
        if let Err(error) = result {
            scratch.nesting.failure.get_or_init(|| error);
            scratch.budget.cancel();
        }
        let value = layout.into_nested(&mut text, scratch);
        scratch.budget.release(text.capacity());
        value
    }

    fn files(&self) -> Vec<File<'_>> {
        let text = &self.program.text;
        self.files.iter().map(|(label, at)| File { name: "", label, text: at.of(text) }).collect()
    }

    #[cold]
    fn too_deep(&self) -> RenderError {
        let problem = Problem::whole(
            DiagnosticKind::RenderingFailed,
            format!("this template and those around it nest more than {MAX_LEVELS} levels deep"),
            "flatten the blocks and expressions in the overrides of nested prompts",
        );
        RenderError::__new(Locator::new(&self.files()).diagnostic(problem))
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
    let Some(limit) = scratch.budget.exceeded(output) else { return Ok(()) };
    let files = [File { name: "", label: name, text: "" }];
    Err(explain(Overrun { limit, span: None }, limits, &files, scratch))
}

/// The error of the nested prompt that ended the render, or else one for `overrun`.
#[cold]
fn explain(
    overrun: Overrun,
    limits: &Limits,
    files: &[File<'_>],
    scratch: &Scratch,
) -> RenderError {
    if let Some(error) = scratch.nesting.failure.get() {
        return error.clone();
    }
    let Overrun { limit, span } = overrun;
    let message = match limit {
        Limit::Output => format!(
            "the output, with the values made on the way, is larger than {}",
            size_in_words(limits.output_bytes)
        ),
        Limit::Steps => format!("rendering takes more than {} steps", limits.steps),
    };
    let help = "look for a loop or a growing text that runs away, or raise the limit in `Limits`";
    let problem =
        Problem { span, ..Problem::whole(DiagnosticKind::RenderingFailed, message, help) };
    RenderError::__new(Locator::new(files).diagnostic(problem))
}
