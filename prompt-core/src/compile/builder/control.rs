//! Blocks, branches and loops.

use std::mem;

use super::code::Capture;
use super::coverage::Shown;
use super::facts::FactsMark;
use super::operand::{Binding, Operand};
use super::scope::{ScopeMark, VariableId};
use super::state::Builder;
use super::terms::TermId;
use crate::base::source::Span;
use crate::compile::ir::{Block, Expr, Loop, Node, Turns};
use crate::runtime::Structure;
use crate::types::{Rule, Step, StepId};

/// What was being built when a nested block began.
pub(crate) struct Outer {
    block: Block,
    facts: FactsMark,
    scope: ScopeMark,
    reachable: bool,
    has_jumped: bool,
    shown: Shown,
}

/// What was being built when a loop's body began.
pub(crate) struct OuterLoop(Outer, Shown);

/// The item of a loop, and its key.
type Turn = (Binding, Option<Binding>);

/// What was being built when code began that is checked and then thrown away.
pub(crate) struct Discarding {
    outer: Outer,
    structure: Structure,
    capture: Option<Capture>,
    printed_fields: usize,
    was_discarded: bool,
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
    /// What every arm that falls through has printed.
    shown: Shown,
}

/// A variable that some arm assigns.
struct Merge {
    variable: VariableId,
    before: Binding,
    joined: Option<StepId>,
    sources: Vec<TermId>,
}

