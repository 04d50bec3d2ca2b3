//! What the conditions around a place have proved.

use foldhash::HashMap;

use super::terms::TermId;
use crate::types::{Step, StepId};

/// One thing that is known of a value.
#[derive(Clone, Copy)]
pub(super) struct Fact<'a> {
    pub term: TermId,
    /// The step that narrows the value's type, once that is put in as its `a`.
    pub narrowing: Step<'a>,
    /// The fact before it on a value with the same loose identity.
    pub earlier: Option<usize>,
    /// The last use: the exact identity and the step that were narrowed, and the result.
    pub last_use: Option<((u64, StepId), StepId)>,
    identity: u64,
}

/// The facts in force, oldest first. A block takes back its own when it ends.
#[derive(Default)]
pub(crate) struct Facts<'a> {
    pub(super) list: Vec<Fact<'a>>,
    /// The newest fact for each loose identity.
    newest: HashMap<u64, usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct FactsMark(usize);

impl<'a> Facts<'a> {
    pub fn mark(&self) -> FactsMark {
        FactsMark(self.list.len())
    }

    pub fn forget(&mut self, mark: FactsMark) {
        while self.list.len() > mark.0
            && let Some(fact) = self.list.pop()
        {
            match fact.earlier {
                Some(earlier) => self.newest.insert(fact.identity, earlier),
                None => self.newest.remove(&fact.identity),
            };
        }
    }

    pub(super) fn add(&mut self, identity: u64, term: TermId, narrowing: Step<'a>) {
        let earlier = self.newest.insert(identity, self.list.len());
        self.list.push(Fact { term, narrowing, earlier, last_use: None, identity });
    }

    /// The places of the facts on a loose identity, newest first.
    pub(super) fn about(&self, identity: u64) -> impl Iterator<Item = usize> {
        std::iter::successors(self.newest.get(&identity).copied(), |&at| self.list[at].earlier)
    }
}
