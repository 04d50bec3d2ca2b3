//! The steps that keep `volatile` fields out of what a provider caches.

use super::state::Builder;
use super::steps::ROOT_STEP;
use crate::compile::cached::{Event, events};
use crate::compile::ir::Access;
use crate::types::{Rule, Step};

impl<'a> Builder<'a, '_> {
    pub(super) fn check_cached_reads(&mut self) {
        if self.usage.cache_marks == 0 && self.code.splice_functions.is_empty() {
            return;
        }
        let body = std::mem::take(&mut self.code.block);
        let printed = std::mem::take(&mut self.code.printed_fields);
        let unmarked = self.constant(Rule::Bool);
        let marked = self.derive(Rule::Filled, unmarked, 0);
        // The marks after this place, and the field that is replayed next with the marks after it.
        let (mut later, mut replayed) = (unmarked, ("", unmarked));
        for event in events(&body, &printed) {
            let (field, marks) = match event {
                Event::MarkedRead(field) => (field, marked),
                // Its own check keeps a nested prompt's volatile fields after its own marks.
                Event::Read(field @ Some(_)) if self.key_read(field) == replayed.0 => {
                    (field, replayed.1)
                }
                Event::Read(field) => (field, later),
                Event::Replay(field) if later != marked => {
                    replayed = (self.key_read(field), later);
                    later =
                        self.steps.intern(Step::new(Rule::Marks, ROOT_STEP, later, "", replayed.0));
                    continue;
                }
                _ => {
                    (later, replayed) = (marked, ("", marked));
                    continue;
                }
            };
            if marks != unmarked {
                let step = Step::new(Rule::Cached, ROOT_STEP, marks, "", self.key_read(field));
                let span = field.and_then(|field| self.sources.span_of(field.name));
                self.check_step(step, span.unwrap_or_default());
            }
        }
        (self.code.block, self.code.printed_fields) = (body, printed);
    }

    fn key_read(&self, field: Option<&Access>) -> &'a str {
        field.and_then(|field| self.steps.list.get(field.step as usize)).map_or("", |step| step.key)
    }
}
