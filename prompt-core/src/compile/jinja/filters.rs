//! Filters: which there are, and those that are one function of their subject.

use super::lists::LIST_FILTERS;
use super::lowering::Lowering;

use crate::base::source::Span;
use crate::compile::builder::{Operand, chain};
use crate::runtime::functions::{self as f, Function};
use crate::syntax::jinja::ast::{Applied, Expr, ExprKind};
use crate::types::Rule;

/// The name, the function, its parameters after the subject, and how many of those are required.
type Simple = (&'static str, &'static Function, &'static [&'static str], usize);

/// These first make text of a number or a boolean, as in `{{ flag|lower }}`.
const ON_TEXT: [&str; 8] = ["capitalize", "e", "escape", "fence", "lower", "title", "upper", "xml"];

static SIMPLE: [Simple; 25] = [
    ("abs", &f::ABSOLUTE, &[], 0),
    ("bool", &f::TO_BOOL, &[], 0),
    ("capitalize", &f::CAPITALIZE, &[], 0),
    ("count", &f::LENGTH, &[], 0),
    ("e", &f::ESCAPE, &[], 0),
    ("escape", &f::ESCAPE, &[], 0),
    ("fence", &f::FENCE, &["language"], 0),
    ("float", &f::TO_FLOAT, &["default"], 0),
    ("indent", &f::HANG, &["width", "first", "blank"], 0),
    ("int", &f::TO_INT, &["default", "base"], 0),
    ("length", &f::LENGTH, &[], 0),
    ("lines", &f::LINES, &[], 0),
    ("lower", &f::LOWER, &[], 0),
    ("replace", &f::REPLACE_SOME, &["old", "new", "count"], 2),
    ("reverse", &f::REVERSE, &[], 0),
    ("round", &f::ROUND, &["precision", "method"], 0),
    ("safe", &f::STRING, &[], 0),
    ("split", &f::SPLIT_SOME, &["separator", "maxsplits"], 0),
    ("string", &f::STRING, &[], 0),
    ("title", &f::CAPITALIZE_WORDS, &[], 0),
    ("tojson", &f::TO_SPACED_JSON, &["indent"], 0),
    ("truncate", &f::TRUNCATE, &["length"], 1),
    ("upper", &f::UPPER, &[], 0),
    ("urlencode", &f::URL_ENCODE, &[], 0),
    ("xml", &f::XML, &[], 0),
];

const OTHERS: [&str; 7] = ["attr", "d", "default", "first", "format", "last", "trim"];

pub(crate) fn filter_names() -> Vec<&'static str> {
    SIMPLE.iter().map(|simple| simple.0).chain(OTHERS).chain(LIST_FILTERS).collect()
}

impl<'a> Lowering<'a, '_, '_> {
    pub(super) fn filter(&mut self, subject: Operand, call: Applied<'a>, span: Span) -> Operand {
        let name = call.name.text;
        let call = if name == "tojson" { self.without_ensure_ascii(call) } else { call };
        let lowered = match SIMPLE.iter().find(|simple| simple.0 == name) {
            Some(simple) => self.simple(simple, subject, call, span),
            None if LIST_FILTERS.contains(&name) => self.list_filter(subject, call, span),
            None => self.other_filter(subject, call, span),
        };
        Operand { span, ..lowered.unwrap_or_else(|| self.builder.invalid(span)) }
    }

    /// Python needs `ensure_ascii=false` to leave other scripts unescaped, as `tojson` always does.
    fn without_ensure_ascii(&self, call: Applied<'a>) -> Applied<'a> {
        let kept = Vec::from_iter(call.arguments.iter().copied().filter(|argument| {
            argument.name.is_none_or(|name| name.text != "ensure_ascii")
                || !matches!(argument.value.kind, ExprKind::Bool(false))
        }));
        Applied { arguments: self.builder.arena.alloc_slice_copy(&kept), ..call }
    }

    fn simple(
        &mut self,
        &(name, function, parameters, required): &Simple,
        subject: Operand,
        call: Applied<'a>,
        span: Span,
    ) -> Option<Operand> {
        let arguments = self.bind_arguments(call, parameters, required)?;
        if let ("round", [_, Some(method)]) = (name, arguments.as_slice()) {
            let method = self.literal_name(method, "the method")?;
            let known = ["common", "floor", "ceil"];
            if !known.contains(&method.text) {
                self.unknown("rounding method", method, &known);
            }
        }
        let has_separator =
            matches!(arguments.first(), Some(Some(Expr { kind: ExprKind::Text(_), .. })));
        let wants_text = ON_TEXT.contains(&name);
        let mut operands =
            vec![if wants_text { self.builder.unary(&f::STRING, name, subject) } else { subject }];
        operands.extend(self.lower_arguments(&arguments, required, span));
        let (source, given) = (operands[0].term, operands[0].step);
        let value = self.builder.call(function, name, operands, span);
        Some(match name {
            "reverse" => {
                self.inherit_guards(source, &value, None);
                Operand { step: self.builder.derive(Rule::FilledLike, value.step, given), ..value }
            }
            // Even empty text gives one piece.
            "split" if has_separator => {
                let pieces = self.builder.derive(Rule::Filled, value.step, 0);
                Operand { step: self.builder.derive(Rule::AbsentLike, pieces, value.step), ..value }
            }
            _ => value,
        })
    }

    fn other_filter(&mut self, subject: Operand, call: Applied<'a>, span: Span) -> Option<Operand> {
        let name = call.name.text;
        Some(match name {
            "default" | "d" => self.default(subject, call, span)?,
            "format" => self.format(&subject, call, span)?,
            "first" | "last" => {
                self.arguments(call, [], 0)?;
                let position = self.builder.integer(if name == "first" { 0 } else { -1 }, span);
                self.builder.call(&f::SUBSCRIPT, name, vec![subject, position], span)
            }
            "attr" => {
                let [field] = self.arguments(call, ["name"], 1)?;
                let field = self.literal_name(field?, "the attribute")?;
                self.builder.field(subject, field, None)
            }
            "trim" => match self.arguments(call, ["chars"], 0)? {
                [None] => self.builder.unary(&f::STRIP, name, subject),
                [Some(characters)] => {
                    let text = self.builder.unary(&f::STRING, name, subject);
                    self.apply(&f::STRIP_CHARACTERS, name, Some(text), &[*characters], span)
                }
            },
            "pprint" => {
                let help = "use `tojson(indent=2)`";
                self.builder.reject(call.name.span, "`pprint` is not supported", help)
            }
            _ => self.apply_other(("filter", &filter_names()), Some(subject), call, span),
        })
    }

    fn default(&mut self, subject: Operand, call: Applied<'a>, span: Span) -> Option<Operand> {
        let [fallback, also_if_false] = self.arguments(call, ["default_value", "boolean"], 0)?;
        let fallback = fallback.copied().unwrap_or(Expr { kind: ExprKind::Text(""), span });
        Some(match also_if_false.map_or(ExprKind::Bool(false), |flag| flag.kind) {
            ExprKind::Bool(false) => self.or_default(subject, Some(&fallback)),
            ExprKind::Bool(true) => {
                chain(self, false, [Some(subject), None], span, |this, part| {
                    part.unwrap_or_else(|| this.expr(&fallback))
                })
            }
            _ => self.builder.reject(
                also_if_false?.span,
                "the second argument of `default` must be a literal",
                "write `true` to replace empty values too, or leave it out",
            ),
        })
    }
}
