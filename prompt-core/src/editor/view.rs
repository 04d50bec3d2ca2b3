//! The types that the check gives to a repaired text, and the fields that those have.

use super::document::Document;
use crate::base::names::{continues_name, fold, starts_name};
use crate::base::options::Syntax;
use crate::compile::probe::Sighting;
use crate::compile::{Arena, probe};
use crate::interpret::validate::input;
use crate::types::message::MEDIA;
use crate::types::shape::{Field, Link, Shape};
use crate::types::{Checker, Inner, Kind, Parts, Replay, Row, Sought, StepId, Ty, infer, spelled};

/// How many levels of lists and the like a type in words has.
const MAX_LEVELS: usize = 6;
const MAX_VARIANTS_SHOWN: usize = 12;

pub(super) struct View<'c, 's> {
    pub checker: Checker<'c, 's>,
    pub sightings: &'c [Sighting<'s>],
}

/// A field that a value has.
pub(super) struct Member<'s> {
    pub name: &'s str,
    pub description: &'s str,
    pub owner: &'s str,
}

impl Document<'_> {
    /// Lowers and types `text`, which has the probe, in place of the document's own.
    pub(super) fn view<T>(&self, text: &str, look: impl FnOnce(&mut View<'_, '_>) -> T) -> T {
        let (arena, mut repaired) = (Arena::default(), Document { text, ..*self });
        let input = input(self.spec, self.label, repaired.body(), self.limits);
        let (steps, sightings) = probe(&arena, &input, &mut repaired);
        let mut rows = vec![Row::BLANK; steps.len()];
        infer(&steps, (self.spec.root, self.spec.functions), &mut rows, &self.limits);
        look(&mut View {
            checker: Checker::new(&steps, &mut rows, &self.limits),
            sightings: &sightings,
        })
    }
}

impl<'s> View<'_, 's> {
    pub fn ty(&self, step: Option<StepId>) -> Option<Ty<'s>> {
        step.filter(|&step| self.checker.rows[step as usize].is_typed())
            .map(|step| self.checker.ty(step))
    }

    /// The fields of a struct, of the variants that an enum can still be, or of a dict literal.
    pub fn members(&self, of: Ty<'s>) -> Vec<Member<'s>> {
        let plain = |name| Member { name, description: "", owner: "" };
        match of.kind {
            Kind::Struct(link) => {
                link.visible().map(|found| member(link, link.get().name, found.field)).collect()
            }
            Kind::Union(union) => {
                let mut all = Vec::from_iter(union.tagging.key().map(plain));
                let possible =
                    union.variants.iter().enumerate().filter(|(at, _)| of.may_be_variant(*at));
                for (_, variant) in possible {
                    all.extend(
                        variant
                            .fields
                            .visible()
                            .map(|found| member(variant.fields, union.names.name, found.field)),
                    );
                }
                all
            }
            Kind::Tuple(Parts::Group { .. }) => ["grouper", "list"].map(plain).into(),
            Kind::Map(Inner::AnyOf(parts)) => {
                let keys = self.checker.entries(parts).iter().map(|entry| entry.name);
                keys.filter(|key| key.chars().all(continues_name)).map(plain).collect()
            }
            _ => Vec::new(),
        }
    }

    /// `name` is as a template writes it.
    pub fn field(&mut self, of: Ty<'s>, name: &str) -> Option<Ty<'s>> {
        match of.kind {
            Kind::Map(Inner::AnyOf(parts)) => self.checker.dict_field(of, parts, name).ok(),
            _ => self.checker.field(of, &String::from_iter(fold(name)), &mut 0).ok(),
        }
    }

    /// Such as `optional list of Task`, or `Step: Edit, Shell` with the variants that are left.
    pub fn words(&mut self, mut ty: Ty<'s>) -> String {
        let mut words = String::new();
        for _ in 0..MAX_LEVELS {
            words += if ty.may_be_absent() { "optional " } else { "" };
            let (word, inner) = match ty.kind {
                _ if matches!(ty.replay, Replay::History) => ("messages", None),
                _ if matches!(ty.replay, Replay::Prompt) => ("nested prompt", None),
                Kind::List(inner) => ("list of ", Some(inner)),
                Kind::Map(inner) => ("map of ", Some(inner)),
                Kind::Struct(link) => (link.get().name, None),
                Kind::Enum(_) | Kind::Union(_) => {
                    (ty.kind.variants().map_or("", |all| all.name), None)
                }
                Kind::Bool => ("boolean", None),
                Kind::Int => ("integer", None),
                Kind::Float => ("float", None),
                Kind::Text | Kind::Literal(..) => ("text", None),
                Kind::Json => ("JSON", None),
                Kind::Untrusted | Kind::Sealed => ("untrusted text", None),
                Kind::Tuple(_) => ("tuple", None),
                Kind::Never => ("nothing", None),
                Kind::Mixed(_) | Kind::Call(..) => ("one of several types", None),
            };
            words += word;
            let Some(inner) = inner else {
                for (at, name) in variants_left(ty).enumerate().take(MAX_VARIANTS_SHOWN + 1) {
                    words.extend([
                        if at == 0 { ": " } else { ", " },
                        if at < MAX_VARIANTS_SHOWN { name } else { "…" },
                    ]);
                }
                return words;
            };
            ty = self.checker.inner(inner);
        }
        words + "…"
    }

    /// Whether `json` would refuse it.
    pub fn holds_untrusted(&mut self, ty: Ty<'s>, depth: usize) -> bool {
        match ty.kind {
            Kind::Untrusted | Kind::Sealed => true,
            Kind::Struct(link) => self.checker.struct_holds_untrusted(link),
            Kind::Union(union) => self.checker.holds(&Shape::Union(union), Sought::Untrusted),
            Kind::List(_) | Kind::Map(_) if depth < MAX_LEVELS => {
                self.checker.loop_item(ty).is_ok_and(|item| self.holds_untrusted(item, depth + 1))
            }
            Kind::Tuple(parts) if depth < MAX_LEVELS => (0..parts.count()).any(|at| {
                let part = self.checker.part(parts, at);
                self.holds_untrusted(part, depth + 1)
            }),
            _ => false,
        }
    }
}

pub(super) fn is_media(ty: Ty<'_>) -> bool {
    matches!(ty.kind, Kind::Struct(link) if link.is(MEDIA))
}

pub(super) fn variants_left(ty: Ty<'_>) -> impl Iterator<Item = &str> {
    let all = ty.kind.variants().into_iter().flat_map(|all| all.variants).enumerate();
    all.filter(move |(at, _)| ty.may_be_variant(*at)).map(|(_, name)| *name)
}

/// A flattened field's owner is the struct that declares it.
fn member<'s>(of: Link<'s>, owner: &'s str, field: &'s Field<'s>) -> Member<'s> {
    let fields = of.get().fields;
    let spread = || {
        fields
            .iter()
            .filter_map(Field::spread_struct)
            .find(|(link, _)| link.find(field.key).is_some())
    };
    let is_own = fields.as_ptr_range().contains(&std::ptr::from_ref(field));
    let owner = (!is_own).then(spread).flatten().map_or(owner, |(link, _)| link.get().name);
    Member { name: field.name, description: field.description, owner }
}

/// A field's name as a template writes it: `top-label` is `top_label` or `TopLabel`.
pub(super) fn written(name: &str, syntax: Syntax) -> String {
    let writable = name.replace(|c| !continues_name(c), "_");
    let spelled = spelled(&writable, syntax);
    // Folding drops underscores, so one can always stand before a digit.
    if spelled.starts_with(starts_name) { spelled } else { format!("_{spelled}") }
}
