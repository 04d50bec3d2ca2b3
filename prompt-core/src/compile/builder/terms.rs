//! Identities of values.
//!
//! Functions are pure, so two expressions built the same way from the same values are the same
//! value, and what a guard proves of one holds for the other. An assignment makes a new term, which
//! is how it ends what was proved of a variable.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::RandomState;

use super::steps::ROOT_STEP;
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
    /// A function of the application: its name and the names of its arguments.
    Applied(&'a str, &'a [TermId]),
    /// With the type of the last operand, which is the value when it is true.
    All(&'a [TermId], StepId),
    Any(&'a [TermId]),
}

/// Identities are hashes with a random seed, so that nobody can write two values that collide.
#[derive(Clone, Copy)]
pub(super) struct Term<'a> {
    pub form: Form<'a>,
    pub step: StepId,
    /// With names as they were written.
    pub exact: u64,
    /// With names folded: the same value too, unless the names turn out to be keys of a map.
    pub loose: u64,
}

pub(super) struct Terms<'a> {
    list: Vec<Term<'a>>,
    hasher: RandomState,
}

impl<'a> Terms<'a> {
    pub fn new(tags: usize) -> Self {
        let list = Vec::with_capacity(tags);
        let mut terms = Self { list, hasher: RandomState::default() };
        for _ in [ROOT, OUTPUT] {
            terms.opaque(ROOT_STEP);
        }
        terms
    }

    pub fn get(&self, id: TermId) -> Term<'a> {
        self.list[id]
    }

    pub fn count(&self) -> usize {
        self.list.len()
    }

    pub fn retype(&mut self, id: TermId, step: StepId) {
        self.list[id].step = step;
    }

    fn add(&mut self, form: Form<'a>, step: StepId, exact: u64, loose: u64) -> TermId {
        self.list.push(Term { form, step, exact, loose });
        self.list.len() - 1
    }

    /// A value unlike any other.
    pub fn opaque(&mut self, step: StepId) -> TermId {
        let identity = self.hasher.hash_one(("opaque", self.list.len()));
        self.add(Form::Opaque, step, identity, identity)
    }

    pub fn literal(
        &mut self,
        value: impl Hash,
        is_true: bool,
        int: Option<i64>,
        step: StepId,
    ) -> TermId {
        let identity = self.hasher.hash_one(("literal", step, value));
        self.add(Form::Literal { is_true, int }, step, identity, identity)
    }

    pub fn field(&mut self, of: TermId, name: &'a str, key: &str, step: StepId) -> TermId {
        let Term { exact, loose, .. } = self.list[of];
        let folded = self.hasher.hash_one((loose, key));
        let exact = if of == ROOT { folded } else { self.hasher.hash_one((exact, name)) };
        self.add(Form::Field { of, name }, step, exact, folded)
    }

    pub fn compound(&mut self, form: Form<'a>, step: StepId) -> TermId {
        let head = self.hasher.hash_one(match form {
            Form::Call(function, _) => function.constant,
            Form::Applied(name, _) => name,
            Form::All(..) => "&&",
            _ => "||",
        });
        let (exact, loose) =
            form.operands().iter().fold((head, head), |(exact, loose), &operand| {
                (
                    self.hasher.hash_one((exact, self.list[operand].exact)),
                    self.hasher.hash_one((loose, self.list[operand].loose)),
                )
            });
        self.add(form, step, exact, loose)
    }

    /// The truth of a term that is a literal.
    pub fn constant_truth(&self, id: TermId) -> Option<bool> {
        match self.list[id].form {
            Form::Literal { is_true, .. } => Some(is_true),
            _ => None,
        }
    }

    pub fn constant_int(&self, id: TermId) -> Option<i64> {
        match self.list[id].form {
            Form::Literal { int, .. } => int,
            _ => None,
        }
    }
}

impl<'a> Form<'a> {
    pub fn operands(self) -> &'a [TermId] {
        match self {
            Self::Call(_, operands)
            | Self::Applied(_, operands)
            | Self::All(operands, _)
            | Self::Any(operands) => operands,
            Self::Opaque | Self::Literal { .. } | Self::Field { .. } => &[],
        }
    }
}
