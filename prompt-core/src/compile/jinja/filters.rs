//! Filters: which there are, and those that are one function of their subject.

use super::lists::LIST_FILTERS;
use super::lowering::Lowering;
use crate::base::diagnostic::Problem;
use crate::base::source::Span;
use crate::compile::builder::Operand;
use crate::runtime::functions::{self as f, Function};
use crate::syntax::jinja::ast::{Applied, Expr, ExprKind};
use crate::types::Rule;

struct Simple {
    name: &'static str,
    function: &'static Function,
    parameters: &'static [&'static str],
    required: usize,
    /// Whether a number or boolean is first made text, as in `{{ flag|lower }}`.
    wants_text: bool,
}

const fn on_value(
    name: &'static str,
    function: &'static Function,
    parameters: &'static [&'static str],
    required: usize,
) -> Simple {
    Simple { name, function, parameters, required, wants_text: false }
}

const fn on_text(
    name: &'static str,
    function: &'static Function,
    parameters: &'static [&'static str],
) -> Simple {
    Simple { name, function, parameters, required: 0, wants_text: true }
}

static SIMPLE: [Simple; 25] = [
    on_value("abs", &f::ABSOLUTE, &[], 0),
    on_value("bool", &f::TO_BOOL, &[], 0),
    on_text("capitalize", &f::CAPITALIZE, &[]),
    on_value("count", &f::LENGTH, &[], 0),
    on_text("e", &f::ESCAPE, &[]),
    on_text("escape", &f::ESCAPE, &[]),
    on_text("fence", &f::FENCE, &["language"]),
    on_value("float", &f::TO_FLOAT, &["default"], 0),
    on_value("indent", &f::HANG, &["width", "first", "blank"], 0),
    on_value("int", &f::TO_INT, &["default", "base"], 0),
    on_value("length", &f::LENGTH, &[], 0),
    on_value("lines", &f::LINES, &[], 0),
    on_text("lower", &f::LOWER, &[]),
    on_value("replace", &f::REPLACE_SOME, &["old", "new", "count"], 2),
    on_value("reverse", &f::REVERSE, &[], 0),
    on_value("round", &f::ROUND, &["precision", "method"], 0),
    on_value("safe", &f::STRING, &[], 0),
    on_value("split", &f::SPLIT_SOME, &["separator", "maxsplits"], 0),
    on_value("string", &f::STRING, &[], 0),
    on_text("title", &f::CAPITALIZE_WORDS, &[]),
    on_value("tojson", &f::TO_SPACED_JSON, &["indent"], 0),
    on_value("truncate", &f::TRUNCATE, &["length"], 1),
    on_text("upper", &f::UPPER, &[]),
    on_value("urlencode", &f::URL_ENCODE, &[], 0),
    on_text("xml", &f::XML, &[]),
];

const OTHERS: [&str; 7] = ["attr", "d", "default", "first", "format", "last", "trim"];

pub(super) fn filter_names() -> impl Iterator<Item = &'static str> + Clone {
    SIMPLE.iter().map(|simple| simple.name).chain(OTHERS).chain(LIST_FILTERS)
}

impl<'a> Lowering<'a, '_, '_> {
    pub(super) fn filter(&mut self, subject: Operand, call: Applied<'a>, span: Span) -> Operand {
        let name = call.name.text;
        let lowered = match SIMPLE.iter().find(|simple| simple.name == name) {
            Some(simple) => self.simple(simple, subject, call, span),
            None if LIST_FILTERS.contains(&name) => self.list_filter(subject, call, span),
            None => self.other_filter(subject, call, span),
        };
        Operand { span, ..lowered.unwrap_or_else(|| self.builder.invalid(span)) }
    }

    fn simple(
        &mut self,
        simple: &Simple,
        subject: Operand,
        call: Applied<'a>,
        span: Span,
    ) -> Option<Operand> {
        let arguments = self.bind_arguments(call, simple.parameters, simple.required)?;
        if let ("round", [_, Some(method)]) = (simple.name, arguments.as_slice()) {
            let method = self.literal_name(method, "the method")?;
            let known = ["common", "floor", "ceil"];
            if !known.contains(&method.text) {
                self.unknown("rounding method", method, known.into_iter());
            }
        }
        let has_separator =
            matches!(arguments.first(), Some(Some(Expr { kind: ExprKind::Text(_), .. })));
        let mut operands = vec![if simple.wants_text {
            self.unary(&f::STRING, simple.name, subject)
        } else {
            subject
        }];
        operands.extend(self.lower_arguments(&arguments, simple.required, span));
        let (source, given) = (operands[0].term, operands[0].step);
        let value = self.builder.call(simple.function, simple.name, operands, span);
        Some(match simple.name {
            "reverse" => self.reordered(value, source, given),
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
                self.builder.field(subject, field.text, field.span, None)
            }
            "trim" => match self.arguments(call, ["chars"], 0)? {
                [None] => self.unary(&f::STRIP, name, subject),
                [Some(characters)] => {
                    let operands =
                        vec![self.unary(&f::STRING, name, subject), self.expr(characters)];
                    self.builder.call(&f::STRIP_CHARACTERS, name, operands, span)
                }
            },
            "pprint" => self.builder.refuse(Problem::syntax(
                call.name.span,
                "`pprint` is not supported",
                "use `tojson(indent=2)`",
            )),
            _ => self.apply_other(("filter", filter_names()), Some(subject), call, span),
        })
    }

    fn default(&mut self, subject: Operand, call: Applied<'a>, span: Span) -> Option<Operand> {
        let [fallback, also_if_false] = self.arguments(call, ["default_value", "boolean"], 0)?;
        let fallback = fallback.copied().unwrap_or(Expr { kind: ExprKind::Text(""), span });
        match also_if_false.map_or(ExprKind::Bool(false), |flag| flag.kind) {
            ExprKind::Bool(false) => Some(self.or_if_absent(subject, |this| this.expr(&fallback))),
            ExprKind::Bool(true) => {
                let mut chain = self.builder.begin_chain(false);
                self.builder.extend_chain(&mut chain, subject);
                let fallback = self.expr(&fallback);
                Some(self.builder.end_chain(chain, fallback, span))
            }
            _ => Some(self.builder.refuse(Problem::syntax(
                also_if_false?.span,
                "the second argument of `default` must be a literal",
                "write `true` to replace empty values too, or leave it out",
            ))),
        }
    }
}
