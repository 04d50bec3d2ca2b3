//! Lowering expressions.

use super::builtins::{self, Action, BUILTINS, Builtin};
use super::lower::Lowering;
use crate::base::diagnostic::{Problem, quoted};
use crate::base::names::nearest;
use crate::base::options::Syntax;
use crate::base::source::Span;
use crate::compile::builder::Operand;
use crate::runtime::Splice;
use crate::runtime::functions::{self, Function};
use crate::syntax::go::ast::{Expr, ExprKind, Literal, Name};
use crate::syntax::go::{KEYWORDS, borrowed_keyword};
use crate::syntax::translate::IF_JINJA;
use crate::types::spelled;

impl<'a> Lowering<'a, '_, '_> {
    pub(super) fn expr(&mut self, expr: &Expr<'a>) -> Operand {
        let span = expr.span;
        match expr.kind {
            ExprKind::Invalid => self.builder.invalid(span),
            ExprKind::Dot => self.context(self.dot, span),
            ExprKind::Variable("$") => self.context(self.dollar, span),
            ExprKind::Variable(text) => match self.variable(self.variable_name(text, span)) {
                Some(variable) => self.builder.read_variable(variable, span),
                None => self.builder.invalid(span),
            },
            ExprKind::Literal(literal) => self.literal(literal, span),
            ExprKind::Field(
                of @ Expr { kind: ExprKind::Dot | ExprKind::Variable(_), .. },
                name,
            ) => {
                let hint =
                    self.dollar.filter(|_| matches!(of.kind, ExprKind::Dot)).map(|root| root.step);
                let of = self.expr(of);
                Operand { span, ..self.builder.field(of, name.text, name.span, hint) }
            }
            _ if !self.builder.progress.enter_expression(span) => self.builder.invalid(span),
            ExprKind::Field(of, name) => {
                let of = self.expr(of);
                self.builder.progress.leave_expression();
                Operand { span, ..self.builder.field(of, name.text, name.span, None) }
            }
            ExprKind::Call(name, arguments) => {
                let value = self.call(name, arguments, span);
                self.builder.progress.leave_expression();
                Operand { span, ..value }
            }
        }
    }

