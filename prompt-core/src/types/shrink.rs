//! `shrink(..)`: how a field gives way to a token budget, and which types can.

use super::message::MESSAGES;
use super::shape::{Field, Keep, Shape, Shrink};

/// Only a newtype that wraps itself has more wrappers than this.
const MAX_WRAPPERS: usize = 64;

/// What a field loses when it is cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Characters,
    Items,
    Messages,
    /// An option, which is there or not.
    Whole,
}

/// A [`Shrink`] together with what the field's type makes of it.
#[derive(Clone, Copy)]
pub struct Shrinkable {
    pub(crate) rule: Shrink,
    pub(crate) keep: Keep,
    pub(crate) unit: Unit,
    /// Whether it is absent once nothing of it is left.
    pub(crate) is_optional: bool,
    /// Its place among the prompt's fields.
    pub(crate) position: usize,
}

impl Shrinkable {
    /// `None` if the field at `position` has no `shrink`, or a type that cannot.
    pub const fn of(fields: &[Field<'_>], position: usize) -> Option<Self> {
        let Field { shrink: Some(rule), mut shape, .. } = fields[position] else { return None };
        let (mut is_optional, mut wrappers) = (false, 0);
        let unit = loop {
            wrappers += 1;
            match shape {
                _ if wrappers > MAX_WRAPPERS => break Unit::Whole,
                Shape::Optional(inner) => (shape, is_optional) = (*inner, true),
                Shape::Newtype(link) if link.is(MESSAGES) => break Unit::Messages,
                Shape::Newtype(link) => shape = link.get().fields[0].shape,
                // A type whose derive failed must cause no further error.
                Shape::List(_) | Shape::Unknown => break Unit::Items,
                Shape::Text | Shape::Untrusted(_) => break Unit::Characters,
                _ => break Unit::Whole,
            }
        };
        let says_how = rule.keep.is_some() || rule.min > 0 || rule.step > 1;
        let unit = if is_optional && !says_how { Unit::Whole } else { unit };
        let keep = match (rule.keep, unit) {
            (Some(keep), _) => keep,
            (None, Unit::Messages) => Keep::Task,
            (None, _) => Keep::First,
        };
        let can_shrink = match keep {
            Keep::Task => matches!(unit, Unit::Messages),
            Keep::First | Keep::Last | Keep::Ends => is_optional || !matches!(unit, Unit::Whole),
        };
        if can_shrink { Some(Self { rule, keep, unit, is_optional, position }) } else { None }
    }
}