impl<'a> Builder<'a, '_> {
    pub fn open_block(&mut self) -> Outer {
        let (facts, scope) = (self.facts.mark(), self.scope.mark());
        let (block, has_jumped) =
            (mem::take(&mut self.code.block), mem::take(&mut self.code.has_jumped));
        let (reachable, shown) = (self.code.is_reachable, self.coverage.path);
        Outer { block, facts, scope, reachable, has_jumped, shown }
    }

    pub fn close_block(&mut self, outer: Outer) -> Block {
        self.facts.forget(outer.facts);
        self.scope.end(outer.scope);
        (self.code.is_reachable, self.code.has_jumped) = (outer.reachable, outer.has_jumped);
        self.coverage.path = outer.shown;
        mem::replace(&mut self.code.block, outer.block)
    }

    /// Starts code that is checked and then thrown away.
    pub fn begin_discarded(&mut self) -> Discarding {
        let outer = self.open_block();
        self.code.is_reachable = false;
        Discarding {
            outer,
            structure: self.code.structure,
            capture: self.code.capture,
            printed_fields: self.code.printed_fields.len(),
            was_discarded: mem::replace(&mut self.code.is_discarded, true),
        }
    }

    pub fn end_discarded(&mut self, before: Discarding) {
        self.close_block(before.outer);
        self.code.printed_fields.truncate(before.printed_fields);
        (self.code.structure, self.code.capture) = (before.structure, before.capture);
        self.code.is_discarded = before.was_discarded;
    }

    pub fn break_loop(&mut self) {
        // The later items are not printed.
        self.jump(Node::Break, self.coverage.path.part());
    }

    pub fn continue_loop(&mut self) {
        self.jump(Node::Continue, self.coverage.path);
    }

    fn jump(&mut self, node: Node, shown: Shown) {
        if self.code.is_reachable {
            self.coverage.turn = self.coverage.turn & shown;
        }
        self.code.push(node);
        (self.code.is_reachable, self.code.has_jumped) = (false, true);
    }

    pub fn begin_branches(&mut self, assigned: Vec<VariableId>, span: Span) -> Branches {
        let merge = |variable| Merge {
            variable,
            before: self.scope.binding(variable),
            joined: None,
            sources: Vec::new(),
        };
        Branches {
            span,
            arms: Vec::new(),
            lasting_facts: self.facts.mark(),
            was_reachable: self.code.is_reachable,
            any_falls_through: false,
            all_jump: true,
            merges: assigned.into_iter().map(merge).collect(),
            shown: Shown::ALL,
        }
    }

    pub fn open_arm(&mut self, branches: &mut Branches, condition: &Operand) -> Outer {
        // A condition can itself assign.
        branches
            .merges
            .iter_mut()
            .for_each(|merge| merge.before = self.scope.binding(merge.variable));
        let outer = self.open_block();
        self.take_branch(condition, true);
        outer
    }

    pub fn close_arm(&mut self, branches: &mut Branches, outer: Outer, condition: Operand) {
        let block = self.close_branch(branches, outer);
        self.take_branch(&condition, false);
        // The second test is for code that cannot run, where a guard must still count.
        if !branches.any_falls_through || branches.all_jump {
            branches.lasting_facts = self.facts.mark();
        }
        branches.arms.push((condition.expr, block));
    }

    fn take_branch(&mut self, condition: &Operand, truth: bool) {
        self.assume(condition, truth);
        self.code.is_reachable &= self.terms.constant_truth(condition.term) != Some(!truth);
        let excused = self.coverage.excused(&self.terms, condition.term, truth);
        self.coverage.path = self.coverage.path | excused;
    }

    /// Ends the `if`. `outer` is from the [`Builder::open_block`] of its `else`, even an empty one.
    pub fn end_branches(&mut self, mut branches: Branches, outer: Outer) {
        let otherwise = self.close_branch(&mut branches, outer);
        self.facts.forget(branches.lasting_facts);
        self.code.is_reachable = branches.was_reachable && branches.any_falls_through;
        self.code.has_jumped |= branches.all_jump;
        self.coverage.path = branches.shown;
        for Merge { variable, before, joined, sources } in branches.merges {
            self.renew(variable, joined.unwrap_or(before.step), &sources);
        }
        self.code.push(Node::If(branches.arms, otherwise));
    }

    fn close_branch(&mut self, branches: &mut Branches, outer: Outer) -> Block {
        // Code that cannot run is still checked as if it could.
        let falls_through = self.code.is_reachable || !branches.was_reachable;
        branches.any_falls_through |= falls_through;
        branches.all_jump &= self.code.has_jumped;
        if falls_through {
            branches.shown = branches.shown & self.coverage.path;
        }
        if self.progress.spend(1 + 2 * branches.merges.len(), branches.span) {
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

    /// Starts the body of a loop over `over`, which it knows to have items.
    pub fn open_loop(&mut self, over: &Operand) -> OuterLoop {
        let outer = OuterLoop(self.open_block(), mem::replace(&mut self.coverage.turn, Shown::ALL));
        self.assume(over, true);
        outer
    }

    pub fn close_loop(&mut self, OuterLoop(outer, turn): OuterLoop, over: &Operand) -> Block {
        let at_end = if self.code.is_reachable { self.coverage.path } else { Shown::ALL };
        let on_every_turn = mem::replace(&mut self.coverage.turn, turn) & at_end;
        let body = self.close_block(outer);
        let shown = on_every_turn & self.coverage.of(over.term).item();
        self.coverage.path = self.coverage.path | shown;
        body
    }

    /// The item of a loop over `over`, in a new slot, and the key if `key` gives its variable. That
    /// name is the only sign of a map that `scaffold` has.
    pub fn loop_bindings(&mut self, over: &Operand, key: Option<&'a str>) -> Turn {
        let mut bind = |rule, name| {
            let step = self.check_step(Step::new(rule, over.step, 0, name, ""), over.span);
            let term = self.made_from(step, [over.term]);
            if rule == Rule::Item {
                self.coverage.set(term, |coverage| coverage.of(over.term).item());
            }
            Binding { slot: self.scope.new_slot(), term, step }
        };
        (bind(Rule::Item, ""), key.map(|name| bind(Rule::Key, name)))
    }

    pub fn push_loop(&mut self, over: Operand, (item, key): Turn, body: Block, otherwise: Block) {
        let key = key.map(|key| key.slot);
        let turns = Turns { over: over.expr, step: item.step, key, item: item.slot };
        self.code.push(Node::For(Box::new(Loop { turns, body, otherwise, span: over.span })));
    }
}
