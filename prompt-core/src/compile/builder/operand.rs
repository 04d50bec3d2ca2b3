//! Lowered expressions, and the slots that hold their values.

use super::steps::ROOT_STEP;
use super::terms::{ROOT, TermId};
use crate::base::source::Span;
use crate::compile::ir::{Expr, ROOT_SLOT, Slot};
use crate::types::StepId;

/// A lowered expression.
pub(crate) struct Operand {
    pub expr: Expr,
    pub term: TermId,
    pub step: StepId,
    pub span: Span,
}

/// A slot, and what it holds at this point of the template.
#[derive(Clone, Copy)]
pub(crate) struct Binding {
    pub slot: Slot,
    pub term: TermId,
    pub step: StepId,
}

impl Binding {
    pub const ROOT: Self = Self { slot: ROOT_SLOT, term: ROOT, step: ROOT_STEP };
}

impl Operand {
    /// Makes the value also store itself in `slot` when it is evaluated.
    pub fn store_in(&mut self, slot: Slot) -> Binding {
        self.expr = Expr::Store(slot, Box::new(std::mem::replace(&mut self.expr, Expr::Absent)));
        Binding { slot, term: self.term, step: self.step }
    }
}
