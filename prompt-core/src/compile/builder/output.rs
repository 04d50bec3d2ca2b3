//! The statements that write: text, values and structural tags.

use super::code::Capture;
use super::operand::Operand;
use super::state::Builder;
use super::terms::{OUTPUT, TermId};
use crate::base::source::Span;
use crate::compile::ir::{Expr, Node, Print, SpliceTag};
use crate::runtime::{Splice, Structure};
use crate::types::footprint::COMPUTED_ROLE;
use crate::types::shape::ROLE;
use crate::types::{Rule, class};

impl Builder<'_, '_> {
    /// The template's own text at `span`.
    pub fn text(&mut self, span: Span) {
        if !self.sources.text_of(span).is_empty() {
            self.code.push_text(self.sources.piece_at(span));
        }
    }

    pub fn print(&mut self, value: Operand) {
        let printed = self.check(Rule::Print, value.step, 0, value.span);
        self.reaches_output(value.term);
        let (captured, span) = (self.code.capture.is_some(), value.span);
        if self.code.is_reachable {
            self.coverage.print(value.term, captured);
        }
        if let Some(capture) = self.code.capture {
            let step = self.derive(Rule::Append, capture.step, printed);
            self.code.capture = Some(Capture { step, ..capture });
        }
        match self.audited(value).expr {
            Expr::SlotField(slot, access) if !captured => self.code.print_field(slot, access, span),
            value => self.code.push(Node::Print(Print { value, captured, span })),
        }
    }

    pub fn role(&mut self, role: Operand) {
        self.check(Rule::Role, role.step, 0, role.span);
        self.reaches_output(role.term);
        if self.code.is_reachable {
            let named = match &role.expr {
                Expr::Text(name) => ROLE.variants.iter().position(|known| *known == &**name),
                _ => None,
            };
            self.usage.roles |= named.map_or(COMPUTED_ROLE, |at| 1 << at);
        }
        self.code.structure = Structure::Roles;
        self.code.push(Node::Role(role.expr));
    }

    /// `replay` or `attach`; or, if the application has a function of that name, a call of it.
    pub fn splice(&mut self, splice: Splice, value: Operand) {
        let ((function, _, result), span) = (self.call_if_any(splice.word(), &value), value.span);
        self.check(Rule::Print, result, 0, span);
        let rule = if splice == Splice::Replay { Rule::Replay } else { Rule::Attach };
        self.check(rule, value.step, function, span);
        self.reaches_output(value.term);
        if self.code.is_reachable {
            self.coverage.print(value.term, false);
        }
        if !self.code.splice_functions.contains(&function) {
            self.code.splice_functions.push(function);
        }
        let tag = SpliceTag { splice, value: value.expr, function, span };
        self.code.push(Node::Splice(Box::new(tag)));
    }

    /// A place that cannot be reached, since every variant of the enum `value` is ruled out.
    pub fn unreachable(&mut self, value: &Operand) {
        self.check(Rule::Unreachable, value.step, 0, value.span);
        self.code.is_reachable = false;
    }

    pub fn cache(&mut self) {
        self.usage.cache_marks += usize::from(self.code.is_reachable);
        self.code.push(Node::Cache);
    }

    pub fn section(&mut self, separator: Option<Operand>) {
        let separator = separator.map_or(Expr::Absent, |separator| {
            self.expect(&separator, class::TEXT, "section");
            self.reaches_output(separator.term);
            separator.expr
        });
        self.code.structure = self.code.structure.max(Structure::Sections);
        self.code.push(Node::Section(separator));
    }

    fn reaches_output(&mut self, term: TermId) {
        if self.code.is_reachable {
            self.usage.flow(self.code.capture.map_or(OUTPUT, |capture| capture.term), term);
        }
    }
}
