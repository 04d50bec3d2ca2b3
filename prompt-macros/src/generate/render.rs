//! A program as Rust statements. They mirror the interpreter, node for node.

use std::cell::Cell;

use proc_macro2::{Ident, Span, TokenStream};
use prompt_core::compile::ir::{
    Access, Block, Expr, Loop, Node, Piece, Program, ROOT_SLOT, Slot, Splicing, Turns,
};
use prompt_core::runtime::Structure;
use quote::quote;
use syn::Lifetime;

use super::tokens::{option, variant_name};

/// Longer chains are written flat, because the compiler recurses on `else if` and `&&`.
const MAX_CHAIN: usize = 8;

/// A function of more operations than this, some thousands of tags, takes the compiler minutes and
/// gigabytes. Such a template is still checked by the build, but then interpreted.
const MAX_OPERATIONS: usize = 10_000;

/// An optimizer that knows that no write touches the prompt searches back through all earlier tags
/// at each read of a field. Past this many reads, the prompt is hidden from it, which shortens a
/// release build by a quarter. That costs a render a few nanoseconds, which only a small one feels.
const MAX_TRACKED_READS: usize = 24;

/// The body of `__write`, or of the variant at this index in `__write_variant`.
pub fn body(program: &Program, variant: Option<usize>) -> TokenStream {
    if program.operations > MAX_OPERATIONS {
        let variant = option(variant);
        return quote! {
            static __PROGRAM: __tp::Interpreted = __tp::Interpreted::new();
            __PROGRAM.write(self, #variant, __out, __layout, __scratch);
        };
    }
    let has_structure = program.structure != Structure::Plain;
    let style = variant_name(program.style);
    let mut writer = Writer { program, style, has_structure, loops: 0, root_reads: Cell::new(0) };
    let statements = writer.block(&program.body);
    let slots = program.slots;
    let splicing = program.splicing.as_ref().map(|Splicing { functions, instead }| {
        let (steps, instead) = (functions.iter().map(|&step| step as usize), variant_name(instead));
        let are_calls = quote!((#(__RESOLVED[#steps] != __tp::UNRESOLVED)&&*));
        quote!(__layout.begin_splicing(#are_calls.then_some(__tp::Structure::#instead), __scratch);)
    });
    let root = match writer.root_reads.get() {
        ..=MAX_TRACKED_READS => quote!(self),
        _ => quote!(::core::hint::black_box(self)),
    };
    quote! {
        #splicing
        let __root = #root;
        let mut __slots = [__tp::Value::Absent; #slots];
        let mut __out = __tp::Out::new(__out);
        #statements
        __out.finish();
    }
}

/// The buffer size for the first render; later ones learn from it.
pub fn first_capacity(program: &Program) -> usize {
    const TYPICAL_VALUE: usize = 32;
    fn size(block: &Block, program: &Program) -> usize {
        let size = |block| size(block, program);
        let length = |piece: Piece| piece.of(&program.text).len();
        let pieces = block.nodes.iter().map(|node| node.0).chain([block.tail]);
        let sizes = block.nodes.iter().map(|node| match &node.1 {
            Node::Print(_) => TYPICAL_VALUE,
            Node::Fields(_, run) => program.fields[run.clone()]
                .iter()
                .map(|field| length(field.before) + TYPICAL_VALUE)
                .sum(),
            Node::If(arms, otherwise) => {
                arms.iter().map(|arm| size(&arm.1)).fold(size(otherwise), usize::max)
            }
            Node::For(looping) => size(&looping.body).max(size(&looping.otherwise)),
            _ => 0,
        });
        sizes.chain(pieces.map(length)).sum()
    }
    size(&program.body, program)
}

struct Writer<'p> {
    program: &'p Program,
    style: Ident,
    has_structure: bool,
    /// How many reads of the prompt's own fields have been written.
    root_reads: Cell<usize>,
    /// How many loops enclose the current node.
    loops: usize,
}

impl Writer<'_> {
    fn label(&self) -> Lifetime {
        Lifetime::new(&format!("'__loop{}", self.loops), Span::call_site())
    }

    fn block(&mut self, block: &Block) -> TokenStream {
        let mut statements = TokenStream::new();
        for (before, node) in &block.nodes {
            statements.extend([self.piece(*before), self.node(node)]);
        }
        statements.extend(self.piece(block.tail));
        statements
    }

    fn piece(&self, piece: Piece) -> TokenStream {
        let text = piece.of(&self.program.text);
        if text.is_empty() { TokenStream::new() } else { quote!(__out.literal(#text);) }
    }

    fn node(&mut self, node: &Node) -> TokenStream {
        match node {
            Node::Gap => TokenStream::new(),
            Node::Print(print) => {
                // A capture in the value writes to the output too.
                let (value, write) = (
                    self.value(&print.value),
                    self.print(Piece::default(), &quote!(__value), print.captured),
                );
                quote!({ let __value = #value; #write })
            }
            Node::Fields(slot, run) => {
                let statements = self.program.fields[run.clone()].iter().map(|field| {
                    let value = self.slot_field(*slot, &field.access);
                    self.print(field.before, &value, false)
                });
                statements.collect()
            }
            Node::Set(slot, value) => {
                let value = self.value(value);
                quote!(__slots[#slot] = #value;)
            }
            Node::If(arms, otherwise) => self.branches(arms, otherwise),
            Node::For(looping) => self.repeat(looping),
            Node::Break | Node::Continue => {
                let label = self.label();
                let jump =
                    if matches!(node, Node::Break) { quote!(break) } else { quote!(continue) };
                // Text can follow, which the compiler would call unreachable.
                quote!(if true { #jump #label; })
            }
            Node::Role(role) => {
                let role = self.value(role);
                quote!({
                    let __name = __tp::Value::as_text(#role);
                    __out.with_text(|__text| __layout.role(__text, __name, __scratch));
                })
            }
            Node::Section(separator) => {
                let separator = self.value(separator);
                quote!({
                    let __separator = __tp::Value::as_text(#separator);
                    __out.with_text(|__text| __layout.section(__text, __separator, __scratch));
                })
            }
            Node::Splice(tag) => {
                let (value, splice) = (self.value(&tag.value), variant_name(tag.splice));
                let (step, prompt) = (tag.function as usize, read(ROOT_SLOT));
                let print = self.print(Piece::default(), &quote!(__value), false);
                quote!({
                    let __value = #value;
                    if __RESOLVED[#step] == __tp::UNRESOLVED {
                        __out.with_text(|__text| __layout.splice(__text, __tp::Splice::#splice, __value, __scratch));
                    } else {
                        let __value = #prompt.apply(__RESOLVED[#step], &[(0, __value)], __scratch);
                        #print
                    }
                })
            }
            Node::Cache => quote!(__layout.cache();),
        }
    }

    fn print(&self, before: Piece, value: &TokenStream, is_captured: bool) -> TokenStream {
        let (style, before) = (&self.style, before.of(&self.program.text));
        let write = quote!(__out.print(#before, #value, __tp::Style::#style, __scratch););
        if self.has_structure && !is_captured {
            let length = before.len();
            quote!({
                let __start = __out.position() + #length;
                #write
                __layout.value_printed(__start, __out.position());
            })
        } else {
            write
        }
    }

    fn branches(&mut self, arms: &[(Expr, Block)], otherwise: &Block) -> TokenStream {
        let (conditions, blocks): (Vec<_>, Vec<_>) = arms
            .iter()
            .map(|(condition, block)| (self.condition(condition), self.block(block)))
            .unzip();
        let otherwise = self.block(otherwise);
        if arms.len() <= MAX_CHAIN {
            quote!(#(if #conditions { #blocks } else)* { #otherwise })
        } else {
            quote!('__arms: { #(if #conditions { #blocks break '__arms; })* #otherwise })
        }
    }

    /// The statement that starts the turns, and the one that starts each.
    fn turns(&mut self, turns: &Turns) -> (TokenStream, TokenStream) {
        let (over, step, item) = (self.value(&turns.over), turns.step as usize, turns.item);
        let key = turns.key.map(|key| quote!(__slots[#key] = __items.key(__turn);));
        (
            quote!(let __items = __tp::Items::of(#over, __RESOLVED[#step] == 1, __scratch);),
            quote!(__slots[#item] = __items.item(__turn, __scratch); #key),
        )
    }

    fn repeat(&mut self, looping: &Loop) -> TokenStream {
        let (start, start_turn) = self.turns(&looping.turns);
        let otherwise = self.block(&looping.otherwise);
        self.loops += 1;
        let (label, body) = (self.label(), self.block(&looping.body));
        self.loops -= 1;
        let otherwise =
            (!otherwise.is_empty()).then(|| quote!(if __items.count() == 0 { #otherwise }));
        quote!({ #start #label: for __turn in 0..__items.count() { #start_turn #body } #otherwise })
    }

    fn condition(&mut self, expr: &Expr) -> TokenStream {
        match expr {
            Expr::All(operands) | Expr::Any(operands) if operands.len() <= MAX_CHAIN => {
                let tests = operands.iter().map(|operand| self.condition(operand));
                if matches!(expr, Expr::All(_)) {
                    quote!((#(#tests)&&*))
                } else {
                    quote!((#(#tests)||*))
                }
            }
            _ => {
                let value = self.value(expr);
                quote!(__tp::Value::is_true(#value))
            }
        }
    }

    fn slot_field(&self, slot: Slot, access: &Access) -> TokenStream {
        if slot != ROOT_SLOT {
            return self.field(&read(slot), access);
        }
        self.root_reads.update(|reads| reads + 1);
        let step = access.step as usize;
        quote!(__tp::Record::field(__root, __RESOLVED[#step] as _, __scratch))
    }

    fn field(&self, of: &TokenStream, access: &Access) -> TokenStream {
        let (step, name) = (access.step as usize, access.name.of(&self.program.text));
        quote!(__tp::Value::field(#of, __RESOLVED[#step], #name, __scratch))
    }

    /// A comparison with text literals, without the call that would hide the variant of an enum
    /// from the compiler.
    fn literal_comparison(&mut self, function: &str, arguments: &[Expr]) -> Option<TokenStream> {
        let (subject, literals) = match (function, arguments) {
            ("EQUAL" | "UNEQUAL", [literal @ Expr::Text(_), subject]) => {
                (subject, std::slice::from_ref(literal))
            }
            ("EQUAL" | "UNEQUAL", [subject, literals @ ..]) => (subject, literals),
            ("CONTAINS", [Expr::List(literals), subject]) => (subject, &literals[..]),
            _ => return None,
        };
        let texts = literals.iter().map(|literal| match literal {
            Expr::Text(text) => Some(text),
            _ => None,
        });
        let texts: Vec<_> = texts.collect::<Option<_>>()?;
        if !(1..=MAX_CHAIN).contains(&texts.len()) {
            return None;
        }
        let program = self.program;
        let compared = |of: TokenStream, access: &Access| {
            let (step, name) = (access.step as usize, access.name.of(&program.text));
            quote!(__tp::Value::compared_field(#of, __RESOLVED[#step], #name, __scratch))
        };
        let subject = match subject {
            Expr::SlotField(slot, access) if *slot != ROOT_SLOT => compared(read(*slot), access),
            Expr::Field(of, access) => compared(self.value(of), access),
            _ => self.value(subject),
        };
        let is_equal = function != "UNEQUAL";
        Some(quote!({ let __value = #subject; (#(__value.equals_text(#texts))||*) == #is_equal }))
    }

    fn values(&mut self, exprs: &[Expr]) -> Vec<TokenStream> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    fn value(&mut self, expr: &Expr) -> TokenStream {
        match expr {
            Expr::Absent => quote!(__tp::Value::Absent),
            Expr::Bool(flag) => quote!(__tp::Value::Bool(#flag)),
            Expr::Int(negative, magnitude) => {
                let magnitude = u128::from(*magnitude);
                quote!(__tp::Value::integer(#negative, #magnitude))
            }
            Expr::Float(float) => quote!(__tp::Value::Float(#float)),
            Expr::Text(text) => quote!(__tp::Value::Text(#text)),
            Expr::Slot(slot) => read(*slot),
            Expr::SlotField(slot, access) => self.slot_field(*slot, access),
            Expr::Field(of, access) => {
                let of = self.value(of);
                self.field(&of, access)
            }
            Expr::Call(function, arguments) => {
                if let Some(test) = self.literal_comparison(function.constant, arguments) {
                    return quote!(__tp::Value::Bool(#test));
                }
                let (name, arguments) =
                    (Ident::new(function.constant, Span::call_site()), self.values(arguments));
                quote!(__tp::functions::#name.call(&[#(#arguments),*], __scratch))
            }
            Expr::Apply(application) => {
                let (prompt, function) = (read(ROOT_SLOT), application.function as usize);
                let arguments = application.arguments.iter().map(|(step, value)| {
                    let (step, value) = (*step as usize, self.value(value));
                    quote!((__RESOLVED[#step], #value))
                });
                quote!(#prompt.apply(__RESOLVED[#function], &[#(#arguments),*], __scratch))
            }
            Expr::Dropped(access) => {
                let (prompt, step) = (read(ROOT_SLOT), access.step as usize);
                quote!(#prompt.dropped(__RESOLVED[#step], __scratch))
            }
            Expr::IsResolved(step) => {
                let step = *step as usize;
                quote!(__tp::Value::Bool(__RESOLVED[#step] != __tp::UNRESOLVED))
            }
            Expr::All(operands) | Expr::Any(operands) => {
                let (goes_on, operands) = (matches!(expr, Expr::All(_)), self.values(operands));
                let (first, rest) = (&operands[0], &operands[1..]);
                quote!({
                    let mut __value = #first;
                    #(if __value.is_true() == #goes_on { __value = #rest; })*
                    __value
                })
            }
            Expr::Store(slot, value) => {
                let value = self.value(value);
                quote!({ __slots[#slot] = #value; __slots[#slot] })
            }
            Expr::Choose(parts) => {
                let (condition, then, otherwise) =
                    (self.condition(&parts[0]), self.value(&parts[1]), self.value(&parts[2]));
                quote!((if #condition { #then } else { #otherwise }))
            }
            Expr::List(items) => {
                let items = self.values(items);
                quote!(__scratch.list([#(#items),*]))
            }
            Expr::Collect(collect) => {
                let (start, start_turn) = self.turns(&collect.turns);
                let (filter, value, cost) =
                    (self.condition(&collect.filter), self.value(&collect.value), collect.cost);
                quote!({
                    #start
                    __items.collect(#cost, __scratch, |__turn| {
                        #start_turn
                        if #filter { __tp::Some(#value) } else { __tp::None }
                    })
                })
            }
            Expr::Audited(..) => unreachable!("only an audit makes these"),
            Expr::Capture(block) => {
                let block = self.block(block);
                quote!({
                    let __start = __out.position();
                    #block
                    __out.with_text(|__text| __scratch.capture(__text, __start))
                })
            }
        }
    }
}

fn read(slot: Slot) -> TokenStream {
    if slot == ROOT_SLOT { quote!(__tp::Value::Record(__root)) } else { quote!(__slots[#slot]) }
}
