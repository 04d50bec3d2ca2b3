//! Learning facts from conditions, and narrowing types by them.

use std::cmp::Ordering;

use bumpalo::collections::Vec as BumpVec;

use super::operand::Operand;
use super::state::Builder;
use super::steps::{ROOT_STEP, UNCHECKED};
use super::terms::{Form, ROOT, Term, TermId};
use crate::base::options::Syntax;
use crate::base::source::Span;
use crate::runtime::functions::{self, Proof};
use crate::types::{Rule, Step, StepId};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Claim {
    True,
    False,
    Present,
    /// It compared unlike zero. Only for a number is that the same as true: `"" != 0` too.
    NonZero,
}

impl Claim {
    fn of(truth: bool) -> Self {
        if truth { Self::True } else { Self::False }
    }
}

impl<'a> Builder<'a, '_> {
    /// Records all that follows from `condition` being true, or false.
    pub fn assume(&mut self, condition: &Operand, truth: bool) {
        // Variables can chain terms to any length, so this keeps its own stack.
        let (mut next, mut pending) = (Some((condition.term, Claim::of(truth))), Vec::new());
        while let Some((term, claim)) = next.take().or_else(|| pending.pop()) {
            let is_new = match claim {
                Claim::True => self.learn(term, Rule::Filled),
                Claim::Present => self.learn(term, Rule::Present),
                Claim::NonZero => self.learn(term, Rule::NonZero),
                Claim::False => true,
            };
            if !is_new {
                continue;
            }
            let form = self.terms.get(term).form;
            if !self.progress.spend(1 + form.operands().len(), condition.span) {
                return;
            }
            match (form, claim) {
                (Form::Field { of, .. }, Claim::True | Claim::Present) => {
                    next = Some((of, Claim::True))
                }
                (Form::All(operands, _), Claim::True) | (Form::Any(operands), Claim::False) => {
                    pending.extend(operands.iter().map(|&operand| (operand, claim)));
                }
                (Form::Any(operands), Claim::True) | (Form::All(operands, _), Claim::False) => {
                    self.assume_one_equal(operands, claim == Claim::True);
                }
                (Form::Call(function, operands @ [subject, ..]), _) => {
                    match (function.signature.proof, claim) {
                        (proof, Claim::True | Claim::False)
                            if let Some(is_eq) = proof.equality() =>
                        {
                            self.assume_equal(operands, is_eq == (claim == Claim::True));
                        }
                        (Proof::Membership, Claim::True) => self.assume_key(*subject, operands[1]),
                        _ => {}
                    }
                    next = self.consequence(function.signature.proof, operands, claim);
                    if function.signature.passes_absence && claim != Claim::False {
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
        let truth = match (claim, proof) {
            // Such a function gives a length or a boolean, and only a length compares with zero.
            (Claim::True, _) | (Claim::NonZero, Proof::Truth) => true,
            (Claim::False, _) => false,
            (Claim::Present | Claim::NonZero, _) => return None,
        };
        match (proof, operands) {
            (Proof::Negation, _) => Some((operands[0], Claim::of(!truth))),
            (Proof::Truth, _) if truth => Some((operands[0], Claim::True)),
            (Proof::Presence, _) if truth => Some((operands[0], Claim::Present)),
            (Proof::Absence, _) if !truth => Some((operands[0], Claim::Present)),
            // If zero would have gone the other way, the value is not zero: `gt (len .Tags) 0`.
            (Proof::Comparison(accepts), &[left, right]) => {
                let rules_out_zero = |order: Ordering| accepts(order) != truth;
                match (self.terms.constant_int(left), self.terms.constant_int(right)) {
                    (_, Some(int)) => rules_out_zero(0.cmp(&int)).then_some((left, Claim::NonZero)),
                    (Some(int), _) => {
                        rules_out_zero(int.cmp(&0)).then_some((right, Claim::NonZero))
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// Tells whether the fact is new.
    fn learn(&mut self, term: TermId, rule: Rule) -> bool {
        if term == ROOT {
            return false;
        }
        let (identity, mut searched) = (self.terms.get(term), 0);
        let is_known = self.facts.about(identity.loose).any(|at| {
            let fact = &self.facts.list[at];
            searched += 1;
            (fact.narrowing.rule == rule || fact.narrowing.rule == Rule::Filled)
                && self.terms.get(fact.term).exact == identity.exact
        });
        self.steps.uncounted_work += searched / 2;
        if !is_known {
            self.add_fact(term, Step::new(rule, 0, 0, "", ""));
        }
        !is_known
    }

    fn add_fact(&mut self, term: TermId, narrowing: Step<'a>) {
        if term != ROOT {
            self.facts.add(self.terms.get(term).loose, term, narrowing);
        }
    }

    fn literal_text(&self, term: TermId) -> Option<&'a str> {
        let Term { form: Form::Literal { .. }, step, .. } = self.terms.get(term) else {
            return None;
        };
        let step = self.steps.list[step as usize];
        (step.rule == Rule::Literal).then_some(step.name)
    }

    /// Records that the first of `operands` is one of the others, or none of them. That narrows it
    /// if it is an enum, or its owner if it is the tag of one.
    fn assume_equal(&mut self, operands: &[TermId], is_equal: bool) {
        let (subject, others) = match operands {
            [name, subject] if self.literal_text(*name).is_some() => (*subject, &operands[..1]),
            _ => (operands[0], &operands[1..]),
        };
        let mut names = None;
        for &other in others {
            match (self.literal_text(other).map(|_| self.terms.get(other).step), names) {
                (Some(name), Some(earlier)) => {
                    names = Some(self.derive(Rule::Names, earlier, name))
                }
                (Some(name), None) => names = Some(name),
                (None, _) if is_equal => return,
                (None, _) => {}
            }
        }
        let Some(names) = names else { return };
        let rule = if is_equal { Rule::Is } else { Rule::IsNot };
        self.add_fact(subject, Step::new(rule, 0, names, "", ""));
        if let Form::Field { of, name } = self.terms.get(subject).form
            && let key = self.key_of(name)
            && !key.is_empty()
        {
            self.steps.uncounted_work += name.len() / 4;
            self.add_fact(of, Step::new(rule, 0, names, "", key));
        }
    }

    /// Records that one of `conditions` has this truth, if each says that one value is some name.
    fn assume_one_equal(&mut self, conditions: &[TermId], truth: bool) {
        let mut operands = Vec::new();
        for &condition in conditions {
            let Form::Call(function, [subject, names @ ..]) = self.terms.get(condition).form else {
                return;
            };
            if operands.is_empty() {
                operands.push(*subject);
            }
            if function.signature.proof.equality() != Some(truth)
                || self.terms.get(*subject).exact != self.terms.get(operands[0]).exact
            {
                return;
            }
            self.steps.uncounted_work += names.len();
            operands.extend(names);
        }
        self.assume_equal(&operands, true);
    }

    /// Records that `key` is a key of `container`, if that turns out to be a map.
    pub fn assume_key(&mut self, container: TermId, key: TermId) {
        let lookup = match self.options.syntax {
            Syntax::Angle | Syntax::Go => &functions::INDEX,
            #[cfg(feature = "jinja")]
            Syntax::Jinja => &functions::SUBSCRIPT,
            #[cfg(not(feature = "jinja"))]
            Syntax::Jinja => return,
        };
        // These terms only identify the reads that may follow, so their own types do not matter.
        let narrowing = Step::new(Rule::Keyed, 0, self.terms.get(container).step, "", "");
        let by_key =
            self.terms.compound(Form::Call(lookup, self.arena.alloc([container, key])), UNCHECKED);
        self.add_fact(by_key, narrowing);
        if let Some(name) = self.literal_text(key) {
            self.steps.uncounted_work += name.len() / 4;
            let by_name = self.terms.field(container, name, self.key_of(name), UNCHECKED);
            self.add_fact(by_name, narrowing);
        }
    }

    /// The type `step` of `term`, with what is proved of it here.
    #[inline]
    pub(super) fn narrow(&mut self, term: TermId, step: StepId, span: Span) -> StepId {
        if self.facts.list.is_empty() { step } else { self.apply_facts(term, step, span) }
    }

    fn apply_facts(&mut self, term: TermId, step: StepId, span: Span) -> StepId {
        let identity = self.terms.get(term);
        let (wanted, mut narrowed) = ((identity.exact, step), step);
        let mut pending = BumpVec::new_in(self.arena);
        for at in self.facts.about(identity.loose) {
            match self.facts.list[at].last_use {
                Some((used, result)) if used == wanted => {
                    narrowed = result;
                    break;
                }
                _ => pending.push(at),
            }
        }
        while let Some(at) = pending.pop() {
            let fact = self.facts.list[at];
            narrowed = self.steps.intern(Step { a: narrowed, ..fact.narrowing });
            if self.terms.get(fact.term).exact != identity.exact {
                let witness = self.respelled_parents(term, fact.term, span);
                narrowed = self.derive(Rule::Provided, narrowed, witness);
            }
            self.facts.list[at].last_use = Some((wanted, narrowed));
        }
        narrowed
    }

    /// `.task.owner` and `.Task.Owner` are one value if each name that is spelled differently is
    /// read from a struct. Returns a step that is a struct in just that case.
    fn respelled_parents(&mut self, ours: TermId, theirs: TermId, span: Span) -> StepId {
        let (mut witness, mut pending) = (ROOT_STEP, vec![(ours, theirs)]);
        while let Some((ours, theirs)) = pending.pop() {
            let (ours, theirs) = (self.terms.get(ours), self.terms.get(theirs));
            if ours.exact == theirs.exact
                || !self.progress.spend(1 + ours.form.operands().len(), span)
            {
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
