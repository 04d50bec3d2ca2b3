//! The type of a step: a shape, plus what templates can build and what guards can prove.

use super::class::{self, Classes};
use super::{Row, StepId, reach, relate};
use crate::types::shape::{Link, Shape, Variants};

#[derive(Clone, Copy)]
pub(super) struct Ty<'s> {
    pub kind: Kind<'s>,
    pub absence: Absence,
    /// Known to be neither empty nor zero.
    pub filled: bool,
    /// How many parts the template built this type from. Bounded, so that comparing types is.
    pub weight: u16,
}

/// Why a value may be absent.
#[derive(Clone, Copy)]
pub(super) enum Absence {
    Never,
    Optional,
    Index,
    Key,
    Division,
    Unset,
    /// An inline `if` without `else`, which may be printed.
    Omitted,
}

#[derive(Clone, Copy)]
pub(super) enum Kind<'s> {
    Unknown,
    Never,
    Bool,
    Int,
    Float,
    Text,
    Literal(&'s str),
    Enum(&'s Variants<'s>),
    Json,
    Untrusted,
    Sealed,
    List(Inner<'s>),
    Map(Inner<'s>),
    Tuple(Parts<'s>),
    Struct(Link<'s>),
    /// One of several unlike types, such as `or .Count "none"`.
    Mixed(Classes),
}

/// The item type of a list or map. Const code cannot allocate, so it points at what exists.
#[derive(Clone, Copy)]
pub(super) enum Inner<'s> {
    Shape(&'s Shape<'s>),
    Step(StepId),
    /// That step's type, [generalized](Ty::general).
    General(StepId),
    AnyOf(Parts<'s>),
    /// Scalars of several kinds.
    Mixed(Classes, Absence),
}

#[derive(Clone, Copy)]
pub(super) enum Parts<'s> {
    Shapes(&'s [Shape<'s>]),
    /// Consecutive steps. One more follows them, with the type that covers them all.
    Steps {
        first: StepId,
        count: u32,
        /// Whether they are read [generalized](Ty::general).
        general: bool,
    },
    /// Two steps, which also have the names `grouper` and `list`.
    Group {
        first: StepId,
    },
}

impl<'s> Ty<'s> {
    pub const UNKNOWN: Self = Self::new(Kind::Unknown);

    pub const fn new(kind: Kind<'s>) -> Self {
        Self { kind, absence: Absence::Never, filled: false, weight: 1 }
    }

    pub const fn of(mut shape: &'s Shape<'s>) -> Self {
        /// Only a wrapper that wraps nothing but itself gets this far.
        const MOST_WRAPPERS: usize = 64;
        let (mut absence, mut wrappers) = (Absence::Never, 0);
        let kind = loop {
            wrappers += 1;
            match shape {
                _ if wrappers > MOST_WRAPPERS => break Kind::Mixed(class::STRUCT),
                Shape::Optional(inner) => (shape, absence) = (inner, Absence::Optional),
                Shape::Newtype(link) => shape = &link.get().fields[0].shape,
                Shape::Text => break Kind::Text,
                Shape::Bool => break Kind::Bool,
                Shape::Int => break Kind::Int,
                Shape::Float => break Kind::Float,
                Shape::Json => break Kind::Json,
                Shape::Unknown => break Kind::Unknown,
                Shape::Untrusted(_) => break Kind::Untrusted,
                Shape::Enum(variants) => break Kind::Enum(variants),
                Shape::Union(union) => break Kind::Enum(&union.names),
                Shape::List(item) => break Kind::List(Inner::Shape(item)),
                Shape::Map(value) => break Kind::Map(Inner::Shape(value)),
                Shape::Tuple(parts) => break Kind::Tuple(Parts::Shapes(parts)),
                Shape::Struct(link) => break Kind::Struct(*link),
                Shape::Prompt(_) if reach::holds_untrusted(shape) => break Kind::Sealed,
                Shape::Prompt(_) => break Kind::Text,
            }
        };
        Self { kind, absence, filled: false, weight: 1 }
    }

    pub const fn may_be_absent(self) -> bool {
        !matches!(self.absence, Absence::Never)
    }

    pub const fn is_unknown(self) -> bool {
        matches!(self.kind, Kind::Unknown)
    }

    /// Adds a reason to be absent. The first reason is the one that messages give.
    pub const fn or_absent(self, absence: Absence) -> Self {
        let has_reason = !matches!(self.absence, Absence::Never | Absence::Omitted);
        if has_reason || self.is_unknown() || matches!(absence, Absence::Never) {
            return self;
        }
        Self { absence, filled: false, ..self }
    }

    pub const fn present(self) -> Self {
        Self { absence: Absence::Never, ..self }
    }

    /// Without what is known of one particular value, at any depth.
    pub const fn general(self) -> Self {
        let kind = match self.kind {
            Kind::Literal(_) => Kind::Text,
            Kind::List(Inner::Step(step)) => Kind::List(Inner::General(step)),
            Kind::List(Inner::AnyOf(parts)) => Kind::List(Inner::AnyOf(parts.general())),
            Kind::Tuple(parts) => Kind::Tuple(parts.general()),
            kind => kind,
        };
        Self { kind, filled: false, ..self }
    }

    pub const fn classes(self) -> Classes {
        match self.kind {
            Kind::Unknown | Kind::Never => 0,
            Kind::Bool => class::BOOL,
            Kind::Int => class::INT,
            Kind::Float => class::FLOAT,
            Kind::Text | Kind::Literal(_) | Kind::Enum(_) => class::TEXT,
            Kind::Json => class::JSON,
            Kind::Untrusted => class::UNTRUSTED,
            Kind::Sealed => class::SEALED,
            Kind::List(_) | Kind::Tuple(_) => class::LIST,
            Kind::Map(_) => class::MAP,
            Kind::Struct(_) => class::STRUCT,
            Kind::Mixed(classes) => classes,
        }
    }

    /// Whether every value of this type is in `classes`, absence aside.
    pub const fn is(self, classes: Classes) -> bool {
        self.classes() & !classes == 0
    }

    /// Whether some value of this type is in `classes`.
    pub const fn may_be(self, classes: Classes) -> bool {
        self.classes() & classes != 0
    }

    /// The item of a list or tuple.
    pub const fn item(self, rows: &[Row<'s>]) -> Option<Self> {
        match self.kind {
            Kind::List(inner) => Some(inner.ty(rows)),
            Kind::Tuple(parts) => Some(Inner::AnyOf(parts).ty(rows)),
            _ => None,
        }
    }
}

impl<'s> Inner<'s> {
    pub const fn ty(self, rows: &[Row<'s>]) -> Ty<'s> {
        match self {
            Self::Shape(shape) => Ty::of(shape),
            Self::Step(step) => rows[step as usize].ty,
            Self::General(step) => rows[step as usize].ty.general(),
            Self::Mixed(class::TEXT, absence) => Ty::new(Kind::Text).or_absent(absence),
            Self::Mixed(class::INT, absence) => Ty::new(Kind::Int).or_absent(absence),
            Self::Mixed(classes, absence) => Ty::new(Kind::Mixed(classes)).or_absent(absence),
            // Joining built parts here would take time exponential in their depth.
            Self::AnyOf(parts @ (Parts::Steps { .. } | Parts::Group { .. })) => {
                parts.ty(parts.count(), rows)
            }
            Self::AnyOf(parts) => {
                let (mut any, mut at) = (Ty::new(Kind::Never), 0);
                while at < parts.count() {
                    any = relate::join(any, parts.ty(at, rows), rows);
                    at += 1;
                }
                any
            }
        }
    }
}

impl<'s> Parts<'s> {
    const fn general(self) -> Self {
        match self {
            Self::Steps { first, count, .. } => Self::Steps { first, count, general: true },
            _ => self,
        }
    }

    pub const fn count(self) -> usize {
        match self {
            Self::Shapes(shapes) => shapes.len(),
            Self::Steps { count, .. } => count as usize,
            Self::Group { .. } => 2,
        }
    }

    pub const fn ty(self, at: usize, rows: &[Row<'s>]) -> Ty<'s> {
        match self {
            Self::Shapes(shapes) => Ty::of(&shapes[at]),
            Self::Steps { first, general: true, .. } => rows[first as usize + at].ty.general(),
            Self::Steps { first, .. } | Self::Group { first } => rows[first as usize + at].ty,
        }
    }
}
