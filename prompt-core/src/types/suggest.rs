//! The help that names a near field, variant or function.

use super::checker::entries_in;
use super::fault::Fault;
use super::finding::Finding;
use super::shape::{Link, ROLE, Union};
use super::spec::Function;
use super::step::{Rule, Step};
use super::ty::{Inner, Kind, Ty};
use super::wording::Words;
use crate::base::names::likeness;
use crate::base::options::Syntax;

/// The most names that a help line lists.
const MAX_LISTED: usize = 16;

pub(super) type Help = Words<1024>;

impl<'s> Finding<'_, 's> {
    /// Writes the help that names something near, where the fault has one.
    pub(super) const fn suggest(&self, help: &mut Help, fault: Fault<'s>) {
        let (a, key) = (self.a(), self.step.key);
        match (fault, a.kind, self.b_if_step()) {
            (Fault::NoField, _, Kind::Literal(fix, _)) if matches!(self.step.rule, Rule::Name) => {
                help.push(fix);
            }
            (Fault::NoField, Kind::Union(union), _) if self.name_owners(help, union) => {}
            (Fault::NoField, _, Kind::Struct(root))
                if self.step.a != self.step.b && root.find(key).is_some() =>
            {
                self.say(help, "the dot is %a here; for the prompt's field, write `$.%n`", fault);
            }
            (Fault::NoField, Kind::Struct(link), _) => {
                self.suggest_name(help, key, Names::Fields(link, None));
            }
            (Fault::NoField, Kind::Union(union), _) => {
                self.suggest_name(help, key, Names::VariantFields(union, 0, None));
            }
            (Fault::NoField, Kind::Map(Inner::AnyOf(parts)), _) => {
                self.suggest_name(help, self.step.name, Names::Keys(entries_in(self.steps, parts)));
            }
            (Fault::NoVariant(variants, name), ..) => {
                self.suggest_name(help, name, Names::Variants(variants.variants, Ty::TEXT, 0));
            }
            (Fault::NotARole, Kind::Literal(name, _), _) => {
                self.suggest_name(help, name, Names::Variants(ROLE.variants, Ty::TEXT, 0));
            }
            (Fault::Reachable(variants), ..) => {
                help.push("add a branch before this one for ");
                self.list(help, Names::Variants(variants.variants, a, 0));
            }
            (Fault::NoFunction, Kind::Literal(otherwise, _), _) => {
                if !self.suggest_nearest(help, key, Names::Functions(self.functions)) {
                    help.push("the application's functions are ");
                    self.list(help, Names::Functions(self.functions));
                    help.push_all(&["; or else ", otherwise]);
                }
            }
            _ => {}
        }
    }

    /// The hint of a field's step.
    const fn b_if_step(&self) -> Kind<'s> {
        if matches!(self.step.rule, Rule::Field | Rule::Name) { self.b().kind } else { Kind::Never }
    }

    /// Names the variants that have the field, if there are any.
    const fn name_owners(&self, help: &mut Help, union: &Union<'s>) -> bool {
        let (mut owners, mut at) = (0, 0);
        while at < union.variants.len() && owners < MAX_LISTED {
            if union.variants[at].fields.find(self.step.key).is_some() {
                help.push(if owners == 0 { "it is a field of `" } else { "`, `" });
                help.push_short(union.names.variants[at]);
                owners += 1;
            }
            at += 1;
        }
        if owners > 0 {
            help.push("`, but here the enum is ");
            self.list(help, Names::Variants(union.names.variants, self.a(), 0));
        }
        owners > 0
    }

    const fn suggest_name(&self, help: &mut Help, wanted: &str, names: Names<'_>) {
        let (is_variant, mut rest) = (matches!(names, Names::Variants(..)), names);
        let introduction = match self.suggest_nearest(help, wanted, names) {
            true if is_variant => " It is one of ",
            false if rest.next().is_none() => return,
            false if is_variant => "it is one of ",
            false => "its fields are ",
            true => return,
        };
        help.push(introduction);
        self.list(help, names);
    }

    const fn suggest_nearest(&self, help: &mut Help, wanted: &str, mut names: Names<'_>) -> bool {
        let (mut best, mut best_score) = (None, usize::MAX);
        while let Some((name, key)) = names.next() {
            if let Some(score) = likeness(wanted, key)
                && score < best_score
            {
                (best, best_score) = (Some(name), score);
            }
        }
        if let Some(best) = best {
            help.push("did you mean ");
            names.write(best, help, self.syntax);
            help.push("?");
        }
        best.is_some()
    }

    const fn list(&self, help: &mut Help, mut names: Names<'_>) {
        let mut count = 0;
        while let Some((name, _)) = names.next() {
            if count < MAX_LISTED {
                help.push(if count == 0 { "" } else { ", " });
                names.write(name, help, self.syntax);
            }
            count += 1;
        }
        if count > MAX_LISTED {
            help.push(" and ");
            help.push_number(count - MAX_LISTED);
            help.push(" more");
        }
    }
}

/// An iterator over names, for const code. Each kind holds where it has got to.
#[derive(Clone, Copy)]
enum Names<'s> {
    Fields(Link<'s>, Option<u32>),
    VariantFields(&'s Union<'s>, usize, Option<u32>),
    /// Those that a value of the type can still be.
    Variants(&'s [&'s str], Ty<'s>, usize),
    Functions(&'s [Function<'s>]),
    Keys(&'s [Step<'s>]),
}

impl<'s> Names<'s> {
    /// A name, and the form in which it is compared.
    const fn next(&mut self) -> Option<(&'s str, &'s str)> {
        match self {
            Self::Fields(link, previous) => {
                let Some(visible) = link.visible_after(*previous) else { return None };
                *previous = Some(visible.index);
                Some((visible.field.name, visible.field.key))
            }
            Self::VariantFields(union, at, previous) => {
                while *at < union.variants.len() {
                    let Some(visible) = union.variants[*at].fields.visible_after(*previous) else {
                        (*at, *previous) = (*at + 1, None);
                        continue;
                    };
                    *previous = Some(visible.index);
                    let mut first = 0;
                    while first < *at && first < MAX_LISTED {
                        if union.variants[first].fields.find(visible.field.key).is_some() {
                            break;
                        }
                        first += 1;
                    }
                    // A name that an earlier variant has was given already.
                    if first == *at || first == MAX_LISTED {
                        return Some((visible.field.name, visible.field.key));
                    }
                }
                None
            }
            Self::Variants(variants, ty, at) => {
                while *at < variants.len() {
                    *at += 1;
                    if ty.may_be_variant(*at - 1) {
                        return Some((variants[*at - 1], variants[*at - 1]));
                    }
                }
                None
            }
            Self::Functions([function, rest @ ..]) => {
                *self = Self::Functions(rest);
                Some((function.name, function.key))
            }
            Self::Keys([entry, rest @ ..]) => {
                *self = Self::Keys(rest);
                Some((entry.name, entry.name))
            }
            Self::Functions([]) | Self::Keys([]) => None,
        }
    }

    const fn write(self, name: &str, out: &mut Help, syntax: Syntax) {
        out.push("`");
        match self {
            Self::Fields(..) | Self::VariantFields(..) => out.push_field(name, syntax),
            Self::Variants(..) | Self::Functions(_) | Self::Keys(_) => out.push_short(name),
        }
        out.push("`");
    }
}
