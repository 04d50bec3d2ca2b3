//! Building operands.

use super::operand::Operand;
use super::state::Builder;
use super::steps::UNCHECKED;
use super::terms::{Form, ROOT, TermId};
use crate::base::diagnostic::Problem;
use crate::base::options::Syntax;
use crate::base::source::{Name, Span};
use crate::compile::ir::{Access, Audited, Expr};
use crate::runtime::functions::{Function, Keeps, Proof, Returns};
use crate::types::class::{ABSENT, Classes};
use crate::types::shape::Field;
use crate::types::{Rule, Step, StepId};

/// An `and` or `or` of one or more operands. `lower` lowers each knowing how the earlier ones went.
pub(crate) fn chain<'a, 'p, Lowering: AsMut<Builder<'a, 'p>>, T>(
    lowering: &mut Lowering,
    is_and: bool,
    parts: impl IntoIterator<Item = T>,
    span: Span,
    mut lower: impl FnMut(&mut Lowering, T) -> Operand,
) -> Operand {
    let (facts, mut operands) = (lowering.as_mut().facts.mark(), Vec::new());
    for part in parts {
        if let Some(earlier) = operands.last() {
            lowering.as_mut().assume(earlier, is_and);
        }
        operands.push(lower(lowering, part));
    }
    lowering.as_mut().facts.forget(facts);
    lowering.as_mut().end_chain(is_and, operands, span)
}

/// An operand's code and term stay in memory until the check ends, so this bounds that memory too.
const OPERAND_WORK: usize = 2;

