//! All that can be learned of a template without types.

use bumpalo::Bump;
use foldhash::HashMap;

use super::ir::Program;
use crate::base::diagnostic::{
    Diagnostic, DiagnosticKind, Locator, MAX_DIAGNOSTICS, Problem, quoted, visible,
};
use crate::base::limits::Limits;
use crate::base::names::{continues_name, fold, likeness};
use crate::base::options::Options;
use crate::base::source::{File, Span};
use crate::syntax::translate::MAX_FIX_BYTES;
use crate::types::footprint::Footprint;
use crate::types::shape::Field;
use crate::types::{Rule, Step, StepId};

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
    /// Whether the application has functions. Which they are is left to the check.
    pub has_functions: bool,
}

/// A template, lowered. It may run if it has no problems and its steps pass.
pub struct Analysis<'a> {
    /// The code.
    pub program: Program,
    /// The typing steps.
    pub steps: Vec<Step<'a>>,
    /// The body, and then the partials that it uses.
    pub files: Vec<File<'a>>,
    /// What it sends to the model.
    pub footprint: Footprint,
    /// The fields that are unused or missing.
    pub unused: Vec<UnusedField>,
    pub(crate) fields: &'a [Field<'a>],
    /// The size of the body with its partials and macros expanded.
    pub expanded_bytes: usize,
    pub(crate) sites: Vec<Site>,
    pub(crate) problems: Vec<Problem>,
    pub(crate) warnings: Vec<Problem>,
}

/// A place at which a step that can fail is applied.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub span: Span,
    pub via: Option<Span>,
    pub step: StepId,
}

/// A field that the template does not use, or a `required` one that does not reach the output.
pub struct UnusedField {
    /// The field's index.
    pub field: usize,
    /// Set if the field is `required`.
    pub(crate) missing: Option<Problem>,
}

impl Analysis<'_> {
    /// The errors that need no types.
    pub fn syntax_errors(&self) -> Vec<Diagnostic> {
        self.locate(self.problems.clone())
    }

    /// The error for a `required` field that does not reach the output.
    pub fn missing_error(&self, unused: &UnusedField) -> Option<Diagnostic> {
        self.locate(Vec::from_iter(unused.missing.clone())).pop()
    }

    /// The warning about text that seems meant to read an unused field, such as `{name}`.
    pub fn text_meant_for(&self, unused: &UnusedField) -> Option<String> {
        let is_field = |word: &str| fold(word).eq(self.fields[unused.field].key.chars());
        let warning = self.warnings.iter().find(|warning| {
            let text = warning.span.map(|span| self.quote(span)).unwrap_or_default();
            warning.kind == DiagnosticKind::SuspiciousText
                && text.split(|c| !continues_name(c)).any(is_field)
        })?;
        Some(format!("{}: {}", warning.message, warning.help))
    }

    /// For each unused field, whether a misspelled name may be the cause. Its error should then
    /// wait until that is mended.
    pub fn may_be_misspelled(&self) -> Vec<bool> {
        const MAX_COMPARISONS: usize = 20_000;
        let is_own = |step: &Step<'_>| self.fields.iter().any(|field| field.key == step.key);
        let reads = self.steps.iter().filter(|step| matches!(step.rule, Rule::Field | Rule::Name));
        let strays = reads.filter(|step| step.a != 0 || !is_own(step));
        let strays = Vec::from_iter(strays.take(MAX_COMPARISONS / self.unused.len().max(20)));
        let is_near = |key| strays.iter().any(|step| likeness(step.key, key).is_some());
        self.unused.iter().map(|unused| is_near(self.fields[unused.field].key)).collect()
    }

    /// The `places` of [`Verdict::of`](crate::types::Verdict::of).
    pub fn own_places(&self) -> Vec<u8> {
        let place = |step: &Step<'_>| {
            let mut fields = self.fields.iter().take(u8::MAX.into());
            let is_own = step.a == 0 && matches!(step.rule, Rule::Field | Rule::Name);
            is_own.then(|| fields.position(|field| field.key == step.key)).flatten()
        };
        self.steps.iter().map(|step| place(step).unwrap_or(0) as u8).collect()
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
            *count <= MAX_DIAGNOSTICS
        });
        sites
    }

    /// The text at `span`. A help may build a fix of it, so only a very long one is cut short.
    pub(crate) fn quote(&self, span: Span) -> String {
        let text = self.files[span.file as usize].text.get(span.range()).unwrap_or("");
        if text.len() <= MAX_FIX_BYTES { text.chars().map(visible).collect() } else { quoted(text) }
    }

    pub(crate) fn locate(&self, mut problems: Vec<Problem>) -> Vec<Diagnostic> {
        if problems.is_empty() {
            return Vec::new();
        }
        problems.sort_by_key(|problem| (problem.span.is_none(), problem.span));
        problems.dedup_by(|a, b| a.span == b.span && a.message == b.message);
        problems.truncate(MAX_DIAGNOSTICS);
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
