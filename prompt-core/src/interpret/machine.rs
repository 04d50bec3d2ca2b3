//! Runs a checked program within a budget.
//!
//! It recurses as deep as the program nests, which lowering has bounded. The budget is checked
//! wherever the work or the output can outgrow the body: at each value printed and each turn.

use crate::base::source::Span;
use crate::compile::ir::{
    Access, Block, Collect, Expr, Loop, Node, Piece, Print, PrintedField, Program, ROOT_SLOT, Slot,
    Turns,
};
use crate::runtime::functions::Function;
use crate::runtime::{Exhausted, Items, Layout, Out, Record, Scratch, Structure, Style, Value};

/// Programs with no more variables than this keep them on the stack.
const INLINE_SLOTS: usize = 24;

pub(crate) struct Overrun {
    pub limit: Exhausted,
    /// The tag that was running.
    pub span: Option<Span>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Next,
    Break,
    Continue,
    Overrun,
}

pub struct Machine<'a, 'm> {
    text: &'a str,
    fields: &'a [PrintedField],
    resolved: &'a [u32],
    scratch: &'a Scratch,
    style: Style,
    has_structure: bool,
    slots: &'m mut [Value<'a>],
    out: Out<'m>,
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
        text: &program.text,
        fields: &program.fields,
        resolved,
        scratch,
        style,
        has_structure,
        slots,
        out: Out::new(out),
        origin,
        layout,
        overrun: None,
    };
    machine.block(&program.body);
    machine.check_budget(None);
    machine.out.finish();
    machine.overrun.map_or(Ok(()), Err)
}

impl<'a> Machine<'a, '_> {
    #[inline]
    fn check_budget(&mut self, span: Option<Span>) -> Flow {
        if self.scratch.allows(self.out.position() - self.origin) {
            return Flow::Next;
        }
        self.note_overrun(span)
    }

    #[cold]
    fn note_overrun(&mut self, span: Option<Span>) -> Flow {
        let limit = self.scratch.exhausted(self.out.position() - self.origin);
        self.overrun = self.overrun.take().or(limit.map(|limit| Overrun { limit, span }));
        Flow::Overrun
    }

    fn block(&mut self, block: &'a Block) -> Flow {
        self.scratch.charge(block.cost);
        for (before, node) in &block.nodes {
            if !before.is_empty() {
                self.write(*before);
            }
            let flow = match node {
                Node::Fields(slot, run) => self.print_fields(*slot, &self.fields[run.clone()]),
                _ => self.statement(node),
            };
            if flow != Flow::Next {
                return flow;
            }
        }
        self.write(block.tail);
        Flow::Next
    }

    /// Testing both ends of a piece takes about as many instructions as a short copy.
    #[allow(unsafe_code)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&mut self, piece: Piece) {
        let range = piece.start as usize..piece.end as usize;
        debug_assert!(self.text.get(range.clone()).is_some());
        // SAFETY: the builder makes each piece from a `str` in this program's text, which only
        // grows while it builds and which `Validated` never changes.
        self.out.push(unsafe { self.text.get_unchecked(range) });
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn print_fields(&mut self, slot: Slot, fields: &'a [PrintedField]) -> Flow {
        match self.slots[slot] {
            Value::Record(record) => record.__print_fields(self, fields),
            _ => self.print_keys(slot, fields),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn print_fields_of(
        &mut self,
        record: &'a (impl Record + ?Sized),
        fields: &[PrintedField],
    ) -> Flow {
        let scratch = self.scratch;
        for field in fields {
            self.write(field.before);
            // Or else the compiler reads every field of the struct before the loop.
            let record = std::hint::black_box(record);
            self.show(record.field(field.index as usize, scratch), self.has_structure);
            if !scratch.allows(self.out.position() - self.origin) {
                return self.note_overrun(Some(field.span));
            }
        }
        Flow::Next
    }

    #[inline(never)]
    fn print_keys(&mut self, slot: Slot, fields: &'a [PrintedField]) -> Flow {
        for field in fields {
            self.write(field.before);
            self.show(self.access(self.slots[slot], &field.access), self.has_structure);
            if self.check_budget(Some(field.span)) == Flow::Overrun {
                return Flow::Overrun;
            }
        }
        Flow::Next
    }

    fn print(&mut self, tag: &'a Print) -> Flow {
        let value = self.value(&tag.value);
        self.show(value, self.has_structure && !tag.captured);
        self.check_budget(Some(tag.span))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn show(&mut self, value: Value<'a>, is_laid_out: bool) {
        let start = self.out.position();
        self.out.print(value, self.style, self.scratch);
        if is_laid_out {
            self.layout.value_printed(start, self.out.position());
        }
    }

    #[inline(never)]
    fn statement(&mut self, node: &'a Node) -> Flow {
        match node {
            Node::If(arms, otherwise) => {
                let taken = arms.iter().find(|(condition, _)| self.value(condition).is_true());
                self.block(taken.map_or(otherwise, |(_, block)| block))
            }
            Node::Print(tag) => self.print(tag),
            Node::For(looping) => self.repeat(looping),
            Node::Break => Flow::Break,
            Node::Continue => Flow::Continue,
            _ => self.effect(node),
        }
    }

    #[inline(never)]
    fn effect(&mut self, node: &'a Node) -> Flow {
        match node {
            Node::Gap => return Flow::Next,
            Node::Set(slot, value) => {
                self.slots[*slot] = self.value(value);
                return Flow::Next;
            }
            Node::Role(role) => {
                let role = self.value(role);
                self.out.with_text(|text| self.layout.role(text, role, self.scratch));
            }
            Node::Section(separator) => {
                let separator = self.value(separator);
                self.out.with_text(|text| self.layout.section(text, separator, self.scratch));
            }
            _ => self.layout.cache(),
        }
        self.check_budget(None)
    }

    #[inline]
    fn items(&mut self, turns: &'a Turns) -> Items<'a> {
        Items::of(self.value(&turns.over), self.resolved[turns.step as usize] == 1, self.scratch)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin_turn(&mut self, turns: &Turns, items: Items<'a>, turn: usize) {
        self.scratch.charge(1);
        self.slots[turns.item] = items.item(turn, self.scratch);
        if let Some(key) = turns.key {
            self.slots[key] = items.key(turn);
        }
    }

    #[inline(never)]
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

    /// Most expressions are one field of a struct in a variable, so that case is inlined.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value(&mut self, expr: &'a Expr) -> Value<'a> {
        if let Expr::SlotField(slot, access) = expr
            && let Value::Record(record) = self.slots[*slot]
        {
            return record.field(self.resolved[access.step as usize] as usize, self.scratch);
        }
        self.evaluate(expr)
    }

    fn access(&self, of: Value<'a>, access: &Access) -> Value<'a> {
        of.field(self.resolved[access.step as usize], access.name.of(self.text), self.scratch)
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
                let start = self.out.position();
                self.block(block);
                self.out.with_text(|text| self.scratch.capture(text, start))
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
