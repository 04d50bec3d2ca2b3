//! Operands with control flow or parts of their own: choices, lists and captured text.

use super::control::Outer;
use super::scope::{Binding, VariableId};
use super::{Builder, Capture, Operand};
use crate::base::source::Span;
use crate::compile::ir::{Collect, Expr, Node, Turns};
use crate::types::{Rule, Step, StepId};

impl<'a> Builder<'a, '_> {
    /// An argument that was left out. It passes as any type.
    pub fn omitted(&mut self, span: Span) -> Operand {
        let step = self.constant(Rule::Never);
        let term = self.terms.literal((), false, None, step);
        self.operand(Expr::Absent, term, step, span)
    }

    /// `none`.
    pub fn nil(&mut self, span: Span) -> Operand {
        let step = self.constant(Rule::Nil);
        let term = self.terms.literal((), false, None, step);
        self.operand(Expr::Absent, term, step, span)
    }

    /// Gives the result of a call a type that its signature cannot state.
    pub fn typed(&mut self, value: Operand, step: StepId) -> Operand {
        Operand { step: self.narrow(value.term, step, value.span), ..value }
    }

    /// An inline `if`.
    pub fn choose(
        &mut self,
        condition: Operand,
        then: Operand,
        otherwise: Option<Operand>,
        span: Span,
    ) -> Operand {
        let step = match &otherwise {
            Some(otherwise) => self.derive(Rule::Join, then.step, otherwise.step),
            None => self.derive(Rule::MaybeOmitted, then.step, 0),
        };
        let otherwise = otherwise.unwrap_or_else(|| self.omitted(span));
        let (term, truth) = (self.terms.opaque(step), self.terms.constant_truth(condition.term));
        for (branch, taken_if) in [(&then, true), (&otherwise, false)] {
            if truth != Some(!taken_if) {
                self.usage.flow(term, branch.term);
            }
        }
        self.operand(
            Expr::Choose(Box::new([condition.expr, then.expr, otherwise.expr])),
            term,
            step,
            span,
        )
    }

    /// The type of a tuple, or with [`Rule::Group`] of a group.
    pub fn tuple_type(&mut self, rule: Rule, parts: &[StepId], span: Span) -> StepId {
        let any = self.any_of(parts);
        let first = self.steps.len() as StepId;
        let steps = parts.iter().chain([&any]);
        self.steps.extend(steps.map(|&part| Step::new(Rule::Same, part, 0, "", "")));
        self.check(rule, first, parts.len() as u32, span)
    }

    /// The type that covers all of `parts`.
    fn any_of(&mut self, parts: &[StepId]) -> StepId {
        let any = parts.iter().copied().reduce(|any, part| self.derive(Rule::Join, any, part));
        any.unwrap_or_else(|| self.constant(Rule::Never))
    }

    /// A list literal of tuples of `width` parts each. Each column has a type of its own.
    pub fn table(&mut self, rows: Vec<Operand>, width: usize, span: Span) -> Operand {
        let columns = Vec::from_iter((0..width as u32).map(|at| {
            let cells = rows.iter().map(|row| self.check(Rule::Position, row.step, at, row.span));
            let cells = Vec::from_iter(cells);
            self.any_of(&cells)
        }));
        let row = self.tuple_type(Rule::Tuple, &columns, span);
        let step = self.derive(Rule::Filled, row, 0);
        self.sequence(false, rows.into_iter().map(|row| Operand { step, ..row }).collect(), span)
    }

    /// A list or tuple literal.
    pub fn sequence(&mut self, is_tuple: bool, items: Vec<Operand>, span: Span) -> Operand {
        let parts = Vec::from_iter(items.iter().map(|item| item.step));
        let mut step = if is_tuple {
            self.tuple_type(Rule::Tuple, &parts, span)
        } else {
            let item = self.any_of(&parts);
            self.check(Rule::ListOf, item, 0, span)
        };
        if !items.is_empty() {
            step = self.derive(Rule::Filled, step, 0);
        }
        let term = self.terms.opaque(step);
        items.iter().for_each(|item| self.usage.flow(term, item.term));
        self.operand(
            Expr::List(items.into_iter().map(|item| item.expr).collect()),
            term,
            step,
            span,
        )
    }

    /// Ends a list made from `over`. `outer` and `item` are from [`Builder::open_block`] and
    /// [`Builder::loop_bindings`].
    pub fn collect(
        &mut self,
        over: Operand,
        (outer, item): (Outer, Binding),
        filter: Option<Operand>,
        value: Operand,
    ) -> Operand {
        let cost = self.close_block(outer).cost;
        let mut step = self.check(Rule::ListOf, value.step, 0, over.span);
        if filter.is_none() {
            step = self.derive(Rule::FilledLike, step, over.step);
        }
        let term = self.terms.opaque(step);
        self.usage.flow(term, value.term);
        let turns = Turns { over: over.expr, step: item.step, key: None, item: item.slot };
        let filter = filter.map_or(Expr::Bool(true), |filter| filter.expr);
        let collect = Collect { turns, filter, value: value.expr, cost };
        self.operand(Expr::Collect(Box::new(collect)), term, step, over.span)
    }

    /// How many blocks and expressions are being lowered.
    pub fn depth(&self) -> usize {
        self.block_depth + self.expression_depth
    }

    pub fn is_capturing(&self) -> bool {
        self.capture.is_some()
    }

    /// Starts a block whose output becomes a value.
    pub fn begin_capture(&mut self) -> (Outer, Option<Capture>) {
        let step = self.constant(Rule::Text);
        let capture = Capture { term: self.terms.opaque(step), step };
        (self.open_block(), self.capture.replace(capture))
    }

    pub fn end_capture(
        &mut self,
        (outer, enclosing): (Outer, Option<Capture>),
        span: Span,
    ) -> Operand {
        let block = self.close_block(outer);
        match std::mem::replace(&mut self.capture, enclosing) {
            Some(Capture { term, step }) => self.operand(Expr::Capture(block), term, step, span),
            None => self.invalid(span),
        }
    }

    pub fn variable_count(&self) -> usize {
        self.scope.variables.len()
    }

    /// Declares a name that a later `set` will give its first type.
    pub fn declare_untyped(&mut self, name: &'a str, value: Operand) -> VariableId {
        let binding = self.hold(value);
        let variable = self.declare(name, binding);
        self.scope.variables[variable].first_step = self.constant(Rule::Never);
        variable
    }

    /// Sets a name again. Unlike an assignment, it is then known to hold just that value.
    pub fn reset(&mut self, variable: VariableId, value: Operand) {
        let known = &self.scope.variables[variable];
        let step = Step::new(Rule::Reset, known.first_step, value.step, known.name, "");
        let first_step = self.check_step(step, value.span);
        let known = &mut self.scope.variables[variable];
        known.first_step = first_step;
        known.binding = Binding { term: value.term, step: value.step, ..known.binding };
        let slot = known.binding.slot;
        self.push(Node::Set(slot, value.expr));
    }
}
