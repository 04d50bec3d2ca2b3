//! The builder's parts, and adding steps.

use bumpalo::Bump;

use super::code::Code;
use super::coverage::Coverage;
use super::facts::Facts;
use super::progress::Progress;
use super::prose::Prose;
use super::scope::Scope;
use super::sources::Sources;
use super::steps::{Steps, UNCHECKED};
use super::terms::{TermId, Terms};
use super::usage::Usage;
use crate::base::diagnostic::Problem;
use crate::base::names::fold;
use crate::base::options::{Options, Syntax};
use crate::base::source::Span;
use crate::compile::analysis::{Input, Site};
use crate::compile::partials::Partials;
use crate::compile::probe::Sighting;
use crate::types::shape::{Field, Spread};
use crate::types::{Rule, Step, StepId};

pub(crate) struct Builder<'a, 'p> {
    pub arena: &'a Bump,
    pub options: Options,
    /// The prompt's own fields.
    pub fields: &'a [Field<'a>],
    pub has_functions: bool,
    pub sources: Sources<'a, 'p>,
    pub progress: Progress,
    pub scope: Scope<'a>,
    pub facts: Facts<'a>,
    pub code: Code,
    /// The partials, definitions and macros that are being inlined, by the span of their names.
    pub inlined: Vec<Span>,
    pub(super) steps: Steps<'a>,
    pub(super) terms: Terms<'a>,
    pub(super) usage: Usage,
    pub(super) coverage: Coverage,
    pub(super) prose: Prose<'a>,
    /// The first operand without a type in code that is kept. It is an error if nothing else is.
    pub(super) unchecked: Option<Span>,
    /// Whether operands keep their steps, as [`Expr::Audited`](crate::compile::ir::Expr::Audited).
    pub is_audited: bool,
    /// Present if the text has an editor's probe.
    pub sightings: Option<Vec<Sighting<'a>>>,
}

impl<'a, 'p> Builder<'a, 'p> {
    pub fn new(arena: &'a Bump, input: &Input<'a>, partials: &'p mut dyn Partials) -> Self {
        // A guess, for lists that grow with the body. In the arena they would keep each outgrown
        // copy, and the largest checks would pass 256 MiB.
        let tags = (input.body.text.len() / 32).clamp(16, 64);
        Self {
            arena,
            options: input.options,
            fields: input.fields,
            has_functions: input.has_functions,
            sources: Sources::new(input.body, partials),
            progress: Progress::new(input.limits),
            scope: Scope::default(),
            facts: Facts::default(),
            code: Code::new(),
            inlined: Vec::new(),
            steps: Steps::new(tags),
            terms: Terms::new(tags),
            usage: Usage::new(input.fields),
            coverage: Coverage::new(input.fields),
            prose: Prose::new(arena),
            unchecked: None,
            is_audited: false,
            sightings: None,
        }
    }

    pub fn report(&mut self, problem: Problem) {
        self.progress.report(problem);
    }

    /// Reports a [syntax error](Problem::syntax).
    pub fn error(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.report(Problem::syntax(span, message, help));
    }

    /// The name [folded](fold) for matching.
    pub fn key_of(&self, name: &'a str) -> &'a str {
        if name.bytes().all(|byte| byte.is_ascii() && byte != b'_') {
            let key = self.arena.alloc_str(name);
            key.make_ascii_lowercase();
            return key;
        }
        bumpalo::collections::String::from_iter_in(fold(name), self.arena).into_bump_str()
    }

    /// The index of the prompt's own field with this folded name.
    pub fn root_field(&self, key: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.key == key)
    }

    /// Whether a name, as a template writes it, is one of the prompt's own fields.
    pub fn is_field(&self, name: &'a str) -> bool {
        self.root_field(self.key_of(name)).is_some()
    }

    /// The prompt's own fields whose fields read as its own.
    pub(super) fn flattened_fields(&self) -> impl Iterator<Item = usize> + use<'a> {
        let fields = self.fields;
        (0..fields.len()).filter(move |&at| fields[at].spread == Spread::Flatten)
    }

    /// The tag that prints a field.
    pub fn tag_for(&self, path: &str) -> String {
        let (open, close) = self.options.syntax.delimiters();
        match self.options.syntax {
            Syntax::Jinja => format!("{open} {path} {close}"),
            Syntax::Angle | Syntax::Go => format!("{open}.{path}{close}"),
        }
    }

    /// A new value, in which those of `sources` can show.
    pub fn made_from(&mut self, step: StepId, sources: impl IntoIterator<Item = TermId>) -> TermId {
        let term = self.terms.opaque(step);
        sources.into_iter().for_each(|source| self.usage.flow(term, source));
        term
    }

    /// Applies a rule that takes nothing.
    pub fn constant(&mut self, rule: Rule) -> StepId {
        self.derive(rule, 0, 0)
    }

    pub fn literal_step(&mut self, text: &'a str) -> StepId {
        self.steps.intern(Step::new(Rule::Literal, 0, 0, text, ""))
    }

    /// Applies a rule that cannot fail.
    pub fn derive(&mut self, rule: Rule, a: StepId, b: u32) -> StepId {
        self.steps.intern(Step::new(rule, a, b, "", ""))
    }

    /// Applies a rule that can fail; `span` is where the error would be.
    pub fn check(&mut self, rule: Rule, a: StepId, b: u32, span: Span) -> StepId {
        self.check_step(Step::new(rule, a, b, "", ""), span)
    }

    #[inline]
    pub fn check_step(&mut self, step: Step<'a>, span: Span) -> StepId {
        let step = self.steps.intern(step);
        if step != UNCHECKED {
            self.steps.sites.push(Site { span, via: self.progress.via, step });
        }
        step
    }
}
