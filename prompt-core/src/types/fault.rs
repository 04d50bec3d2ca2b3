//! What the check finds for a step: its type, or why it has none.

use super::shape::Variants;
use super::spec::Function;
use super::ty::{Kind, Ty};

/// What the check found for one step.
#[derive(Clone, Copy)]
pub(crate) struct Row<'s> {
    /// The error is `None` if the step was not checked, because one that it depends on is faulty.
    pub(super) outcome: Result<Ty<'s>, Option<Fault<'s>>>,
    /// What running the step needs to know: the index of a struct's field, or 1 if a loop counts
    /// up to a number.
    pub resolved: u32,
}

impl<'s> Row<'s> {
    pub const BLANK: Self = Self { outcome: Err(None), resolved: 0 };

    pub const fn is_faulty(&self) -> bool {
        matches!(self.outcome, Err(Some(_)))
    }

    #[cfg(feature = "editor")]
    pub const fn is_typed(&self) -> bool {
        self.outcome.is_ok()
    }

    /// The type. No rule runs on a step that has none; only a hint in a message can ask for it.
    pub(super) const fn ty(&self) -> Ty<'s> {
        match self.outcome {
            Ok(ty) => ty,
            Err(_) => Ty::NEVER,
        }
    }
}

/// A step's type, or its fault.
pub(super) type Typed<'s> = Result<Ty<'s>, Fault<'s>>;

/// Why a step is refused.
#[derive(Clone, Copy)]
pub(crate) enum Fault<'s> {
    NoField,
    Foreign,
    NotWhole,
    Absent,
    Unprintable {
        is_joinable: bool,
    },
    WrongType,
    Fenced,
    NotARole,
    NotReplayable,
    NotMedia,
    Volatile,
    HoldsVolatile,
    JoinsAbsent,
    NotJoinable(Kind<'s>),
    NotIterable,
    NoKey,
    NotIndexable,
    BadIndex,
    PastTuple,
    NotUnpackable,
    Unlike(Kind<'s>, Kind<'s>),
    Unordered,
    BadOperands,
    NoVariant(&'s Variants<'s>, &'s str),
    Retyped,
    AssignedAbsent,
    TooComplex,
    TooDeep,
    NotAnEnum,
    /// It would search the name, where Jinja searches the keys that serde writes.
    SearchesVariant,
    Reachable(&'s Variants<'s>),
    NoFunction,
    ExtraArgument(&'s Function<'s>),
    /// With the position of the parameter; likewise the next two.
    MissingArgument(&'s Function<'s>, usize),
    BadArgument(&'s Function<'s>, usize),
    UntrustedArgument(&'s Function<'s>, usize),
}
