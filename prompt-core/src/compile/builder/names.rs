//! Jinja's names, which take the type of whatever they are set to.

use super::operand::{Binding, Operand};
use super::scope::{Variable, VariableId};
use super::state::Builder;
use crate::base::source::{Name, Span};
use crate::compile::ir::{Expr, Node};
use crate::types::{Rule, Step, StepId};

impl<'a> Builder<'a, '_> {
    /// What a name holds before any `set`, if it is no variable and none of the prompt's own fields.
    pub fn unset(&mut self, name: Name<'a>) -> Operand {
        if self.flattened_fields().next().is_none() {
            let never = self.constant(Rule::Never);
            let step = self.derive(Rule::MaybeUnset, never, 0);
            return self.opaque(Expr::Absent, step, name.span);
        }
        let root = self.read(Binding::ROOT, name.span);
        let field = self.access(Rule::NameIfAny, root, name, 0);
        let exists = Expr::IsResolved(self.terms.get(field.term).step);
        Operand { expr: Expr::Choose(Box::new([exists, field.expr, Expr::Absent])), ..field }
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
        self.code.push(Node::Set(slot, value.expr));
    }

    /// Sets an attribute of a namespace, which may hold values of several types in turn.
    pub fn mutate(&mut self, variable: VariableId, value: Operand) {
        let Variable { first_step, history, binding, .. } = self.scope.variables[variable];
        self.scope.variables[variable].first_step = self.derive(Rule::Join, first_step, value.step);
        self.usage.flow(history, value.term);
        self.renew(variable, value.step, &[value.term]);
        self.code.push(Node::Set(binding.slot, value.expr));
    }

    /// The types that [`Builder::widen`] would give these variables now.
    pub fn declared_types(&mut self, variables: &[VariableId]) -> Vec<StepId> {
        let declared =
            |&id: &VariableId| self.derive(Rule::Declared, self.scope.variables[id].first_step, 0);
        variables.iter().map(declared).collect()
    }

    /// Checks that every value which the variables have been given fits the `assumed` types.
    pub fn require_types(&mut self, variables: &[VariableId], assumed: &[StepId], span: Span) {
        for (&variable, &assumed) in variables.iter().zip(assumed) {
            let Variable { name, first_step, .. } = self.scope.variables[variable];
            self.check_step(Step::new(Rule::Assign, assumed, first_step, name, ""), span);
        }
    }
}
