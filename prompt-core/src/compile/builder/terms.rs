//! Identities of values.
//!
//! Functions are pure, so two expressions built the same way from the same values are the same
//! value, and what a guard proves of one holds for the other. An assignment makes a new term, which
//! is how it ends what was proved of a variable.

use std::hash::{BuildHasher, Hash};

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;
use foldhash::quality::FixedState;

use super::ROOT_STEP;
use crate::runtime::functions::Function;
use crate::types::StepId;

pub(crate) type TermId = usize;

/// The prompt itself.
pub(super) const ROOT: TermId = 0;
/// Stands for the output in the flow of values.
pub(super) const OUTPUT: TermId = 1;

#[derive(Clone, Copy)]
pub(super) enum Form<'a> {
    /// Nothing is known of how it was made.
    Opaque,
    Literal {
        is_true: bool,
        int: Option<i64>,
    },
    Field {
        of: TermId,
        name: &'a str,
    },
    Call(&'static Function, &'a [TermId]),
    /// With the type of the last operand, which is the value when it is true.
    All(&'a [TermId], StepId),
    Any(&'a [TermId]),
}

/// Identities are hashes. A collision could only let a guard vouch for another value, which would
/// then print as nothing.
#[derive(Clone, Copy)]
pub(super) struct Term<'a> {
    pub form: Form<'a>,
    pub step: StepId,
    /// With names as they were written.
    pub exact: u64,
    /// With names folded: the same value too, unless the names turn out to be keys of a map.
    pub loose: u64,
}

pub(super) struct Terms<'a>(BumpVec<'a, Term<'a>>);

fn hash(parts: impl Hash) -> u64 {
    FixedState::default().hash_one(parts)
}

impl<'a> Terms<'a> {
    pub fn new(arena: &'a Bump) -> Self {
        let mut terms = Self(BumpVec::with_capacity_in(48, arena));
        for _ in [ROOT, OUTPUT] {
            terms.opaque(ROOT_STEP);
        }
        terms
    }

    pub fn get(&self, id: TermId) -> Term<'a> {
        self.0[id]
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    fn add(&mut self, form: Form<'a>, step: StepId, exact: u64, loose: u64) -> TermId {
        self.0.push(Term { form, step, exact, loose });
        self.0.len() - 1
    }

    /// A value unlike any other.
    pub fn opaque(&mut self, step: StepId) -> TermId {
        let identity = hash(("opaque", self.0.len()));
        self.add(Form::Opaque, step, identity, identity)
    }

    pub fn literal(
        &mut self,
        value: impl Hash,
        is_true: bool,
        int: Option<i64>,
        step: StepId,
    ) -> TermId {
        let identity = hash(("literal", step, value));
        self.add(Form::Literal { is_true, int }, step, identity, identity)
    }

    pub fn field(&mut self, of: TermId, name: &'a str, key: &str, step: StepId) -> TermId {
        let Term { exact, loose, .. } = self.0[of];
        let folded = hash((loose, key));
        let exact = if of == ROOT { folded } else { hash((exact, name)) };
        self.add(Form::Field { of, name }, step, exact, folded)
    }

    pub fn compound(&mut self, form: Form<'a>, step: StepId) -> TermId {
        let head = hash(match form {
            Form::Call(function, _) => function.constant,
            Form::All(..) => "all",
            _ => "any",
        });
        let (exact, loose) =
            form.operands().iter().fold((head, head), |(exact, loose), &operand| {
                (hash((exact, self.0[operand].exact)), hash((loose, self.0[operand].loose)))
            });
        self.add(form, step, exact, loose)
    }

    /// The truth of a term that is a literal.
    pub fn constant_truth(&self, id: TermId) -> Option<bool> {
        match self.0[id].form {
            Form::Literal { is_true, .. } => Some(is_true),
            _ => None,
        }
    }

    pub fn constant_int(&self, id: TermId) -> Option<i64> {
        match self.0[id].form {
            Form::Literal { int, .. } => int,
            _ => None,
        }
    }
}

impl<'a> Form<'a> {
    pub fn operands(self) -> &'a [TermId] {
        match self {
            Self::Call(_, operands) | Self::All(operands, _) | Self::Any(operands) => operands,
            Self::Opaque | Self::Literal { .. } | Self::Field { .. } => &[],
        }
    }
}
