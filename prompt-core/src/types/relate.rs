//! How two types relate: whether one fits the other, what covers both, whether they compare.

use super::checker::Checker;
use super::class;
use super::fault::{Fault, Typed};
use super::message::is_media;
use super::reach::Sought;
use super::shape::{Link, Variants};
use super::ty::{Inner, Kind, Parts, Replay, Ty};
use crate::base::names::same;

/// Types that differ only below this depth count as different. It ends the comparison of two
/// recursive types, and keeps const evaluation within its 128 frames.
const MAX_DEPTH: usize = 16;

impl<'s> Checker<'_, 's> {
    /// Whether a place of type `target` can hold `value`, absence aside.
    pub const fn fits(&mut self, target: Ty<'s>, value: Ty<'s>) -> bool {
        self.fits_at(0, Ty { filled: false, ruled_out: 0, ..target.present() }, value.present())
    }

    /// Whichever of the two types covers the other, if need be without its particulars.
    pub const fn wider(&mut self, a: Ty<'s>, b: Ty<'s>) -> Option<Ty<'s>> {
        if self.fits(a, b) {
            Some(a)
        } else if self.fits(b, a) {
            Some(b)
        } else if self.fits(a.general(), b) {
            Some(a.general())
        } else if self.fits(b.general(), a) {
            Some(b.general())
        } else if self.fits(a.without_keys(), b) {
            Some(a.without_keys())
        } else if self.fits(b.without_keys(), a) {
            Some(b.without_keys())
        } else if a.classes() | b.classes() == class::TEXT {
            Some(Ty::TEXT)
        } else {
            None
        }
    }

    const fn fits_at(&mut self, depth: usize, target: Ty<'s>, value: Ty<'s>) -> bool {
        if !self.spend(1) || depth > MAX_DEPTH || !target.absence.allows(value.absence) {
            return false;
        }
        let depth = depth + 1;
        match (target.kind, value.kind) {
            (_, Kind::Never) => true,
            _ if target.filled && !value.filled => false,
            _ if matches!(target.replay, Replay::History) => {
                matches!(value.replay, Replay::History)
            }
            _ if is_media(target) => is_media(value),
            _ if target.ruled_out != 0
                && self.ruled_out_in_both(target, value) != target.ruled_out =>
            {
                false
            }
            (Kind::Union(ours), Kind::Union(theirs)) => self.same_union(depth, ours, theirs),
            // As text or JSON, its data could be reached without the check knowing of it.
            _ if value.may_be(class::VARIANT) && !target.may_be(class::VARIANT) => false,
            (Kind::Literal(_, ours), Kind::Literal(_, theirs)) => ours == theirs,
            (Kind::Enum(ours), Kind::Literal(name, _)) => self.has_variant(ours, name),
            // Having the names of `Role` does not let an enum start a message.
            (Kind::Enum(ours), Kind::Enum(theirs)) => {
                (theirs.is_role || !ours.is_role) && self.same_variants(ours, theirs)
            }
            (Kind::Struct(ours), Kind::Struct(theirs)) => self.same_fields(depth, ours, theirs),
            (Kind::Map(Inner::AnyOf(ours)), Kind::Map(Inner::AnyOf(theirs))) => {
                self.parts_fit(depth, ours, theirs) && self.same_keys(ours, theirs)
            }
            (Kind::Map(Inner::AnyOf(_)), _) => false,
            (
                Kind::Json,
                Kind::Map(built @ (Inner::AnyOf(_) | Inner::Step(_) | Inner::General(_))),
            ) => {
                let entry = self.inner(built);
                self.fits_at(depth, target, entry)
            }
            (Kind::Map(ours), Kind::Map(theirs)) => {
                let (ours, theirs) = (self.inner(ours), self.inner(theirs));
                self.fits_at(depth, ours, theirs)
            }
            (Kind::Tuple(ours), Kind::Tuple(theirs)) => self.parts_fit(depth, ours, theirs),
            (
                Kind::Never | Kind::Literal(..) | Kind::Enum(_) | Kind::Union(_) | Kind::Call(..),
                _,
            )
            | (Kind::Struct(_) | Kind::Map(_) | Kind::Tuple(_), _) => false,
            // A list that was a tuple is searched part by part, and not by its items' wider type.
            (Kind::List(Inner::AnyOf(_)), _)
                if self.holds_untrusted(value) && !self.holds_untrusted(target) =>
            {
                false
            }
            (Kind::List(ours), _) => match (self.inner(ours), self.item(value)) {
                (ours, Some(theirs)) => self.fits_at(depth, ours, theirs),
                (_, None) => false,
            },
            (Kind::Json, _) => match self.item(value) {
                Some(item) => self.fits_at(depth, target, item),
                None => value.is(class::SCALAR),
            },
            (Kind::Sealed, _) => value.is(class::SEALED | class::TEXT),
            (Kind::Bool | Kind::Int | Kind::Float | Kind::Text | Kind::Untrusted, _)
            | (Kind::Mixed(_), _) => value.is(target.classes()),
        }
    }

    const fn parts_fit(&mut self, depth: usize, ours: Parts<'s>, theirs: Parts<'s>) -> bool {
        if let (
            Parts::Steps { first, general, .. },
            Parts::Steps { first: other, general: also, .. },
        ) = (ours, theirs)
            && first == other
            && (general || !also)
        {
            return true;
        }
        let (mut fit, mut at) = (ours.count() == theirs.count(), 0);
        while fit && at < ours.count() {
            let (our, their) = (self.part(ours, at), self.part(theirs, at));
            (fit, at) = (self.fits_at(depth, our, their), at + 1);
        }
        fit
    }

    const fn same_keys(&mut self, ours: Parts<'s>, theirs: Parts<'s>) -> bool {
        let (mut ours, mut theirs) = (self.entries(ours), self.entries(theirs));
        while let ([our, our_rest @ ..], [their, their_rest @ ..]) = (ours, theirs)
            && self.spend(1 + our.name.len() / 16)
            && same(our.name, their.name)
        {
            (ours, theirs) = (our_rest, their_rest);
        }
        ours.is_empty()
    }

    const fn same_variants(&mut self, ours: &Variants<'_>, theirs: &Variants<'_>) -> bool {
        let (mut alike, mut at) = (ours.variants.len() == theirs.variants.len(), 0);
        while alike && at < ours.variants.len() {
            let name = theirs.variants[at];
            alike = self.spend(1 + name.len() / 16)
                && (same(name, ours.variants[at]) || self.has_variant(ours, name));
            at += 1;
        }
        alike
    }

    /// Structs with the same fields in the same order are read by the same indices.
    pub const fn same_fields(&mut self, depth: usize, ours: Link<'s>, theirs: Link<'s>) -> bool {
        if ours.is(theirs) {
            return true;
        }
        let (mut ours, mut theirs) = (ours.get().fields, theirs.get().fields);
        while let ([our, our_rest @ ..], [their, their_rest @ ..]) = (ours, theirs) {
            let (our_ty, their_ty) = (self.ty_of(&our.shape), self.ty_of(&their.shape));
            if !self.spend(1 + our.key.len() / 16)
                || !same(our.key, their.key)
                || our.spread as u8 != their.spread as u8
                || !self.fits_at(depth, our_ty, their_ty)
            {
                return false;
            }
            (ours, theirs) = (our_rest, their_rest);
        }
        ours.is_empty() && theirs.is_empty()
    }

    /// The type of a value that is either an `a` or a `b`.
    pub const fn join(&mut self, a: Ty<'s>, b: Ty<'s>) -> Ty<'s> {
        let wider = if a.is_impossible() || b.is_impossible() {
            return if a.is_impossible() { b } else { a };
        } else if let Some(wider) = self.wider(a, b) {
            wider
        } else if let (Some(ours), Some(theirs)) = (self.item(a), self.item(b))
            && ours.is(class::SCALAR)
            && theirs.is(class::SCALAR)
        {
            let absence = ours.or_absent(theirs.absence).absence;
            Ty::new(Kind::List(Inner::Mixed(ours.classes() | theirs.classes(), absence)))
        } else {
            Ty::new(Kind::Mixed(a.classes() | b.classes()))
        };
        let ruled_out = self.ruled_out_in_both(a, b);
        let replay = match (a.kind, b.kind) {
            (Kind::Never, _) => b.replay,
            (_, Kind::Never) => a.replay,
            _ if a.replay as u8 == b.replay as u8 => a.replay,
            _ => Replay::No,
        };
        Ty { filled: a.filled && b.filled, ruled_out, replay, ..wider }
            .or_absent(a.absence)
            .or_absent(b.absence)
    }

    /// The type of comparing `a` with `b`.
    pub const fn compare(&mut self, mut a: Ty<'s>, mut b: Ty<'s>) -> Typed<'s> {
        let mut depth = 0;
        while let (Some(ours), Some(theirs)) = (self.item(a), self.item(b)) {
            if depth == MAX_DEPTH {
                return Err(Fault::TooDeep);
            }
            (a, b, depth) = (ours, theirs, depth + 1);
        }
        if a.may_be(class::FENCED) || b.may_be(class::FENCED) {
            return Err(Fault::Fenced);
        }
        let alike = match (a.kind, b.kind) {
            (Kind::Never, _) | (_, Kind::Never) => true,
            (other, Kind::Literal(name, _)) | (Kind::Literal(name, _), other)
                if let Some(variants) = other.variants() =>
            {
                if !self.has_variant(variants, name) {
                    return Err(Fault::NoVariant(variants, name));
                }
                true
            }
            _ if let (Some(ours), Some(theirs)) = (a.kind.variants(), b.kind.variants()) => {
                self.same_variants(ours, theirs)
            }
            (Kind::Json, _) | (_, Kind::Json) => {
                !self.holds_untrusted(a) && !self.holds_untrusted(b)
            }
            _ if a.may_be(class::COMPOSITE) || b.may_be(class::COMPOSITE) => false,
            _ => a.may_be(b.classes()) || (a.may_be(class::NUMBER) && b.may_be(class::NUMBER)),
        };
        if alike { Ok(Ty::new(Kind::Bool)) } else { Err(Fault::Unlike(a.kind, b.kind)) }
    }

    /// Whether a template has built lists in one another deeper than the other searches go.
    pub const fn is_too_deep(&mut self, mut ty: Ty<'s>) -> bool {
        let mut depth = 0;
        while depth <= MAX_DEPTH
            && let Some(item) = self.item(ty)
        {
            (ty, depth) = (item, depth + 1);
        }
        depth > MAX_DEPTH
    }

    /// Whether untrusted text may be anywhere inside a value of this type.
    pub const fn holds_untrusted(&mut self, ty: Ty<'s>) -> bool {
        self.holds_untrusted_at(0, ty)
    }

    /// Whether any field of the prompt, or the result of any function, holds untrusted text.
    const fn has_untrusted_source(&mut self) -> bool {
        let Kind::Struct(root) = self.ty(0).kind else { return true };
        let (mut has, mut functions) = (self.struct_holds_untrusted(root), self.functions);
        while let ([function, rest @ ..], false) = (functions, has) {
            (has, functions) =
                (self.holds(&function.result, Sought::Untrusted) || !self.spend(1), rest);
        }
        has
    }

    const fn holds_untrusted_at(&mut self, depth: usize, ty: Ty<'s>) -> bool {
        match ty.kind {
            _ if !self.spend(1) || depth > MAX_DEPTH => true,
            Kind::Struct(link) => self.struct_holds_untrusted(link),
            Kind::Union(union) => {
                let (mut holds, mut at) = (false, 0);
                while !holds && at < union.variants.len() && self.spend(1) {
                    let fields = union.variants[at].fields;
                    (holds, at) =
                        (ty.may_be_variant(at) && self.struct_holds_untrusted(fields), at + 1);
                }
                holds
            }
            // The application's own types may nest to any depth.
            Kind::List(Inner::Shape(shape)) | Kind::Map(Inner::Shape(shape)) => {
                if let Kind::Struct(link) = self.ty_of(shape).kind {
                    return self.struct_holds_untrusted(link);
                }
                self.holds(shape, Sought::Untrusted) || !self.spend(0)
            }
            Kind::List(Inner::AnyOf(parts))
            | Kind::Map(Inner::AnyOf(parts))
            | Kind::Tuple(parts) => {
                let (mut holds, mut at) = (false, 0);
                while !holds && at < parts.count() {
                    let part = self.part(parts, at);
                    (holds, at) = (self.holds_untrusted_at(depth + 1, part), at + 1);
                }
                holds
            }
            Kind::List(inner) | Kind::Map(inner) => {
                let inner = self.inner(inner);
                self.holds_untrusted_at(depth + 1, inner)
            }
            // A mixed type has forgotten what its containers hold.
            Kind::Mixed(classes) => {
                classes & class::FENCED != 0
                    || (classes & (class::COMPOSITE | class::VARIANT) != 0
                        && self.has_untrusted_source())
            }
            Kind::Untrusted | Kind::Sealed => true,
            Kind::Never | Kind::Bool | Kind::Int | Kind::Float | Kind::Json => false,
            Kind::Text | Kind::Literal(..) | Kind::Enum(_) | Kind::Call(..) => false,
        }
    }
}
