//! The IR under construction.

use std::mem;

use super::terms::TermId;
use crate::base::source::Span;
use crate::compile::ir::{Access, Block, Node, Piece, PrintedField, Slot};
use crate::runtime::Structure;
use crate::types::StepId;

/// The text that printing goes into, inside a block whose output is a value.
#[derive(Clone, Copy)]
pub(crate) struct Capture {
    pub(super) term: TermId,
    pub(super) step: StepId,
}

pub(crate) struct Code {
    /// The innermost open block.
    pub(super) block: Block,
    pub(super) printed_fields: Vec<PrintedField>,
    pub(super) operations: usize,
    pub(super) structure: Structure,
    /// See [`Splicing::functions`](crate::compile::ir::Splicing::functions).
    pub(super) splice_functions: Vec<StepId>,
    pub(super) capture: Option<Capture>,
    /// Whether this place can run at all.
    pub(super) is_reachable: bool,
    /// Whether every path through the open block has met a `break` or `continue`.
    pub(super) has_jumped: bool,
    /// Whether this place is only checked, and then thrown away.
    pub(super) is_discarded: bool,
}

impl Code {
    pub fn new() -> Self {
        Self {
            block: Block { nodes: Vec::with_capacity(8), ..Block::default() },
            printed_fields: Vec::with_capacity(16),
            operations: 0,
            structure: Structure::Plain,
            splice_functions: Vec::new(),
            capture: None,
            is_reachable: true,
            has_jumped: false,
            is_discarded: false,
        }
    }

    pub fn is_capturing(&self) -> bool {
        self.capture.is_some()
    }

    pub(super) fn count_operation(&mut self) {
        self.block.cost += 1;
        self.operations += 1;
    }

    pub fn push(&mut self, node: Node) {
        self.count_operation();
        self.block.nodes.push((mem::take(&mut self.block.tail), node));
    }

    pub(super) fn push_text(&mut self, text: Piece) {
        if self.block.tail.is_empty() {
            self.count_operation();
        } else {
            self.push(Node::Gap);
        }
        self.block.tail = text;
    }

    pub(super) fn print_field(&mut self, slot: Slot, access: Access, span: Span) {
        let (before, next) = (mem::take(&mut self.block.tail), self.printed_fields.len());
        self.printed_fields.push(PrintedField { before, access, index: 0, span });
        match self.block.nodes.last_mut() {
            Some((_, Node::Fields(of, run))) if *of == slot && run.end == next => {
                run.end += 1;
                self.count_operation();
            }
            _ => self.push(Node::Fields(slot, next..next + 1)),
        }
    }
}
