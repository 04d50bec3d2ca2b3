//! The rules for reading from a value: its fields, its items and its keys.

use super::checker::Checker;
use super::class;
use super::fault::{Fault, Typed};
use super::shape::{Field, Link, Shape, Spread};
use super::ty::{Absence, Inner, Kind, Parts, Replay, Ty};
use super::visible::Visible;
use crate::base::names::{is_among, same};

impl<'s> Checker<'_, 's> {
    /// `guess` is the position of an own field that is tried first.
    pub const fn find_field(&mut self, of: Link<'s>, key: &str, guess: u32) -> Option<Visible<'s>> {
        let (fields, own) = (of.get().fields, guess as usize);
        self.spend(fields.len() / 8 * (1 + key.len() / 64));
        if own > 0
            && own < fields.len()
            && let field @ Field { spread: Spread::No, .. } = &fields[own]
            && same(key, field.key)
        {
            return Some(Visible { field, index: guess, own, in_option: false });
        }
        of.find(key)
    }

    pub const fn visible_ty(&mut self, visible: Visible<'s>) -> Ty<'s> {
        let ty = self.ty_of(&visible.field.shape);
        if visible.in_option { ty.or_absent(Absence::Optional) } else { ty }
    }

    /// The type `value` of what a key reads from `container`, given that the key is there.
    pub const fn keyed(&mut self, value: Ty<'s>, container: Ty<'s>) -> Ty<'s> {
        let Kind::Map(inner) = container.kind else { return value };
        // JSON's `null` reads as absent.
        let stored = self.inner(inner);
        if stored.may_be_absent() || stored.may_be(class::JSON) { value } else { value.present() }
    }

    /// Sets `resolved`, which may start as a guess, to the index by which the field is read.
    pub const fn field(&mut self, of: Ty<'s>, key: &str, resolved: &mut u32) -> Typed<'s> {
        let ty = match of.kind {
            Kind::Struct(link) if let Some(found) = self.find_field(link, key, *resolved) => {
                *resolved = found.index;
                self.visible_ty(found)
            }
            Kind::Union(union) => match self.variant_field(of, union, key, resolved) {
                Ok(ty) => ty,
                refused => return refused,
            },
            Kind::Tuple(parts @ Parts::Group { .. }) if is_among(key, &["grouper", "list"]) => {
                let at = same(key, "list") as usize;
                *resolved = at as u32 + 1;
                self.part(parts, at)
            }
            Kind::Map(value) => self.inner(value).or_absent(Absence::Key),
            Kind::Json => Ty::new(Kind::Json).or_absent(Absence::Key),
            Kind::Never => Ty::NEVER,
            _ => return Err(Fault::NoField),
        };
        Ok(ty.or_absent(of.absence.passed_on()))
    }

    const fn find_entry(&mut self, parts: Parts<'s>, key: &str) -> Option<Ty<'s>> {
        let (entries, mut at) = (self.entries(parts), 0);
        self.spend(entries.len() / 8 * (1 + key.len() / 16));
        while at < entries.len() {
            if same(entries[at].name, key) {
                let value = self.part(parts, at);
                // JSON's `null` reads as absent.
                return Some(if value.may_be(class::JSON) {
                    value.or_absent(Absence::Key)
                } else {
                    value
                });
            }
            at += 1;
        }
        None
    }

    pub const fn dict_field(&mut self, of: Ty<'s>, parts: Parts<'s>, key: &str) -> Typed<'s> {
        match self.find_entry(parts, key) {
            Some(value) => Ok(value.or_absent(of.absence.passed_on())),
            None => Err(Fault::NoField),
        }
    }

    /// Whether a dict literal has a present value for every variant that the enum `key` can be.
    const fn covers(&mut self, parts: Parts<'s>, key: Ty<'s>) -> bool {
        let (Some(variants), mut at) = (key.kind.variants(), 0) else { return false };
        while at < variants.variants.len() && self.spend(1) {
            if key.may_be_variant(at)
                && !matches!(self.find_entry(parts, variants.variants[at]), Some(value) if !value.may_be_absent())
            {
                return false;
            }
            at += 1;
        }
        true
    }

    /// The item at a known position, which counts from the end if it is negative.
    pub const fn position(&mut self, of: Ty<'s>, at: i32) -> Typed<'s> {
        let is_proved = of.filled && (at == 0 || at == -1);
        let ty = match of.kind {
            Kind::Tuple(parts) => {
                let at = if at < 0 { parts.count() as i64 + at as i64 } else { at as i64 };
                if at < 0 || at >= parts.count() as i64 {
                    return Err(Fault::PastTuple);
                }
                self.part(parts, at as usize)
            }
            Kind::List(item) if is_proved => self.inner(item),
            Kind::Text | Kind::Literal(..) | Kind::Enum(_) if is_proved => Ty::TEXT,
            _ => return self.index(of, Ty::new(Kind::Int)),
        };
        Ok(ty.or_absent(of.absence.passed_on()))
    }

    pub const fn index(&mut self, of: Ty<'s>, key: Ty<'s>) -> Typed<'s> {
        let (ty, keys, absence) = match (of.kind, self.item(of)) {
            (_, Some(item)) => (item, class::INT, Absence::Index),
            (Kind::Text | Kind::Literal(..) | Kind::Enum(_), _) => {
                (Ty::TEXT, class::INT, Absence::Index)
            }
            (Kind::Map(value @ Inner::AnyOf(parts)), _) if self.covers(parts, key) => {
                (self.inner(value), class::TEXT, of.absence.passed_on())
            }
            (Kind::Map(value), _) => (self.inner(value), class::TEXT, Absence::Key),
            (Kind::Json, _) => (Ty::new(Kind::Json), class::INT | class::TEXT, Absence::Key),
            (Kind::Never, _) => return Ok(Ty::NEVER.or_absent(of.absence.passed_on())),
            _ => return Err(Fault::NotIndexable),
        };
        if key.is(keys | class::JSON) { Ok(ty.or_absent(absence)) } else { Err(Fault::BadIndex) }
    }

    /// The item in a loop over `of`.
    pub const fn loop_item(&mut self, of: Ty<'s>) -> Typed<'s> {
        match (of.kind, self.item(of)) {
            (_, Some(item)) => Ok(item),
            (Kind::Map(value), _) => Ok(self.inner(value)),
            (Kind::Int | Kind::Json | Kind::Never, _) => Ok(Ty::new(of.kind)),
            _ => Err(Fault::NotIterable),
        }
    }
}

/// The index or key in a loop over `of`.
pub(super) const fn loop_key(of: Ty<'_>) -> Typed<'_> {
    match of.kind {
        Kind::List(_) | Kind::Tuple(_) => Ok(Ty::new(Kind::Int)),
        Kind::Map(_) => Ok(Ty::TEXT),
        Kind::Json => Ok(Ty::new(Kind::Json)),
        Kind::Int => Err(Fault::NoKey),
        // Either the loop has no turns, or the rule for its item refuses it.
        _ => Ok(Ty::NEVER),
    }
}

/// What Jinja loops over: the items of a list, the keys of a map, or the characters of text.
pub(super) const fn as_list(of: Ty<'_>, splits_text: bool) -> Typed<'_> {
    let item = match of.kind {
        Kind::Never if of.is_impossible() => return Ok(of),
        Kind::Never => Inner::Mixed(0, Absence::Never),
        Kind::List(item) => item,
        Kind::Tuple(parts) => Inner::AnyOf(parts),
        Kind::Map(_) => Inner::Shape(&Shape::Text),
        Kind::Json => return Ok(Ty::new(Kind::List(Inner::Shape(&Shape::Json)))),
        _ if splits_text && of.classes() == class::TEXT => Inner::Shape(&Shape::Text),
        _ => return Err(Fault::NotIterable),
    };
    Ok(Ty { kind: Kind::List(item), ruled_out: 0, replay: Replay::No, ..of.present() })
}

/// A part of the text or list `of`.
pub(super) const fn sliced(of: Ty<'_>) -> Ty<'_> {
    let kind = match of.kind {
        Kind::Tuple(parts) => Kind::List(Inner::AnyOf(parts)),
        Kind::Literal(..) | Kind::Enum(_) | Kind::Union(_) => Kind::Text,
        kind => kind,
    };
    Ty { kind, filled: false, ruled_out: 0, replay: Replay::No, ..of.present() }
}
