//! The output of an interpreted template, and the runs of fields that are printed to it.

use std::fmt::Write;

use super::budget::Limit;
use super::buffer::Output;
use super::layout::Layout;
use super::out::Out;
use super::scratch::Scratch;
use crate::base::source::Span;
use crate::types::StepId;

/// Whose spelling of booleans and floats is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// `true`, `2`, `1e+21`.
    Go,
    /// `True`, `2.0`.
    Jinja,
}

/// A range of a template's text.
#[derive(Clone, Copy, Default)]
pub struct Piece {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Piece {
    /// The piece, out of its template's text.
    #[inline]
    pub fn of(self, text: &str) -> &str {
        &text[self.start as usize..self.end as usize]
    }

    /// Whether it has no text.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

/// A field of a struct or a key of a map; the types decide which.
#[derive(Clone, Copy)]
pub struct Access {
    /// The step that resolves to the field's index.
    pub step: StepId,
    /// The key.
    pub name: Piece,
}

/// One of a run of fields that are printed from the same variable, straight into a message.
pub struct PrintedField {
    /// The text before it.
    pub before: Piece,
    /// The field.
    pub access: Access,
    /// What its step resolved to, once `validate` has checked it.
    pub(crate) index: u32,
    pub(crate) span: Span,
}

/// Where an interpreted template writes.
pub(crate) struct Printer<'a, 'o> {
    /// The template's text.
    pub(crate) text: &'a str,
    pub(crate) scratch: &'a Scratch,
    pub(crate) style: Style,
    pub(crate) has_structure: bool,
    pub(crate) out: Out<'o>,
    /// Where this render's output starts in the buffer.
    pub(crate) origin: usize,
    pub(crate) layout: &'o mut Layout,
}

impl Printer<'_, '_> {
    /// Appends a piece of the template's text.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn write(&mut self, piece: Piece) {
        if !self.try_write(piece, "") {
            self.write_growing(piece);
        }
    }

    /// Appends a piece and then `text`, if the buffer has room to spare. Checking both ends of a
    /// piece would take about as many instructions as copying it.
    #[expect(unsafe_code)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn try_write(&mut self, piece: Piece, text: &str) -> bool {
        // SAFETY: only the interpreter makes a printer, and it passes the text and the pieces of
        // one checked program. Each piece was made from a `str` in that text, which only grows
        // while the program is built and never changes afterwards.
        unsafe { self.out.try_piece(self.text, (piece.start as usize, piece.end as usize), text) }
    }

    /// [`Out`] would double its string whatever the budget.
    #[cold]
    #[inline(never)]
    fn write_growing(&mut self, piece: Piece) {
        let (origin, budget, piece) = (self.origin, &self.scratch.budget, piece.of(self.text));
        // A refusal is recorded in the budget.
        let _ = self.out.with_text(|text| Output { text, origin, budget }.write_str(piece));
    }

    /// The limit that the render has exceeded, with what it has written so far.
    #[inline]
    pub(crate) fn exceeded(&self) -> Option<Limit> {
        self.scratch.budget.exceeded(self.out.position() - self.origin)
    }
}
