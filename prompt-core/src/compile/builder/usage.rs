//! Which fields a template uses, and which of them can reach the output.

use super::terms::{OUTPUT, ROOT, TermId};
use crate::base::source::Span;
use crate::types::shape::{Field, Required};

pub(super) struct Usage {
    /// Where each field is first read.
    pub first_reads: Vec<Option<Span>>,
    /// The whole prompt was passed on, as in `json .`.
    uses_all: bool,
    /// As in a footprint.
    pub roles: u8,
    pub cache_marks: usize,
    /// Flows are needed only for `required`.
    tracks_flows: bool,
    /// The value of the second term can show in the first.
    flows: Vec<(TermId, TermId)>,
    reads: Vec<(TermId, usize)>,
}

impl Usage {
    pub fn new(fields: &[Field<'_>]) -> Self {
        Self {
            first_reads: vec![None; fields.len()],
            uses_all: false,
            roles: 0,
            cache_marks: 0,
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
    pub fn shown_fields(&mut self, terms: usize) -> Vec<bool> {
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
