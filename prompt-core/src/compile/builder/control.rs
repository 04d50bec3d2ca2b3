//! Blocks, branches and loops.

use std::mem;

use super::guards::FactsMark;
use super::scope::{Binding, ScopeMark, VariableId};
use super::terms::TermId;
use super::{Builder, Operand};
use crate::base::source::Span;
use crate::compile::ir::{Block, Expr, Loop, Node, Turns};
use crate::runtime::Structure;
use crate::types::{Rule, StepId};

/// What was being built when a nested block began.
pub(crate) struct Outer {
    block: Block,
    facts: FactsMark,
    scope: ScopeMark,
    reachable: bool,
    has_jumped: bool,
}

/// An `if` with all its arms, under construction.
pub(crate) struct Branches {
    span: Span,
    arms: Vec<(Expr, Block)>,
    /// The facts that outlive the `if`: those from before it, and that each leading arm which
    /// leaves the loop was not taken.
    lasting_facts: FactsMark,
    was_reachable: bool,
    any_falls_through: bool,
    all_jump: bool,
    merges: Vec<Merge>,
}

/// A variable that some arm assigns.
struct Merge {
    variable: VariableId,
    before: Binding,
    joined: Option<StepId>,
    sources: Vec<TermId>,
}

impl Builder<'_, '_> {
    pub fn open_block(&mut self) -> Outer {
        let (facts, scope) = (self.mark_facts(), self.mark_scope());
        let (block, has_jumped) =
            (mem::take(&mut self.block), mem::take(&mut self.facts.has_jumped));
        Outer { block, facts, scope, reachable: self.reachable, has_jumped }
    }

    pub fn close_block(&mut self, outer: Outer) -> Block {
        self.forget_facts(outer.facts);
        self.end_scope(outer.scope);
        (self.reachable, self.facts.has_jumped) = (outer.reachable, outer.has_jumped);
        mem::replace(&mut self.block, outer.block)
    }

    /// Starts code that is checked and then thrown away.
    pub fn begin_discarded(&mut self) -> (Outer, Structure) {
        let outer = self.open_block();
        self.reachable = false;
        (outer, self.structure)
    }

    pub fn end_discarded(&mut self, (outer, structure): (Outer, Structure)) {
        self.close_block(outer);
        self.structure = structure;
    }

    /// `break` or `continue`.
    pub fn jump(&mut self, node: Node) {
        self.push(node);
        (self.reachable, self.facts.has_jumped) = (false, true);
    }

    pub fn begin_branches(&mut self, assigned: Vec<VariableId>, span: Span) -> Branches {
        let merge = |variable| Merge {
            variable,
            before: self.binding(variable),
            joined: None,
            sources: Vec::new(),
        };
        Branches {
            span,
            arms: Vec::new(),
            lasting_facts: self.mark_facts(),
            was_reachable: self.reachable,
            any_falls_through: false,
            all_jump: true,
            merges: assigned.into_iter().map(merge).collect(),
        }
    }

    pub fn open_arm(&mut self, branches: &mut Branches, condition: &Operand) -> Outer {
        // A condition can itself assign.
        branches.merges.iter_mut().for_each(|merge| merge.before = self.binding(merge.variable));
        let outer = self.open_block();
        self.assume(condition, true);
        self.reachable &= self.terms.constant_truth(condition.term) != Some(false);
        outer
    }

    pub fn close_arm(&mut self, branches: &mut Branches, outer: Outer, condition: Operand) {
        let block = self.close_branch(branches, outer);
        self.assume(&condition, false);
        self.reachable &= self.terms.constant_truth(condition.term) != Some(true);
        // The second test is for code that cannot run, where a guard must still count.
        if !branches.any_falls_through || branches.all_jump {
            branches.lasting_facts = self.mark_facts();
        }
        branches.arms.push((condition.expr, block));
    }

    /// Ends the `if`. `outer` is from the [`Builder::open_block`] of its `else`, even an empty one.
    pub fn end_branches(&mut self, mut branches: Branches, outer: Outer) {
        let otherwise = self.close_branch(&mut branches, outer);
        self.forget_facts(branches.lasting_facts);
        self.reachable = branches.was_reachable && branches.any_falls_through;
        self.facts.has_jumped |= branches.all_jump;
        for Merge { variable, before, joined, sources } in branches.merges {
            self.renew(variable, joined.unwrap_or(before.step), sources);
        }
        self.push(Node::If(branches.arms, otherwise));
    }

    fn close_branch(&mut self, branches: &mut Branches, outer: Outer) -> Block {
        // Code that cannot run is still checked as if it could.
        let falls_through = self.reachable || !branches.was_reachable;
        branches.any_falls_through |= falls_through;
        branches.all_jump &= self.facts.has_jumped;
        if self.spend(branches.merges.len(), branches.span) {
            for merge in &mut branches.merges {
                let after =
                    mem::replace(&mut self.scope.variables[merge.variable].binding, merge.before);
                if falls_through {
                    let step = self.narrow(after.term, after.step, branches.span);
                    merge.joined = Some(
                        merge.joined.map_or(step, |joined| self.derive(Rule::Join, joined, step)),
                    );
                    merge.sources.push(after.term);
                }
            }
        }
        self.close_block(outer)
    }

    /// The item and, if wanted, the key of a loop over `over`, in new slots.
    pub fn loop_bindings(&mut self, over: &Operand, with_key: bool) -> (Binding, Option<Binding>) {
        let mut bind = |rule| {
            let step = self.check(rule, over.step, 0, over.span);
            let term = self.terms.opaque(step);
            self.usage.flow(term, over.term);
            Binding { slot: self.new_slot(), term, step }
        };
        (bind(Rule::Item), with_key.then(|| bind(Rule::Key)))
    }

    pub fn push_loop(
        &mut self,
        over: Operand,
        (item, key): (Binding, Option<Binding>),
        body: Block,
        otherwise: Block,
    ) {
        let turns = Turns {
            over: over.expr,
            step: item.step,
            key: key.map(|key| key.slot),
            item: item.slot,
        };
        self.push(Node::For(Box::new(Loop { turns, body, otherwise, span: over.span })));
    }
}
