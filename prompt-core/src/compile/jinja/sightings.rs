//! What Jinja adds to a [sighting](Sighting): the names that are not values.

use super::loops::ATTRIBUTES;
use super::lowering::{Lowering, Special};
use crate::base::source::{Name, Span};
use crate::compile::builder::Operand;
use crate::compile::probe::{Meaning, Sighting};
use crate::types::Rule;

fn meaning(special: Special<'_>) -> Meaning {
    match special {
        Special::Macro { .. } => Meaning::Macro,
        Special::Loop(_) | Special::Namespace(_) | Special::Module(_) | Special::Unsettled => {
            Meaning::Names
        }
    }
}

impl<'a> Lowering<'a, '_, '_> {
    /// The probe is a bare name.
    #[cold]
    pub(super) fn sight_name(&mut self, root: Operand, name: Name<'a>) -> Operand {
        let specials =
            Vec::from_iter((0..self.builder.scope.count()).map(|id| self.special_of(id)));
        let (hint, span) = (root.step, name.span);
        let value = self.builder.access(Rule::Name, root, name, hint);
        self.builder.sight_variables(span, |variable| specials[variable].map(meaning));
        value
    }

    /// The probe is an attribute of something that is no value.
    #[cold]
    pub(super) fn sight_inside(&mut self, of: Special<'a>, span: Span) -> Operand {
        let names = match of {
            Special::Macro { .. } | Special::Unsettled => Vec::new(),
            Special::Loop(state) => Vec::from_iter(ATTRIBUTES.map(|text| {
                let value = self.loop_attribute(state, Name { text, span }, span);
                (text, self.builder.meaning_of(value.step))
            })),
            Special::Namespace(namespace) => {
                let variables = namespace.names.iter().zip(namespace.first..);
                variables.map(|(name, id)| (*name, self.builder.value_of(id, span))).collect()
            }
            Special::Module(module) => Vec::from_iter(self.modules[module].iter().map(|export| {
                let value = self.builder.meaning_of(export.binding.step);
                (export.name, export.special.map_or(value, meaning))
            })),
        };
        self.builder.sight(Sighting { names, ..Sighting::default() });
        self.builder.invalid(span)
    }
}
