//! Parsing and lowering a template, in whichever syntax it is.

use super::analysis::{Analysis, Arena, Input};
use super::builder::Builder;
use super::partials::Partials;
use crate::base::diagnostic::{DiagnosticKind, Problem};
use crate::base::options::Syntax;

/// Parses and lowers a template.
pub fn analyze<'a>(
    arena: &'a Arena,
    input: &Input<'a>,
    partials: &mut dyn Partials,
) -> Analysis<'a> {
    lower(arena, input, partials, false)
}

/// As [`analyze`]. With `is_audited`, each operand is [audited](super::ir::Expr::Audited).
#[inline]
pub(crate) fn lower<'a>(
    arena: &'a Arena,
    input: &Input<'a>,
    partials: &mut dyn Partials,
    is_audited: bool,
) -> Analysis<'a> {
    let mut builder = Builder::new(&arena.0, input, partials);
    builder.is_audited = is_audited;
    lower_with(&mut builder, input);
    builder.finish()
}

/// The steps of a text that has the [probe](super::probe::PROBE), and what was known there.
#[cfg(feature = "editor")]
pub(crate) fn probe<'a>(
    arena: &'a Arena,
    input: &Input<'a>,
    partials: &mut dyn Partials,
) -> (Vec<crate::types::Step<'a>>, Vec<super::probe::Sighting<'a>>) {
    let mut builder = Builder::new(&arena.0, input, partials);
    builder.sightings = Some(Vec::new());
    lower_with(&mut builder, input);
    let sightings = builder.sightings.take().unwrap_or_default();
    (builder.into_steps(), sightings)
}

#[inline]
fn lower_with(builder: &mut Builder<'_, '_>, input: &Input<'_>) {
    match input.options.syntax {
        _ if input.body.text.trim_start().is_empty() => {
            let (message, help) = ("the template is blank", "write the prompt's text");
            builder.report(Problem::whole(DiagnosticKind::EmptyTemplate, message, help));
        }
        Syntax::Angle | Syntax::Go => super::go::lower(builder),
        #[cfg(feature = "jinja")]
        Syntax::Jinja => super::jinja::lower(builder),
        #[cfg(not(feature = "jinja"))]
        Syntax::Jinja => {
            let message = "this template is Jinja, but the `jinja` feature of typed-prompt is off";
            let help = "add `features = [\"jinja\"]` to the dependency, \
                        or use `syntax = \"angle\"` or `\"go\"`";
            builder.report(Problem::whole(DiagnosticKind::SyntaxError, message, help));
        }
    }
}
