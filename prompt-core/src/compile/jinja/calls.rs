//! Calls: macros, `range`, and the tags that give a prompt its structure.

use super::lowering::{Lowering, Special};
use crate::base::diagnostic::{Problem, quoted};
use crate::base::source::Span;
use crate::compile::builder::{Binding, Operand};
use crate::runtime::{Splice, functions};
use crate::syntax::jinja::ast::{Applied, Argument, Arm, Expr, ExprKind, Macro, Name, Stmt};
use crate::types::Rule;

const NO_NAMESPACE: &str =
    "work the value out with filters (`sum`, `selectattr`, `length`), or in Rust";

const STRUCTURE: [&str; 4] = ["role", "cache", "section", "unreachable"];

impl<'a> Lowering<'a, '_, '_> {
    /// Lowers a print tag that is one whole call of a macro, `role`, `cache` or `section`.
    pub(super) fn call_as_statement(&mut self, value: &Expr<'a>) -> bool {
        let ExprKind::Call(callee @ &Expr { kind: ExprKind::Name(text), span }, arguments) =
            value.kind
        else {
            return false;
        };
        let call = Applied { name: Name { text, span }, arguments };
        match self.special(callee) {
            Some(Special::Macro { definition, frame }) => self.call_macro(definition, frame, call),
            None if text == "unreachable" => {
                if let Some([Some(value)]) = self.arguments(call, ["value"], 1) {
                    let value = self.expr(value);
                    self.builder.unreachable(&value);
                }
            }
            None if let (Some(splice), [Argument { name: None, value }]) =
                (Splice::named(text), arguments)
                && !self.builder.code.is_capturing() =>
            {
                let value = self.expr(value);
                self.builder.splice(splice, value);
            }
            None if STRUCTURE.contains(&text) => self.structure(callee, call),
            _ => return false,
        }
        true
    }

    fn structure(&mut self, callee: &'a Expr<'a>, call: Applied<'a>) {
        let Name { text, span } = call.name;
        if self.builder.code.is_capturing() {
            let help =
                "move it out of the `set` or `filter` block, or call the macro in a tag of its own";
            return self.builder.report(Problem::syntax(
                span,
                format!("`{text}` cannot be part of a value"),
                help,
            ));
        }
        if text == "cache" && self.arguments(call, [], 0).is_some() {
            self.builder.cache();
        } else if text == "section"
            && let Some([separator]) = self.arguments(call, ["separator"], 0)
        {
            let separator = separator.map(|separator| self.expr(separator));
            self.builder.section(separator);
        } else if text == "role"
            && let Some([Some(role)]) = self.arguments(call, ["name"], 1)
        {
            self.role(callee, role);
        }
    }

