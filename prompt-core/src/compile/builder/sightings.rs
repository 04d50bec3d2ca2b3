//! Recording what is known where the [probe](crate::compile::probe) is read.

use super::operand::Operand;
use super::scope::VariableId;
use super::state::Builder;
use super::steps::UNCHECKED;
use super::terms::{Form, TermId};
use crate::base::source::{Name, Span};
use crate::compile::ir::Expr;
use crate::compile::probe::{Meaning, PROBE, Sighting};
use crate::types::{Rule, StepId};

/// Further uses of a macro tell an editor nothing new, and each costs as much as its scope.
const MAX_SIGHTINGS: usize = 8;

fn typed(step: StepId) -> Option<StepId> {
    (step != UNCHECKED).then_some(step)
}

impl<'a> Builder<'a, '_> {
    #[inline]
    pub fn is_probe(&self, name: &str) -> bool {
        cfg!(feature = "editor")
            && self.sightings.as_ref().is_some_and(|all| name == PROBE && all.len() < MAX_SIGHTINGS)
    }

    /// The probe is read as a field of the value `of`. `dollar` is the hint of that read.
    #[cold]
    pub(super) fn sight_field(&mut self, (of, step): (TermId, StepId), dollar: StepId, span: Span) {
        let owner = self.terms.get(of).loose;
        let guarded =
            self.facts.list.iter().filter_map(|fact| match self.terms.get(fact.term).form {
                Form::Field { of, name } if self.terms.get(of).loose == owner => Some(name),
                _ => None,
            });
        let guarded =
            Vec::from_iter(guarded).into_iter().filter(|name| *name != PROBE).filter_map(|text| {
                let of = Operand { expr: Expr::Absent, term: of, step, span };
                let field = self.access(Rule::Field, of, Name { text, span }, step);
                Some((self.key_of(text), typed(field.step)?))
            });
        let guarded = guarded.collect();
        self.sight(Sighting { of: typed(step), guarded, dollar: typed(dollar), names: Vec::new() });
    }

    pub fn sight(&mut self, sighting: Sighting<'a>) {
        if let Some(all) = &mut self.sightings {
            all.push(sighting);
        }
    }

    /// Adds the variables in scope to the newest sighting. `special` tells those that are no values.
    #[cold]
    pub fn sight_variables(&mut self, span: Span, special: impl Fn(VariableId) -> Option<Meaning>) {
        let mut names = Vec::new();
        for variable in (0..self.scope.count()).rev() {
            let name = self.scope.name(variable);
            if !name.starts_with('.') && self.scope.find(name) == Some(variable) {
                names.push((
                    name,
                    special(variable).unwrap_or_else(|| self.value_of(variable, span)),
                ));
            }
        }
        if let Some(newest) = self.sightings.as_mut().and_then(|all| all.last_mut()) {
            newest.names = names;
        }
    }

    #[cfg(feature = "editor")]
    pub fn into_steps(self) -> Vec<crate::types::Step<'a>> {
        self.steps.list
    }

    pub fn value_of(&mut self, variable: VariableId, span: Span) -> Meaning {
        let step = self.read_variable(variable, span).step;
        self.meaning_of(step)
    }

    pub fn meaning_of(&self, step: StepId) -> Meaning {
        Meaning::Value(typed(step))
    }
}
