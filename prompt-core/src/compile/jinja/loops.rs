//! `for`, and the `loop` variable.

use super::lowering::{LoopState, Lowering, Special};
use crate::base::diagnostic::Problem;
use crate::base::names::did_you_mean;
use crate::base::source::Span;
use crate::compile::builder::{Binding, Operand, VariableId, chain};
use crate::compile::ir::{self, Block, Node};
use crate::runtime::functions::{self as f, Function};
use crate::syntax::jinja::ast::{Applied, Expr, ExprKind, For, Name};
use crate::types::Rule;
use crate::types::class::{LIST, SCALAR};

pub(super) const ATTRIBUTES: [&str; 11] = [
    "index",
    "index0",
    "revindex",
    "revindex0",
    "first",
    "last",
    "length",
    "previtem",
    "nextitem",
    "depth",
    "depth0",
];

impl<'a> Lowering<'a, '_, '_> {
    pub(super) fn looping(&mut self, looping: &For<'a>) {
        let span = looping.over.span;
        if !self.builder.progress.enter_block(span) {
            return;
        }
        let mut assigned = self.hoist(vec![looping.otherwise], span);
        let scope = self.builder.scope.mark();
        let list = self.turns(looping);
        if looping.otherwise.is_empty() {
            self.repeat(looping, list);
        } else {
            assigned.extend(self.attributes_set_in(vec![looping.body, looping.otherwise], span));
            let mut branches = self.builder.begin_branches(assigned, span);
            let has_items = self.builder.read(list, span);
            let outer = self.builder.open_arm(&mut branches, &has_items);
            self.repeat(looping, list);
            self.builder.close_arm(&mut branches, outer, has_items);
            let outer = self.builder.open_block();
            self.body(looping.otherwise);
            self.builder.end_branches(branches, outer);
        }
        self.builder.scope.end(scope);
        self.builder.progress.leave_block();
    }

    /// The list of a loop, after its filter, since `loop.length` counts only what passes.
    fn turns(&mut self, looping: &For<'a>) -> Binding {
        let over = self.expr(&looping.over);
        let mut list = self.iterate(over);
        if let Some(filter) = &looping.filter {
            list = self.keep(list, |this, item| {
                this.in_frame(|this| {
                    let mut stores = Vec::new();
                    this.bind_lazily(&looping.target, item, &mut stores);
                    let parts = stores.into_iter().map(Some).chain([None]);
                    chain(this, true, parts, filter.span, |this, store| {
                        store.unwrap_or_else(|| this.expr(filter))
                    })
                })
            });
        }
        self.builder.hold(list)
    }

    /// As [`Lowering::bind`] within an expression: `stores` gets a true operand for each part.
    fn bind_lazily(&mut self, target: &Expr<'a>, value: Binding, stores: &mut Vec<Operand>) {
        match target.kind {
            ExprKind::Name(name) => self.declare(name, value),
            ExprKind::List(targets) => {
                let step =
                    self.builder.check(Rule::Unpack, value.step, targets.len() as u32, target.span);
                for (at, target) in targets.iter().enumerate() {
                    let mut part = self.part(Binding { step, ..value }, at, target.span);
                    let stored = self.builder.store(&mut part);
                    let always = self.builder.boolean(true, target.span);
                    let expr = ir::Expr::Any(vec![part.expr, always.expr]);
                    stores.push(Operand { expr, ..always });
                    self.bind_lazily(target, stored, stores);
                }
            }
            _ => {}
        }
    }

    fn repeat(&mut self, looping: &For<'a>, list: Binding) {
        let span = looping.over.span;
        let mutated = self.attributes_set_in(vec![looping.body], span);
        self.with_settled_types(&mutated, span, |this| this.run_turns(looping, list, &mutated));
    }

    /// `mutated` are the attributes of namespaces that the body sets.
    fn run_turns(&mut self, looping: &For<'a>, list: Binding, mutated: &[VariableId]) {
        let over = self.builder.read(list, looping.over.span);
        let last_seen = self.builder.scope.new_slot();
        self.builder.code.push(Node::Set(last_seen, ir::Expr::Absent));
        let outer = self.builder.open_loop(&over);
        self.frames.push(self.builder.scope.count());
        let (item, position) = self.builder.loop_bindings(&over, Some(""));
        let state = LoopState { list, position: position.unwrap_or(item), last_seen };
        self.begin_turn(looping, state, item);
        // Only now, because the loop's filter saw the values from before the loop.
        self.builder.widen(mutated, over.span);
        let in_loop = std::mem::replace(&mut self.in_loop, true);
        self.body(looping.body);
        self.in_loop = in_loop;
        self.frames.pop();
        let body = self.builder.close_loop(outer, &over);
        self.builder.widen(mutated, over.span);
        self.builder.push_loop(over, (item, position), body, Block::default());
    }

