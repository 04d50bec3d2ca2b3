//! How two types relate: whether one fits the other, what covers both, whether they compare.

use super::rules::Fault;
use super::ty::{Inner, Kind, Ty};
use super::{Row, class, reach};
use crate::base::names::{is_among, same};
use crate::types::shape::{Link, Shape, Variants};

/// Types that differ only below this depth count as different. It ends the comparison of two
/// recursive types, and keeps const evaluation within its 128 frames.
const DEEPEST: usize = 16;

/// Whether a place of type `target` can hold `value`, absence aside.
pub(super) const fn fits<'s>(target: Ty<'s>, value: Ty<'s>, rows: &[Row<'s>]) -> bool {
    fits_at(0, Ty { filled: false, ..target.present() }, value.present(), rows)
}

/// Whichever of the two types covers the other, if need be without its particulars.
pub(super) const fn wider<'s>(a: Ty<'s>, b: Ty<'s>, rows: &[Row<'s>]) -> Option<Ty<'s>> {
    if fits(a, b, rows) {
        Some(a)
    } else if fits(b, a, rows) {
        Some(b)
    } else if fits(a.general(), b, rows) {
        Some(a.general())
    } else if fits(b.general(), a, rows) {
        Some(b.general())
    } else if a.is(class::TEXT) && b.is(class::TEXT) {
        Some(Ty::new(Kind::Text))
    } else {
        None
    }
}

const fn fits_at<'s>(depth: usize, target: Ty<'s>, value: Ty<'s>, rows: &[Row<'s>]) -> bool {
    if target.is_unknown() || value.is_unknown() {
        return true;
    }
    if depth > DEEPEST || (value.may_be_absent() && !target.may_be_absent()) {
        return false;
    }
    let depth = depth + 1;
    match (target.kind, value.kind) {
        (_, Kind::Never) => true,
        _ if target.filled && !value.filled => false,
        (Kind::Literal(ours), Kind::Literal(theirs)) => same(ours, theirs),
        (Kind::Enum(ours), Kind::Literal(name)) => is_among(name, ours.variants),
        (Kind::Enum(ours), Kind::Enum(theirs)) => same_variants(ours, theirs),
        (Kind::Never | Kind::Literal(_) | Kind::Enum(_), _) => false,
        (Kind::Struct(ours), Kind::Struct(theirs)) => same_fields(depth, ours, theirs, rows),
        (Kind::Map(ours), Kind::Map(theirs)) => {
            fits_at(depth, ours.ty(rows), theirs.ty(rows), rows)
        }
        (Kind::Tuple(ours), Kind::Tuple(theirs)) if ours.count() == theirs.count() => {
            let mut at = 0;
            while at < ours.count() && fits_at(depth, ours.ty(at, rows), theirs.ty(at, rows), rows)
            {
                at += 1;
            }
            at == ours.count()
        }
        (Kind::List(ours), _) => match value.item(rows) {
            Some(item) => fits_at(depth, ours.ty(rows), item, rows),
            None => false,
        },
        (Kind::Struct(_) | Kind::Map(_) | Kind::Tuple(_), _) => false,
        (Kind::Json, _) => match value.item(rows) {
            Some(item) => fits_at(depth, target, item, rows),
            None => value.is(class::SCALAR),
        },
        (Kind::Sealed, _) => value.is(class::SEALED | class::TEXT),
        _ => value.is(target.classes()),
    }
}

const fn same_variants(ours: &Variants<'_>, theirs: &Variants<'_>) -> bool {
    let mut names = theirs.variants;
    while let [name, rest @ ..] = names {
        if !is_among(name, ours.variants) {
            return false;
        }
        names = rest;
    }
    ours.variants.len() == theirs.variants.len()
}

/// Structs with the same fields in the same order are read by the same indices.
const fn same_fields<'s>(depth: usize, ours: Link<'s>, theirs: Link<'s>, rows: &[Row<'s>]) -> bool {
    if ours.is(theirs) {
        return true;
    }
    let (mut ours, mut theirs) = (ours.get().fields, theirs.get().fields);
    while let ([our, our_rest @ ..], [their, their_rest @ ..]) = (ours, theirs) {
        if !same(our.key, their.key)
            || !fits_at(depth, Ty::of(&our.shape), Ty::of(&their.shape), rows)
        {
            return false;
        }
        (ours, theirs) = (our_rest, their_rest);
    }
    ours.is_empty() && theirs.is_empty()
}

