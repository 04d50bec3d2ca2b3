//! Calls: macros, `range`, and the tags that give a prompt its structure.

use super::lowering::{Export, Home, Lowering, Special};

use crate::base::source::Span;
use crate::compile::builder::{Binding, Operand};
use crate::runtime::{Splice, functions};
use crate::syntax::jinja::ast::{Applied, Argument, Arm, Expr, ExprKind, Macro, Name, Stmt};
use crate::types::Rule;

type Arguments<'a> = &'a [Argument<'a>];

const STRUCTURE: [&str; 4] = ["role", "cache", "section", "unreachable"];
#[rustfmt::skip]
pub(crate) const FUNCTIONS: [&str; 10] =
    ["range", "dict", "namespace", "replay", "attach", "dropped", "role", "cache", "section", "unreachable"];

impl<'a> Lowering<'a, '_, '_> {
    /// Lowers a print tag that is one whole call of a macro, `role`, `cache` or `section`.
    pub(super) fn call_as_statement(&mut self, callee: &'a Expr<'a>, given: Arguments<'a>) -> bool {
        let Some(name @ Name { text, .. }) = name_of(callee) else { return false };
        let call = Applied { name, arguments: given };
        match self.special(callee) {
            Some(Special::Macro { definition, home }) => self.call_macro(definition, home, call),
            _ if !matches!(callee.kind, ExprKind::Name(_)) => return false,
            None if text == "super" && given.is_empty() => self.super_block(name.span),
            None if text == "unreachable" => {
                if let Some([Some(value)]) = self.arguments(call, ["value"], 1) {
                    let value = self.expr(value);
                    self.builder.unreachable(&value);
                }
            }
            None if let (Some(splice), [Argument { name: None, value }]) =
                (Splice::named(text), given)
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
            return self.builder.error(span, format!("`{text}` cannot be part of a value"), help);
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
        callee: &'a Expr<'a>,
        given: Arguments<'a>,
        span: Span,
    ) -> Operand {
        let Some(name) = name_of(callee) else {
            let help = "call a macro, a function or a method by its name";
            return self.builder.reject(callee.span, "this cannot be called", help);
        };
        let call = Applied { name, arguments: given };
        match callee.kind {
            _ if matches!(self.special(callee), Some(Special::Macro { .. }))
                || matches!((callee.kind, given), (ExprKind::Name("super"), [])) =>
            {
                let capture = self.builder.begin_capture();
                self.call_as_statement(callee, given);
                self.builder.end_capture(capture, span)
            }
            _ if matches!(self.special(callee), Some(Special::Unsettled)) => self.expr(callee),
            ExprKind::Field(of, _) => match (self.special(of), name.text) {
                (Some(Special::Loop(state)), "cycle" | "changed") => {
                    self.loop_method(state, call, span)
                }
                (Some(Special::Module(module)), _)
                    if self.find_export(module, name.text).is_none() =>
                {
                    self.read_export(module, name)
                }
                _ => self.method(of, call, span),
            },
            ExprKind::Name("range") => self.range(call, span),
            _ => self.other_call(call, span),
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

    fn other_call(&mut self, call: Applied<'a>, span: Span) -> Operand {
        let name = call.name.text;
        let (message, help) = match name {
            "dict" if call.arguments.iter().all(|argument| argument.name.is_some()) => {
                let entries = call.arguments.iter().filter_map(|argument| {
                    let Name { text, span } = argument.name?;
                    Some((Expr { kind: ExprKind::Text(text), span }, argument.value))
                });
                return self.dict(&Vec::from_iter(entries), span);
            }
            "dict" => ("takes only named arguments", "write `dict(key=value)`".to_owned()),
            "super" => ("takes no arguments", "write `super()`".to_owned()),
            "namespace" => {
                ("must be given a name", "write `{% set ns = namespace(total=0) %}`".to_owned())
            }
            _ if STRUCTURE.contains(&name) => (
                "cannot be part of a value",
                format!("give it a tag of its own: `{{{{ {name}(…) }}}}`"),
            ),
            "replay" | "attach" if !self.builder.has_functions => (
                "takes one field, and cannot be part of a value",
                format!("give it a tag of its own, outside any `set`: `{{{{ {name}(…) }}}}`"),
            ),
            "dropped" if let [Argument { name: None, value }] = call.arguments => {
                let field = self.expr(value);
                return self.builder.dropped(call.name, field, span);
            }
            "dropped" if !self.builder.has_functions => {
                ("takes one field", "write `dropped(field)`".to_owned())
            }
            "debug" | "caller" | "loop" if !self.builder.has_functions => {
                ("is not supported", "pass the data in a field".to_owned())
            }
            _ => {
                let is_macro = |name: &&'a str| {
                    let named = Expr { kind: ExprKind::Name(name), span };
                    matches!(self.special(&named), Some(Special::Macro { .. }))
                };
                let macros = self.builder.scope.names().filter(is_macro);
                let known = Vec::from_iter(macros.chain(FUNCTIONS));
                self.builder.progress.spend(self.builder.scope.count().min(64), span);
                return self.apply_other(("function", &known), None, call, span);
            }
        };
        self.builder.reject(call.name.span, format!("`{name}()` {message}"), help)
    }

    pub(super) fn define_macro(&mut self, definition: &'a Macro<'a>) {
        let home = Home::Frame(self.frames.len() - 1);
        self.declare_special(definition.name.text, Special::Macro { definition, home });
    }

    fn call_macro(&mut self, definition: &'a Macro<'a>, home: Home, call: Applied<'a>) {
        self.called.insert(definition.name.span);
        let Some(arguments) = self.bind_arguments(call, definition.parameters, 0) else { return };
        let mut values = Vec::with_capacity(arguments.len());
        for argument in arguments {
            let value = argument.map(|argument| self.with_temporaries(|this| this.expr(argument)));
            values.push(value.map(|value| self.builder.hold(value)));
        }
        self.expand_macro(definition, home, &values, call.name.span);
    }

    /// A macro sees its arguments and the frames around its definition, not those of its caller.
    fn expand_macro(
        &mut self,
        definition: &'a Macro<'a>,
        home: Home,
        values: &[Option<Binding>],
        span: Span,
    ) {
        self.inline(definition.name, definition.bytes, span, |this| {
            let outer_block = this.open_block.take();
            this.enter_home(home);
            this.in_frame(|this| {
                let without_default = values.len() - definition.defaults.len();
                for (at, (name, value)) in definition.parameters.iter().zip(values).enumerate() {
                    let default =
                        at.checked_sub(without_default).map(|at| &definition.defaults[at]);
                    let binding = this.parameter(*value, default, span);
                    this.declare(name, binding);
                }
                this.body(definition.body);
            });
            this.open_block = outer_block;
        });
    }

    fn enter_home(&mut self, home: Home) {
        match home {
            Home::Frame(frame) => self.builder.scope.hide_from(self.frames[frame + 1]),
            Home::Module(module) => {
                self.builder.scope.hide_from(0);
                for &Export { name, binding, special } in self.modules[module] {
                    match special {
                        Some(special) => self.declare_special(name, special),
                        None => self.declare(name, binding),
                    }
                }
                self.builder.progress.spend(self.modules[module].len(), Span::default());
            }
        }
    }

    fn parameter(
        &mut self,
        value: Option<Binding>,
        default: Option<&Expr<'a>>,
        span: Span,
    ) -> Binding {
        let value = match (value, default) {
            (Some(value), None | Some(Expr { kind: ExprKind::None, .. })) => return value,
            (Some(value), _) => {
                let given = self.builder.read(value, span);
                self.or_default(given, default)
            }
            (None, Some(default)) => self.expr(default),
            (None, None) => self.builder.nothing(Rule::Nil, span),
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
            let home = Home::Frame(self.frames.len() - 1);
            self.expand_macro(definition, home, &values, definition.name.span);
            self.builder.end_discarded(discarded);
        }
    }
}

/// The name that a call uses: `row` in `row(..)` and in `library.row(..)`.
fn name_of<'a>(callee: &Expr<'a>) -> Option<Name<'a>> {
    match callee.kind {
        ExprKind::Name(text) => Some(Name { text, span: callee.span }),
        ExprKind::Field(_, name) => Some(name),
        _ => None,
    }
}
