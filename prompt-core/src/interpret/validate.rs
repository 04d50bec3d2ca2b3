//! Checking a body at run time.

use crate::base::diagnostic::{DiagnosticKind, MOST_DIAGNOSTICS, Problem, ValidationError};
use crate::base::limits::Limits;
use crate::base::names::nearest;
use crate::base::source::{File, decode};
use crate::compile::analysis::{Analysis, Arena, Input, NoPartial, Partials, analyze};
use crate::interpret::validated::Validated;
use crate::runtime::Piece;
use crate::types::spec::Spec;
use crate::types::{Finding, Row, infer, spelled};

/// Checks `body` against a prompt. Diagnostics call it `label`.
///
/// # Errors
/// With every independent mistake in it.
pub fn validate(
    spec: &Spec<'_>,
    label: &str,
    body: &[u8],
    limits: Limits,
) -> Result<Validated, ValidationError> {
    let text =
        decode(label, body, &limits).map_err(|cause| ValidationError::__new(vec![*cause]))?;
    let arena = Arena::default();
    let fields = spec.root.get().fields;
    let input = Input {
        body: File { name: "", label, text: &text },
        options: spec.options,
        limits,
        fields,
    };
    let mut analysis = analyze(&arena, &input, &mut Embedded(spec.partials));

    let rows = arena.0.alloc_slice_fill_copy(analysis.steps.len(), Row::BLANK);
    let mut problems = std::mem::take(&mut analysis.problems);
    if !infer(analysis.steps, spec.root, rows) {
        problems.extend(type_errors(&analysis, rows, spec));
    }
    let is_clean = problems.is_empty();
    let idle = analysis.idle.iter().filter(|idle| is_clean || !idle.may_be_echo);
    problems.extend(idle.filter_map(|idle| idle.missing.clone()));
    if !problems.is_empty() {
        return Err(ValidationError::__new(analysis.locate(problems)));
    }
    for field in &mut analysis.program.fields {
        field.index = rows[field.access.step as usize].resolved;
    }
    let starts = [0].iter().chain(&analysis.program.partial_starts);
    let files = analysis.files.iter().zip(starts).map(|(file, &start)| {
        (file.label.into(), Piece { start, end: start + file.text.len() as u32 })
    });
    Ok(Validated {
        resolved: rows.iter().map(|row| row.resolved).collect(),
        trim: spec.options.trim,
        limits,
        files: files.collect(),
        warnings: analysis.locate(dropped_fields(&analysis, spec)),
        program: analysis.program,
        used: analysis.used,
    })
}

fn type_errors<'s>(analysis: &Analysis<'s>, rows: &[Row<'s>], spec: &Spec<'_>) -> Vec<Problem> {
    let sites = analysis.reportable_sites(|step| rows[step as usize].is_faulty());
    let problems = sites.into_iter().take(MOST_DIAGNOSTICS).filter_map(|site| {
        let (step, row) = (&analysis.steps[site.step as usize], &rows[site.step as usize]);
        let text = &analysis.quote(site.span);
        let found = Finding { step, row, rows, text, syntax: spec.options.syntax }.explain()?;
        let problem = Problem::whole(found.kind, found.message(), found.help());
        Some(Problem { span: Some(site.span), via: site.via, ..problem })
    });
    problems.collect()
}

fn dropped_fields(analysis: &Analysis<'_>, spec: &Spec<'_>) -> Vec<Problem> {
    let dropped = analysis.idle.iter().filter(|idle| spec.used.get(idle.field) == Some(&true));
    let warnings = dropped.map(|idle| {
        let name = spelled(spec.root.get().fields[idle.field].name, spec.options.syntax);
        Problem::whole(
            DiagnosticKind::UnusedVariable,
            format!("the default template uses `{name}`, and this one does not"),
            "the model will not see it; if you mean that, there is nothing to do",
        )
    });
    warnings.collect()
}

/// An override may use the partials of its default, and never reads a file.
struct Embedded<'s>(&'s [(&'s str, &'s str)]);

impl Partials for Embedded<'_> {
    fn load(&mut self, name: &str) -> Result<String, NoPartial> {
        if let Some((_, text)) = self.0.iter().find(|partial| partial.0 == name) {
            return Ok((*text).to_owned());
        }
        let names = Vec::from_iter(self.0.iter().map(|partial| partial.0));
        let rule = "an override can use only the partials of its default template";
        let help = match nearest(name, names.iter().copied()) {
            Some(near) => format!("did you mean `{near}`?"),
            None if names.is_empty() => format!("{rule}, which has none"),
            None => format!("{rule}: `{}`", names.join("`, `")),
        };
        Err(NoPartial::Missing { help })
    }
}
