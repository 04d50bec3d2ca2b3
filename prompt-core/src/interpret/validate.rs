//! Checking a body at run time, and rendering it.

use std::sync::Arc;

use foldhash::HashMap;

use crate::base::diagnostic::{
    Diagnostic, DiagnosticKind, Locator, MOST_DIAGNOSTICS, Problem, RenderError, ValidationError,
};
use crate::base::limits::{Limits, size_in_words};
use crate::base::names::nearest;
use crate::base::source::{File, decode};
use crate::compile::analysis::{Analysis, Arena, Input, NoPartial, Partials, analyze};
use crate::compile::ir::Program;
use crate::interpret::machine::{self, Overrun};
use crate::runtime::message::Messages;
use crate::runtime::{Exhausted, Layout, Record, Scratch, Value};
use crate::types::spec::Spec;
use crate::types::{Finding, Row, infer, spelled};

/// Nested prompts share one stack, and this many levels of theirs fit 2 MiB in a debug build. It
/// is enough for the 16 that a manifest may nest, at the default [`Limits::nesting`].
const MOST_LEVELS: usize = 2_200;
/// What entering a prompt takes of the stack, in levels.
const LEVELS_OF_A_PROMPT: usize = 8;

/// A body that passed the check. It renders any record with the fields of its [`Spec`].
pub struct Validated {
    program: Program,
    resolved: Box<[u32]>,
    trim: bool,
    limits: Limits,
    /// The label of the body, and its length: it starts the program's text.
    body: (Box<str>, usize),
    /// The label and text of each partial.
    partials: Vec<(Box<str>, Box<str>)>,
    warnings: Vec<Diagnostic>,
    used: Vec<bool>,
}

/// Checks `body` against a prompt. Diagnostics call it `label`.
///
/// # Errors
/// With every independent mistake in it.
pub fn validate(
    spec: &Spec<'_>,
    label: &str,
    body: &[u8],
    limits: Limits,
) -> Result<Validated, ValidationError> {
    let text =
        decode(label, body, &limits).map_err(|cause| ValidationError::__new(vec![*cause]))?;
    let arena = Arena::default();
    let fields = spec.root.get().fields;
    let input = Input {
        body: File { name: "", label, text: &text },
        options: spec.options,
        limits,
        fields,
    };
    let mut analysis = analyze(&arena, &input, &mut Embedded(spec.partials));

    let rows = arena.0.alloc_slice_fill_copy(analysis.steps.len(), Row::BLANK);
    let mut problems = std::mem::take(&mut analysis.problems);
    if !infer(analysis.steps, spec.root, rows) {
        problems.extend(type_errors(&analysis, rows, spec));
    }
    let is_clean = problems.is_empty();
    let idle = analysis.idle.iter().filter(|idle| is_clean || !idle.may_be_echo);
    problems.extend(idle.filter_map(|idle| idle.missing.clone()));
    if !problems.is_empty() {
        return Err(ValidationError::__new(analysis.locate(problems)));
    }
    for field in &mut analysis.program.fields {
        field.index = rows[field.access.step as usize].resolved;
    }
    Ok(Validated {
        resolved: rows.iter().map(|row| row.resolved).collect(),
        trim: spec.options.trim,
        limits,
        body: (label.into(), text.len()),
        partials: Vec::from_iter(
            analysis.files[1..].iter().map(|file| (file.label.into(), file.text.into())),
        ),
        warnings: analysis.locate(dropped_fields(&analysis, spec)),
        program: analysis.program,
        used: analysis.used,
    })
}

fn type_errors<'s>(analysis: &Analysis<'s>, rows: &[Row<'s>], spec: &Spec<'_>) -> Vec<Problem> {
    let sites = analysis.reportable_sites(|step| rows[step as usize].is_faulty());
    let problems = sites.into_iter().take(MOST_DIAGNOSTICS).filter_map(|site| {
        let (step, row) = (&analysis.steps[site.step as usize], &rows[site.step as usize]);
        let text = &analysis.quote(site.span);
        let found = Finding { step, row, rows, text, syntax: spec.options.syntax }.explain()?;
        let problem = Problem::whole(found.kind, found.message(), found.help());
        Some(Problem { span: Some(site.span), via: site.via, ..problem })
    });
    problems.collect()
}

fn dropped_fields(analysis: &Analysis<'_>, spec: &Spec<'_>) -> Vec<Problem> {
    let dropped = analysis.idle.iter().filter(|idle| spec.used.get(idle.field) == Some(&true));
    let warnings = dropped.map(|idle| {
        let name = spelled(spec.root.get().fields[idle.field].name, spec.options.syntax);
        Problem::whole(
            DiagnosticKind::UnusedVariable,
            format!("the default template uses `{name}`, and this one does not"),
            "the model will not see it; if you mean that, there is nothing to do",
        )
    });
    warnings.collect()
}

/// An override may use the partials of its default, and never reads a file.
struct Embedded<'s>(&'s [(&'s str, &'s str)]);

impl Partials for Embedded<'_> {
    fn load(&mut self, name: &str) -> Result<String, NoPartial> {
        if let Some((_, text)) = self.0.iter().find(|partial| partial.0 == name) {
            return Ok((*text).to_owned());
        }
        let names = Vec::from_iter(self.0.iter().map(|partial| partial.0));
        let rule = "an override can use only the partials of its default template";
        let help = match nearest(name, names.iter().copied()) {
            Some(near) => format!("did you mean `{near}`?"),
            None if names.is_empty() => format!("{rule}, which has none"),
            None => format!("{rule}: `{}`", names.join("`, `")),
        };
        Err(NoPartial::Missing { help })
    }
}

impl Validated {
    /// The body, normalized.
    pub fn source(&self) -> &str {
        &self.program.text[..self.body.1]
    }

    /// Which message tags the template has.
    pub fn structure(&self) -> crate::runtime::Structure {
        self.program.structure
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
