//! Checking a body at run time.

use super::validated::Validated;
use super::warnings::losses;
use crate::base::diagnostic::{DiagnosticKind, MAX_DIAGNOSTICS, Problem, ValidationError};
use crate::base::limits::Limits;
use crate::base::names::did_you_mean;
use crate::base::source::{File, decode};
use crate::compile::{Analysis, Arena, Input, NoPartial, Partials, analyze};
use crate::runtime::Piece;
use crate::types::spec::Spec;
use crate::types::{Finding, Outcome, Row, TOO_COSTLY, infer};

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
    validate_among(spec, label, body, limits, &mut Embedded(spec.partials))
}

/// As [`validate`], with other partials than those of the default.
pub(crate) fn validate_among(
    spec: &Spec<'_>,
    label: &str,
    body: &[u8],
    limits: Limits,
    partials: &mut dyn Partials,
) -> Result<Validated, ValidationError> {
    let text =
        decode(label, body, &limits).map_err(|cause| ValidationError::__new(vec![*cause]))?;
    let arena = Arena::default();
    let input = input(spec, label, &text, limits);
    let mut analysis = analyze(&arena, &input, partials);

    let rows = &mut vec![Row::BLANK; analysis.steps.len()][..];
    let mut problems = std::mem::take(&mut analysis.problems);
    // Past a limit, the steps are many and no more than a part.
    if problems.iter().all(|problem| problem.kind != DiagnosticKind::LimitExceeded)
        && infer(&analysis.steps, (spec.root, spec.functions), rows, &limits) != Outcome::Clean
    {
        problems.extend(type_errors(&analysis, rows, spec));
    }
    let waits = if problems.is_empty() { Vec::new() } else { analysis.may_be_misspelled() };
    let missing =
        analysis.unused.iter().enumerate().filter(|(at, _)| waits.get(*at) != Some(&true));
    problems.extend(missing.filter_map(|(_, unused)| unused.missing.clone()));
    if !problems.is_empty() {
        return Err(ValidationError::__new(analysis.locate(problems)));
    }
    let mut warnings = std::mem::take(&mut analysis.warnings);
    warnings.extend(losses(&analysis, spec));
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
        warnings: analysis.locate(warnings),
        program: analysis.program,
        footprint: analysis.footprint,
        expanded_bytes: analysis.expanded_bytes,
    })
}

pub(crate) fn input<'s>(
    spec: &Spec<'s>,
    label: &'s str,
    text: &'s str,
    limits: Limits,
) -> Input<'s> {
    let (body, has_functions) = (File { name: "", label, text }, !spec.functions.is_empty());
    Input { body, options: spec.options, limits, fields: spec.root.get().fields, has_functions }
}

/// Why a check did not pass. Never empty.
fn type_errors<'s>(analysis: &Analysis<'s>, rows: &[Row<'s>], spec: &Spec<'s>) -> Vec<Problem> {
    let sites = analysis.reportable_sites(|step| rows[step as usize].is_faulty());
    let problems = sites.into_iter().take(MAX_DIAGNOSTICS).filter_map(|site| {
        let (step, row) = (&analysis.steps[site.step as usize], &rows[site.step as usize]);
        let text = &analysis.quote(site.span);
        let (functions, syntax) = (spec.functions, spec.options.syntax);
        let found = Finding { step, row, steps: &analysis.steps, rows, functions, text, syntax }
            .explain()?;
        let problem = Problem::whole(found.kind, found.message(), found.help());
        Some(Problem { span: Some(site.span), via: site.via, ..problem })
    });
    let mut problems = Vec::from_iter(problems);
    if problems.is_empty() {
        problems.push(Problem::whole(DiagnosticKind::LimitExceeded, TOO_COSTLY.0, TOO_COSTLY.1));
    }
    problems
}

/// An override may use the partials of its default, and never reads a file.
pub(crate) struct Embedded<'s>(pub &'s [(&'s str, &'s str)]);

impl Partials for Embedded<'_> {
    fn load(&mut self, name: &str) -> Result<String, NoPartial> {
        if let Some((_, text)) = self.0.iter().find(|partial| partial.0 == name) {
            return Ok((*text).to_owned());
        }
        let names = Vec::from_iter(self.0.iter().map(|partial| partial.0));
        let rule = "an override can use only the partials of its default template";
        let help = match did_you_mean(name, names.iter().copied()) {
            Some(help) => help,
            None if names.is_empty() => format!("{rule}, which has none"),
            None => format!("{rule}: `{}`", names.join("`, `")),
        };
        Err(NoPartial::Missing { help })
    }

    fn folders_above(&self) -> usize {
        self.0.iter().map(|partial| partial.0.matches("../").count()).max().unwrap_or(0)
    }
}
