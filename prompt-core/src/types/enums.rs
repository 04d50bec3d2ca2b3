//! The rules for enums: which variants a value can still be, and the fields that those have.

use super::checker::Checker;
use super::fault::{Fault, Typed};
use super::shape::{Tagging, Union, Variants};
use super::step::{Rule, Step};
use super::ty::{Absence, Kind, Ty, bit_of_variant};
use crate::base::names::{has_key, position_among, same};

impl<'s> Checker<'_, 's> {
    /// [`Rule::Is`] and [`Rule::IsNot`].
    pub const fn narrow_enum(&mut self, step: &Step<'s>, of: Ty<'s>) -> Ty<'s> {
        let variants = match of.kind {
            Kind::Union(union) if is_tag(union, step.key) => &union.names,
            _ if !step.key.is_empty() => return of,
            _ if let Some(variants) = of.kind.variants() => variants,
            _ => return of,
        };
        let (mut named, mut names) = (0, &self.steps[step.b as usize]);
        while matches!(names.rule, Rule::Names) {
            named |= self.bit_of_name(variants, self.steps[names.b as usize].name);
            names = &self.steps[names.a as usize];
        }
        named |= self.bit_of_name(variants, names.name);
        let ruled_out = if matches!(step.rule, Rule::Is) { !named } else { named };
        Ty { ruled_out: of.ruled_out | ruled_out, ..of }
    }

    const fn bit_of_name(&mut self, variants: &Variants<'_>, name: &str) -> u64 {
        let names = variants.variants;
        let with_bits = if names.len() > 64 { names.split_at(64).0 } else { names };
        let at = position_among(name, with_bits);
        self.spend(1 + at / 8 * (1 + name.len() / 16));
        bit_of_variant(at)
    }

    /// A field of the variants that `of` can still be: plain if all have it, optional if some do.
    pub const fn variant_field(
        &mut self,
        of: Ty<'s>,
        union: &'s Union<'s>,
        key: &str,
        resolved: &mut u32,
    ) -> Typed<'s> {
        if is_tag(union, key) {
            *resolved = Union::TAG;
            return Ok(Ty { ruled_out: of.ruled_out, ..Ty::new(Kind::Enum(&union.names)) });
        }
        let (mut ty, mut index, mut is_lacking, mut at) = (Ty::NEVER, None, false, 0);
        while at < union.variants.len() && self.spend(1) {
            if !of.may_be_variant(at) {
            } else if let Some(found) = self.find_field(union.variants[at].fields, key, 0) {
                let field = self.visible_ty(found);
                ty = self.join(ty, field);
                index = match index {
                    Some(earlier) if earlier != found.index => Some(Union::BY_NAME),
                    _ => Some(found.index),
                };
            } else {
                is_lacking = true;
            }
            at += 1;
        }
        *resolved = match index {
            Some(index) if !is_lacking => index,
            _ => Union::BY_NAME,
        };
        match (index, is_lacking) {
            (None, true) => Err(Fault::NoField),
            (_, true) => Ok(ty.or_absent(Absence::Variant)),
            (_, false) => Ok(ty),
        }
    }

    /// Whether values of one enum can be read by the other's indices.
    pub const fn same_union(&mut self, depth: usize, ours: &Union<'s>, theirs: &Union<'s>) -> bool {
        let mut alike = match (ours.tagging, theirs.tagging) {
            (Tagging::External, Tagging::External) | (Tagging::Untagged, Tagging::Untagged) => true,
            (Tagging::Internal { tag }, Tagging::Internal { tag: other })
            | (Tagging::Adjacent { tag, .. }, Tagging::Adjacent { tag: other, .. }) => {
                same(tag, other)
            }
            _ => false,
        } && self.same_order(&ours.names, &theirs.names);
        let mut at = 0;
        while alike && at < ours.variants.len() {
            alike = self.same_fields(depth, ours.variants[at].fields, theirs.variants[at].fields);
            at += 1;
        }
        alike
    }

    /// Whether two enums have the same names in the same order, so that they number them alike.
    pub const fn same_order(&mut self, ours: &Variants<'_>, theirs: &Variants<'_>) -> bool {
        let (mut alike, mut at) = (ours.variants.len() == theirs.variants.len(), 0);
        while alike && at < ours.variants.len() {
            let name = theirs.variants[at];
            (alike, at) =
                (self.spend(1 + name.len() / 16) && same(name, ours.variants[at]), at + 1);
        }
        alike
    }

    /// The variants that neither `a` nor `b` can be.
    pub const fn ruled_out_in_both(&mut self, a: Ty<'s>, b: Ty<'s>) -> u64 {
        match (a.kind, b.kind, a.kind.variants(), b.kind.variants()) {
            (Kind::Never, ..) => b.ruled_out,
            (_, Kind::Never, ..) => a.ruled_out,
            _ if a.ruled_out & b.ruled_out == 0 => 0,
            (.., Some(ours), Some(theirs)) if self.same_order(ours, theirs) => {
                a.ruled_out & b.ruled_out
            }
            _ => 0,
        }
    }
}

const fn is_tag(union: &Union<'_>, key: &str) -> bool {
    matches!(union.tagging.key(), Some(tag) if has_key(tag, key))
}

/// [`Rule::Unreachable`].
pub(super) const fn unreachable(of: Ty<'_>) -> Typed<'_> {
    let Some(variants) = of.kind.variants() else {
        return if of.is_impossible() { Ok(of) } else { Err(Fault::NotAnEnum) };
    };
    let mut at = 0;
    while at < variants.variants.len() {
        if of.may_be_variant(at) {
            return Err(Fault::Reachable(variants));
        }
        at += 1;
    }
    if of.may_be_absent() { Err(Fault::Absent) } else { Ok(of) }
}
