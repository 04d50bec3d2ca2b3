//! Matching arguments to parameters.

use super::lowering::Lowering;
use crate::base::diagnostic::quoted;
use crate::base::names::did_you_mean;
use crate::base::source::Span;
use crate::compile::builder::Operand;
use crate::syntax::jinja::ast::{Applied, Argument, Expr, ExprKind, Name};
use crate::types::Rule;

impl<'a> Lowering<'a, '_, '_> {
    /// The argument for each parameter, of which the first `required` must have one.
    pub(super) fn bind_arguments(
        &mut self,
        call: Applied<'a>,
        parameters: &[&str],
        required: usize,
    ) -> Option<Vec<Option<&'a Expr<'a>>>> {
        let name = quoted(call.name.text);
        let usage = || match parameters {
            [] => format!("write `{name}` without arguments"),
            _ => format!("write `{name}({})`", parameters.join(", ")),
        };
        let mut bound = vec![None; parameters.len()];
        let work = parameters.len() * (1 + call.arguments.len());
        self.builder.progress.spend(work, call.name.span).then_some(())?;
        for (position, Argument { name: keyword, value }) in call.arguments.iter().enumerate() {
            let at = keyword.map_or(Some(position), |keyword| {
                parameters.iter().position(|known| *known == keyword.text)
            });
            let (span, fault, near) = match (at.and_then(|at| bound.get_mut(at)), keyword) {
                (Some(place @ None), _) => {
                    *place = Some(value);
                    continue;
                }
                (Some(_), _) => (value.span, "is given this argument twice".to_owned(), None),
                (None, None) => (value.span, "is given too many arguments".to_owned(), None),
                (None, Some(Name { text, span })) => {
                    let near = did_you_mean(text, parameters.iter().copied());
                    (*span, format!("has no argument `{}`", quoted(text)), near)
                }
            };
            self.builder.error(span, format!("`{name}` {fault}"), near.unwrap_or_else(usage));
            return None;
        }
        if let Some(missing) = bound[..required].iter().position(Option::is_none) {
            let message = format!("`{name}` needs its argument `{}`", parameters[missing]);
            self.builder.error(call.name.span, message, usage());
            return None;
        }
        Some(bound)
    }

    pub(super) fn arguments<const N: usize>(
        &mut self,
        call: Applied<'a>,
        parameters: [&str; N],
        required: usize,
    ) -> Option<[Option<&'a Expr<'a>>; N]> {
        self.bind_arguments(call, &parameters, required)?.try_into().ok()
    }

    /// Any number of arguments, none of them named.
    pub(super) fn positional(&mut self, call: Applied<'a>) -> Option<Vec<Operand>> {
        if let Some(keyword) = call.arguments.iter().find_map(|argument| argument.name) {
            let message = format!("`{}` takes no named arguments", call.name.text);
            self.builder.error(keyword.span, message, "write the values in order");
            return None;
        }
        Some(call.arguments.iter().map(|argument| self.expr(&argument.value)).collect())
    }

    /// An argument that may be left out, or be `none` to the same effect.
    pub(super) fn optional(&mut self, argument: Option<&Expr<'a>>, span: Span) -> Operand {
        match argument {
            None | Some(Expr { kind: ExprKind::None, .. }) => {
                self.builder.nothing(Rule::Never, span)
            }
            Some(argument) => self.expr(argument),
        }
    }

    /// Lowers bound arguments. `none` leaves one out, unless it is among the first `required`.
    pub(super) fn lower_arguments(
        &mut self,
        arguments: &[Option<&Expr<'a>>],
        required: usize,
        span: Span,
    ) -> Vec<Operand> {
        Vec::from_iter(arguments.iter().enumerate().map(|(at, &argument)| match argument {
            Some(argument) if at < required => self.expr(argument),
            _ => self.optional(argument, span),
        }))
    }

    /// An argument that names something, and so must be known when the template is checked.
    pub(super) fn literal_name(&mut self, argument: &Expr<'a>, what: &str) -> Option<Name<'a>> {
        let ExprKind::Text(text) = argument.kind else {
            let message = format!("{what} must be a literal, so that it can be checked");
            self.builder.error(argument.span, message, "write it in quotes");
            return None;
        };
        let inside =
            Span { start: argument.span.start + 1, end: argument.span.end - 1, ..argument.span };
        let is_as_written = self.builder.sources.text_of(inside) == text;
        Some(Name { text, span: if is_as_written { inside } else { argument.span } })
    }

    /// Reports a name that is no `what`, with the nearest that is.
    pub(super) fn unknown(&mut self, what: &str, name: Name<'a>, known: &[&str]) {
        let message = format!("there is no {what} `{}`", quoted(name.text));
        self.builder.error(name.span, message, help_for(what, name.text, known));
    }

    /// A function, filter or test that is not among the `known`, and so is the application's or a
    /// mistake.
    pub(super) fn apply_other(
        &mut self,
        (what, known): (&str, &[&str]),
        subject: Option<Operand>,
        call: Applied<'a>,
        span: Span,
    ) -> Operand {
        if !self.builder.has_functions {
            self.unknown(what, call.name, known);
            return self.builder.invalid(span);
        }
        self.apply_declared(subject, call, || help_for(what, call.name.text, known), span)
    }

    /// A call of the application's function. `help` is for when it has none of that name.
    pub(super) fn apply_declared(
        &mut self,
        subject: Option<Operand>,
        call: Applied<'a>,
        help: impl FnOnce() -> String,
        span: Span,
    ) -> Operand {
        let mut arguments = Vec::from_iter(subject.map(|subject| ("", subject)));
        for Argument { name, value } in call.arguments {
            arguments.push((name.map_or("", |name| name.text), self.expr(value)));
        }
        self.builder.apply(call.name, |_| help(), arguments, span)
    }
}

fn help_for(what: &str, name: &str, known: &[&str]) -> String {
    let ours = borrowed(what, name).map(|ours| format!("write `{ours}`"));
    let all = || format!("the {what}s are: {}", known.join(" "));
    ours.or_else(|| did_you_mean(name, known.iter().copied())).unwrap_or_else(all)
}

/// Our spelling of something that people bring from Python or from other engines.
fn borrowed(what: &str, name: &str) -> Option<&'static str> {
    Some(match (what, name) {
        ("function", "len") | ("filter", "len" | "size") => "value|length",
        ("function", "str") => "value|string",
        ("function", "int") => "value|int",
        ("function", "float") => "value|float",
        ("function", "enumerate") => "{% for item in list %}{{ loop.index0 }}",
        ("function", "zip") => "list|zip(other)",
        ("function", "sorted") => "list|sort",
        ("function", "min") => "[a, b]|min",
        ("function", "max") => "[a, b]|max",
        ("filter", "wordcount") => "text|split|length",
        ("filter", "strip") => "text|trim",
        ("filter", _) if name.contains('.') => "(value|filter).field",
        ("test", "null" | "nil") => "value is none",
        ("test", "empty") => "not value",
        _ => return None,
    })
}
