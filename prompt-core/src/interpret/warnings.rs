//! What an override loses of its default template.

use crate::base::diagnostic::{DiagnosticKind, Problem, quoted};
use crate::base::options::Syntax;
use crate::compile::Analysis;
use crate::types::footprint::{COMPUTED_ROLE, FieldUse};
use crate::types::shape::{Field, ROLE, Required};
use crate::types::spec::Spec;
use crate::types::{classes_of, spelled};

const IF_MEANT: &str = "if you mean that, there is nothing to do";

pub(super) fn losses(analysis: &Analysis<'_>, spec: &Spec<'_>) -> Vec<Problem> {
    let (ours, default, syntax) = (&analysis.footprint, spec.footprint, spec.options.syntax);
    let uses = spec.root.get().fields.iter().zip(&ours.fields).zip(default.fields);
    let mut warnings = Vec::from_iter(
        uses.filter_map(|((field, ours), default)| field_loss(field, ours, default, syntax)),
    );
    let mut warn = |message: String, fix: String| {
        let help = format!("{fix}; {IF_MEANT}");
        warnings.push(Problem::whole(DiagnosticKind::WeakenedPrompt, message, help));
    };

    // A role that comes from a field may be any.
    let lost_roles = if ours.roles & COMPUTED_ROLE == 0 { default.roles & !ours.roles } else { 0 };
    let lost_role = (0..ROLE.variants.len()).find(|at| lost_roles & (1 << at) != 0);
    if default.roles != 0 && ours.roles == 0 {
        let first = ROLE.variants[lost_role.unwrap_or(0)];
        let message = "the default template has roles, and this one is sent as one user message";
        warn(
            message.into(),
            format!("start each message with a tag: {}", tag(syntax, "role", first)),
        );
    } else if let Some(role) = lost_role.map(|at| ROLE.variants[at]) {
        let message = format!("the default template has a `{role}` message, and this one does not");
        warn(message, format!("start it with {}", tag(syntax, "role", role)));
    }
    if ours.cache_marks < default.cache_marks {
        let (had, has) = (default.cache_marks, ours.cache_marks);
        let message =
            format!("this template has fewer cache marks than the default: {has} of {had}");
        let fix = format!("put {} after the text that does not change", tag(syntax, "cache", ""));
        warn(message, fix);
    }
    for &(name, _) in spec.partials {
        if analysis.files.iter().all(|file| file.name != name) {
            let name = quoted(name);
            let message = format!("the default template includes `{name}`, and this one does not");
            let include = match syntax {
                Syntax::Jinja => format!(
                    "`{{% include {name:?} %}}`, or the `extends` or `import` that the default has"
                ),
                Syntax::Angle | Syntax::Go => {
                    let (open, close) = syntax.delimiters();
                    format!("`{open}template {name:?} .{close}`")
                }
            };
            warn(message, format!("add {include}"));
        }
    }
    warnings
}

/// The tag `role` or `cache`, in backticks.
fn tag(syntax: Syntax, word: &str, argument: &str) -> String {
    let (open, close) = syntax.delimiters();
    let argument = if argument.is_empty() { String::new() } else { format!("{argument:?}") };
    match syntax {
        Syntax::Jinja => format!("`{open} {word}({argument}) {close}`"),
        Syntax::Angle | Syntax::Go => {
            format!("`{open}{}{close}`", [word, &argument].join(" ").trim())
        }
    }
}

fn field_loss(
    field: &Field<'_>,
    ours: &FieldUse,
    default: &FieldUse,
    syntax: Syntax,
) -> Option<Problem> {
    let name = || spelled(field.name, syntax);
    if default.is_used && !ours.is_used {
        let message = format!("the default template uses `{}`, and this one does not", name());
        let help = format!("the model will not see it; {IF_MEANT}");
        return Some(Problem::whole(DiagnosticKind::UnusedVariable, message, help));
    }
    if field.required != Required::Somewhere {
        return None;
    }
    let always_whole = |used: &FieldUse| classes_of(&field.shape) & !used.always_whole == 0;
    let loss = match () {
        () if always_whole(ours) => return None,
        () if default.always_shows && !ours.always_shows => "leave it out",
        () if always_whole(default) || (default.sometimes_whole && !ours.sometimes_whole) => {
            "cut or change it"
        }
        () => return None,
    };
    let message =
        format!("`{}` is required, and unlike the default this template can {loss}", name());
    let help = format!("print it as it is, in every branch; {IF_MEANT}");
    Some(Problem::whole(DiagnosticKind::WeakenedPrompt, message, help))
}
