//! Runs a checked program within a budget.
//!
//! It recurses as deep as the program nests, which lowering has bounded. The budget is checked
//! wherever the work or the output can outgrow the body: at each value printed and each turn.

use crate::base::source::Span;
use crate::compile::ir::{
    Access, Application, Audited, Block, Collect, Expr, Loop, Node, Piece, Print, PrintedField,
    Program, ROOT_SLOT, Slot, SpliceTag, Splicing, Turns,
};
use crate::runtime::functions::Function;
use crate::runtime::{Items, Layout, Limit, Out, Printer, Record, Scratch, Structure, Value};
use crate::types::UNRESOLVED;

/// Programs with no more variables than this keep them on the stack.
const INLINE_SLOTS: usize = 24;
/// Most have no more than this, and need not clear all those.
const FEW_SLOTS: usize = 4;

pub(crate) struct Overrun {
    pub limit: Limit,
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

/// Is shown the value of each [`Expr::Audited`].
type Auditor<'m> = Option<&'m dyn Fn(&Audited, Value<'_>)>;

struct Machine<'a, 'm> {
    auditor: Auditor<'m>,
    fields: &'a [PrintedField],
    resolved: &'a [u32],
    scratch: &'a Scratch,
    slots: &'m mut [Value<'a>],
    printer: Printer<'a, 'm>,
    overrun: Option<Box<Overrun>>,
}

pub(crate) fn run<'a>(
    program: &'a Program,
    resolved: &'a [u32],
    data: &'a dyn Record,
    out: &mut String,
    layout: &mut Layout,
    scratch: &'a Scratch,
    auditor: Auditor<'_>,
) -> Result<(), Box<Overrun>> {
    let (mut few, mut some, mut many);
    let slots: &mut [Value<'a>] = if program.slots <= FEW_SLOTS {
        few = [Value::Absent; FEW_SLOTS];
        &mut few
    } else if program.slots <= INLINE_SLOTS {
        some = [Value::Absent; INLINE_SLOTS];
        &mut some
    } else {
        scratch.budget.read(program.slots * size_of::<Value<'_>>());
        many = vec![Value::Absent; program.slots];
        &mut many
    };
    slots[ROOT_SLOT] = Value::Record(data);
    if let Some(Splicing { functions, instead }) = &program.splicing {
        let are_calls = functions.iter().all(|&step| resolved[step as usize] != UNRESOLVED);
        layout.begin_splicing(are_calls.then_some(*instead), scratch);
    }
    let printer = Printer {
        text: &program.text,
        scratch,
        style: program.style,
        has_structure: program.structure != Structure::Plain,
        origin: out.len(),
        out: Out::new(out),
        layout,
    };
    let fields = &program.fields;
    let mut machine = Machine { auditor, fields, resolved, scratch, slots, printer, overrun: None };
    machine.block(&program.body);
    machine.check_budget(None);
    machine.printer.out.finish();
    machine.overrun.map_or(Ok(()), Err)
}

impl<'a> Machine<'a, '_> {
    #[inline]
    fn check_budget(&mut self, span: Option<&Span>) -> Flow {
        if self.printer.exceeded().is_none() {
            return Flow::Next;
        }
        self.note_overrun(span)
    }

    #[cold]
    fn note_overrun(&mut self, span: Option<&Span>) -> Flow {
        if let Some(limit) = self.printer.exceeded() {
            self.overrun.get_or_insert_with(|| Box::new(Overrun { limit, span: span.copied() }));
        }
        Flow::Overrun
    }

    fn block(&mut self, block: &'a Block) -> Flow {
        self.scratch.budget.charge(block.cost);
        for (before, node) in &block.nodes {
            let flow = if let Node::Fields(slot, run) = node {
                self.print_fields(*slot, &self.fields[run.clone()])
            } else {
                self.printer.write(*before);
                match node {
                    Node::If(arms, otherwise) => {
                        let taken = self.taken(arms).unwrap_or(otherwise);
                        self.inner_block(taken)
                    }
                    _ => self.statement(node),
                }
            };
            if flow != Flow::Next {
                return flow;
            }
        }
        self.printer.write(block.tail);
        Flow::Next
    }

    /// Runs a branch or a turn. Most are one run of fields, which then takes no call.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn inner_block(&mut self, block: &'a Block) -> Flow {
        let [(_, Node::Fields(slot, run))] = &block.nodes[..] else { return self.block(block) };
        self.scratch.budget.charge(block.cost);
        let flow = self.print_fields(*slot, &self.fields[run.clone()]);
        if flow == Flow::Next {
            self.printer.write(block.tail);
        }
        flow
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn taken(&mut self, arms: &'a [(Expr, Block)]) -> Option<&'a Block> {
        for (condition, block) in arms {
            let is_true = match &self.value(condition) {
                Value::Text(text) => !text.is_empty(),
                Value::Bool(flag) => *flag,
                other => is_true(other),
            };
            if is_true {
                return Some(block);
            }
        }
        None
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn print_fields(&mut self, slot: Slot, fields: &'a [PrintedField]) -> Flow {
        let Value::Record(record) = self.slots[slot] else { return self.print_keys(slot, fields) };
        for field in fields {
            let value = record.field(field.index as usize, self.scratch);
            self.printer.print(field.before, &value, self.printer.has_structure);
            if self.check_budget(Some(&field.span)) == Flow::Overrun {
                return Flow::Overrun;
            }
        }
        Flow::Next
    }

    #[inline(never)]
    fn print_keys(&mut self, slot: Slot, fields: &'a [PrintedField]) -> Flow {
        for field in fields {
            let value = self.access(self.slots[slot], &field.access);
            self.printer.print(field.before, &value, self.printer.has_structure);
            if self.check_budget(Some(&field.span)) == Flow::Overrun {
                return Flow::Overrun;
            }
        }
        Flow::Next
    }

    fn print(&mut self, tag: &'a Print) -> Flow {
        let value = match &tag.value {
            Expr::Field(of, access) => {
                let of = self.value(of);
                self.access(of, access)
            }
            other => self.value(other),
        };
        self.printer.print(Piece::default(), &value, self.printer.has_structure && !tag.captured);
        self.check_budget(Some(&tag.span))
    }

    #[inline(never)]
    fn statement(&mut self, node: &'a Node) -> Flow {
        match node {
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
                let Printer { out, layout, .. } = &mut self.printer;
                out.with_text(|text| layout.role(text, role.as_text(), self.scratch));
            }
            Node::Section(separator) => {
                let separator = self.value(separator);
                let Printer { out, layout, .. } = &mut self.printer;
                out.with_text(|text| layout.section(text, separator.as_text(), self.scratch));
            }
            Node::Splice(tag) => return self.splice(tag),
            _ => self.printer.layout.cache(),
        }
        self.check_budget(None)
    }

    fn splice(&mut self, tag: &'a SpliceTag) -> Flow {
        let (value, function) = (self.value(&tag.value), self.resolved[tag.function as usize]);
        if function == UNRESOLVED {
            let Printer { out, layout, .. } = &mut self.printer;
            out.with_text(|text| layout.splice(text, tag.splice, value, self.scratch));
        } else {
            let result = self.slots[ROOT_SLOT].apply(function, &[(0, value)], self.scratch);
            self.printer.print(Piece::default(), &result, true);
        }
        self.check_budget(Some(&tag.span))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn items(&mut self, turns: &'a Turns) -> Items<'a> {
        Items::of(self.value(&turns.over), self.resolved[turns.step as usize] == 1, self.scratch)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin_turn(&mut self, turns: &Turns, items: Items<'a>, turn: usize) {
        self.scratch.budget.charge(1);
        match items {
            Items::List(list) => list.put_item(turn, &mut self.slots[turns.item], self.scratch),
            _ => self.slots[turns.item] = items.item(turn, self.scratch),
        }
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
            let flow = self.inner_block(&looping.body);
            if flow == Flow::Overrun || self.check_budget(Some(&looping.span)) == Flow::Overrun {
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
        // Calls nest deepest, and without optimization the frame of `evaluate` is large.
        if cfg!(debug_assertions)
            && let Expr::Call(function, arguments) = expr
        {
            return self.call(function, arguments);
        }
        self.evaluate(expr)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn access(&self, of: Value<'a>, access: &Access) -> Value<'a> {
        let index = self.resolved[access.step as usize];
        match of {
            Value::Record(record) => record.field(index as usize, self.scratch),
            _ => self.access_by_name(of, index, access.name),
        }
    }

    #[inline(never)]
    fn access_by_name(&self, of: Value<'a>, index: u32, name: Piece) -> Value<'a> {
        of.field(index, name.of(self.printer.text), self.scratch)
    }

    fn evaluate(&mut self, expr: &'a Expr) -> Value<'a> {
        match expr {
            Expr::Absent
            | Expr::Bool(_)
            | Expr::Int(..)
            | Expr::Float(_)
            | Expr::Text(_)
            | Expr::Slot(_)
            | Expr::SlotField(..)
            | Expr::Dropped(_)
            | Expr::IsResolved(_) => self.leaf(expr),
            Expr::Field(of, access) => {
                let of = self.value(of);
                self.access(of, access)
            }
            Expr::Call(function, arguments) => self.call(function, arguments),
            Expr::Apply(application) => self.apply(application),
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
            Expr::Audited(audited) => {
                let value = self.value(&audited.value);
                self.auditor.inspect(|auditor| auditor(audited, value));
                value
            }
            Expr::Capture(block) => {
                // An overrun inside is recorded, and the next check ends the render.
                let start = self.printer.out.position();
                self.block(block);
                self.printer.out.with_text(|text| self.scratch.capture(text, start))
            }
        }
    }

    /// An expression with no other inside it. Without optimization every temporary has its own place
    /// in a frame, so keeping these out of `evaluate` lets the deepest programs fit the stack.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn leaf(&self, expr: &'a Expr) -> Value<'a> {
        match expr {
            Expr::Bool(flag) => Value::Bool(*flag),
            Expr::Int(negative, magnitude) => Value::integer(*negative, (*magnitude).into()),
            Expr::Float(float) => Value::Float(*float),
            Expr::Text(text) => Value::Text(text),
            Expr::Slot(slot) => self.slots[*slot],
            Expr::SlotField(slot, access) => self.access(self.slots[*slot], access),
            Expr::Dropped(access) => {
                self.slots[ROOT_SLOT].dropped(self.resolved[access.step as usize], self.scratch)
            }
            Expr::IsResolved(step) => Value::Bool(self.resolved[*step as usize] != UNRESOLVED),
            _ => Value::Absent,
        }
    }

    #[inline(never)]
    fn apply(&mut self, Application { function, arguments }: &'a Application) -> Value<'a> {
        let resolved = self.resolved;
        let placed =
            arguments.iter().map(|(step, value)| (resolved[*step as usize], self.value(value)));
        let placed = Vec::from_iter(placed);
        self.slots[ROOT_SLOT].apply(resolved[*function as usize], &placed, self.scratch)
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
        if self.scratch.budget.exceeded(0).is_some() {
            return Value::Absent;
        }
        function.call(values, self.scratch)
    }
}

/// A call is quicker for the usual conditions than the jump table that this would be if inlined.
#[inline(never)]
fn is_true(value: &Value<'_>) -> bool {
    value.is_true()
}
