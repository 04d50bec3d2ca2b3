//! What is known only once the whole template is lowered.

use super::coverage::MAX_TRACKED;
use super::state::Builder;
use super::steps::ROOT_STEP;
use crate::base::diagnostic::{DiagnosticKind, Problem};
use crate::base::options::Syntax;
use crate::compile::analysis::{Analysis, UnusedField};
use crate::compile::ir::{Program, Splicing};
use crate::runtime::{Structure, Style};
use crate::types::footprint::Footprint;
use crate::types::shape::Required;
use crate::types::{Rule, Step, spelled};

impl<'a> Builder<'a, '_> {
    pub fn finish(mut self) -> Analysis<'a> {
        self.report_lookalikes();
        self.warn_of_placeholders();
        self.check_cached_reads();
        if let Some(span) = self.unchecked.filter(|_| !self.progress.has_problems()) {
            let help = "write it another way, and report this as a bug in typed-prompt";
            self.report(Problem::syntax(span, "the type of this cannot be worked out", help));
        }
        let uses = (0..self.fields.len())
            .map(|field| self.coverage.field_use(field, self.usage.is_used(field)));
        let (roles, cache_marks) = (self.usage.roles, self.usage.cache_marks);
        let footprint = Footprint { fields: uses.collect(), roles, cache_marks };
        // What could not be read may well have used the fields.
        let is_readable = !self.progress.has_problems();
        let unused = if is_readable { self.review_fields(&footprint) } else { Vec::new() };
        let (functions, instead) = (self.code.splice_functions, self.code.structure);
        let splicing = (!functions.is_empty()).then_some(Splicing { functions, instead });
        let program = Program {
            body: self.code.block,
            text: self.sources.pool,
            partial_starts: self.sources.partial_starts,
            fields: self.code.printed_fields,
            slots: self.scope.slots(),
            operations: self.code.operations,
            depth: self.progress.deepest,
            structure: if splicing.is_some() { Structure::Roles } else { instead },
            splicing,
            style: match self.options.syntax {
                Syntax::Angle | Syntax::Go => Style::Go,
                Syntax::Jinja => Style::Jinja,
            },
        };
        Analysis {
            program,
            steps: self.steps.list,
            files: self.sources.files,
            footprint,
            unused,
            fields: self.fields,
            expanded_bytes: self.progress.expanded_bytes,
            sites: self.steps.sites,
            problems: self.progress.problems.list,
            warnings: self.progress.warnings,
        }
    }

    /// Lists the fields that are unused or missing, and adds the check of each that is required
    /// always.
    fn review_fields(&mut self, footprint: &Footprint) -> Vec<UnusedField> {
        let shown = self.usage.shown_fields(self.terms.count());
        let (mut unused, mut required_always) = (Vec::new(), 0);
        for (at, (field, used)) in self.fields.iter().zip(&footprint.fields).enumerate() {
            let is_missing = field.required != Required::No && !shown[at];
            if is_missing || !used.is_used {
                unused
                    .push(UnusedField { field: at, missing: is_missing.then(|| self.missing(at)) });
            } else if field.required == Required::Always {
                let name = self.arena.alloc_str(&spelled(field.name, self.options.syntax));
                let step = Step::new(Rule::Whole, ROOT_STEP, used.always_whole, name, field.key);
                self.check_step(step, self.usage.first_reads[at].unwrap_or_default());
                required_always += 1;
            }
        }
        if required_always > MAX_TRACKED {
            let message = format!("more than {MAX_TRACKED} fields are `required = \"always\"`");
            let help = "put some of them in a nested prompt, and require that";
            self.report(Problem::whole(DiagnosticKind::LimitExceeded, message, help));
        }
        unused
    }

    fn missing(&self, field: usize) -> Problem {
        let name = spelled(self.fields[field].name, self.options.syntax);
        let (tag, first_read) = (self.tag_for(&name), self.usage.first_reads[field]);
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
}
