//! Declaring, reading and assigning variables.

use super::coverage::Shown;
use super::operand::{Binding, Operand};
use super::scope::{Variable, VariableId};
use super::state::Builder;
use super::terms::{ROOT, TermId};
use crate::base::source::Span;
use crate::compile::ir::{Expr, Node, ROOT_SLOT, Slot};
use crate::types::{Rule, Step, StepId};

impl<'a> Builder<'a, '_> {
    /// Makes `value` also store itself in a new slot when it is evaluated.
    pub fn store(&mut self, value: &mut Operand) -> Binding {
        value.store_in(self.scope.new_slot())
    }

    /// Evaluates `value` now, into a new slot.
    pub fn hold(&mut self, value: Operand) -> Binding {
        let slot = self.scope.new_slot();
        self.code.push(Node::Set(slot, value.expr));
        Binding { slot, term: value.term, step: value.step }
    }

    pub fn read(&mut self, binding: Binding, span: Span) -> Operand {
        // The root never changes, so any copy of it is the root, which generated code knows.
        let slot = if binding.term == ROOT { ROOT_SLOT } else { binding.slot };
        self.operand(Expr::Slot(slot), binding.term, binding.step, span)
    }

    pub fn read_variable(&mut self, variable: VariableId, span: Span) -> Operand {
        self.read(self.scope.binding(variable), span)
    }

    pub fn declare(&mut self, name: &'a str, binding: Binding) -> VariableId {
        let history = self.made_from(binding.step, (binding.term != ROOT).then_some(binding.term));
        self.steps.uncounted_work += 2 + name.len() / 16;
        self.scope.add(Variable { name, binding, first_step: binding.step, history })
    }

    /// Checks an assignment and records it. The caller stores the value in the returned slot.
    pub fn assign(&mut self, variable: VariableId, value: &Operand) -> Slot {
        let Variable { name, first_step, history, binding } = self.scope.variables[variable];
        let declared = self.derive(Rule::Declared, first_step, 0);
        self.check_step(Step::new(Rule::Assign, declared, value.step, name, ""), value.span);
        self.usage.flow(history, value.term);
        self.renew(variable, declared, &[value.term]);
        binding.slot
    }

    /// Forgets what was known of variables that a loop assigns.
    pub fn widen(&mut self, variables: &[VariableId], span: Span) {
        if self.progress.spend(2 * variables.len(), span) {
            for &variable in variables {
                let Variable { first_step, history, .. } = self.scope.variables[variable];
                let declared = self.derive(Rule::Declared, first_step, 0);
                self.renew(variable, declared, &[history]);
            }
        }
    }

    /// Gives a variable a new identity, whose value came from one of `sources`.
    pub(super) fn renew(&mut self, variable: VariableId, step: StepId, sources: &[TermId]) {
        let term = self.made_from(step, sources.iter().copied());
        self.coverage.set(term, |coverage| {
            sources.iter().fold(Shown::ALL, |shown, &source| shown & coverage.of(source))
        });
        let binding = &mut self.scope.variables[variable].binding;
        (binding.term, binding.step) = (term, step);
    }
}