    /// `role(a if c else b)` becomes an `if`, so that each role is still a literal.
    fn role(&mut self, callee: &'a Expr<'a>, role: &Expr<'a>) {
        let ExprKind::Conditional { condition, then, otherwise: Some(otherwise) } = role.kind
        else {
            let role = self.expr(role);
            return self.builder.role(role);
        };
        let arena = self.builder.arena;
        let tag = |value: &Expr<'a>| {
            let kind =
                ExprKind::Call(callee, arena.alloc([Argument { name: None, value: *value }]));
            &*arena.alloc([Stmt::Print(arena.alloc(Expr { kind, span: value.span }))])
        };
        self.branch(&[Arm { condition: *condition, body: tag(then) }], tag(otherwise));
    }

    pub(super) fn call(
        &mut self,
        callee: &Expr<'a>,
        arguments: &'a [Argument<'a>],
        span: Span,
    ) -> Operand {
        match (callee.kind, self.special(callee)) {
            (ExprKind::Name(text), Some(Special::Macro { definition, frame })) => {
                let capture = self.builder.begin_capture();
                self.call_macro(
                    definition,
                    frame,
                    Applied { name: Name { text, span: callee.span }, arguments },
                );
                self.builder.end_capture(capture, span)
            }
            (ExprKind::Name("range"), _) => self.range(
                Applied { name: Name { text: "range", span: callee.span }, arguments },
                span,
            ),
            (ExprKind::Field(of, name @ Name { text: "cycle" | "changed", .. }), _)
                if let Some(Special::Loop(state)) = self.special(of) =>
            {
                self.loop_method(state, name, arguments, span)
            }
            _ => self.other_call(callee, arguments, span),
        }
    }

    fn range(&mut self, call: Applied<'a>, span: Span) -> Operand {
        let Some(bounds) = self.arguments(call, ["start", "stop", "step"], 1) else {
            return self.builder.invalid(span);
        };
        let bounds = self.lower_arguments(&bounds, 1, span);
        let int = self.builder.constant(Rule::Int);
        let step = self.builder.derive(Rule::ListOf, int, 0);
        self.builder.call_as(step, &functions::RANGE, "range", bounds, span)
    }

    fn other_call(
        &mut self,
        callee: &Expr<'a>,
        arguments: &'a [Argument<'a>],
        whole: Span,
    ) -> Operand {
        let (span, message, help) = match callee.kind {
            ExprKind::Field(_, name) => {
                let instead = match name.text {
                    "items" | "upper" | "lower" | "title" | "capitalize" | "split" | "replace"
                    | "format" => format!("`|{}`", name.text),
                    "keys" => "`|list`".to_owned(),
                    "values" => "`|items|map('last')`".to_owned(),
                    "strip" => "`|trim`".to_owned(),
                    "splitlines" => "`|lines`".to_owned(),
                    "len" => "`|length`".to_owned(),
                    "is_some" => "`is defined`".to_owned(),
                    "is_none" => "`is none`".to_owned(),
                    "is_empty" => "`not value`".to_owned(),
                    "unwrap_or" => "`|default(…)`".to_owned(),
                    "join" => "`list|join(separator)`".to_owned(),
                    "get" => "`map[key]|default(…)`".to_owned(),
                    "startswith" => "`is startingwith(…)`".to_owned(),
                    "endswith" => "`is endingwith(…)`".to_owned(),
                    _ => "a filter, or put the result in a field".to_owned(),
                };
                (
                    name.span,
                    format!("methods such as `{}()` are not supported", quoted(name.text)),
                    format!("use {instead}"),
                )
            }
            ExprKind::Name(name) if STRUCTURE.contains(&name) => (
                callee.span,
                format!("`{name}` cannot be part of a value"),
                format!("give it a tag of its own: `{{{{ {name}(…) }}}}`"),
            ),
            ExprKind::Name(name)
                if Splice::named(name).is_some() && !self.builder.has_functions =>
            {
                (
                    callee.span,
                    format!("`{name}` takes one field, and cannot be part of a value"),
                    format!(
                        "give it a tag of its own, outside `set` and `filter`: `{{{{ {name}(…) }}}}`"
                    ),
                )
            }
            ExprKind::Name("namespace") => {
                (callee.span, "`namespace` is not supported".to_owned(), NO_NAMESPACE.to_owned())
            }
            ExprKind::Name(name @ ("dict" | "debug" | "caller" | "super" | "loop")) => (
                callee.span,
                format!("`{name}()` is not supported"),
                "pass the data in a field".to_owned(),
            ),
            ExprKind::Name(text) => {
                let variables = self.builder.scope.names().filter(|&name| {
                    matches!(
                        self.special(&Expr { kind: ExprKind::Name(name), ..*callee }),
                        Some(Special::Macro { .. })
                    )
                });
                let known =
                    Vec::from_iter(variables.chain(["range", "replay", "attach"]).chain(STRUCTURE));
                let call = Applied { name: Name { text, span: callee.span }, arguments };
                return self.apply_other(("function", known.into_iter()), None, call, whole);
            }
            _ => (
                callee.span,
                "this cannot be called".to_owned(),
                "only macros and `range` can".to_owned(),
            ),
        };
        self.builder.refuse(Problem::syntax(span, message, help))
    }

    pub(super) fn define_macro(&mut self, definition: &'a Macro<'a>) {
        let frame = self.frames.len() - 1;
        self.declare_special(definition.name.text, Special::Macro { definition, frame });
    }

    fn call_macro(&mut self, definition: &'a Macro<'a>, frame: usize, call: Applied<'a>) {
        self.called.insert(definition.name.span);
        let Some(arguments) = self.bind_arguments(call, definition.parameters, 0) else { return };
        let mut values = Vec::with_capacity(arguments.len());
        for argument in arguments {
            let value = argument.map(|argument| self.with_temporaries(|this| this.expr(argument)));
            values.push(value.map(|value| self.builder.hold(value)));
        }
        self.expand_macro(definition, frame, &values, call.name.span);
    }

    /// A macro sees its arguments and the frames around its definition, not those of its caller.
    fn expand_macro(
        &mut self,
        definition: &'a Macro<'a>,
        frame: usize,
        values: &[Option<Binding>],
        span: Span,
    ) {
        self.inline(definition.name, definition.bytes, span, |this| {
            this.builder.scope.hide_from(this.frames[frame + 1]);
            let without_default = values.len() - definition.defaults.len();
            for (at, (name, value)) in definition.parameters.iter().zip(values).enumerate() {
                let default = at.checked_sub(without_default).map(|at| &definition.defaults[at]);
                let binding = this.parameter(*value, default, span);
                this.declare(name, binding);
            }
            this.body(definition.body);
        });
    }

    fn parameter(
        &mut self,
        value: Option<Binding>,
        default: Option<&Expr<'a>>,
        span: Span,
    ) -> Binding {
        let value = match (value, default) {
            (Some(value), None | Some(Expr { kind: ExprKind::None, .. })) => return value,
            (Some(value), Some(default)) => {
                let given = self.builder.read(value, span);
                self.or_if_absent(given, |this| this.expr(default))
            }
            (None, Some(default)) => self.expr(default),
            (None, None) => self.builder.nil(span),
        };
        self.builder.hold(value)
    }

    /// A macro that nothing calls has no types for its arguments, but its other mistakes count.
    pub(super) fn check_if_uncalled(&mut self, definition: &'a Macro<'a>) {
        if self.called.insert(definition.name.span) {
            let discarded = self.builder.begin_discarded();
            let values = definition.parameters.iter().map(|_| {
                let unknown = self.builder.invalid(definition.name.span);
                Some(self.builder.hold(unknown))
            });
            let values = Vec::from_iter(values);
            self.expand_macro(definition, self.frames.len() - 1, &values, definition.name.span);
            self.builder.end_discarded(discarded);
        }
    }
}
