//! The typing steps, with equal ones merged.

use foldhash::HashMap;

use crate::compile::analysis::Site;
use crate::types::{Rule, Step, StepId};

pub(super) const ROOT_STEP: StepId = 0;

/// Stands for the type of what already has an error, and of an argument of a definition that
/// nothing calls. It is no step, and neither is anything that would depend on it.
pub(super) const UNCHECKED: StepId = StepId::MAX;

/// How many steps on one operand are compared one by one. Any more go into a hash map.
const MAX_LINKED: usize = 16;
/// The work of storing and typing a new step, where finding an old one is 1.
const NEW_STEP_WORK: usize = 4;

pub(super) struct Steps<'a> {
    pub list: Vec<Step<'a>>,
    pub sites: Vec<Site>,
    /// For each name that may be a function of the application, a literal with the help for when it
    /// is none.
    pub function_helps: Vec<(&'a str, StepId)>,
    /// Work that has not yet been counted against the limit.
    pub uncounted_work: usize,
    /// The steps by their [`Step::a`]. Most have only a few, and comparing those is quicker than
    /// hashing.
    links: Vec<Links>,
    unlinked: HashMap<Step<'a>, StepId>,
}

/// The root takes no step, so here it stands for none.
#[derive(Clone, Copy, Default)]
struct Links {
    /// The newest step that takes this one.
    user: StepId,
    /// The step before this one that takes the same `a`.
    sibling: StepId,
}

impl<'a> Steps<'a> {
    pub fn new(tags: usize) -> Self {
        let mut steps = Self {
            list: Vec::with_capacity(2 * tags),
            sites: Vec::with_capacity(2 * tags),
            function_helps: Vec::new(),
            uncounted_work: 0,
            links: Vec::with_capacity(2 * tags),
            unlinked: HashMap::default(),
        };
        steps.push(Step::new(Rule::Root, 0, 0, "", ""));
        steps
    }

    /// Adds a step even if it equals an earlier one.
    pub fn push(&mut self, step: Step<'a>) -> StepId {
        self.uncounted_work += NEW_STEP_WORK;
        self.list.push(step);
        self.links.push(Links::default());
        self.list.len() as StepId - 1
    }

    /// Equal steps are one step, which keeps const evaluation short.
    #[inline]
    pub fn intern(&mut self, step: Step<'a>) -> StepId {
        if step.a == UNCHECKED || (step.b == UNCHECKED && step.rule.inputs().1) {
            return UNCHECKED;
        }
        self.uncounted_work += 1 + step.name.len() / 16;
        let newest = self.links[step.a as usize].user;
        let mut known = newest;
        for _ in 0..MAX_LINKED {
            if known == ROOT_STEP {
                let id = self.push(step);
                (self.links[step.a as usize].user, self.links[id as usize].sibling) = (id, newest);
                return id;
            } else if self.list[known as usize] == step {
                return known;
            }
            known = self.links[known as usize].sibling;
        }
        let next = self.list.len() as StepId;
        let id = *self.unlinked.entry(step).or_insert(next);
        if id == next { self.push(step) } else { id }
    }
}