    /// `span` takes in any parentheses, which may open on an earlier line.
    fn variable_name(&self, text: &'a str, span: Span) -> Name<'a> {
        let start = span.start + self.builder.sources.text_of(span).find('$').unwrap_or(0) as u32;
        Name { text, span: Span { start, end: start + text.len() as u32, ..span } }
    }

    fn literal(&mut self, literal: Literal<'a>, span: Span) -> Operand {
        match literal {
            Literal::Bool(flag) => self.builder.boolean(flag, span),
            Literal::Int(int) => self.builder.integer(int, span),
            Literal::Float(float) => self.builder.float(float, span),
            Literal::Text(text) => self.builder.string(text, span),
            Literal::Nil => self.builder.refuse(Problem::syntax(
                span,
                "`nil` is not a value",
                "it can only be compared with one: `eq .Field nil`, `ne .Field nil`",
            )),
        }
    }

    pub(super) fn operands(&mut self, arguments: &[Expr<'a>]) -> Vec<Operand> {
        let mut operands = Vec::with_capacity(arguments.len());
        for argument in arguments {
            operands.push(self.expr(argument));
        }
        operands
    }

    fn call(&mut self, name: Name<'a>, arguments: &[Expr<'a>], span: Span) -> Operand {
        let builtin = builtins::find(name.text);
        let Some(builtin) = builtin.filter(|builtin| {
            (builtin.min_arguments..=builtin.max_arguments).contains(&arguments.len())
        }) else {
            return self.other_call(name, builtin, arguments, span);
        };
        let (function, mut operands) = match (builtin.action, arguments) {
            (Action::And, [earlier @ .., last]) => return self.chain(true, earlier, last, span),
            (Action::Or, [earlier @ .., last]) => return self.chain(false, earlier, last, span),
            (Action::Default, [fallback, value]) => {
                return self.chain(false, &[*value], fallback, span);
            }
            (Action::Index, [of, keys @ ..]) => return self.index(of, keys, span),
            (Action::Printf, [format, values @ ..]) => return self.printf(format, values, span),
            (Action::Equal | Action::Unequal, [value, nil] | [nil, value])
                if matches!(nil.kind, ExprKind::Literal(Literal::Nil)) =>
            {
                return self.compare_with_nil(name, value, span);
            }
            (
                Action::InOrder(function)
                | Action::SubjectLast(function)
                | Action::Escape(function),
                _,
            ) => (function, self.operands(arguments)),
            (Action::Unequal, _) => (&functions::UNEQUAL, self.operands(arguments)),
            _ => (&functions::EQUAL, self.operands(arguments)),
        };
        match builtin.action {
            Action::SubjectLast(_) if has_subject_first(name.text, arguments) => {}
            Action::SubjectLast(_) => operands.rotate_right(1),
            Action::Escape(_) if operands.len() > 1 => {
                operands = vec![self.builder.call(&functions::PRINT, name.text, operands, span)];
            }
            _ => {}
        }
        self.builder.call(function, name.text, operands, span)
    }

    fn apply(
        &mut self,
        function: &'static Function,
        name: Name<'a>,
        value: Operand,
        span: Span,
    ) -> Operand {
        self.builder.call(function, name.text, vec![value], span)
    }

    fn compare_with_nil(&mut self, name: Name<'a>, value: &Expr<'a>, span: Span) -> Operand {
        let value = self.expr(value);
        let is_absent = self.apply(&functions::IS_ABSENT, name, value, span);
        if name.text == "eq" {
            is_absent
        } else {
            self.apply(&functions::NOT, name, is_absent, span)
        }
    }

    fn chain(
        &mut self,
        is_and: bool,
        earlier: &[Expr<'a>],
        last: &Expr<'a>,
        span: Span,
    ) -> Operand {
        let mut chain = self.builder.begin_chain(is_and);
        for operand in earlier {
            let operand = self.expr(operand);
            self.builder.extend_chain(&mut chain, operand);
        }
        let last = self.expr(last);
        self.builder.end_chain(chain, last, span)
    }

    /// Each further key nests the result one deeper.
    fn index(&mut self, of: &Expr<'a>, keys: &[Expr<'a>], span: Span) -> Operand {
        let Some((key, earlier)) = keys.split_last() else { return self.expr(of) };
        let of = if earlier.is_empty() {
            self.expr(of)
        } else if self.builder.progress.enter_expression(span) {
            let of = self.index(of, earlier, span);
            self.builder.progress.leave_expression();
            of
        } else {
            return self.builder.invalid(span);
        };
        match key.kind {
            ExprKind::Literal(Literal::Text(name)) => self.builder.field(of, name, key.span, None),
            ExprKind::Literal(Literal::Int(..0)) => self.builder.refuse(Problem::mismatch(
                key.span,
                "an index cannot be negative",
                "count from 0; for the last item, write `last .List`",
            )),
            _ => {
                let key = self.expr(key);
                self.builder.call(&functions::INDEX, "index", vec![of, key], span)
            }
        }
    }

    /// A call of one of the application's functions, or else a mistake.
    #[inline(never)]
    fn other_call(
        &mut self,
        name: Name<'a>,
        builtin: Option<&Builtin>,
        arguments: &[Expr<'a>],
        span: Span,
    ) -> Operand {
        if let ("dropped", [field]) = (name.text, arguments) {
            let field = self.expr(field);
            return self.builder.dropped(name, field, span);
        }
        let is_keyword = KEYWORDS.contains(&name.text) || name.text == "unreachable";
        if self.builder.has_functions && builtin.is_none() && !is_keyword {
            let help = self.builder.help_for_function(name.text);
            let help = help.unwrap_or_else(|| {
                let help = self.explain_call(name, None, arguments).1;
                self.builder.remember_help(name.text, &help)
            });
            let operands = self.operands(arguments).into_iter().map(|operand| ("", operand));
            return self.builder.apply(name, help, operands.collect(), span);
        }
        let (message, help) = self.explain_call(name, builtin, arguments);
        self.builder.report(Problem::syntax(name.span, message, help));
        // The words after a misspelled keyword or a stretch of prose are no further mistakes.
        if borrowed_keyword(name.text).is_none() {
            for argument in
                arguments.iter().filter(|argument| !matches!(argument.kind, ExprKind::Call(_, [])))
            {
                self.expr(argument);
            }
        }
        self.builder.invalid(name.span)
    }

    /// The message and the help for a call that is not of a built-in, or has the wrong count.
    fn explain_call(
        &self,
        name: Name<'a>,
        builtin: Option<&Builtin>,
        arguments: &[Expr<'a>],
    ) -> (String, String) {
        let (word, syntax) = (quoted(name.text), self.builder.options.syntax);
        let field = self.builder.root_field(self.builder.key_of(name.text));
        let as_field =
            || format!("to read a field, start with a dot: `.{}`", spelled(name.text, syntax));
        let keyword = borrowed_keyword(name.text);
        match builtin {
            Some(builtin) => {
                let count = arguments.len();
                let plural = if count == 1 { "" } else { "s" };
                let usage =
                    format!("write `{word} {}`; a piped value is the last argument", builtin.usage);
                let help = if count == 0 { format!("{usage}; {}", as_field()) } else { usage };
                (format!("`{word}` cannot take {count} argument{plural}"), help)
            }
            None if name.text == "call" => (
                "`call` is not supported".to_owned(),
                "compute the value in Rust, and pass it in a field".to_owned(),
            ),
            None if name.text == "unreachable" && field.is_none() => (
                "`unreachable` takes one enum, in a tag of its own".to_owned(),
                "write `unreachable .Field` in the `else` after its comparisons".to_owned(),
            ),
            None if Splice::named(name.text).is_some() && field.is_none() => (
                format!("`{word}` takes one field, in a tag of its own"),
                format!("write `{word} .Field`"),
            ),
            None if name.text == "dropped" && field.is_none() => {
                ("`dropped` takes one field".to_owned(), "write `dropped .Field`".to_owned())
            }
            None if KEYWORDS.contains(&name.text) && field.is_none() => (
                format!("`{word}` is not a function"),
                "it must be the first word of a tag".to_owned(),
            ),
            None => {
                let names = BUILTINS
                    .iter()
                    .map(|builtin| builtin.name)
                    .chain(KEYWORDS.iter().copied())
                    .chain(["replay", "attach", "dropped"]);
                let near = keyword
                    .or(builtins::borrowed_function(name.text))
                    .or_else(|| nearest(name.text, names));
                let is_variable = self.builder.scope.find(&format!("${}", name.text)).is_some();
                let help = match near {
                    _ if is_variable => format!("a variable starts with `$`: `${word}`"),
                    _ if field.is_some() && syntax == Syntax::Go => {
                        format!("{}; {IF_JINJA}", as_field())
                    }
                    _ if field.is_some() => as_field(),
                    Some(near) if arguments.is_empty() && keyword.is_none() => {
                        format!("did you mean `{near}`? Or, {}", as_field())
                    }
                    Some(near) => format!("did you mean `{near}`?"),
                    None if arguments.is_empty() => as_field(),
                    None => {
                        let names = Vec::from_iter(BUILTINS.iter().map(|builtin| builtin.name));
                        format!("the functions are: {}", names.join(" "))
                    }
                };
                (format!("there is no function `{word}`"), help)
            }
        }
    }
}

/// Applications often define `join LIST ", "` and `truncate TEXT 80`. A literal of that type could
/// not be the subject, so the order is certain.
fn has_subject_first(name: &str, arguments: &[Expr<'_>]) -> bool {
    let [first, Expr { kind: ExprKind::Literal(last), .. }] = arguments else { return false };
    !matches!(first.kind, ExprKind::Literal(_))
        && matches!((name, last), ("join", Literal::Text(_)) | ("truncate", Literal::Int(_)))
}
