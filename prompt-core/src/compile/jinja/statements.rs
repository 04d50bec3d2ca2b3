//! Lowering statements, and Jinja's scopes.
//!
//! A `for`, `with`, macro or partial has a frame of its own. An `if` has none, so a name that it
//! sets is declared before it, holding whatever the name meant there.

use foldhash::{HashMap, HashSet};

use super::expressions::as_tuple;
use super::lists::Guard;
use super::loops::LoopState;
use crate::base::diagnostic::{Problem, quoted};
use crate::base::source::Span;
use crate::compile::builder::{Binding, Builder, Operand, ValueId, VariableId};
use crate::compile::ir::Node;
use crate::runtime::functions;
use crate::syntax::jinja::ast::{Arm, Assignment, Expr, ExprKind, Macro, Name, Stmt};
use crate::syntax::jinja::parse::parse;
use crate::types::Rule;

/// What a name can mean besides a value.
#[derive(Clone, Copy)]
pub(super) enum Special<'a> {
    Macro { definition: &'a Macro<'a>, frame: usize },
    Loop(LoopState),
}

pub(super) struct Lowering<'a, 'b, 'p> {
    pub builder: &'b mut Builder<'a, 'p>,
    /// The first variable of each open frame.
    pub frames: Vec<VariableId>,
    /// By variable.
    specials: Vec<Option<Special<'a>>>,
    /// The macros and partials that are being inlined, by the span of their names.
    pub active: Vec<Span>,
    pub called: HashSet<Span>,
    /// What `selectattr` proved of every item of a list.
    pub item_guards: HashMap<ValueId, &'a [Guard<'a>]>,
    /// Whether `break` has a loop to leave.
    pub in_loop: bool,
    partials: HashMap<u32, &'a [Stmt<'a>]>,
}

pub(crate) fn lower(builder: &mut Builder<'_, '_>) {
    let body = parse(builder, 0);
    builder.expand(builder.files[0].text.len(), Span::default());
    let mut lowering = Lowering {
        builder,
        frames: vec![0],
        specials: Vec::new(),
        active: Vec::new(),
        called: HashSet::default(),
        item_guards: HashMap::default(),
        in_loop: false,
        partials: HashMap::default(),
    };
    lowering.body(body);
}

impl<'a> Lowering<'a, '_, '_> {
    pub(super) fn body(&mut self, statements: &[Stmt<'a>]) {
        for statement in statements {
            if self.builder.is_stopped() {
                return;
            }
            match *statement {
                Stmt::If { arms, otherwise } => self.branch(arms, otherwise),
                Stmt::For(looping) => self.looping(looping),
                Stmt::Print(value) => self.print(value),
                _ => self.statement(statement),
            }
        }
        for statement in statements {
            if let Stmt::Macro(definition) = statement {
                self.check_if_uncalled(definition);
            }
        }
    }

    fn statement(&mut self, statement: &Stmt<'a>) {
        match *statement {
            Stmt::Text(span) => self.builder.prose(span, None),
            Stmt::Raw(span) => self.builder.text(span),
            Stmt::With { span, assignments, body } if self.builder.enter_block(span) => {
                self.in_frame(|this| {
                    assignments.iter().for_each(|assignment| this.set(assignment));
                    this.body(body);
                });
                self.builder.leave_block();
            }
            Stmt::Set(assignment) => self.set(assignment),
            Stmt::Macro(definition) => {
                self.declare_special(definition.name.text, Special::Macro { definition, frame: self.frames.len() - 1 });
            }
            Stmt::Include { name, ignore_missing } if !ignore_missing || self.builder.has_partial(name.text, name.span) => self.include(name),
            Stmt::Break(span) | Stmt::Continue(span) if !self.in_loop => self.builder.report(Problem::syntax(
                span,
                format!("this `{}` cannot reach a loop", self.builder.text_of(span)),
                "it cannot leave a `set` or `filter` block, and a loop's `else` is outside that loop",
            )),
            Stmt::Break(_) => self.builder.jump(Node::Break),
            Stmt::Continue(_) => self.builder.jump(Node::Continue),
            _ => {}
        }
    }

    pub(super) fn in_frame<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.frames.push(self.builder.variable_count());
        let lowered = self.with_temporaries(lower);
        self.frames.pop();
        lowered
    }

