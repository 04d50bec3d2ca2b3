//! Which of the prompt's fields can affect what a provider caches.
//!
//! That is everything up to the end of the last message with a cache mark. It is found in the order
//! of the text, so a field in one arm of an `if` counts as before a mark in a later arm. Whether a
//! field is volatile, and whether a replayed prompt brings marks, is left to the check.

use foldhash::HashSet;

use super::ir::{Access, Block, Expr, Loop, Node, PrintedField, ROOT_SLOT, Slot};
use crate::runtime::Splice;

/// What a template does, as far as caching cares. `None` stands for the prompt as a whole.
#[derive(Clone, Copy)]
pub(super) enum Event<'p> {
    Read(Option<&'p Access>),
    /// A read inside a message that is already marked.
    MarkedRead(Option<&'p Access>),
    /// A value that may come from this field is replayed.
    Replay(Option<&'p Access>),
    /// All that came before is cached.
    Mark,
    Variable(Slot),
    MarkedVariable(Slot),
}

/// The reads, replays and marks that bear on a cached message, last first. A value that is only put
/// in a variable counts if that variable does.
pub(super) fn events<'p>(body: &'p Block, printed: &'p [PrintedField]) -> Vec<Event<'p>> {
    let mut walk = Walk { printed, events: Vec::new(), is_marked: false, writes: 0, loops: 0 };
    walk.block(body);
    let (mut found, mut needed, mut may_be_cached) = (Vec::new(), HashSet::default(), false);
    for (event, target) in walk.events.into_iter().rev() {
        may_be_cached |= matches!(event, Event::Mark | Event::Replay(_));
        match event {
            _ if target.is_some_and(|slot| !needed.contains(&slot)) => {}
            Event::Read(_) | Event::Variable(_) if !may_be_cached => {}
            Event::Variable(slot) | Event::MarkedVariable(slot) => drop(needed.insert(slot)),
            _ => found.push(event),
        }
    }
    found
}

struct Walk<'p> {
    printed: &'p [PrintedField],
    /// Each with the variable that it gives a value, if it does no more than that.
    events: Vec<(Event<'p>, Option<Slot>)>,
    /// Whether the open message may have a mark, which covers also what follows the tag.
    is_marked: bool,
    /// How many assignments have been passed.
    writes: usize,
    loops: usize,
}

impl<'p> Walk<'p> {
    fn block(&mut self, block: &'p Block) {
        block.nodes.iter().for_each(|(_, node)| self.node(node));
    }

    fn node(&mut self, node: &'p Node) {
        match node {
            Node::Gap | Node::Break | Node::Continue => {}
            Node::Print(print) => self.expr(&print.value),
            Node::Section(value) => self.expr(value),
            Node::Fields(slot, run) => {
                for field in &self.printed[run.clone()] {
                    self.read(*slot, Some(&field.access));
                }
            }
            Node::Set(slot, value) => self.assign(*slot, value),
            Node::Cache => self.mark(),
            Node::Role(role) => {
                self.is_marked = false;
                self.expr(role);
            }
            Node::Splice(tag) if tag.splice == Splice::Attach => self.expr(&tag.value),
            Node::Splice(tag) => self.replay(&tag.value),
            Node::If(arms, otherwise) => self.branches(arms, otherwise),
            Node::For(looping) => self.repeat(looping),
        }
    }

    fn mark(&mut self) {
        self.is_marked = true;
        self.events.push((Event::Mark, None));
    }

    fn branches(&mut self, arms: &'p [(Expr, Block)], otherwise: &'p Block) {
        let (was_marked, mut is_marked) = (self.is_marked, false);
        for (condition, block) in arms {
            self.expr(condition);
            self.block(block);
            is_marked |= std::mem::replace(&mut self.is_marked, was_marked);
        }
        self.block(otherwise);
        self.is_marked |= is_marked;
    }

    fn repeat(&mut self, looping: &'p Loop) {
        self.expr(&looping.turns.over);
        let (start, was_marked) = (self.events.len(), self.is_marked);
        self.loops += 1;
        self.block(&looping.body);
        self.loops -= 1;
        // The marks of the next turn come after all of this one.
        let body = &mut self.events[start..];
        body.sort_by_key(|event| matches!(event.0, Event::Mark | Event::Replay(_)));
        let has_mark = body.iter().any(|event| matches!(event.0, Event::Mark));
        self.is_marked = was_marked;
        self.block(&looping.otherwise);
        self.is_marked |= was_marked || has_mark;
    }

    fn assign(&mut self, slot: Slot, value: &'p Expr) {
        let (start, writes) = (self.events.len(), self.writes);
        self.expr(value);
        // In a loop, an earlier tag may read the variable in the next turn.
        if self.loops == 0 && self.writes == writes {
            self.events[start..].iter_mut().for_each(|event| event.1 = Some(slot));
        }
        self.writes += 1;
    }

    fn replay(&mut self, value: &'p Expr) {
        self.is_marked = false;
        let start = self.events.len();
        self.expr(value);
        let field = if let [(Event::Read(field), _)] = self.events[start..] { field } else { None };
        self.events.push((Event::Replay(field), None));
    }

    fn read(&mut self, slot: Slot, field: Option<&'p Access>) {
        let event = match (slot, self.is_marked) {
            (ROOT_SLOT, false) => Event::Read(field),
            (ROOT_SLOT, true) => Event::MarkedRead(field),
            (_, false) => Event::Variable(slot),
            (_, true) => Event::MarkedVariable(slot),
        };
        self.events.push((event, None));
    }

    fn expr(&mut self, expr: &'p Expr) {
        match expr {
            Expr::Absent | Expr::Bool(_) | Expr::Int(..) | Expr::Float(_) | Expr::Text(_) => {}
            Expr::IsResolved(_) => {}
            Expr::Slot(slot) => self.read(*slot, None),
            Expr::SlotField(slot, access) => self.read(*slot, Some(access)),
            Expr::Dropped(access) => self.read(ROOT_SLOT, Some(access)),
            Expr::Field(of, _) => self.expr(of),
            Expr::Audited(audited) => self.expr(&audited.value),
            Expr::Store(_, value) => {
                self.writes += 1;
                self.expr(value);
            }
            Expr::Call(_, all) | Expr::All(all) | Expr::Any(all) | Expr::List(all) => {
                all.iter().for_each(|operand| self.expr(operand));
            }
            Expr::Choose(all) => all.iter().for_each(|operand| self.expr(operand)),
            Expr::Apply(call) => call.arguments.iter().for_each(|argument| self.expr(&argument.1)),
            Expr::Collect(collect) => {
                let parts = [&collect.turns.over, &collect.filter, &collect.value];
                parts.into_iter().for_each(|part| self.expr(part));
            }
            Expr::Capture(block) => self.block(block),
        }
    }
}
