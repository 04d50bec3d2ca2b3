//! The variables that can be named, and the slots that are in use.

use std::ops::Range;

use foldhash::HashMap;

use super::operand::Binding;
use super::terms::TermId;
use crate::compile::ir::{ROOT_SLOT, Slot};
use crate::types::StepId;

/// How many variables a misspelled name is compared with.
const MAX_SUGGESTED: usize = 64;

pub(crate) type VariableId = usize;

#[derive(Clone, Copy)]
pub(super) struct Variable<'a> {
    pub name: &'a str,
    pub binding: Binding,
    /// The type that it was declared with, or for some Jinja variables the type of all its values.
    pub first_step: StepId,
    /// Every value that it is ever given flows into this term.
    pub history: TermId,
}

#[derive(Default)]
pub(crate) struct Scope<'a> {
    pub(super) variables: Vec<Variable<'a>>,
    /// The variables of each name, outermost first.
    by_name: HashMap<&'a str, Vec<VariableId>>,
    /// The variables of callers, which cannot be named.
    hidden: Vec<Range<VariableId>>,
    last_slot: Slot,
    highest_slot: Slot,
}

#[derive(Clone, Copy)]
pub(crate) struct ScopeMark {
    variables: usize,
    hidden: usize,
    last_slot: Slot,
}

impl<'a> Scope<'a> {
    pub fn mark(&self) -> ScopeMark {
        ScopeMark { variables: self.count(), hidden: self.hidden.len(), last_slot: self.last_slot }
    }

    /// Ends the variables, and frees the slots, made since `mark`.
    pub fn end(&mut self, mark: ScopeMark) {
        while self.count() > mark.variables
            && let Some(variable) = self.variables.pop()
        {
            self.by_name.get_mut(variable.name).and_then(Vec::pop);
        }
        self.hidden.truncate(mark.hidden);
        self.last_slot = mark.last_slot;
    }

    pub fn count(&self) -> usize {
        self.variables.len()
    }

    /// Hides the variables from `first` on until the scope ends.
    pub fn hide_from(&mut self, first: VariableId) {
        self.hidden.push(first..self.count());
    }

    fn hiding(&self, variable: VariableId) -> Option<&Range<VariableId>> {
        self.hidden.iter().find(|hidden| hidden.contains(&variable))
    }

    pub fn new_slot(&mut self) -> Slot {
        self.last_slot += 1;
        self.highest_slot = self.highest_slot.max(self.last_slot);
        ROOT_SLOT + self.last_slot
    }

    /// How many slots the program needs, with the root's.
    pub(super) fn slots(&self) -> usize {
        self.highest_slot + 1
    }

    pub(super) fn add(&mut self, variable: Variable<'a>) -> VariableId {
        let id = self.count();
        self.by_name.entry(variable.name).or_default().push(id);
        self.variables.push(variable);
        id
    }

    pub fn find(&self, name: &str) -> Option<VariableId> {
        let mut candidates = self.by_name.get(name)?.as_slice();
        while let Some(hidden) = self.hiding(*candidates.last()?) {
            candidates = &candidates[..candidates.partition_point(|&id| id < hidden.start)];
        }
        candidates.last().copied()
    }

    pub fn binding(&self, variable: VariableId) -> Binding {
        self.variables[variable].binding
    }

    pub fn restore(&mut self, variable: VariableId, binding: Binding) {
        self.variables[variable].binding = binding;
    }

    pub fn name(&self, variable: VariableId) -> &'a str {
        self.variables[variable].name
    }

    /// Every variable of this name, even those that others hide.
    pub fn all_named(&self, name: &str) -> Vec<VariableId> {
        self.by_name.get(name).cloned().unwrap_or_default()
    }

    /// Takes the slots again that were in use at `mark`, in a scope that has ended.
    pub fn keep_slots(&mut self, mark: ScopeMark) {
        self.last_slot = self.last_slot.max(mark.last_slot);
    }

    /// The newest names in scope, innermost first, to compare a misspelling with.
    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        let recent = self.variables.iter().enumerate().rev().take(MAX_SUGGESTED);
        recent
            .filter(|&(id, _)| self.hiding(id).is_none())
            .map(|(_, variable)| variable.name)
            .filter(|name| !name.starts_with('.'))
    }
}
