//! What every front end builds with: the IR, the typing steps and the facts that guards prove.
//!
//! Nothing here knows a type, since the derive cannot see nested ones. Each expression becomes an
//! [`Operand`]: its code, the step that will give its type, and a [term](terms) that identifies
//! its value for guards and for `required`.

#[cfg(feature = "jinja")]
mod composites;
mod control;
mod expressions;
mod foreign;
mod guards;
mod partials;
mod scope;
mod steps;
mod terms;
mod usage;

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;

pub use partials::{NoPartial, Partials};
pub(crate) use scope::Binding;
pub use usage::Idle;
#[cfg(feature = "jinja")]
pub(crate) use {scope::VariableId, terms::TermId as ValueId};

use crate::base::diagnostic::{MOST_DIAGNOSTICS, Problem};
use crate::base::limits::Limits;
use crate::base::names::fold;
use crate::base::options::{Options, Syntax};
use crate::base::source::{File, Span};
use crate::compile::analysis::{Analysis, Input, Site};
use crate::compile::ir::{Access, Block, Expr, Node, Piece, Print, PrintedField, Program, Slot};
use crate::runtime::{Structure, Style};
use crate::types::shape::Field;
use crate::types::{Rule, Step, StepId};
use terms::{TermId, Terms};

const ROOT_STEP: StepId = 0;

/// A lowered expression.
pub(crate) struct Operand {
    pub expr: Expr,
    pub term: TermId,
    pub step: StepId,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(crate) struct Capture {
    term: TermId,
    step: StepId,
}

pub(crate) struct Builder<'a, 'p> {
    pub arena: &'a Bump,
    pub options: Options,
    pub limits: Limits,
    pub fields: &'a [Field<'a>],
    pub files: Vec<File<'a>>,
    /// Becomes [`Program::text`].
    pool: String,
    /// Where each partial starts in the pool.
    partial_starts: Vec<u32>,
    printed_fields: Vec<PrintedField>,
    /// Whether the code being lowered can run at all.
    reachable: bool,
    partials: &'p mut dyn Partials,
    problems: Vec<Problem>,
    steps: BumpVec<'a, Step<'a>>,
    step_ids: steps::StepIds<'a>,
    sites: BumpVec<'a, Site>,
    terms: Terms<'a>,
    facts: guards::Facts,
    scope: scope::Scope<'a>,
    usage: usage::Usage,
    lookalikes: Vec<foreign::Lookalike<'a>>,
    block: Block,
    structure: Structure,
    /// The text that printing goes into, inside a capture.
    capture: Option<Capture>,
    /// The tag in the body through which the current partial or macro was reached.
    via: Option<Span>,
    block_depth: usize,
    expression_depth: usize,
    deepest: usize,
    expanded_bytes: usize,
    work: usize,
    operations: usize,
    /// A limit was passed, so the rest of the template is skipped.
    stopped: bool,
}

impl<'a, 'p> Builder<'a, 'p> {
    pub fn new(arena: &'a Bump, input: &Input<'a>, partials: &'p mut dyn Partials) -> Self {
        let mut builder = Self {
            arena,
            options: input.options,
            limits: input.limits,
            fields: input.fields,
            files: vec![input.body],
            pool: input.body.text.to_owned(),
            partial_starts: Vec::new(),
            printed_fields: Vec::with_capacity(16),
            reachable: true,
            partials,
            problems: Vec::new(),
            steps: BumpVec::with_capacity_in(48, arena),
            step_ids: steps::StepIds::new(arena),
            sites: BumpVec::with_capacity_in(64, arena),
            terms: Terms::new(arena),
            facts: guards::Facts::default(),
            scope: scope::Scope::new(),
            usage: usage::Usage::new(input.fields),
            lookalikes: Vec::new(),
            block: Block::default(),
            structure: Structure::Plain,
            capture: None,
            via: None,
            block_depth: 0,
            expression_depth: 0,
            deepest: 0,
            expanded_bytes: 0,
            work: 0,
            operations: 0,
            stopped: false,
        };
        builder.constant(Rule::Root);
        builder
    }

