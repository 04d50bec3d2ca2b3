//! All that can be learned of a template without types.

use bumpalo::Bump;
use foldhash::HashMap;

use crate::base::diagnostic::{
    Diagnostic, DiagnosticKind, Locator, MOST_DIAGNOSTICS, Problem, quoted,
};
use crate::base::limits::Limits;
use crate::base::options::{Options, Syntax};
use crate::base::source::{File, Span};
use crate::compile::builder::Builder;
pub use crate::compile::builder::{Idle, NoPartial, Partials};
use crate::compile::ir::Program;
use crate::types::shape::Field;
use crate::types::{Step, StepId};

/// Holds what an [`Analysis`] borrows.
pub struct Arena(pub(crate) Bump);

impl Default for Arena {
    /// With room for a usual template.
    fn default() -> Self {
        Self(Bump::with_capacity(24 << 10))
    }
}

/// A template to analyze.
pub struct Input<'a> {
    /// The body, already [decoded](crate::base::source::decode).
    pub body: File<'a>,
    /// How to read it.
    pub options: Options,
    /// The bounds on its size and depth.
    pub limits: Limits,
    /// The prompt's own fields. Their shapes are not read.
    pub fields: &'a [Field<'a>],
}

/// A template, lowered. It may run if it has no problems and its steps pass.
pub struct Analysis<'a> {
    /// The code.
    pub program: Program,
    /// The typing steps.
    pub steps: &'a [Step<'a>],
    /// The body, and then the partials that it uses.
    pub files: Vec<File<'a>>,
    /// For each field, whether it is used.
    pub used: Vec<bool>,
    /// The fields that are unused or missing.
    pub idle: Vec<Idle>,
    /// The size of the body with its partials and macros expanded.
    pub expanded_bytes: usize,
    pub(crate) sites: &'a [Site],
    pub(crate) problems: Vec<Problem>,
}

/// A place at which a step that can fail is applied.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub span: Span,
    pub via: Option<Span>,
    pub step: StepId,
}

/// Parses and lowers a template.
pub fn analyze<'a>(
    arena: &'a Arena,
    input: &Input<'a>,
    partials: &mut dyn Partials,
) -> Analysis<'a> {
    let mut builder = Builder::new(&arena.0, input, partials);
    if input.body.text.trim_start().is_empty() {
        let help = "write the prompt's text";
        builder.report(Problem::whole(
            DiagnosticKind::EmptyTemplate,
            "the template is blank",
            help,
        ));
    } else {
        match input.options.syntax {
            Syntax::Angle | Syntax::Go => crate::compile::go::lower(&mut builder),
            #[cfg(feature = "jinja")]
Syntax::Jinja => crate::compile::jinja::lower(&mut builder),
#[cfg(not(feature = "jinja"))]
Syntax::Jinja => builder.report(Problem::whole(
                DiagnosticKind::SyntaxError,
                "this template is Jinja, but the `jinja` feature of typed-prompt is off",
                "add `features = [\"jinja\"]` to the dependency, or use `syntax = \"angle\"` or `\"go\"`",
            )),
        }
    }
    builder.finish()
}

impl Analysis<'_> {
    /// The errors that need no types.
    pub fn syntax_errors(&self) -> Vec<Diagnostic> {
        self.locate(self.problems.clone())
    }

    /// The error for a `required` field that does not reach the output.
    pub fn missing_error(&self, idle: &Idle) -> Option<Diagnostic> {
        self.locate(Vec::from_iter(idle.missing.clone())).pop()
    }

    /// Each place at which a type error could be reported, for [`report`](crate::types::report).
    pub fn packed_sites(&self) -> Vec<u8> {
        let (mut locator, mut packed) = (Locator::new(&self.files), Vec::new());
        for Site { span, via, step } in self.reportable_sites(|_| true) {
            pack_site(&mut packed, step, &self.quote(span), &locator.place(span, via).excerpt);
        }
        packed
    }

    /// The sites of the `wanted` steps in the order of the text, each once, and no more of them
    /// than could be reported.
    pub(crate) fn reportable_sites(&self, wanted: impl Fn(StepId) -> bool) -> Vec<Site> {
        let mut sites = Vec::from_iter(self.sites.iter().copied().filter(|site| wanted(site.step)));
        sites.sort_by_key(|site| (site.span, site.step));
        sites.dedup_by_key(|site| (site.span, site.step));
        let mut counts = HashMap::<StepId, usize>::default();
        sites.retain(|site| {
            let count = counts.entry(site.step).or_default();
            *count += 1;
            *count <= MOST_DIAGNOSTICS
        });
        sites
    }

    pub(crate) fn quote(&self, span: Span) -> String {
        quoted(self.files[span.file as usize].text.get(span.range()).unwrap_or(""))
    }

    pub(crate) fn locate(&self, mut problems: Vec<Problem>) -> Vec<Diagnostic> {
        if problems.is_empty() {
            return Vec::new();
        }
        problems.sort_by_key(|problem| (problem.span.is_none(), problem.span));
        problems.dedup_by(|a, b| a.span == b.span && a.message == b.message);
        problems.truncate(MOST_DIAGNOSTICS);
        let mut locator = Locator::new(&self.files);
        problems.into_iter().map(|problem| locator.diagnostic(problem)).collect()
    }
}

/// Adds a place at which `step` is applied to the `sites` of `report`, with the text there and
/// its excerpt. They are packed because only a failed build reads them, and one literal costs every
/// other build much less than an expression for each.
fn pack_site(sites: &mut Vec<u8>, step: StepId, text: &str, excerpt: &str) {
    sites.extend(step.to_le_bytes());
    for part in [text, excerpt] {
        sites.extend((part.len() as u32).to_le_bytes());
        sites.extend(part.as_bytes());
    }
}