    fn begin_turn(&mut self, looping: &For<'a>, state: LoopState, item: Binding) {
        self.replay_guards(state.list.term, item);
        if let ExprKind::Name(name) = looping.target.kind {
            self.declare(name, item);
        } else {
            let item = self.builder.read(item, looping.target.span);
            self.bind(&looping.target, item);
        }
        // The filter already ran. Lowering it again tells what it proved of this item.
        if let Some(filter) = &looping.filter {
            let passed = self.with_temporaries(|this| this.expr(filter));
            self.builder.assume(&passed, true);
        }
        self.declare_special("loop", Special::Loop(state));
    }

    /// `function(left, right)` on integers.
    fn calculate(&mut self, function: &'static Function, left: Operand, right: i128) -> Operand {
        let span = left.span;
        let right = self.builder.integer(right, span);
        self.builder.call(function, "loop", vec![left, right], span)
    }

    pub(super) fn loop_attribute(&mut self, of: LoopState, name: Name<'a>, span: Span) -> Operand {
        let (position, list) =
            (self.builder.read(of.position, span), self.builder.read(of.list, span));
        let value = match name.text {
            "index0" => return position,
            "first" => return self.calculate(&f::EQUAL, position, 0),
            "depth" | "depth0" => return self.builder.integer((name.text == "depth").into(), span),
            "previtem" | "nextitem" => {
                let at =
                    self.calculate(&f::ADD, position, if name.text == "previtem" { -1 } else { 1 });
                return self.builder.call(&f::INDEX, "loop", vec![list, at], span);
            }
            "index" => self.calculate(&f::ADD, position, 1),
            "length" => self.builder.call(&f::LENGTH, "loop", vec![list], span),
            "revindex" | "revindex0" | "last" => {
                let length = self.builder.call(&f::LENGTH, "loop", vec![list], span);
                let left = self.builder.call(&f::SUBTRACT, "loop", vec![length, position], span);
                match name.text {
                    "last" => return self.calculate(&f::EQUAL, left, 1),
                    "revindex0" => return self.calculate(&f::SUBTRACT, left, 1),
                    _ => left,
                }
            }
            _ => {
                let all = || format!("it has {}, cycle(…) and changed(…)", ATTRIBUTES.join(", "));
                let help = did_you_mean(name.text, ATTRIBUTES).unwrap_or_else(all);
                return self.builder.refuse(Problem::no_field("`loop`", name, help));
            }
        };
        // These count from 1, so they can divide.
        Operand { step: self.builder.derive(Rule::Filled, value.step, 0), ..value }
    }

    /// `loop.cycle(..)` and `loop.changed(..)`.
    pub(super) fn loop_method(&mut self, of: LoopState, call: Applied<'a>, span: Span) -> Operand {
        let Applied { name, arguments } = call;
        if arguments.is_empty() || arguments.iter().any(|argument| argument.name.is_some()) {
            let message = format!("`loop.{}` takes one or more values", name.text);
            return self.builder.reject(span, message, "write them without names");
        }
        let values = Vec::from_iter(arguments.iter().map(|argument| self.expr(&argument.value)));
        if name.text == "cycle" {
            let choices = self.builder.sequence(false, values, span);
            let item = self.builder.check(Rule::Item, choices.step, 0, span);
            let position = self.builder.read(of.position, span);
            let at = self.calculate(&f::REMAINDER, position, arguments.len() as i128);
            let chosen = self.builder.call(&f::INDEX, "cycle", vec![choices, at], span);
            return self.builder.typed(chosen, item);
        }
        for value in &values {
            let step = self.builder.expect(value, SCALAR | LIST, "changed");
            self.builder.check(Rule::Equal, step, step, value.span);
        }
        let mut now = self.builder.sequence(true, values, span);
        now.store_in(of.last_seen);
        let changed = ir::Expr::Call(&f::UNEQUAL, vec![ir::Expr::Slot(of.last_seen), now.expr]);
        let step = self.builder.constant(Rule::Bool);
        self.builder.opaque(changed, step, span)
    }
}
