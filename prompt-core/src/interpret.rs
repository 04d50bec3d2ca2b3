//! Runs a checked program within a budget.
//!
//! It recurses as deep as the program nests, which lowering has bounded. The budget is checked
//! wherever the work or the output can outgrow the body: at each value printed and each turn.

use crate::functions::Function;
use crate::ir::{Access, Block, Collect, Expr, Loop, Node, Print, Program, ROOT_SLOT, Turns};
use crate::runtime::{Exhausted, Items, Layout, Record, Scratch, Structure, Style, Value, print};
use crate::source::Span;

/// Programs with no more variables than this keep them on the stack.
const INLINE_SLOTS: usize = 24;

pub(crate) struct Overrun {
    pub limit: Exhausted,
    /// The tag that was running.
    pub span: Option<Span>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    Next,
    Break,
    Continue,
    Overrun,
}

struct Machine<'a, 'm> {
    resolved: &'a [u32],
    scratch: &'a Scratch,
    style: Style,
    has_structure: bool,
    slots: &'m mut [Value<'a>],
    out: &'m mut String,
    origin: usize,
    layout: &'m mut Layout,
    overrun: Option<Overrun>,
}

pub(crate) fn run<'a>(
    program: &'a Program,
    resolved: &'a [u32],
    data: &'a dyn Record,
    out: &mut String,
    layout: &mut Layout,
    scratch: &'a Scratch,
) -> Result<(), Overrun> {
    let (mut few, mut many);
    let slots: &mut [Value<'a>] = if program.slots <= INLINE_SLOTS {
        few = [Value::Absent; INLINE_SLOTS];
        &mut few
    } else {
        many = vec![Value::Absent; program.slots];
        &mut many
    };
    slots[ROOT_SLOT] = Value::Record(data);
    let (style, has_structure) = (program.style, program.structure != Structure::Plain);
    let origin = out.len();
    let mut machine = Machine {
        resolved,
        scratch,
        style,
        has_structure,
        slots,
        out,
        origin,
        layout,
        overrun: None,
    };
    machine.block(&program.body);
    machine.check_budget(None);
    machine.overrun.map_or(Ok(()), Err)
}

