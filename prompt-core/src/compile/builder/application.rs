//! Calls of the application's own functions, whose names and signatures only the check knows.

use super::operand::Operand;
use super::state::Builder;
use super::steps::ROOT_STEP;
use super::terms::Form;
use crate::base::diagnostic::{MAX_DIAGNOSTICS, Problem};
use crate::base::source::{Name, Span};
use crate::compile::ir::{Application, Expr, ROOT_SLOT};
use crate::runtime::functions::Keeps;
use crate::types::{Rule, Step, StepId};

impl<'a> Builder<'a, '_> {
    /// The help for [`Builder::apply`], unless the caller must work it out. That is slow, so it is
    /// done once for a name, and for no more names than could be reported.
    pub fn help_for_function(&mut self, name: &str) -> Option<StepId> {
        let known =
            self.steps.function_helps.iter().find(|known| known.0 == name).map(|known| known.1);
        let is_full = self.steps.function_helps.len() >= MAX_DIAGNOSTICS;
        known.or_else(|| is_full.then(|| self.literal_step("check its spelling")))
    }

    pub fn remember_help(&mut self, name: &'a str, help: &str) -> StepId {
        let help = self.literal_step(self.arena.alloc_str(help));
        self.steps.function_helps.push((name, help));
        help
    }

    /// `dropped`; or, if the application has a function of that name, a call of it.
    pub fn dropped(&mut self, name: Name<'a>, field: Operand, span: Span) -> Operand {
        let Some(access) = field.expr.field_of(ROOT_SLOT) else {
            let help = "name one of the prompt's own fields; only those can have `shrink`";
            if self.has_functions {
                let help = self.literal_step(help);
                return self.apply(name, help, vec![("", field)], span);
            }
            let message = "`dropped` cannot tell what a budget took from this";
            return self.refuse(Problem::mismatch(field.span, message, help));
        };
        let (function, call, result) = self.call_if_any(name.text, &field);
        let count = self.constant(Rule::Int);
        let step = self.derive(Rule::OrElse, result, count);
        let operands = self.arena.alloc_slice_copy(&[field.term]);
        let term = self.terms.compound(Form::Applied(name.text, operands), step);
        let call = Application { function, arguments: vec![(call, field.expr)] };
        let parts =
            [Expr::IsResolved(function), Expr::Apply(Box::new(call)), Expr::Dropped(access)];
        self.operand(Expr::Choose(Box::new(parts)), term, step, span)
    }

    /// The steps of the function `word`, of its call with `value`, and of the result, for a
    /// built-in that gives way to a function of the application.
    pub(super) fn call_if_any(
        &mut self,
        word: &'a str,
        value: &Operand,
    ) -> (StepId, StepId, StepId) {
        let span = value.span;
        let function =
            self.check_step(Step::new(Rule::FunctionIfAny, ROOT_STEP, 0, word, word), span);
        let call = self.check_step(Step::new(Rule::Argument, value.step, function, word, ""), span);
        (function, call, self.check(Rule::Result, call, 0, span))
    }

    /// Each argument comes with the name of its parameter, or `""` to take the next. `help` is for
    /// when the application has no function of this name, nor a similar one.
    pub fn apply(
        &mut self,
        name: Name<'a>,
        help: StepId,
        arguments: Vec<(&'a str, Operand)>,
        span: Span,
    ) -> Operand {
        let key = self.key_of(name.text);
        let function =
            self.check_step(Step::new(Rule::Function, help, 0, name.text, key), name.span);
        let (mut call, mut identity, mut terms) = (function, key.to_owned(), Vec::new());
        let mut placed = Vec::with_capacity(arguments.len());
        for (keyword, value) in arguments {
            let step = Step::new(Rule::Argument, value.step, call, name.text, self.key_of(keyword));
            call = self.check_step(step, value.span);
            identity.extend([" ", step.key]);
            terms.push(value.term);
            placed.push((call, value.expr));
        }
        let step = self.check(Rule::Result, call, 0, span);
        let (identity, terms) =
            (self.arena.alloc_str(&identity), self.arena.alloc_slice_copy(&terms));
        let term = self.terms.compound(Form::Applied(identity, terms), step);
        self.coverage.call(term, Keeps::Part, terms);
        terms.iter().for_each(|&argument| self.usage.flow(term, argument));
        let application = Application { function, arguments: placed };
        self.operand(Expr::Apply(Box::new(application)), term, step, span)
    }
}
