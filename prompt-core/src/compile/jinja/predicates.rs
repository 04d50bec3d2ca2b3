//! Tests: what can follow `is`.

use super::filters::filter_names;
use super::lowering::Lowering;

use crate::base::source::Span;
use crate::compile::builder::Operand;
use crate::compile::ir;
use crate::runtime::functions::{self as f, Function};
use crate::syntax::jinja::ast::{Applied, ExprKind};

#[derive(Clone, Copy)]
enum Test {
    Defined,
    OfOne(&'static Function),
    OfTwo(&'static Function),
    Operator(&'static str),
    SameAs,
    /// `is filter` and `is test`.
    NamesSomething,
}

#[rustfmt::skip]
static TESTS: [(&str, Test); 40] = {
    use Test::{Defined, NamesSomething, OfOne, OfTwo, Operator, SameAs};
    [
        ("defined", Defined), ("undefined", OfOne(&f::IS_ABSENT)), ("none", OfOne(&f::IS_ABSENT)),
        ("boolean", OfOne(&f::IS_BOOLEAN)), ("true", OfOne(&f::IS_TRUE)), ("false", OfOne(&f::IS_FALSE)),
        ("number", OfOne(&f::IS_NUMBER)), ("integer", OfOne(&f::IS_INTEGER)), ("int", OfOne(&f::IS_INTEGER)),
        ("float", OfOne(&f::IS_FLOAT)), ("string", OfOne(&f::IS_STRING)),
        ("sequence", OfOne(&f::IS_SEQUENCE)), ("mapping", OfOne(&f::IS_MAPPING)), ("iterable", OfOne(&f::IS_ITERABLE)),
        ("odd", OfOne(&f::IS_ODD)), ("even", OfOne(&f::IS_EVEN)), ("divisibleby", OfTwo(&f::IS_DIVISIBLE)),
        ("lower", OfOne(&f::IS_LOWER)), ("upper", OfOne(&f::IS_UPPER)),
        ("startingwith", OfTwo(&f::HAS_PREFIX)), ("endingwith", OfTwo(&f::HAS_SUFFIX)),
        ("eq", Operator("==")), ("equalto", Operator("==")), ("==", Operator("==")),
        ("ne", Operator("!=")), ("!=", Operator("!=")),
        ("lt", Operator("<")), ("lessthan", Operator("<")), ("<", Operator("<")),
        ("le", Operator("<=")), ("<=", Operator("<=")),
        ("gt", Operator(">")), ("greaterthan", Operator(">")), (">", Operator(">")),
        ("ge", Operator(">=")), (">=", Operator(">=")),
        ("in", Operator("in")), ("sameas", SameAs), ("filter", NamesSomething), ("test", NamesSomething),
    ]
};

#[cfg(feature = "editor")]
pub(crate) fn test_names() -> impl Iterator<Item = &'static str> {
    TESTS.iter().map(|test| test.0).filter(|name| name.starts_with(char::is_alphabetic))
}

impl<'a> Lowering<'a, '_, '_> {
    pub(super) fn test(&mut self, subject: Operand, call: Applied<'a>, span: Span) -> Operand {
        self.try_test(subject, call, span).unwrap_or_else(|| self.builder.invalid(span))
    }

    fn try_test(&mut self, subject: Operand, call: Applied<'a>, span: Span) -> Option<Operand> {
        let (name, names) = (call.name.text, || TESTS.map(|test| test.0));
        let Some(&(_, test)) = TESTS.iter().find(|test| test.0 == name) else {
            let result = self.apply_other(("test", &names()), Some(subject), call, span);
            return Some(self.builder.unary(&f::TO_BOOL, name, result));
        };
        let other = match test {
            Test::Defined | Test::OfOne(_) | Test::NamesSomething => {
                self.arguments(call, [], 0).map(|[]| None)?
            }
            _ => self.arguments(call, ["other"], 1)?[0],
        };
        Some(match (test, other) {
            (Test::Defined, _) => self.is_present(subject),
            (Test::OfOne(function), _) => self.builder.unary(function, name, subject),
            (Test::OfTwo(function), other) => {
                self.apply(function, name, Some(subject), &[*other?], span)
            }
            (Test::Operator(operator), other) => self.operate(operator, subject, other?, span),
            (Test::SameAs, other) => match other?.kind {
                ExprKind::Bool(true) => self.builder.unary(&f::IS_TRUE, name, subject),
                ExprKind::Bool(false) => self.builder.unary(&f::IS_FALSE, name, subject),
                ExprKind::None => self.builder.unary(&f::IS_ABSENT, name, subject),
                _ => {
                    let message = "`sameas` takes only `true`, `false` or `none`";
                    self.builder.reject(span, message, "compare with `==`")
                }
            },
            (Test::NamesSomething, _) if let ir::Expr::Text(text) = &subject.expr => {
                let known = if name == "filter" { filter_names() } else { names().into() };
                self.builder.boolean(known.contains(&&**text), span)
            }
            (Test::NamesSomething, _) => {
                let message = format!("`is {name}` takes only a literal");
                self.builder.reject(subject.span, message, "write the name in quotes")
            }
        })
    }
}
