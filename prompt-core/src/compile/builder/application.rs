//! Calls of the application's own functions, whose names and signatures only the check knows.

use super::operand::Operand;
use super::state::Builder;
use super::terms::Form;
use crate::base::diagnostic::MAX_DIAGNOSTICS;
use crate::base::source::{Name, Span};
use crate::compile::ir::{Application, Expr};
use crate::runtime::functions::Keeps;
use crate::types::{Rule, Step, StepId};

impl<'a> Builder<'a, '_> {
    /// Working out a help is slow, so it is done once for a name, and for no more names than could
    /// be reported.
    fn help_for(&mut self, name: &'a str, help: impl FnOnce(&Self) -> String) -> StepId {
        if let Some(known) = self.steps.function_helps.iter().find(|known| known.0 == name) {
            return known.1;
        } else if self.steps.function_helps.len() >= MAX_DIAGNOSTICS {
            return self.literal_step("check its spelling");
        }
        let help = self.literal_step(self.arena.alloc_str(&help(self)));
        self.steps.function_helps.push((name, help));
        help
    }

    /// Each argument comes with the name of its parameter, or `""` to take the next. `help` is for
    /// when the application has no function of this name, nor a similar one.
    pub fn apply(
        &mut self,
        name: Name<'a>,
        help: impl FnOnce(&Self) -> String,
        arguments: Vec<(&'a str, Operand)>,
        span: Span,
    ) -> Operand {
        let (key, help) = (self.key_of(name.text), self.help_for(name.text, help));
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