    /// Frees the slots that `lower` takes, so that their number follows depth and not length.
    pub(super) fn with_temporaries<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.builder.mark_scope();
        let lowered = lower(self);
        self.builder.end_scope(scope);
        lowered
    }

    fn mark(&mut self, variable: VariableId, special: Option<Special<'a>>) {
        self.specials.resize(self.specials.len().max(variable + 1), None);
        self.specials[variable] = special;
    }

    pub(super) fn declare(&mut self, name: &'a str, binding: Binding) {
        let variable = self.builder.declare(name, binding);
        self.mark(variable, None);
    }

    pub(super) fn declare_special(&mut self, name: &'a str, special: Special<'a>) {
        let variable = self.builder.declare(name, Binding::ROOT);
        self.mark(variable, Some(special));
    }

    /// What `expr` names, if it is a macro or a loop.
    pub(super) fn special(&self, expr: &Expr<'a>) -> Option<Special<'a>> {
        let ExprKind::Name(name) = expr.kind else { return None };
        self.specials[self.builder.find_variable(name)?]
    }

    fn value_variable(&self, name: &str) -> Option<VariableId> {
        self.builder.find_variable(name).filter(|&variable| self.specials[variable].is_none())
    }

    fn own_variable(&self, name: &str) -> Option<VariableId> {
        self.value_variable(name)
            .filter(|variable| self.frames.last().is_some_and(|first| variable >= first))
    }

    fn set(&mut self, assignment: &Assignment<'a>) {
        // `{% set outer = loop %}` keeps a loop within reach of an inner one.
        if let (ExprKind::Name(name), Some(special)) =
            (assignment.target.kind, self.special(&assignment.value))
        {
            return self.declare_special(name, special);
        }
        self.hoist(block_of(&assignment.value), assignment.target.span);
        let unpacks = matches!(assignment.target.kind, ExprKind::List(_));
        let value = if unpacks { as_tuple(&assignment.value) } else { assignment.value };
        let value = self.with_temporaries(|this| this.expr(&value));
        self.bind(&assignment.target, value);
    }

    /// Gives `value` to a name, or unpacks it into several, in the current frame.
    pub(super) fn bind(&mut self, target: &Expr<'a>, mut value: Operand) {
        match target.kind {
            ExprKind::Name(name) => match self.own_variable(name) {
                Some(variable) => self.builder.reset(variable, value),
                None => {
                    let binding = self.builder.hold(value);
                    self.declare(name, binding);
                }
            },
            ExprKind::List(targets) => {
                value.step =
                    self.builder.check(Rule::Unpack, value.step, targets.len() as u32, value.span);
                let whole = self.builder.hold(value);
                for (at, target) in targets.iter().enumerate() {
                    let part = self.part(whole, at, target.span);
                    self.bind(target, part);
                }
            }
            _ => {}
        }
    }

    pub(super) fn part(&mut self, whole: Binding, at: usize, span: Span) -> Operand {
        let arguments =
            vec![self.builder.read(whole, span), self.builder.integer(at as i128, span)];
        self.builder.call(&functions::INDEX, "unpacking", arguments, span)
    }

    /// Declares, in the current frame, each name that these statements set there.
    pub(super) fn hoist<'s>(
        &mut self,
        bodies: impl IntoIterator<Item = &'s [Stmt<'a>]>,
        span: Span,
    ) -> Vec<VariableId>
    where
        'a: 's,
    {
        let mut variables = Vec::new();
        for name in names_set_in(Vec::from_iter(bodies)) {
            variables.push(self.own_variable(name).unwrap_or_else(|| {
                let exists = self.value_variable(name).is_some()
                    || self.builder.root_field(self.builder.key_of(name)).is_some();
                let mut before = if exists {
                    self.name(Name { text: name, span })
                } else {
                    self.builder.omitted(span)
                };
                if !exists {
                    before = self.builder.opaque(before.expr, before.step, span);
                    before.step = self.builder.derive(Rule::MaybeUnset, before.step, 0);
                }
                let variable = self.builder.declare_untyped(name, before);
                self.mark(variable, None);
                variable
            }));
        }
        variables.sort_unstable();
        variables.dedup();
        variables
    }

    pub(super) fn branch(&mut self, arms: &[Arm<'a>], otherwise: &[Stmt<'a>]) {
        let span = arms[0].condition.span;
        if !self.builder.enter_block(span) {
            return;
        }
        let assigned = self.hoist(arms.iter().map(|arm| arm.body).chain([otherwise]), span);
        let mut branches = self.builder.begin_branches(assigned, span);
        for arm in arms {
            let condition = self.with_temporaries(|this| this.expr(&arm.condition));
            let outer = self.builder.open_arm(&mut branches, &condition);
            self.body(arm.body);
            self.builder.close_arm(&mut branches, outer, condition);
        }
        let outer = self.builder.open_block();
        self.body(otherwise);
        self.builder.end_branches(branches, outer);
        self.builder.leave_block();
    }

    fn print(&mut self, value: &Expr<'a>) {
        self.hoist(block_of(value), value.span);
        self.with_temporaries(|this| {
            if !this.call_as_statement(value) {
                let value = this.expr(value);
                this.builder.print(value);
            }
        });
    }

    fn include(&mut self, name: Name<'a>) {
        let Some(file) = self.builder.load_partial(name.text, name.span, None) else { return };
        let body = *self.partials.entry(file).or_insert_with(|| parse(self.builder, file));
        let identity = Name { span: Span::new(file, 0, 0), ..name };
        self.inline(identity, self.builder.files[file as usize].text.len(), name.span, |this| {
            this.body(body)
        });
    }

    /// Lowers a macro or a partial in a frame of its own, unless it is already being lowered.
    pub(super) fn inline(
        &mut self,
        name: Name<'a>,
        bytes: usize,
        span: Span,
        lower: impl FnOnce(&mut Self),
    ) {
        if self.active.contains(&name.span) {
            let message = format!(
                "`{}` uses itself; recursive macros and templates are not supported",
                quoted(name.text)
            );
            let help = "write out the levels that you need, or flatten the data in Rust";
            return self.builder.report(Problem::syntax(span, message, help));
        }
        let Some(inlining) = self.builder.begin_inlining(bytes, span) else { return };
        self.active.push(name.span);
        let in_loop = std::mem::take(&mut self.in_loop);
        self.in_frame(lower);
        self.in_loop = in_loop;
        self.active.pop();
        self.builder.end_inlining(inlining);
    }
}

