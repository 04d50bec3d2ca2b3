//! Lowering statements, and Jinja's scopes.
//!
//! A `for`, `with`, macro or partial has a frame of its own. An `if` has none, so a name that it
//! sets is declared before it, holding whatever the name meant there. A namespace or an import has no
//! value to hold, so a name that an `if` makes one cannot be used after it.

use super::lowering::{Lowering, Special};
use crate::base::source::Span;
use crate::compile::builder::{Binding, Builder, Operand, VariableId};
use crate::runtime::functions;
use crate::syntax::jinja::ast::{Arm, Assignment, Body, Expr, ExprKind, Name, Stmt};
use crate::types::Rule;

pub(crate) fn lower(builder: &mut Builder<'_, '_>) {
    let mut lowering = Lowering::new(builder);
    lowering.builder.progress.expand(lowering.builder.source(0).text.len(), Span::default());
    lowering.template(0);
}

impl<'a> Lowering<'a, '_, '_> {
    pub(super) fn body(&mut self, statements: &[Stmt<'a>]) {
        let first = self.builder.scope.count();
        self.statements(statements);
        self.check_uncalled(statements);
        for variable in first..self.builder.scope.count() {
            // A macro just ends with its branch, as the manual promises.
            if !matches!(self.special_of(variable), None | Some(Special::Macro { .. })) {
                self.unsettled.push((self.builder.scope.name(variable), self.frames.len()));
            }
        }
    }

    /// Hides the names from `first` on, but for those whose frame has ended.
    fn hide_unsettled(&mut self, first: usize) {
        for (name, frames) in self.unsettled.split_off(first) {
            if frames == self.frames.len() {
                self.declare_special(name, Special::Unsettled);
            }
        }
    }

    pub(super) fn statements(&mut self, statements: &[Stmt<'a>]) {
        for statement in statements {
            if self.builder.progress.is_stopped() {
                return;
            }
            let first_unsettled = self.unsettled.len();
            // Each arm is one call, which keeps this recursive frame small.
            match *statement {
                Stmt::Text(_)
                | Stmt::Raw(_)
                | Stmt::Print(_)
                | Stmt::Include { .. }
                | Stmt::Block(_)
                    if self.is_muted => {}
                Stmt::Text(span) => self.text(span),
                Stmt::Raw(span) => self.builder.text(span),
                Stmt::Print(value) => self.print(value),
                Stmt::If { arms, otherwise } => self.branch(arms, otherwise),
                Stmt::For(looping) => self.looping(looping),
                Stmt::With { span, assignments, body } => self.with(span, assignments, body),
                Stmt::Set(assignment) => self.set(assignment),
                Stmt::Macro(definition) => self.define_macro(definition),
                Stmt::Include { name, ignore_missing } => self.include(name, ignore_missing),
                Stmt::Break(span) | Stmt::Continue(span) if !self.in_loop => self.stray_jump(span),
                Stmt::Break(_) => self.builder.break_loop(),
                Stmt::Continue(_) => self.builder.continue_loop(),
                Stmt::Extends(layout) => self.stray_extends(layout.span),
                Stmt::Block(block) => self.block(block.name, 0),
                Stmt::Import { file, alias } => self.import(file, alias),
                Stmt::ImportNames { file, names } => self.import_names(file, names),
            }
            self.hide_unsettled(first_unsettled);
        }
    }

    pub(super) fn check_uncalled(&mut self, statements: &[Stmt<'a>]) {
        for statement in statements {
            if let Stmt::Macro(definition) = statement {
                self.check_if_uncalled(definition);
            }
        }
    }

    fn text(&mut self, span: Span) {
        self.builder.prose(span);
        self.builder.find_foreign_tags(span, None);
    }

    fn with(&mut self, span: Span, assignments: &[Assignment<'a>], body: &[Stmt<'a>]) {
        if self.builder.progress.enter_block(span) {
            self.in_frame(|this| {
                assignments.iter().for_each(|assignment| this.set(assignment));
                this.body(body);
            });
            self.builder.progress.leave_block();
        }
    }

    fn stray_jump(&mut self, span: Span) {
        let message = format!("this `{}` cannot reach a loop", self.builder.sources.text_of(span));
        let help =
            "it cannot leave a `set` or `filter` block, and a loop's `else` is outside that loop";
        self.builder.error(span, message, help);
    }

    fn stray_extends(&mut self, span: Span) {
        let help = "write it once, outside every other tag, in a file that is not imported";
        self.builder.error(span, "`extends` cannot stand here", help);
    }

    fn set(&mut self, assignment: &Assignment<'a>) {
        // `{% set outer = loop %}` keeps a loop within reach of an inner one.
        if let (ExprKind::Name(name), Some(special)) =
            (assignment.target.kind, self.special(&assignment.value))
        {
            return self.declare_special(name, special);
        }
        if let (ExprKind::Name(name), ExprKind::Call(callee, arguments)) =
            (assignment.target.kind, assignment.value.kind)
            && matches!(callee.kind, ExprKind::Name("namespace"))
            && self.special(callee).is_none()
        {
            return self.declare_namespace(name, arguments);
        }
        self.hoist(Vec::from_iter(assignment.value.block()), assignment.target.span);
        let unpacks = matches!(assignment.target.kind, ExprKind::List(_));
        let value = if unpacks { assignment.value.as_tuple() } else { assignment.value };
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
            ExprKind::Field(of, name) => self.set_attribute(of, name, value),
            _ => {}
        }
    }

    pub(super) fn part(&mut self, whole: Binding, at: usize, span: Span) -> Operand {
        let arguments =
            vec![self.builder.read(whole, span), self.builder.integer(at as i128, span)];
        self.builder.call(&functions::INDEX, "unpacking", arguments, span)
    }

    /// Declares, in the current frame, each name that these statements set there.
    pub(super) fn hoist(&mut self, bodies: Vec<Body<'a>>, span: Span) -> Vec<VariableId> {
        let mut variables = Vec::new();
        let (names, searched) = names_set_in(bodies);
        if !self.builder.progress.spend(searched / 8 + names.len(), span) {
            return variables;
        }
        for name in names {
            let special = self.special(&Expr { kind: ExprKind::Name(name), span });
            if let Some(Special::Namespace(_) | Special::Module(_) | Special::Unsettled) = special {
                self.unsettled.push((name, self.frames.len()));
                continue;
            }
            variables.push(self.own_variable(name).unwrap_or_else(|| {
                let exists = self.value_variable(name).is_some() || self.builder.is_field(name);
                let written = Name { text: name, span };
                let before = if exists { self.name(written) } else { self.builder.unset(written) };
                let variable = self.builder.declare_untyped(name, before);
                self.mark(variable, None);
                variable
            }));
        }
        variables.sort_unstable();
        variables.dedup();
        variables
    }

    pub(super) fn branch(&mut self, arms: &[Arm<'a>], otherwise: Body<'a>) {
        let span = arms[0].condition.span;
        if !self.builder.progress.enter_block(span) {
            return;
        }
        let bodies = || Vec::from_iter(arms.iter().map(|arm| arm.body).chain([otherwise]));
        let mut assigned = self.hoist(bodies(), span);
        assigned.extend(self.attributes_set_in(bodies(), span));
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
        self.builder.progress.leave_block();
    }

    fn print(&mut self, value: &Expr<'a>) {
        self.hoist(Vec::from_iter(value.block()), value.span);
        self.with_temporaries(|this| {
            if !matches!(value.kind, ExprKind::Call(callee, given) if this.call_as_statement(callee, given)) {
                let value = this.expr(value);
                this.builder.print(value);
            }
        });
    }

    /// Lowers statements whose output counts wherever they stand, and which are in no loop.
    pub(super) fn apart(&mut self, lower: impl FnOnce(&mut Self)) {
        let outer = (std::mem::take(&mut self.in_loop), std::mem::take(&mut self.is_muted));
        lower(self);
        (self.in_loop, self.is_muted) = outer;
    }

    /// Lowers a macro or a partial in a frame of its own, unless it is already being lowered.
    pub(super) fn inline(
        &mut self,
        name: Name<'a>,
        bytes: usize,
        span: Span,
        lower: impl FnOnce(&mut Self),
    ) {
        let Some(inlining) = self.builder.begin_inlining(name, bytes, span) else { return };
        self.apart(|this| this.in_frame(lower));

        self.builder.end_inlining(inlining);
    }
}

/// Also gives the number of statements that it searched.
fn names_set_in<'a>(mut bodies: Vec<Body<'a>>) -> (Vec<&'a str>, usize) {
    let (mut targets, mut searched) = (Vec::new(), 0);
    while let Some(body) = bodies.pop() {
        searched += body.len();
        for statement in body {
            match *statement {
                // These have a frame of their own.
                Stmt::For(looping) => bodies.push(looping.otherwise),
                Stmt::With { .. } => {}
                _ => {
                    bodies.extend(statement.bodies());
                    statement.add_targets(&mut targets);
                }
            }
        }
    }
    let name = |target| if let ExprKind::Name(name) = target { Some(name) } else { None };
    (targets.into_iter().rev().filter_map(name).collect(), searched)
}
