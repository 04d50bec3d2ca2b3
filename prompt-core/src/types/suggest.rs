//! The help that names a near field or variant.

use super::fault::Fault;
use super::finding::Finding;
use super::shape::{Field, ROLE};
use super::step::Rule;
use super::ty::Kind;
use super::wording::Words;
use crate::base::names::likeness;
use crate::base::options::Syntax;

/// The most names that a help line lists.
const MAX_LISTED: usize = 16;

impl<'s> Finding<'_, 's> {
    /// Writes the help that names something near, where the fault has one.
    pub(super) const fn suggest(&self, help: &mut Words<1024>, fault: Fault<'s>) {
        match (fault, self.a().kind) {
            (Fault::NoField, _)
                if let (Rule::Name, Kind::Literal(fix, _)) = (self.step.rule, self.b().kind) =>
            {
                help.push(fix);
            }
            (Fault::NoField, kind) => {
                let is_on_root = self.step.a != self.step.b
                    && matches!(self.b().kind, Kind::Struct(root) if root.find(self.step.key).is_some());
                if is_on_root {
                    self.say(
                        help,
                        "the dot is %a here; for the prompt's field, write `$.%n`",
                        fault,
                    );
                } else if let Kind::Struct(link) = kind {
                    self.suggest_name(help, self.step.key, Names::Fields(link.get().fields));
                }
            }
            (Fault::NoVariant(variants, name), _) => {
                self.suggest_name(help, name, Names::Variants(variants.variants));
            }
            (Fault::NotARole, Kind::Literal(name, _)) => {
                self.suggest_name(help, name, Names::Variants(ROLE.variants));
            }
            _ => {}
        }
    }

    const fn suggest_name(&self, help: &mut Words<1024>, wanted: &str, names: Names<'s>) {
        let (mut best, mut best_score, mut at) = (None, usize::MAX, 0);
        while at < names.count() {
            if let Some(score) = likeness(wanted, names.key(at))
                && score < best_score
            {
                (best, best_score) = (Some(at), score);
            }
            at += 1;
        }
        if let Some(best) = best {
            help.push("did you mean ");
            names.write(best, help, self.syntax);
            help.push("?");
            if matches!(names, Names::Fields(_)) {
                return;
            }
            help.push(" It is one of ");
        } else if names.count() > 0 {
            help.push(if matches!(names, Names::Fields(_)) {
                "its fields are "
            } else {
                "it is one of "
            });
        }
        at = 0;
        while at < names.count() && at < MAX_LISTED {
            help.push(if at == 0 { "" } else { ", " });
            names.write(at, help, self.syntax);
            at += 1;
        }
        if at < names.count() {
            help.push(" and ");
            help.push_number(names.count() - at);
            help.push(" more");
        }
    }
}

#[derive(Clone, Copy)]
enum Names<'s> {
    Fields(&'s [Field<'s>]),
    Variants(&'s [&'s str]),
}

impl<'s> Names<'s> {
    const fn count(self) -> usize {
        match self {
            Self::Fields(fields) => fields.len(),
            Self::Variants(variants) => variants.len(),
        }
    }

    const fn key(self, at: usize) -> &'s str {
        match self {
            Self::Fields(fields) => fields[at].key,
            Self::Variants(variants) => variants[at],
        }
    }

    const fn write(self, at: usize, out: &mut Words<1024>, syntax: Syntax) {
        out.push("`");
        match self {
            Self::Fields(fields) => out.push_field(fields[at].name, syntax),
            Self::Variants(variants) => out.push(variants[at]),
        }
        out.push("`");
    }
}
