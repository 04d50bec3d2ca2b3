//! The state of one run of the check, and looking into the types that it has found.

use super::class;
use super::fault::Row;
use super::message::MESSAGES;
use super::reach::{self, Sought};
use super::shape::{Link, Shape, Variants};
use super::spec::Function;
use super::step::{Step, StepId};
use super::ty::{Absence, Inner, Kind, Parts, Replay, Ty};
use super::visible::MAX_WRAPPERS;
use crate::base::limits::Limits;
use crate::base::names::is_among;

/// How many answers of [`Checker::struct_holds_untrusted`] are remembered.
const REMEMBERED: usize = 32;

pub(crate) struct Checker<'c, 's> {
    pub steps: &'c [Step<'s>],
    pub functions: &'s [Function<'s>],
    pub rows: &'c mut [Row<'s>],
    /// The work that is left. A few steps can name very large types, so all work that follows the
    /// size of a type is counted. At zero every search gives up, and the template is refused.
    pub fuel: usize,
    untrusted: [(u64, bool); REMEMBERED],
}

impl<'c, 's> Checker<'c, 's> {
    pub const fn new(steps: &'c [Step<'s>], rows: &'c mut [Row<'s>], limits: &Limits) -> Self {
        let untrusted = [(Link::ANONYMOUS, false); REMEMBERED];
        Self { steps, functions: &[], rows, fuel: limits.checking_work(), untrusted }
    }

    /// Counts work, and tells whether it may be done.
    pub const fn spend(&mut self, work: usize) -> bool {
        self.fuel = self.fuel.saturating_sub(work);
        self.fuel > 0
    }

    pub const fn ty(&self, step: StepId) -> Ty<'s> {
        self.rows[step as usize].ty()
    }

    pub const fn ty_of(&mut self, mut shape: &'s Shape<'s>) -> Ty<'s> {
        let (mut absence, mut is_untrusted, mut wrappers) = (Absence::Never, false, 0);
        let mut replay = Replay::No;
        let kind = loop {
            wrappers += 1;
            replay = match shape {
                Shape::Newtype(link) if !is_untrusted && link.is(MESSAGES) => Replay::History,
                Shape::Prompt(_) if !is_untrusted => Replay::Prompt,
                _ => replay,
            };
            match shape {
                _ if wrappers > MAX_WRAPPERS => break Kind::Mixed(class::STRUCT),
                Shape::Optional(inner) => (shape, absence) = (inner, Absence::Optional),
                Shape::Newtype(link) => shape = &link.get().fields[0].shape,
                // What is inside can still be absent.
                Shape::Untrusted(inner) => (shape, is_untrusted) = (inner, true),
                Shape::Text => break Kind::Text,
                Shape::Bool => break Kind::Bool,
                Shape::Int => break Kind::Int,
                Shape::Float => break Kind::Float,
                Shape::Json => break Kind::Json,
                Shape::Unknown => break Kind::Never,
                Shape::Enum(variants) => break Kind::Enum(variants),
                Shape::Union(union) => break Kind::Union(union),
                Shape::List(item) => break Kind::List(Inner::Shape(item)),
                Shape::Map(value, _) => break Kind::Map(Inner::Shape(value)),
                Shape::Tuple(parts) => break Kind::Tuple(Parts::Shapes(parts)),
                Shape::Struct(link) => break Kind::Struct(*link),
                Shape::Prompt(link) if self.struct_holds_untrusted(*link) => break Kind::Sealed,
                Shape::Prompt(_) => break Kind::Text,
            }
        };
        self.fuel = self.fuel.saturating_sub(wrappers / 4);
        Ty { absence, replay, ..Ty::new(if is_untrusted { Kind::Untrusted } else { kind }) }
    }

    /// The item of a list or tuple.
    pub const fn item(&mut self, of: Ty<'s>) -> Option<Ty<'s>> {
        match of.kind {
            Kind::List(inner) => Some(self.inner(inner)),
            Kind::Tuple(parts) => Some(self.inner(Inner::AnyOf(parts))),
            _ => None,
        }
    }

    pub const fn inner(&mut self, inner: Inner<'s>) -> Ty<'s> {
        match inner {
            Inner::Shape(shape) => self.ty_of(shape),
            Inner::Step(step) => self.ty(step),
            Inner::General(step) => self.ty(step).general(),
            Inner::Mixed(classes, absence) => Ty::new(match classes {
                0 => Kind::Never,
                class::TEXT => Kind::Text,
                class::INT => Kind::Int,
                _ => Kind::Mixed(classes),
            })
            .or_absent(absence),
            // Joining built parts here would take time exponential in their depth.
            Inner::AnyOf(parts @ (Parts::Steps { .. } | Parts::Group { .. })) => {
                self.part(parts, parts.count())
            }
            Inner::AnyOf(parts @ Parts::Shapes(_)) => {
                let (mut any, mut at) = (Ty::NEVER, 0);
                while at < parts.count() && self.spend(1) {
                    let part = self.part(parts, at);
                    (any, at) = (self.join(any, part), at + 1);
                }
                any
            }
        }
    }

    pub const fn part(&mut self, parts: Parts<'s>, at: usize) -> Ty<'s> {
        match parts {
            Parts::Shapes(shapes) => self.ty_of(&shapes[at]),
            Parts::Steps { first, general: true, .. } => self.ty(first + at as StepId).general(),
            Parts::Steps { first, .. } | Parts::Group { first } => self.ty(first + at as StepId),
        }
    }

    /// The steps of a dict literal's entries.
    pub const fn entries(&self, parts: Parts<'s>) -> &'c [Step<'s>] {
        entries_in(self.steps, parts)
    }

    pub const fn has_variant(&mut self, variants: &Variants<'_>, name: &str) -> bool {
        self.spend(variants.variants.len() / 8 * (1 + name.len() / 16))
            && is_among(name, variants.variants)
    }

    pub const fn holds(&mut self, shape: &Shape<'s>, sought: Sought) -> bool {
        let (holds, work) = reach::holds(shape, sought);
        self.spend(work);
        holds
    }

    /// Whether untrusted text is anywhere inside a struct or a prompt.
    pub const fn struct_holds_untrusted(&mut self, link: Link<'s>) -> bool {
        let place = link.id as usize % REMEMBERED;
        if link.id == Link::ANONYMOUS || self.untrusted[place].0 != link.id {
            self.untrusted[place] = (link.id, self.holds(&Shape::Struct(link), Sought::Untrusted));
        }
        self.untrusted[place].1
    }
}

pub(super) const fn entries_in<'c, 's>(steps: &'c [Step<'s>], parts: Parts<'_>) -> &'c [Step<'s>] {
    let Parts::Steps { first, count, .. } = parts else { return &[] };
    steps.split_at(first as usize).1.split_at(count as usize).0
}

/// The broad type of a shape.
pub(crate) fn classes_of(shape: &Shape<'_>) -> class::Classes {
    Checker::new(&[], &mut [], &Limits::new()).ty_of(shape).classes()
}