    pub fn finish(mut self) -> Analysis<'a> {
        self.report_lookalikes();
        let (used, idle) = self.review_usage();
        let style = if self.options.syntax == Syntax::Jinja { Style::Jinja } else { Style::Go };
        let (body, slots, structure) = (self.block, self.scope.most_slots, self.structure);
        let (text, fields, operations) = (self.pool, self.printed_fields, self.operations);
        Analysis {
            program: Program {
                body,
                text,
                partial_starts: self.partial_starts,
                fields,
                slots,
                operations,
                depth: self.deepest,
                structure,
                style,
            },
            steps: self.steps.into_bump_slice(),
            files: self.files,
            used,
            idle,
            sites: self.sites.into_bump_slice(),
            problems: self.problems,
        }
    }

    pub fn report(&mut self, problem: Problem) {
        if self.stopped {
            return;
        }
        self.problems.push(Problem { via: self.via, ..problem });
        self.stopped = self.problems.len() >= MOST_DIAGNOSTICS;
    }

    /// Reports a passed limit and gives up on the rest.
    pub fn stop(&mut self, problem: Problem) {
        self.report(problem);
        self.stopped = true;
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped
    }

    /// Counts work that can grow faster than the body does, and tells whether to go on.
    pub fn spend(&mut self, work: usize, span: Span) -> bool {
        self.work += work;
        if self.work > 2 * self.limits.body_bytes.max(1 << 16) {
            let help = "use fewer variables and conditions together";
            self.stop(Problem::limit(span, "the template is too complex to check", help));
        }
        !self.stopped
    }

    pub fn text_of(&self, span: Span) -> &'a str {
        self.files[span.file as usize].text.get(span.range()).unwrap_or("")
    }

    /// The name [folded](fold) for matching.
    pub fn key_of(&self, name: &'a str) -> &'a str {
        if name.bytes().fold(true, |is_plain, byte| is_plain & (byte < 128) & (byte != b'_')) {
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

    /// Equal steps are one step, which keeps const evaluation short.
    fn intern(&mut self, step: Step<'a>) -> StepId {
        let next = self.steps.len() as StepId;
        let id = self.step_ids.id_of(&step, &self.steps, next);
        if id == next {
            self.steps.push(step);
        }
        id
    }

    /// Applies a rule that takes nothing.
    pub fn constant(&mut self, rule: Rule) -> StepId {
        self.derive(rule, 0, 0)
    }

    /// Applies a rule that cannot fail.
    pub fn derive(&mut self, rule: Rule, a: StepId, b: u32) -> StepId {
        self.intern(Step::new(rule, a, b, "", ""))
    }

    /// Applies a rule that can fail; `span` is where the error would be.
    pub fn check(&mut self, rule: Rule, a: StepId, b: u32, span: Span) -> StepId {
        self.check_step(Step::new(rule, a, b, "", ""), span)
    }

    fn check_step(&mut self, step: Step<'a>, span: Span) -> StepId {
        let step = self.intern(step);
        self.sites.push(Site { span, via: self.via, step });
        step
    }

    fn count_operation(&mut self) {
        self.block.cost += 1;
        self.operations += 1;
    }

    pub fn push(&mut self, node: Node) {
        self.count_operation();
        self.block.nodes.push((std::mem::take(&mut self.block.tail), node));
    }

    /// The template's own text at `span`.
    pub fn text(&mut self, span: Span) {
        if self.text_of(span).is_empty() {
            return;
        }
        if self.block.tail.is_empty() {
            self.count_operation();
        } else {
            self.push(Node::Gap);
        }
        self.block.tail = self.piece_at(span);
    }

    fn piece_at(&self, span: Span) -> Piece {
        let partial = (span.file as usize).checked_sub(1);
        let base = partial.map_or(0, |partial| self.partial_starts[partial]);
        Piece { start: base + span.start, end: base + span.end }
    }

    /// Adds text that is no part of the body to the pool.
    fn pooled(&mut self, text: &str) -> Piece {
        let start = self.pool.len() as u32;
        self.pool.push_str(text);
        Piece { start, end: self.pool.len() as u32 }
    }

    pub fn print(&mut self, value: Operand) {
        let printed = self.check(Rule::Print, value.step, 0, value.span);
        self.reaches_output(value.term);
        if let Some(capture) = self.capture {
            self.capture =
                Some(Capture { step: self.derive(Rule::Append, capture.step, printed), ..capture });
        }
        let (captured, span) = (self.capture.is_some(), value.span);
        match value.expr {
            Expr::SlotField(slot, access) if !captured => self.print_field(slot, access, span),
            value => self.push(Node::Print(Print { value, captured, span })),
        }
    }

    fn print_field(&mut self, slot: Slot, access: Access, span: Span) {
        let (before, next) = (std::mem::take(&mut self.block.tail), self.printed_fields.len());
        self.printed_fields.push(PrintedField { before, access, index: 0, span });
        match self.block.nodes.last_mut() {
            Some((_, Node::Fields(of, run))) if *of == slot && run.end == next => {
                run.end += 1;
                self.count_operation();
            }
            _ => self.push(Node::Fields(slot, next..next + 1)),
        }
    }

    pub fn role(&mut self, role: Operand) {
        self.check(Rule::Role, role.step, 0, role.span);
        self.reaches_output(role.term);
        self.structure = Structure::Roles;
        self.push(Node::Role(role.expr));
    }

    pub fn section(&mut self, separator: Option<Operand>) {
        let separator = separator.map_or(Expr::Absent, |separator| {
            self.expect(&separator, crate::types::class::TEXT, "section");
            self.reaches_output(separator.term);
            separator.expr
        });
        self.structure = self.structure.max(Structure::Sections);
        self.push(Node::Section(separator));
    }

    fn reaches_output(&mut self, term: TermId) {
        if self.reachable {
            self.usage.flow(self.capture.map_or(terms::OUTPUT, |capture| capture.term), term);
        }
    }

    /// Goes one expression deeper, unless that passes the limit. Pair it with
    /// [`Builder::leave_expression`] if it succeeds.
    pub fn enter_expression(&mut self, span: Span) -> bool {
        if self.expression_depth >= self.limits.nesting {
            self.stop(Problem::too_deep(span, "expressions", self.limits.nesting));
        }
        self.expression_depth += usize::from(!self.stopped);
        self.deepest = self.deepest.max(self.block_depth + self.expression_depth);
        !self.stopped
    }

    pub fn leave_expression(&mut self) {
        self.expression_depth -= 1;
    }

    /// As [`Builder::enter_expression`], for blocks.
    pub fn enter_block(&mut self, span: Span) -> bool {
        if self.block_depth >= self.limits.nesting {
            self.stop(Problem::too_deep(span, "blocks", self.limits.nesting));
        }
        self.block_depth += usize::from(!self.stopped);
        self.deepest = self.deepest.max(self.block_depth + self.expression_depth);
        !self.stopped
    }

    pub fn leave_block(&mut self) {
        self.block_depth -= 1;
    }
}
