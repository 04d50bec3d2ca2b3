//! Which fields a template uses, and which of them reach the output.

use super::Builder;
use super::terms::{OUTPUT, ROOT, TermId};
use crate::base::diagnostic::{DiagnosticKind, Problem};
use crate::base::names::likeness;
use crate::base::options::Syntax;
use crate::base::source::Span;
use crate::types::shape::{Field, Required};
use crate::types::{Rule, spelled};

pub(super) struct Usage {
    /// Where each field is first read.
    first_reads: Vec<Option<Span>>,
    /// The whole prompt was passed on, as in `json .`.
    pub uses_all: bool,
    /// Flows are needed only for `required`.
    tracks_flows: bool,
    /// The value of the second term can show in the first.
    flows: Vec<(TermId, TermId)>,
    reads: Vec<(TermId, usize)>,
}

/// A field that the template does not use, or a `required` one that does not reach the output.
pub struct Idle {
    /// The field's index.
    pub field: usize,
    /// Whether another error may be the cause, so that this one should wait until that is fixed.
    pub may_be_echo: bool,
    /// Set if the field is `required`.
    pub(crate) missing: Option<Problem>,
}

impl Usage {
    pub fn new(fields: &[Field<'_>]) -> Self {
        Self {
            first_reads: vec![None; fields.len()],
            uses_all: false,
            tracks_flows: fields.iter().any(|field| field.required != Required::No),
            flows: Vec::new(),
            reads: Vec::new(),
        }
    }

    pub fn read(&mut self, field: usize, term: TermId, span: Span) {
        self.first_reads[field].get_or_insert(span);
        if self.tracks_flows {
            self.reads.push((term, field));
        }
    }

    pub fn flow(&mut self, to: TermId, from: TermId) {
        self.uses_all |= from == ROOT;
        if self.tracks_flows {
            self.flows.push((to, from));
        }
    }

    pub fn is_used(&self, field: usize) -> bool {
        self.uses_all || self.first_reads[field].is_some()
    }

    /// For each field, whether its value can show in the output.
    fn shown_fields(&mut self, terms: usize) -> Vec<bool> {
        if !self.tracks_flows {
            return Vec::new();
        }
        self.flows.sort_unstable();
        let (mut shown, mut pending) = (vec![false; terms], vec![OUTPUT]);
        while let Some(term) = pending.pop() {
            if !std::mem::replace(&mut shown[term], true) {
                let flows = &self.flows[self.flows.partition_point(|flow| flow.0 < term)..];
                pending.extend(flows.iter().take_while(|flow| flow.0 == term).map(|flow| flow.1));
            }
        }
        let mut fields = vec![shown[ROOT]; self.first_reads.len()];
        self.reads.iter().for_each(|&(term, field)| fields[field] |= shown[term]);
        fields
    }
}

impl Builder<'_, '_> {
    pub(super) fn review_usage(&mut self) -> (Vec<bool>, Vec<Idle>) {
        let used = Vec::from_iter((0..self.fields.len()).map(|field| self.usage.is_used(field)));
        // What could not be read may well have used the field.
        if !self.problems.is_empty() {
            return (used, Vec::new());
        }
        let shown = self.usage.shown_fields(self.terms.count());
        let idle = self.fields.iter().enumerate().filter_map(|(index, field)| {
            let is_missing = field.required != Required::No && !shown[index];
            (is_missing || !used[index]).then(|| Idle {
                field: index,
                may_be_echo: self.may_be_misspelled(field),
                missing: is_missing.then(|| self.missing(field, self.usage.first_reads[index])),
            })
        });
        let idle = idle.collect();
        (used, idle)
    }

    fn may_be_misspelled(&self, field: &Field<'_>) -> bool {
        const MOST_COMPARED: usize = 1000;
        let reads = self.steps.iter().filter(|step| step.rule == Rule::Field).take(MOST_COMPARED);
        let mut strays =
            reads.filter(|step| step.a != super::ROOT_STEP || self.root_field(step.key).is_none());
        strays.any(|step| likeness(step.key, field.key).is_some())
    }

    fn missing(&self, field: &Field<'_>, first_read: Option<Span>) -> Problem {
        let name = spelled(field.name, self.options.syntax);
        let tag = self.tag_for(&name);
        let (message, help) = match first_read {
            Some(_) => (
                format!("`{name}` is required, but its value never reaches the output"),
                format!("testing or measuring it is not enough; print it, as in `{tag}`"),
            ),
            None => (
                format!("`{name}` is required, but the template does not use it"),
                format!("print it, as in `{tag}`"),
            ),
        };
        Problem {
            span: first_read,
            ..Problem::whole(DiagnosticKind::MissingVariable, message, help)
        }
    }

    /// The tag that prints a field.
    pub fn tag_for(&self, path: &str) -> String {
        let (open, close) = self.options.syntax.delimiters();
        match self.options.syntax {
            Syntax::Jinja => format!("{open} {path} {close}"),
            _ => format!("{open}.{path}{close}"),
        }
    }
}
