//! The type of a step: a shape, plus what templates can build and what guards can prove.

use super::class::{self, Classes};
use super::shape::{Link, Shape, Union, Variants};
use super::spec::Function;
use super::step::StepId;

#[derive(Clone, Copy)]
pub(crate) struct Ty<'s> {
    pub kind: Kind<'s>,
    pub absence: Absence,
    /// Known to be neither empty nor zero.
    pub filled: bool,
    /// How many parts the template built this type from. Bounded, so that comparing types is.
    pub weight: u16,
    /// The variants that an enum is known not to be; see [`bit_of_variant`].
    pub ruled_out: u64,
}

/// Why a value may be absent.
#[derive(Clone, Copy)]
pub(crate) enum Absence {
    Never,
    Optional,
    Index,
    Key,
    Division,
    Unset,
    Variant,
    /// An inline `if` without `else`, which may be printed.
    Omitted,
}

#[derive(Clone, Copy)]
pub(crate) enum Kind<'s> {
    /// Has no values. If it may be absent it is `none`; if not, the code that has it cannot run.
    Never,
    Bool,
    Int,
    Float,
    Text,
    /// Equal texts are one step, so the step identifies it.
    Literal(&'s str, StepId),
    Enum(&'s Variants<'s>),
    Union(&'s Union<'s>),
    Json,
    Untrusted,
    Sealed,
    List(Inner<'s>),
    Map(Inner<'s>),
    Tuple(Parts<'s>),
    Struct(Link<'s>),
    /// One of several unlike types, such as `or .Count "none"`.
    Mixed(Classes),
    /// Not a value: a call that has arguments for the parameters of these bits so far.
    Call(&'s Function<'s>, u32),
}

/// Only the first 64 variants of an enum have a bit, and so only they can be ruled out.
pub(super) const fn bit_of_variant(at: usize) -> u64 {
    if at < u64::BITS as usize { 1 << at } else { 0 }
}

/// The item type of a list or map. Const code cannot allocate, so it points at what exists.
#[derive(Clone, Copy)]
pub(crate) enum Inner<'s> {
    Shape(&'s Shape<'s>),
    Step(StepId),
    /// That step's type, [generalized](Ty::general).
    General(StepId),
    /// In a map, these are the entries of a dict literal, whose steps have the keys as their names.
    AnyOf(Parts<'s>),
    /// Scalars of several kinds, or of none.
    Mixed(Classes, Absence),
}

#[derive(Clone, Copy)]
pub(crate) enum Parts<'s> {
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
    pub const NEVER: Self = Self::new(Kind::Never);
    pub const TEXT: Self = Self::new(Kind::Text);

    pub const fn new(kind: Kind<'s>) -> Self {
        Self { kind, absence: Absence::Never, filled: false, weight: 1, ruled_out: 0 }
    }

    pub const fn may_be_absent(self) -> bool {
        !matches!(self.absence, Absence::Never)
    }

    /// Whether no value has this type, not even an absent one.
    pub const fn is_impossible(self) -> bool {
        matches!(self.kind, Kind::Never) && !self.may_be_absent()
    }

    /// Adds a reason to be absent. The first reason is the one that messages give.
    pub const fn or_absent(self, absence: Absence) -> Self {
        let has_reason = !matches!(self.absence, Absence::Never | Absence::Omitted);
        if has_reason || matches!(absence, Absence::Never) {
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
            Kind::Literal(..) => Kind::Text,
            Kind::List(Inner::Step(step)) => Kind::List(Inner::General(step)),
            Kind::List(Inner::AnyOf(parts)) => Kind::List(Inner::AnyOf(parts.general())),
            Kind::Map(Inner::Step(step)) => Kind::Map(Inner::General(step)),
            Kind::Map(Inner::AnyOf(parts)) => Kind::Map(Inner::AnyOf(parts.general())),
            Kind::Tuple(parts) => Kind::Tuple(parts.general()),
            kind => kind,
        };
        Self { kind, filled: false, ruled_out: 0, ..self }
    }

    /// A dict literal as a map whose keys are not known.
    pub const fn without_keys(self) -> Self {
        let Kind::Map(Inner::AnyOf(Parts::Steps { first, count, .. })) = self.kind else {
            return self;
        };
        Self { kind: Kind::Map(Inner::General(first + count)), ..self }
    }

    pub const fn classes(self) -> Classes {
        self.kind.classes()
    }

    /// Whether every value of this type is in `classes`, absence aside.
    pub const fn is(self, classes: Classes) -> bool {
        self.classes() & !(classes | class::VARIANT) == 0
    }

    pub const fn may_be_variant(self, at: usize) -> bool {
        self.ruled_out & bit_of_variant(at) == 0
    }

    /// Whether some value of this type is in `classes`.
    pub const fn may_be(self, classes: Classes) -> bool {
        self.classes() & classes != 0
    }
}

impl<'s> Kind<'s> {
    /// The names of an enum, with or without data.
    pub const fn variants(self) -> Option<&'s Variants<'s>> {
        match self {
            Self::Enum(variants) => Some(variants),
            Self::Union(union) => Some(&union.names),
            _ => None,
        }
    }

    pub const fn classes(self) -> Classes {
        match self {
            Self::Never | Self::Call(..) => 0,
            Self::Union(_) => class::TEXT | class::VARIANT,
            Self::Bool => class::BOOL,
            Self::Int => class::INT,
            Self::Float => class::FLOAT,
            Self::Text | Self::Literal(..) | Self::Enum(_) => class::TEXT,
            Self::Json => class::JSON,
            Self::Untrusted => class::UNTRUSTED,
            Self::Sealed => class::SEALED,
            Self::List(_) | Self::Tuple(_) => class::LIST,
            Self::Map(_) => class::MAP,
            Self::Struct(_) => class::STRUCT,
            Self::Mixed(classes) => classes,
        }
    }
}

impl Absence {
    /// The absence of what is read or measured from such a value. Only the inline `if` itself, or
    /// text made from it, may print as nothing.
    pub const fn passed_on(self) -> Self {
        if matches!(self, Self::Omitted) { Self::Unset } else { self }
    }
}

impl Parts<'_> {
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
}
