//! The template's own text, kept until it is known which fields the tags use.

use bumpalo::Bump;
use bumpalo::collections::Vec as BumpVec;

use crate::base::source::Span;
use crate::types::StepId;

pub(super) struct Prose<'a> {
    /// All text outside raw blocks.
    pub spans: BumpVec<'a, Span>,
    pub lookalikes: Vec<Lookalike<'a>>,
    /// Each `{{#..}}`.
    pub handlebars: Vec<Span>,
}

/// A dotless tag, which is a mistake only if its field is used nowhere else.
pub(super) struct Lookalike<'a> {
    pub key: &'a str,
    pub path: &'a str,
    pub dot: StepId,
    pub span: Span,
    pub via: Option<Span>,
}

impl<'a> Prose<'a> {
    pub fn new(arena: &'a Bump) -> Self {
        Self {
            spans: BumpVec::with_capacity_in(64, arena),
            lookalikes: Vec::new(),
            handlebars: Vec::new(),
        }
    }
}
