//! How much memory a checked template holds, for caches that are bounded in bytes.
//!
//! A body says little about that: its macros are inlined, so 600 bytes can become megabytes.

use super::validated::Validated;
use crate::base::diagnostic::Diagnostic;
use crate::compile::ir::{Block, Expr, Node};
use crate::runtime::functions::Function;

/// What allocators add to an allocation, about.
const OVERHEAD: usize = 16;

/// What a walk over a whole template finds.
#[derive(Default)]
struct Inventory {
    bytes: usize,
    /// Each function that it calls, once.
    functions: Vec<&'static str>,
}

impl Validated {
    /// The bytes that it holds on the heap.
    pub fn heap_bytes(&self) -> usize {
        self.inventory().bytes
    }

    /// The [constants](Function::constant) of the functions that it calls.
    pub fn functions(&self) -> Vec<&'static str> {
        self.inventory().functions
    }

    fn inventory(&self) -> Inventory {
        let Self {
            program,
            resolved,
            files,
            warnings,
            footprint,
            trim: _,
            limits: _,
            expanded_bytes: _,
        } = self;
        let mut all = Inventory::default();
        all.add(program.text.capacity());
        all.vec(&program.partial_starts);
        all.vec(&program.fields);
        all.block(&program.body);
        all.add(size_of_val(&**resolved));
        all.vec(files);
        files.iter().for_each(|(label, _)| all.add(label.len()));
        all.vec(warnings);
        all.add(warnings.iter().map(Diagnostic::__heap_bytes).sum());
        all.vec(&footprint.fields);
        all
    }
}

// These recurse as deep as the program nests, which lowering has bounded.
impl Inventory {
    fn add(&mut self, bytes: usize) {
        self.bytes += if bytes == 0 { 0 } else { bytes + OVERHEAD };
    }

    fn vec<T>(&mut self, items: &Vec<T>) {
        self.add(items.capacity() * size_of::<T>());
    }

    fn block(&mut self, block: &Block) {
        self.vec(&block.nodes);
        for (_, node) in &block.nodes {
            match node {
                Node::Gap | Node::Fields(..) | Node::Break | Node::Continue | Node::Cache => {}
                Node::Splice(tag) => {
                    self.add(size_of_val(&**tag));
                    self.expr(&tag.value);
                }
                Node::Print(print) => self.expr(&print.value),
                Node::Set(_, value) | Node::Role(value) | Node::Section(value) => self.expr(value),
                Node::If(arms, otherwise) => {
                    self.vec(arms);
                    for (condition, block) in arms {
                        self.expr(condition);
                        self.block(block);
                    }
                    self.block(otherwise);
                }
                Node::For(looping) => {
                    self.add(size_of_val(&**looping));
                    self.expr(&looping.turns.over);
                    self.block(&looping.body);
                    self.block(&looping.otherwise);
                }
            }
        }
    }

    fn expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Absent | Expr::Bool(_) | Expr::Int(..) | Expr::Float(_) => {}
            Expr::Slot(_) | Expr::SlotField(..) | Expr::Dropped(_) | Expr::IsResolved(_) => {}
            Expr::Apply(application) => {
                self.add(size_of_val(&**application) + size_of_val(&*application.arguments));
                application.arguments.iter().for_each(|(_, argument)| self.expr(argument));
            }
            Expr::Text(text) => self.add(text.len()),
            Expr::Field(inner, _) | Expr::Store(_, inner) => {
                self.add(size_of::<Expr>());
                self.expr(inner);
            }
            Expr::Call(Function { constant, .. }, arguments) => {
                if !self.functions.contains(constant) {
                    self.functions.push(constant);
                }
                self.exprs(arguments);
            }
            Expr::All(items) | Expr::Any(items) | Expr::List(items) => self.exprs(items),
            Expr::Choose(parts) => {
                self.add(size_of_val(&**parts));
                parts.iter().for_each(|part| self.expr(part));
            }
            Expr::Collect(collect) => {
                self.add(size_of_val(&**collect));
                for part in [&collect.turns.over, &collect.filter, &collect.value] {
                    self.expr(part);
                }
            }
            Expr::Capture(block) => self.block(block),
            Expr::Audited(audited) => self.expr(&audited.value),
        }
    }

    fn exprs(&mut self, exprs: &Vec<Expr>) {
        self.vec(exprs);
        exprs.iter().for_each(|expr| self.expr(expr));
    }
}
