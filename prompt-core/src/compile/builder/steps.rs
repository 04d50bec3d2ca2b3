//! Finding a step that is equal to an earlier one.

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;
use foldhash::HashMap;

use crate::types::{Step, StepId};

/// How many steps on one operand are compared one by one. Any more go into a hash map.
const LISTED: usize = 12;

/// Most steps are the operand of only a few others, and comparing those is quicker than hashing.
pub(super) struct StepIds<'a> {
    /// By [`Step::a`].
    users: BumpVec<'a, Users>,
    others: HashMap<Step<'a>, StepId>,
}

#[derive(Clone, Copy, Default)]
struct Users {
    count: u32,
    ids: [StepId; LISTED],
}

impl<'a> StepIds<'a> {
    pub fn new(arena: &'a Bump) -> Self {
        Self { users: BumpVec::with_capacity_in(48, arena), others: HashMap::default() }
    }

    /// The place of `step` among `steps`; or else `next`, where the caller must then put it.
    #[inline]
    pub fn id_of(&mut self, step: &Step<'a>, steps: &[Step<'a>], next: StepId) -> StepId {
        while self.users.len() <= step.a as usize {
            self.users.push(Users::default());
        }
        let Users { count, ids } = &mut self.users[step.a as usize];
        if let Some(&id) = ids[..*count as usize].iter().find(|&&id| steps[id as usize] == *step) {
            return id;
        }
        let Some(free) = ids.get_mut(*count as usize) else {
            return *self.others.entry(*step).or_insert(next);
        };
        (*free, *count) = (next, *count + 1);
        next
    }
}
