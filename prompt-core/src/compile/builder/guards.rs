//! What conditions prove about optional values.

use std::cmp::Ordering;

use foldhash::HashMap;

use super::terms::{Form, ROOT, TermId};
use super::{Builder, Operand, ROOT_STEP};
use crate::base::source::Span;
use crate::runtime::functions::Proof;
use crate::types::{Rule, StepId};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Present,
    /// Present, and neither empty nor zero.
    Filled,
}

#[derive(Clone, Copy)]
struct Fact {
    level: Level,
    term: TermId,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Identity {
    Exact(u64),
    Loose(u64),
}

/// The facts in force, with a trail to take them back at the end of a block.
#[derive(Default)]
pub(super) struct Facts {
    known: HashMap<Identity, Fact>,
    trail: Vec<(Identity, Option<Fact>)>,
    /// Whether every path through the current block has met a `break` or `continue`.
    pub has_jumped: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct FactsMark(usize);

#[derive(Clone, Copy)]
enum Claim {
    True,
    False,
    Present,
}

impl Claim {
    fn of(truth: bool) -> Self {
        if truth { Self::True } else { Self::False }
    }
}

impl Builder<'_, '_> {
    pub fn mark_facts(&self) -> FactsMark {
        FactsMark(self.facts.trail.len())
    }

    pub fn forget_facts(&mut self, mark: FactsMark) {
        for (identity, before) in self.facts.trail.drain(mark.0..).rev() {
            match before {
                Some(fact) => self.facts.known.insert(identity, fact),
                None => self.facts.known.remove(&identity),
            };
        }
    }

    /// Records all that follows from `condition` being true, or false.
    pub fn assume(&mut self, condition: &Operand, truth: bool) {
        // Variables can chain terms to any length, so this keeps its own stack.
        let (mut next, mut pending) = (Some((condition.term, Claim::of(truth))), Vec::new());
        while let Some((term, claim)) = next.take().or_else(|| pending.pop()) {
            let is_news = match claim {
                Claim::True => self.learn(term, Level::Filled),
                Claim::Present => self.learn(term, Level::Present),
                Claim::False => true,
            };
            if !is_news {
                continue;
            }
            let form = self.terms.get(term).form;
            if !self.spend(1 + form.operands().len(), condition.span) {
                return;
            }
            match (form, claim) {
                (Form::Field { of, .. }, Claim::True | Claim::Present) => {
                    next = Some((of, Claim::True))
                }
                (Form::All(operands, _), Claim::True) | (Form::Any(operands), Claim::False) => {
                    pending.extend(operands.iter().map(|&operand| (operand, claim)));
                }
                (Form::Call(function, operands @ [subject, ..]), _) => {
                    next = self.consequence(function.signature.proof, operands, claim);
                    if function.signature.passes_absence && !matches!(claim, Claim::False) {
                        pending.push((*subject, Claim::Present));
                    }
                }
                _ => {}
            }
        }
    }

    fn consequence(
        &self,
        proof: Proof,
        operands: &[TermId],
        claim: Claim,
    ) -> Option<(TermId, Claim)> {
        let truth = match claim {
            Claim::True => true,
            Claim::False => false,
            Claim::Present => return None,
        };
        match (proof, operands) {
            (Proof::Negation, _) => Some((operands[0], Claim::of(!truth))),
            (Proof::Truth, _) if truth => Some((operands[0], Claim::True)),
            #[cfg(feature = "jinja")]
            (Proof::Presence, _) if truth => Some((operands[0], Claim::Present)),
            (Proof::Absence, _) if !truth => Some((operands[0], Claim::Present)),
            // If zero would have gone the other way, the value is not zero: `gt (len .Tags) 0`.
            (Proof::Comparison(accepts), &[left, right]) => {
                let rules_out_zero = |order: Ordering| accepts(order) != truth;
                match (self.terms.constant_int(left), self.terms.constant_int(right)) {
                    (_, Some(int)) => rules_out_zero(0.cmp(&int)).then_some((left, Claim::True)),
                    (Some(int), _) => rules_out_zero(int.cmp(&0)).then_some((right, Claim::True)),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// Tells whether the fact is new.
    fn learn(&mut self, term: TermId, level: Level) -> bool {
        let identity = self.terms.get(term);
        let exact = Identity::Exact(identity.exact);
        if term == ROOT || self.facts.known.get(&exact).is_some_and(|fact| fact.level >= level) {
            return false;
        }
        for identity in [exact, Identity::Loose(identity.loose)] {
            let before = self.facts.known.insert(identity, Fact { level, term });
            self.facts.trail.push((identity, before));
        }
        true
    }

    /// The type `step` of `term`, with what is proved of it here.
    pub(super) fn narrow(&mut self, term: TermId, step: StepId, span: Span) -> StepId {
        if self.facts.trail.is_empty() {
            return step;
        }
        let identity = self.terms.get(term);
        let Some(&latest) = self.facts.known.get(&Identity::Loose(identity.loose)) else {
            return step;
        };
        let exact = self.facts.known.get(&Identity::Exact(identity.exact)).map(|fact| fact.level);
        let step = match exact {
            Some(Level::Present) => self.derive(Rule::Present, step, 0),
            Some(Level::Filled) => self.derive(Rule::Filled, step, 0),
            None => step,
        };
        if exact >= Some(latest.level) {
            return step;
        }
        let witness = self.respelled_parents(term, latest.term, span);
        let rule = if latest.level == Level::Filled { Rule::FilledIf } else { Rule::PresentIf };
        self.derive(rule, step, witness)
    }

    /// `.task.owner` and `.Task.Owner` are one value if each name that is spelled differently is
    /// read from a struct. Returns a step that is a struct in just that case.
    fn respelled_parents(&mut self, ours: TermId, theirs: TermId, span: Span) -> StepId {
        let (mut witness, mut pending) = (ROOT_STEP, vec![(ours, theirs)]);
        while let Some((ours, theirs)) = pending.pop() {
            let (ours, theirs) = (self.terms.get(ours), self.terms.get(theirs));
            if ours.exact == theirs.exact || !self.spend(1 + ours.form.operands().len(), span) {
                continue;
            }
            if let (Form::Field { of, name }, Form::Field { of: other, name: spelling }) =
                (ours.form, theirs.form)
            {
                if name != spelling {
                    witness = self.derive(Rule::Structs, witness, self.terms.get(of).step);
                }
                pending.push((of, other));
            }
            let (ours, theirs) = (ours.form.operands(), theirs.form.operands());
            pending.extend(ours.iter().copied().zip(theirs.iter().copied()));
        }
        witness
    }
}