impl<'a> Machine<'a, '_> {
    #[inline]
    fn check_budget(&mut self, span: Option<Span>) -> Flow {
        match self.scratch.exhausted(self.out.len() - self.origin) {
            None => Flow::Next,
            Some(limit) => {
                self.overrun.get_or_insert(Overrun { limit, span });
                Flow::Overrun
            }
        }
    }

    fn block(&mut self, block: &'a Block) -> Flow {
        self.scratch.steps(block.cost);
        for node in &block.nodes {
            let flow = match node {
                Node::Text(text) => {
                    self.out.push_str(text);
                    continue;
                }
                Node::Print(tag) => self.print(tag),
                Node::If(arms, otherwise) => {
                    let taken = arms.iter().find(|(condition, _)| self.value(condition).is_true());
                    self.block(taken.map_or(otherwise, |(_, block)| block))
                }
                Node::For(looping) => self.repeat(looping),
                Node::Break => Flow::Break,
                Node::Continue => Flow::Continue,
                _ => self.effect(node),
            };
            if flow != Flow::Next {
                return flow;
            }
        }
        Flow::Next
    }

    #[inline]
    fn print(&mut self, tag: &'a Print) -> Flow {
        let value = self.value(&tag.value);
        let start = self.out.len();
        print(self.out, value, self.style, self.scratch);
        if self.has_structure && !tag.captured {
            self.layout.value_printed(self.out, start);
        }
        self.check_budget(Some(tag.span))
    }

    #[inline(never)]
    fn effect(&mut self, node: &'a Node) -> Flow {
        match node {
            Node::Set(slot, value) => {
                self.slots[*slot] = self.value(value);
                return Flow::Next;
            }
            Node::Role(role) => {
                let role = self.value(role);
                self.layout.role(self.out, role, self.scratch);
            }
            Node::Section(separator) => {
                let separator = self.value(separator);
                self.layout.section(self.out, separator, self.scratch);
            }
            _ => self.layout.cache(),
        }
        self.check_budget(None)
    }

    #[inline]
    fn items(&mut self, turns: &'a Turns) -> Items<'a> {
        Items::of(self.value(&turns.over), self.resolved[turns.step as usize] == 1, self.scratch)
    }

    #[inline]
    fn begin_turn(&mut self, turns: &Turns, items: Items<'a>, turn: usize) {
        self.scratch.step();
        self.slots[turns.item] = items.item(turn, self.scratch);
        if let Some(key) = turns.key {
            self.slots[key] = items.key(turn);
        }
    }

    fn repeat(&mut self, looping: &'a Loop) -> Flow {
        let items = self.items(&looping.turns);
        let count = items.count();
        if count == 0 {
            return self.block(&looping.otherwise);
        }
        for turn in 0..count {
            self.begin_turn(&looping.turns, items, turn);
            let flow = self.block(&looping.body);
            if flow == Flow::Overrun || self.check_budget(Some(looping.span)) == Flow::Overrun {
                return Flow::Overrun;
            }
            if flow == Flow::Break {
                break;
            }
        }
        Flow::Next
    }

    /// Most expressions are one field of a variable, so that case needs no call.
    #[inline]
    fn value(&mut self, expr: &'a Expr) -> Value<'a> {
        match expr {
            Expr::SlotField(slot, access) => self.access(self.slots[*slot], access),
            _ => self.evaluate(expr),
        }
    }

    #[inline]
    fn access(&self, of: Value<'a>, access: &Access) -> Value<'a> {
        of.field(self.resolved[access.step as usize], &access.name, self.scratch)
    }

    fn evaluate(&mut self, expr: &'a Expr) -> Value<'a> {
        match expr {
            Expr::Absent => Value::Absent,
            Expr::Bool(flag) => Value::Bool(*flag),
            Expr::Int(negative, magnitude) => Value::integer(*negative, (*magnitude).into()),
            Expr::Float(float) => Value::Float(*float),
            Expr::Text(text) => Value::Text(text),
            Expr::Slot(slot) => self.slots[*slot],
            Expr::SlotField(slot, access) => self.access(self.slots[*slot], access),
            Expr::Field(of, access) => {
                let of = self.value(of);
                self.access(of, access)
            }
            Expr::Call(function, arguments) => self.call(function, arguments),
            Expr::All(operands) => self.first_that_is(false, operands),
            Expr::Any(operands) => self.first_that_is(true, operands),
            Expr::Store(slot, value) => {
                self.slots[*slot] = self.value(value);
                self.slots[*slot]
            }
            Expr::Choose(parts) => {
                let is_true = self.value(&parts[0]).is_true();
                self.value(&parts[if is_true { 1 } else { 2 }])
            }
            Expr::List(items) => self.list(items),
            Expr::Collect(collect) => self.collect(collect),
            Expr::Capture(block) => {
                // An overrun inside is recorded, and the next check ends the render.
                let start = self.out.len();
                self.block(block);
                self.scratch.capture(self.out, start)
            }
        }
    }

    fn list(&mut self, items: &'a [Expr]) -> Value<'a> {
        self.scratch.list(items.iter().map(|item| self.value(item)))
    }

    fn collect(&mut self, collect: &'a Collect) -> Value<'a> {
        let items = self.items(&collect.turns);
        items.collect(collect.cost, self.scratch, |turn| {
            self.begin_turn(&collect.turns, items, turn);
            self.value(&collect.filter).is_true().then(|| self.value(&collect.value))
        })
    }

    fn first_that_is(&mut self, truth: bool, operands: &'a [Expr]) -> Value<'a> {
        let mut value = Value::Absent;
        for operand in operands {
            value = self.value(operand);
            if value.is_true() == truth {
                break;
            }
        }
        value
    }

    fn call(&mut self, function: &Function, arguments: &'a [Expr]) -> Value<'a> {
        let (mut few, mut many);
        let values: &mut [Value<'a>] = if arguments.len() <= 4 {
            few = [Value::Absent; 4];
            &mut few[..arguments.len()]
        } else {
            many = vec![Value::Absent; arguments.len()];
            &mut many
        };
        for (value, argument) in values.iter_mut().zip(arguments) {
            *value = self.value(argument);
        }
        // Past a limit the result is thrown away, so no function need read its arguments again.
        if self.scratch.exhausted(0).is_some() {
            return Value::Absent;
        }
        function.call(values, self.scratch)
    }
}