impl<'a> Builder<'a, '_> {
    /// Every operand is made here, so that each is counted and gets what guards proved of it.
    #[inline]
    pub(super) fn operand(
        &mut self,
        expr: Expr,
        term: TermId,
        step: StepId,
        span: Span,
    ) -> Operand {
        self.code.count_operation();
        let step = if term == ROOT { step } else { self.narrow(term, step, span) };
        let work = OPERAND_WORK + std::mem::take(&mut self.steps.uncounted_work);
        self.progress.spend(work, span);
        if step == UNCHECKED && !self.code.is_discarded {
            self.unchecked.get_or_insert(span);
        }
        self.audited(Operand { expr, term, step, span })
    }

    /// In an audit, makes the value be held against its type. An operand can be given a more exact
    /// type after it is made, so this is also done where one is passed on.
    #[inline]
    pub(super) fn audited(&self, value: Operand) -> Operand {
        // Lowering looks for literal text, and an argument that is left out has no type. The root
        // is read too often to audit all of it each time.
        if !(cfg!(feature = "audit") && self.is_audited)
            || value.term == ROOT
            || matches!(value.expr, Expr::Text(_) | Expr::Absent)
        {
            return value;
        }
        let audited = Audited { value: value.expr, step: value.step, span: value.span };
        Operand { expr: Expr::Audited(Box::new(audited)), ..value }
    }

    /// A value of which only the type is known.
    pub fn opaque(&mut self, expr: Expr, step: StepId, span: Span) -> Operand {
        let term = self.terms.opaque(step);
        self.operand(expr, term, step, span)
    }

    /// Stands in for an expression whose error is reported, or for an argument in discarded code.
    pub fn invalid(&mut self, span: Span) -> Operand {
        self.opaque(Expr::Absent, UNCHECKED, span)
    }

    pub fn refuse(&mut self, problem: Problem) -> Operand {
        let span = problem.span.unwrap_or_default();
        self.report(problem);
        self.invalid(span)
    }

    /// Refuses an expression with a [syntax error](Problem::syntax).
    pub fn reject(&mut self, at: Span, what: impl Into<String>, fix: impl Into<String>) -> Operand {
        self.refuse(Problem::syntax(at, what, fix))
    }

    pub fn boolean(&mut self, flag: bool, span: Span) -> Operand {
        let step = self.constant(Rule::Bool);
        let term = self.terms.literal(flag, flag, None, step);
        self.operand(Expr::Bool(flag), term, step, span)
    }

    pub fn integer(&mut self, int: i128, span: Span) -> Operand {
        let Ok(magnitude) = u64::try_from(int.unsigned_abs()) else {
            let help = "write at most 64 bits, or pass the number in a field";
            return self.reject(span, "the integer is too large", help);
        };
        let step = self.number_step(Rule::Int, int != 0);
        let term = self.terms.literal(int, int != 0, i64::try_from(int).ok(), step);
        self.operand(Expr::Int(int < 0, magnitude), term, step, span)
    }

    pub fn float(&mut self, float: f64, span: Span) -> Operand {
        if !float.is_finite() {
            return self.reject(span, "the number is too large", "write at most 1e308");
        }
        let step = self.number_step(Rule::Float, float != 0.0);
        let zero = (float == 0.0).then_some(0);
        let term = self.terms.literal(("float", float.to_bits()), float != 0.0, zero, step);
        self.operand(Expr::Float(float), term, step, span)
    }

    fn number_step(&mut self, rule: Rule, is_nonzero: bool) -> StepId {
        let step = self.constant(rule);
        if is_nonzero { self.derive(Rule::Filled, step, 0) } else { step }
    }

    pub fn string(&mut self, text: &'a str, span: Span) -> Operand {
        let step = self.literal_step(text);
        let term = self.terms.literal((), !text.is_empty(), None, step);
        self.operand(Expr::Text(text.into()), term, step, span)
    }

    /// Reads a field or key. `hint` is the type of `$`, if `of` is the dot.
    pub fn field(&mut self, of: Operand, name: Name<'a>, hint: Option<StepId>) -> Operand {
        let hint = hint.filter(|&hint| hint != UNCHECKED).unwrap_or(of.step);
        self.access(Rule::Field, of, name, hint)
    }

    /// `hint` is the `b` of the rule.
    pub fn access(&mut self, rule: Rule, of: Operand, name: Name<'a>, hint: StepId) -> Operand {
        let Name { text: name, span: name_span } = name;
        // The name is folded, hashed and perhaps copied.
        if !self.progress.spend(name.len() / 4, name_span) {
            return self.invalid(name_span);
        }
        if self.is_probe(name) {
            self.sight_field((of.term, of.step), hint, name_span);
            if self.options.syntax != Syntax::Jinja {
                self.sight_variables(name_span, |_| None);
            }
        }
        // Most names differ from their field's key only in case, and need no key of their own.
        let lowered = || name.bytes().map(|byte| byte.to_ascii_lowercase());
        let is_key =
            |field: &Field<'_>| field.key.len() == name.len() && lowered().eq(field.key.bytes());
        let own = if of.term == ROOT { self.fields.iter().position(is_key) } else { None };
        let key = own.map_or_else(|| self.key_of(name), |index| self.fields[index].key);
        let step = self.check_step(Step::new(rule, of.step, hint, name, key), name_span);
        let term = self.terms.field(of.term, name, key, step);
        if of.term != ROOT {
            self.usage.flow(term, of.term);
            self.coverage.set(term, |coverage| coverage.of(of.term).part());
        } else if let Some(index) = own.or_else(|| self.root_field(key)) {
            self.usage.read(index, term, name_span);
            self.coverage.read(index, term);
        } else {
            // Only the types can tell which of them has the field.
            self.flattened_fields().for_each(|index| self.usage.read(index, term, name_span));
        }
        let is_as_written = std::ptr::eq(self.sources.text_of(name_span), name);
        let name = if is_as_written {
            self.sources.piece_at(name_span)
        } else {
            self.sources.pooled(name)
        };
        let access = Access { step, name };
        let expr = match of.expr {
            Expr::Slot(slot) => Expr::SlotField(slot, access),
            other => Expr::Field(Box::new(other), access),
        };
        self.operand(expr, term, step, of.span.to(name_span))
    }

    /// Requires `value` to be in `classes`, for the function or tag `name`.
    pub fn expect(&mut self, value: &Operand, classes: Classes, name: &'a str) -> StepId {
        self.check_step(Step::new(Rule::Expect, value.step, classes, name, ""), value.span)
    }

    /// Calls a function, subject first. `name` is what the template calls it.
    pub fn call(
        &mut self,
        function: &'static Function,
        name: &'a str,
        arguments: Vec<Operand>,
        span: Span,
    ) -> Operand {
        self.call_as(UNCHECKED, function, name, arguments, span)
    }

    /// Calls a function of one value.
    pub fn unary(&mut self, function: &'static Function, name: &'a str, value: Operand) -> Operand {
        let span = value.span;
        self.call(function, name, vec![value], span)
    }

    /// Calls a function whose signature cannot state its result, which has the type `result`.
    pub fn call_as(
        &mut self,
        result: StepId,
        function: &'static Function,
        name: &'a str,
        mut arguments: Vec<Operand>,
        span: Span,
    ) -> Operand {
        let signature = &function.signature;
        for (at, argument) in arguments.iter_mut().enumerate() {
            let passes = if at == 0 && signature.passes_absence { ABSENT } else { 0 };
            let classes = signature.takes[at.min(signature.takes.len() - 1)] | passes;
            argument.step = self.expect(argument, classes, name);
        }
        let subject = arguments.first().map_or(0, |subject| subject.step);
        if let Some(rule) = signature.relation {
            for other in &arguments[usize::from(arguments.len() > 1)..] {
                self.check(rule, subject, other.step, span);
            }
        }
        let mut step = match signature.returns {
            Returns::Supplied => result,
            Returns::Always(rule) => self.constant(rule),
            Returns::OfSubject(rule) => self.check(rule, subject, 0, span),
            Returns::ItemAt(at) => self.check(Rule::Position, subject, at as u32, span),
            Returns::Item { from_end } => {
                match self.terms.constant_int(arguments[1].term).map(i32::try_from) {
                    Some(Ok(at)) if at >= 0 || from_end => {
                        self.check(Rule::Position, subject, at as u32, span)
                    }
                    _ => self.check(Rule::Index, subject, arguments[1].step, span),
                }
            }
            Returns::OfAll(rule) => arguments[1..].iter().fold(subject, |so_far, next| {
                if rule == Rule::Quotient && self.terms.constant_int(next.term) == Some(0) {
                    let help = "divide by another number";
                    self.report(Problem::mismatch(next.span, "division by zero", help));
                    return UNCHECKED;
                }
                self.check(rule, so_far, next.step, span)
            }),
        };
        // The length of what is not empty can divide.
        if matches!(
            (signature.proof, signature.returns),
            (Proof::Truth, Returns::Always(Rule::Int))
        ) {
            step = self.derive(Rule::FilledLike, step, subject);
        }
        if signature.passes_absence {
            step = self.derive(Rule::AbsentLike, step, subject);
        }
        let terms =
            self.arena.alloc_slice_fill_iter(arguments.iter().map(|argument| argument.term));
        let term = self.terms.compound(Form::Call(function, terms), step);
        self.coverage.call(term, signature.keeps, terms);
        if signature.keeps != Keeps::Nothing {
            terms.iter().for_each(|&argument| self.usage.flow(term, argument));
        }
        let arguments = arguments.into_iter().map(|argument| self.audited(argument).expr).collect();
        self.operand(Expr::Call(function, arguments), term, step, span)
    }

    fn end_chain(&mut self, is_and: bool, operands: Vec<Operand>, span: Span) -> Operand {
        let [earlier @ .., last] = &operands[..] else { return self.invalid(span) };
        // An earlier operand of `or` is the result only when it is true, and so present.
        let step = earlier.iter().rev().fold(last.step, |later, earlier| {
            let earlier = match self.terms.get(earlier.term).form {
                _ if is_and => earlier.step,
                Form::All(_, if_true) => self.derive(Rule::Filled, if_true, 0),
                _ => self.derive(Rule::Filled, earlier.step, 0),
            };
            self.derive(Rule::Join, earlier, later)
        });
        let if_true = last.step;

        let terms = &*self.arena.alloc_slice_fill_iter(operands.iter().map(|operand| operand.term));
        let term = self
            .terms
            .compound(if is_and { Form::All(terms, if_true) } else { Form::Any(terms) }, step);
        let revealed = if is_and { &terms[terms.len() - 1..] } else { terms };
        revealed.iter().for_each(|&operand| self.usage.flow(term, operand));
        self.coverage.set(term, |coverage| {
            // Each operand is the result on the path on which the earlier ones went on.
            let excused = |term, truth| coverage.excused(&self.terms, term, truth);
            let earlier = terms[..terms.len() - 1].iter().rev();
            earlier.fold(coverage.of(terms[terms.len() - 1]), |later, &operand| {
                (coverage.of(operand) | excused(operand, !is_and))
                    & (later | excused(operand, is_and))
            })
        });
        let exprs = operands.into_iter().map(|operand| operand.expr).collect();
        self.operand(if is_and { Expr::All(exprs) } else { Expr::Any(exprs) }, term, step, span)
    }
}
