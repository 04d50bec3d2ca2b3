//! Variables.

use std::ops::Range;

use foldhash::HashMap;

use super::terms::{ROOT, TermId};
use super::{Builder, Operand, ROOT_STEP};
use crate::base::source::Span;
use crate::compile::ir::{Expr, Node, ROOT_SLOT, Slot};
use crate::types::{Rule, Step, StepId};

/// A slot, and what it holds at this point of the template.
#[derive(Clone, Copy)]
pub(crate) struct Binding {
    pub slot: Slot,
    pub term: TermId,
    pub step: StepId,
}

impl Binding {
    pub const ROOT: Self = Self { slot: ROOT_SLOT, term: ROOT, step: ROOT_STEP };
}

impl Operand {
    /// Makes the value also store itself in `slot` when it is evaluated.
    pub fn store_in(&mut self, slot: Slot) -> Binding {
        self.expr = Expr::Store(slot, Box::new(std::mem::replace(&mut self.expr, Expr::Absent)));
        Binding { slot, term: self.term, step: self.step }
    }
}

pub(crate) type VariableId = usize;

pub(super) struct Variable<'a> {
    pub name: &'a str,
    pub binding: Binding,
    /// The type that it was declared with.
    pub first_step: StepId,
    /// Every value that it is ever given flows into this term.
    history: TermId,
}

pub(super) struct Scope<'a> {
    pub variables: Vec<Variable<'a>>,
    /// The variables of each name, outermost first.
    by_name: HashMap<&'a str, Vec<VariableId>>,
    /// The variables of callers, which cannot be named.
    hidden: Vec<Range<VariableId>>,
    next_slot: Slot,
    pub most_slots: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct ScopeMark {
    variables: usize,
    hidden: usize,
    next_slot: Slot,
}

impl Scope<'_> {
    pub fn new() -> Self {
        let next_slot = ROOT_SLOT + 1;
        Self {
            variables: Vec::new(),
            by_name: HashMap::default(),
            hidden: Vec::new(),
            next_slot,
            most_slots: next_slot,
        }
    }
}

impl<'a> Builder<'a, '_> {
    pub fn mark_scope(&self) -> ScopeMark {
        let Scope { variables, hidden, next_slot, .. } = &self.scope;
        ScopeMark { variables: variables.len(), hidden: hidden.len(), next_slot: *next_slot }
    }

    /// Ends the variables, and frees the slots, made since `mark`.
    pub fn end_scope(&mut self, mark: ScopeMark) {
        for variable in self.scope.variables.drain(mark.variables..).rev() {
            self.scope.by_name.get_mut(variable.name).and_then(Vec::pop);
        }
        self.scope.hidden.truncate(mark.hidden);
        self.scope.next_slot = mark.next_slot;
    }

    /// Hides the variables from `first` on until the scope ends.
    pub fn hide_variables(&mut self, first: VariableId) {
        self.scope.hidden.push(first..self.scope.variables.len());
    }

    fn hiding(&self, variable: VariableId) -> Option<&Range<VariableId>> {
        self.scope.hidden.iter().find(|hidden| hidden.contains(&variable))
    }

    pub fn new_slot(&mut self) -> Slot {
        self.scope.next_slot += 1;
        self.scope.most_slots = self.scope.most_slots.max(self.scope.next_slot);
        self.scope.next_slot - 1
    }

    /// Makes `value` also store itself in a new slot when it is evaluated.
    pub fn store(&mut self, value: &mut Operand) -> Binding {
        value.store_in(self.new_slot())
    }

    /// Evaluates `value` now, into a new slot.
    pub fn hold(&mut self, value: Operand) -> Binding {
        let slot = self.new_slot();
        self.push(Node::Set(slot, value.expr));
        Binding { slot, term: value.term, step: value.step }
    }

    pub fn read(&mut self, binding: Binding, span: Span) -> Operand {
        // The root never changes, so any copy of it is the root, which generated code knows.
        let slot = if binding.term == ROOT { ROOT_SLOT } else { binding.slot };
        self.operand(Expr::Slot(slot), binding.term, binding.step, span)
    }

    pub fn declare(&mut self, name: &'a str, binding: Binding) -> VariableId {
        let id = self.scope.variables.len();
        let history = self.terms.opaque(binding.step);
        if binding.term != ROOT {
            self.usage.flow(history, binding.term);
        }
        self.scope.by_name.entry(name).or_default().push(id);
        self.scope.variables.push(Variable { name, binding, first_step: binding.step, history });
        id
    }

    pub fn find_variable(&self, name: &str) -> Option<VariableId> {
        let mut candidates = self.scope.by_name.get(name)?.as_slice();
        while let Some(hidden) = self.hiding(*candidates.last()?) {
            candidates = &candidates[..candidates.partition_point(|&id| id < hidden.start)];
        }
        candidates.last().copied()
    }

    pub fn binding(&self, variable: VariableId) -> Binding {
        self.scope.variables[variable].binding
    }

    /// The names in scope, innermost first, and few enough to compare a misspelling with.
    pub fn variable_names(&self) -> impl Iterator<Item = &'a str> {
        let recent = self.scope.variables.iter().enumerate().rev().take(256);
        recent.filter(|&(id, _)| self.hiding(id).is_none()).map(|(_, variable)| variable.name)
    }

    /// Checks an assignment and records it. The caller stores the value in the returned slot.
    pub fn assign(&mut self, variable: VariableId, value: &Operand) -> Slot {
        let Variable { name, first_step, history, .. } = self.scope.variables[variable];
        let declared = self.derive(Rule::Declared, first_step, 0);
        self.check_step(Step::new(Rule::Assign, declared, value.step, name, ""), value.span);
        self.usage.flow(history, value.term);
        self.renew(variable, declared, [value.term]);
        self.binding(variable).slot
    }

    /// Forgets what was known of a variable that a loop assigns.
    pub fn blur(&mut self, variable: VariableId) {
        let Variable { first_step, history, .. } = self.scope.variables[variable];
        let declared = self.derive(Rule::Declared, first_step, 0);
        self.renew(variable, declared, [history]);
    }

    /// Gives a variable a new identity, whose value came from one of `sources`.
    pub(super) fn renew(
        &mut self,
        variable: VariableId,
        step: StepId,
        sources: impl IntoIterator<Item = TermId>,
    ) {
        let term = self.terms.opaque(step);
        sources.into_iter().for_each(|source| self.usage.flow(term, source));
        let binding = &mut self.scope.variables[variable].binding;
        (binding.term, binding.step) = (term, step);
    }
}
