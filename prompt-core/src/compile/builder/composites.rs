//! Operands with control flow or parts of their own: choices, lists and captured text.

use super::code::Capture;
use super::control::Outer;
use super::coverage::Shown;
use super::operand::{Binding, Operand};
use super::state::Builder;
use super::steps::UNCHECKED;
use crate::base::source::{Name, Span};
use crate::compile::ir::{Collect, Expr, Turns};
use crate::runtime::functions;
use crate::types::{Rule, Step, StepId};

/// The block and the capture around the one that is open.
type Capturing = (Outer, Option<Capture>);

impl<'a> Builder<'a, '_> {
    /// No value: `none` with [`Rule::Nil`], or with [`Rule::Never`] an argument that was left out,
    /// which passes as any type.
    pub fn nothing(&mut self, rule: Rule, span: Span) -> Operand {
        let step = self.constant(rule);
        let term = self.terms.literal((), false, None, step);
        self.operand(Expr::Absent, term, step, span)
    }

    /// Gives the result of a call a more exact type than its signature states.
    pub fn typed(&mut self, value: Operand, step: StepId) -> Operand {
        self.terms.retype(value.term, step);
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
        let otherwise = otherwise.unwrap_or_else(|| self.nothing(Rule::Never, span));
        let (term, truth) = (self.terms.opaque(step), self.terms.constant_truth(condition.term));
        let mut shown = Shown::ALL;
        for (branch, taken_if) in [(&then, true), (&otherwise, false)] {
            if truth != Some(!taken_if) {
                self.usage.flow(term, branch.term);
                let excused = self.coverage.excused(&self.terms, condition.term, taken_if);
                shown = shown & (self.coverage.of(branch.term) | excused);
            }
        }
        self.coverage.set(term, |_| shown);
        let parts = Box::new([condition.expr, then.expr, otherwise.expr]);
        self.operand(Expr::Choose(parts), term, step, span)
    }

    /// The type of a tuple, a group or a dict, as `rule` says. Only a dict has `keys`.
    pub fn tuple(&mut self, rule: Rule, parts: &[StepId], keys: &[&'a str], span: Span) -> StepId {
        let any = self.any_of(parts);
        if any == UNCHECKED {
            return UNCHECKED;
        }
        let first = self.steps.list.len() as StepId;
        for (at, &part) in parts.iter().chain([&any]).enumerate() {
            self.steps.push(Step::new(Rule::Same, part, 0, keys.get(at).unwrap_or(&""), ""));
        }
        self.check(rule, first, parts.len() as u32, span)
    }

    /// The type that covers all of `parts`.
    pub fn any_of(&mut self, parts: &[StepId]) -> StepId {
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
        let row = self.tuple(Rule::Tuple, &columns, &[], span);
        let step = self.derive(Rule::Filled, row, 0);
        self.sequence(false, rows.into_iter().map(|row| Operand { step, ..row }).collect(), span)
    }

    /// A list or tuple literal.
    pub fn sequence(&mut self, is_tuple: bool, items: Vec<Operand>, span: Span) -> Operand {
        let parts = Vec::from_iter(items.iter().map(|item| item.step));
        let mut step = if is_tuple {
            self.tuple(Rule::Tuple, &parts, &[], span)
        } else {
            let item = self.any_of(&parts);
            self.check(Rule::ListOf, item, 0, span)
        };
        if !items.is_empty() {
            step = self.derive(Rule::Filled, step, 0);
        }
        let term = self.made_from(step, items.iter().map(|item| item.term));
        let items = items.into_iter().map(|item| item.expr).collect();
        self.operand(Expr::List(items), term, step, span)
    }

    /// A dict literal, whose keys are distinct and sorted.
    pub fn dict(&mut self, entries: Vec<(Name<'a>, Operand)>, span: Span) -> Operand {
        /// A larger one is a table, whose values share one type.
        const MAX_KNOWN_KEYS: usize = 256;
        let (keys, parts): (Vec<_>, Vec<_>) =
            entries.iter().map(|(key, value)| (key.text, value.step)).unzip();
        let mut step = if (1..=MAX_KNOWN_KEYS).contains(&keys.len()) {
            self.tuple(Rule::Dict, &parts, &keys, span)
        } else {
            let any = self.any_of(&parts);
            self.check(Rule::MapOf, any, 0, span)
        };
        if !keys.is_empty() {
            step = self.derive(Rule::Filled, step, 0);
        }
        let mut arguments = Vec::with_capacity(2 * keys.len());
        for (key, value) in entries {
            arguments.extend([self.string(key.text, key.span), value]);
        }
        self.call_as(step, &functions::DICT, "dict", arguments, span)
    }

    /// The first value if `is_first` is true and else the second, where the types decide that.
    pub fn either(&mut self, is_first: Expr, [a, b]: [Operand; 2], step: StepId) -> Operand {
        let term = self.made_from(step, [a.term, b.term]);
        self.operand(Expr::Choose(Box::new([is_first, a.expr, b.expr])), term, step, a.span)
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
        let term = self.made_from(step, [value.term]);
        self.coverage.set(term, |coverage| coverage.of(value.term).part());
        let turns = Turns { over: over.expr, step: item.step, key: None, item: item.slot };
        let filter = filter.map_or(Expr::Bool(true), |filter| filter.expr);
        let collect = Collect { turns, filter, value: value.expr, cost };
        self.operand(Expr::Collect(Box::new(collect)), term, step, over.span)
    }

    /// Starts a block whose output becomes a value.
    pub fn begin_capture(&mut self) -> Capturing {
        let step = self.constant(Rule::Text);
        let capture = Capture { term: self.terms.opaque(step), step };
        let outer = self.open_block();
        self.coverage.path = Shown::default();
        (outer, self.code.capture.replace(capture))
    }

    pub fn end_capture(&mut self, (outer, enclosing): Capturing, span: Span) -> Operand {
        let (shown, block) = (self.coverage.path.as_text(), self.close_block(outer));
        let Some(Capture { term, step }) = std::mem::replace(&mut self.code.capture, enclosing)
        else {
            return self.invalid(span);
        };
        self.coverage.set(term, |_| shown);
        self.operand(Expr::Capture(block), term, step, span)
    }
}