/// The body of a `set` or `filter` block, under its filters.
fn block_of<'a>(mut value: &Expr<'a>) -> Option<&'a [Stmt<'a>]> {
    while let ExprKind::Filter(subject, _) = value.kind {
        value = subject;
    }
    if let ExprKind::Block(body) = value.kind { Some(body) } else { None }
}

fn names_set_in<'a>(mut bodies: Vec<&[Stmt<'a>]>) -> Vec<&'a str> {
    let (mut names, mut targets) = (Vec::new(), Vec::new());
    while let Some(body) = bodies.pop() {
        for statement in body {
            match *statement {
                Stmt::Set(assignment) => {
                    targets.push(&assignment.target);
                    bodies.extend(block_of(&assignment.value));
                }
                Stmt::Print(value) => bodies.extend(block_of(value)),
                Stmt::If { arms, otherwise } => {
                    bodies.extend(arms.iter().map(|arm| arm.body).chain([otherwise]))
                }
                Stmt::For(looping) => bodies.push(looping.otherwise),
                _ => {}
            }
        }
    }
    while let Some(target) = targets.pop() {
        match target.kind {
            ExprKind::Name(name) => names.push(name),
            ExprKind::List(parts) => targets.extend(parts),
            _ => {}
        }
    }
    names
}