/// The type of a value that is either an `a` or a `b`.
pub(super) const fn join<'s>(a: Ty<'s>, b: Ty<'s>, rows: &[Row<'s>]) -> Ty<'s> {
    let wider = if a.is_unknown() || b.is_unknown() {
        return Ty::UNKNOWN;
    } else if let Some(wider) = wider(a, b, rows) {
        wider
    } else if let (Some(ours), Some(theirs)) = (a.item(rows), b.item(rows))
        && ours.is(class::SCALAR)
        && theirs.is(class::SCALAR)
    {
        let absence = ours.or_absent(theirs.absence).absence;
        Ty::new(Kind::List(Inner::Mixed(ours.classes() | theirs.classes(), absence)))
    } else {
        Ty::new(Kind::Mixed(a.classes() | b.classes()))
    };
    Ty { filled: a.filled && b.filled, ..wider }.or_absent(a.absence).or_absent(b.absence)
}

/// Why `a` and `b` cannot be compared, if they cannot.
pub(super) const fn compare<'s>(
    depth: usize,
    a: Ty<'s>,
    b: Ty<'s>,
    rows: &[Row<'s>],
) -> Result<(), Fault<'s>> {
    if let (Some(ours), Some(theirs)) = (a.item(rows), b.item(rows))
        && depth < DEEPEST
    {
        return compare(depth + 1, ours, theirs, rows);
    }
    if a.item(rows).is_some() && b.item(rows).is_some() {
        return Err(Fault::TooDeep);
    }
    if a.may_be(class::FENCED) || b.may_be(class::FENCED) {
        return Err(Fault::Fenced);
    }
    let alike = match (a.kind, b.kind) {
        (Kind::Unknown | Kind::Never, _) | (_, Kind::Unknown | Kind::Never) => true,
        (Kind::Enum(variants), Kind::Literal(name))
        | (Kind::Literal(name), Kind::Enum(variants)) => {
            if !is_among(name, variants.variants) {
                return Err(Fault::NoVariant(variants, name));
            }
            true
        }
        (Kind::Enum(ours), Kind::Enum(theirs)) => same_variants(ours, theirs),
        (Kind::Json, _) | (_, Kind::Json) => !holds_untrusted(a, rows) && !holds_untrusted(b, rows),
        _ if a.may_be(class::COMPOSITE) || b.may_be(class::COMPOSITE) => false,
        _ => a.may_be(b.classes()) || (a.may_be(class::NUMBER) && b.may_be(class::NUMBER)),
    };
    if alike { Ok(()) } else { Err(Fault::Unlike(a, b)) }
}

/// Whether a template has built lists in one another deeper than the other searches go.
pub(super) const fn is_too_deep<'s>(mut ty: Ty<'s>, rows: &[Row<'s>]) -> bool {
    let mut depth = 0;
    while depth <= DEEPEST
        && let Some(item) = ty.item(rows)
    {
        (ty, depth) = (item, depth + 1);
    }
    depth > DEEPEST
}

/// Whether untrusted text may be anywhere inside a value of this type.
pub(super) const fn holds_untrusted<'s>(ty: Ty<'s>, rows: &[Row<'s>]) -> bool {
    holds_untrusted_at(0, ty, rows)
}

const fn holds_untrusted_at<'s>(depth: usize, ty: Ty<'s>, rows: &[Row<'s>]) -> bool {
    match ty.kind {
        _ if depth > DEEPEST => true,
        Kind::Struct(link) => reach::holds_untrusted(&Shape::Struct(link)),
        Kind::List(Inner::Shape(shape)) | Kind::Map(Inner::Shape(shape)) => {
            reach::holds_untrusted(shape)
        }
        Kind::List(Inner::AnyOf(parts)) | Kind::Tuple(parts) => {
            let mut at = 0;
            while at < parts.count() && !holds_untrusted_at(depth + 1, parts.ty(at, rows), rows) {
                at += 1;
            }
            at < parts.count()
        }
        Kind::List(inner) | Kind::Map(inner) => holds_untrusted_at(depth + 1, inner.ty(rows), rows),
        // A mixed type has forgotten what its containers hold.
        _ => ty.may_be(class::FENCED | class::COMPOSITE),
    }
}
