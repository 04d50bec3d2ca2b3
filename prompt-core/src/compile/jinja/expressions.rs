//! Lowering names, literals and operators.

use super::lowering::{Lowering, Special};
use crate::base::diagnostic::{MAX_DIAGNOSTICS, Problem, quoted};
use crate::base::names::did_you_mean;
use crate::base::source::Span;
use crate::compile::builder::{Binding, Operand, chain};
use crate::runtime::functions::{self as f, Function};
use crate::syntax::jinja::ast::{Expr, ExprKind, Name, Stmt};
use crate::types::Rule;
use crate::types::class::NUMBER;

impl<'a> Lowering<'a, '_, '_> {
    pub(super) fn expr(&mut self, expr: &Expr<'a>) -> Operand {
        let span = expr.span;
        match expr.kind {
            ExprKind::Invalid => self.builder.invalid(span),
            ExprKind::None => self.builder.nothing(Rule::Nil, span),
            ExprKind::Bool(flag) => self.builder.boolean(flag, span),
            ExprKind::Int(int) => self.builder.integer(int, span),
            ExprKind::Float(float) => self.builder.float(float, span),
            ExprKind::Text(text) => self.builder.string(text, span),
            ExprKind::Name(_) if self.special(expr).is_some() => self.not_a_value(expr),
            ExprKind::Name(text) => self.name(Name { text, span }),
            _ if !self.builder.progress.enter_expression(span) => self.builder.invalid(span),
            _ => {
                let value = self.compound(expr);
                self.builder.progress.leave_expression();
                Operand { span, ..value }
            }
        }
    }

    fn compound(&mut self, expr: &Expr<'a>) -> Operand {
        let span = expr.span;
        match expr.kind {
            ExprKind::Field(of, name) => self.attribute(of, name, span),
            ExprKind::Subscript([of, key]) => match key.kind {
                ExprKind::Text(text) => self.attribute(of, Name { text, span: key.span }, span),
                _ => {
                    let of = self.expr(of);
                    self.subscript(of, key, span)
                }
            },
            ExprKind::Slice(parts) => self.slice(parts, span),
            ExprKind::Not(operand) => self.apply(&f::NOT, "not", None, &[*operand], span),
            ExprKind::Negate(operand) => self.apply(&f::NEGATE, "-", None, &[*operand], span),
            ExprKind::Binary(operator, operands) => self.binary(operator, operands, span),
            ExprKind::Chain("~", parts) => self.apply(&f::CONCATENATE, "~", None, parts, span),
            ExprKind::Chain(word, parts) => chain(self, word == "and", parts, span, Self::expr),
            ExprKind::Comparisons(first, links) => self.comparisons(first, links, span),
            ExprKind::Conditional { condition, then, otherwise } => {
                self.conditional(condition, then, otherwise, span)
            }
            ExprKind::Filter(subject, filter) => {
                let subject = self.expr(subject);
                self.filter(subject, filter, span)
            }
            ExprKind::Test(subject, test) => {
                let subject = self.expr(subject);
                self.test(subject, test, span)
            }
            ExprKind::Call(callee, arguments) => self.call(callee, arguments, span),
            ExprKind::List(rows) if let Some(width) = common_width(rows) => {
                let rows = Vec::from_iter(rows.iter().map(|row| self.expr(&row.as_tuple())));
                self.builder.table(rows, width, span)
            }
            ExprKind::List(items) | ExprKind::Tuple(items) => {
                let items = self.operands(None, items);
                self.builder.sequence(matches!(expr.kind, ExprKind::Tuple(_)), items, span)
            }
            ExprKind::Dict(entries) => self.dict(entries, span),
            ExprKind::Block(body) => self.captured(body, span),
            _ => self.builder.invalid(span),
        }
    }

    /// Lowers `exprs`, after a `subject` that is already lowered.
    pub(super) fn operands(
        &mut self,
        subject: Option<Operand>,
        exprs: &[Expr<'a>],
    ) -> Vec<Operand> {
        let mut operands = Vec::with_capacity(usize::from(subject.is_some()) + exprs.len());
        operands.extend(subject);
        for expr in exprs {
            operands.push(self.expr(expr));
        }
        operands
    }

    pub(super) fn apply(
        &mut self,
        function: &'static Function,
        name: &'a str,
        subject: Option<Operand>,
        others: &[Expr<'a>],
        span: Span,
    ) -> Operand {
        let operands = self.operands(subject, others);
        self.builder.call(function, name, operands, span)
    }

    /// A variable, or else one of the prompt's fields.
    pub(super) fn name(&mut self, name: Name<'a>) -> Operand {
        if let Some(variable) = self.builder.scope.find(name.text) {
            return self.builder.read_variable(variable, name.span);
        }
        let root = self.builder.read(Binding::ROOT, name.span);
        if self.builder.is_probe(name.text) {
            return self.sight_name(root, name);
        }
        let fix = self
            .fix_for_unknown(name.text)
            .map_or(root.step, |fix| self.builder.literal_step(self.builder.arena.alloc_str(&fix)));
        self.builder.access(Rule::Name, root, name, fix)
    }

    /// What to say if `name` turns out to be no field, when that is more than the fields' names.
    fn fix_for_unknown(&mut self, name: &'a str) -> Option<String> {
        if self.builder.is_field(name) {
            return None;
        }
        self.unknown_names += 1;
        match name {
            "loop" => Some("`loop` exists only in the body of a `for`".to_owned()),
            "null" | "nil" | "undefined" => Some("write `none`".to_owned()),
            _ if self.unknown_names > MAX_DIAGNOSTICS => None,
            _ => did_you_mean(name, self.builder.scope.names()),
        }
    }

    fn not_a_value(&mut self, expr: &Expr<'a>) -> Operand {
        let name = self.builder.sources.text_of(expr.span);
        let help = match self.special(expr) {
            Some(Special::Loop(_)) => format!("use one of its attributes, such as `{name}.index`"),
            Some(Special::Namespace(_) | Special::Module(_)) => {
                format!("use one of its names: `{name}.name`")
            }
            Some(Special::Unsettled) => {
                let message = format!("what `{}` is depends on the path to here", quoted(name));
                let help = "define it once, outside the `if` or block; \
                    inside, change a namespace with `{% set ns.name = value %}`";
                return self.builder.refuse(Problem::mismatch(expr.span, message, help));
            }
            _ => format!("call it: `{name}(…)`"),
        };
        let message = format!("`{}` is not a value", quoted(name));
        self.builder.refuse(Problem::mismatch(expr.span, message, help))
    }

    fn attribute(&mut self, of: &Expr<'a>, name: Name<'a>, span: Span) -> Operand {
        match self.special(of) {
            Some(special) if self.builder.is_probe(name.text) => self.sight_inside(special, span),
            Some(Special::Loop(state)) => self.loop_attribute(state, name, span),
            Some(Special::Namespace(namespace)) => self.read_attribute(namespace, name, span),
            Some(Special::Module(module)) => self.read_export(module, name),
            Some(Special::Macro { .. } | Special::Unsettled) | None => {
                let of = self.expr(of);
                self.builder.field(of, name, None)
            }
        }
    }

    pub(super) fn subscript(&mut self, of: Operand, key: &Expr<'a>, span: Span) -> Operand {
        if let ExprKind::Text(text) = key.kind {
            return self.builder.field(of, Name { text, span: key.span }, None);
        }
        self.apply(&f::SUBSCRIPT, "[]", Some(of), &[*key], span)
    }

    pub(super) fn dict(&mut self, entries: &[(Expr<'a>, Expr<'a>)], span: Span) -> Operand {
        let mut lowered = Vec::with_capacity(entries.len());
        for (key, value) in entries {
            let value = self.expr(value);
            let ExprKind::Text(text) = key.kind else {
                let message = "a key of a dict must be a literal text";
                return self.builder.reject(key.span, message, "write it in quotes");
            };
            lowered.push((Name { text, span: key.span }, value));
        }
        lowered.sort_by_key(|(key, _)| key.text);
        if let Some([_, (key, _)]) =
            lowered.windows(2).find(|pair| pair[0].0.text == pair[1].0.text)
        {
            let message = format!("the key `{}` is given twice", quoted(key.text));
            return self.builder.reject(key.span, message, "remove one");
        }
        self.builder.dict(lowered, span)
    }

    fn slice(&mut self, [subject, bounds @ ..]: &[Expr<'a>; 4], span: Span) -> Operand {
        let mut operands = vec![self.expr(subject)];
        operands.extend(bounds.iter().map(|bound| self.optional(Some(bound), span)));
        let source = operands[0].term;
        let part = self.builder.call(&f::SLICE_BY, "[:]", operands, span);
        self.inherit_guards(source, &part, None);
        part
    }

    fn binary(&mut self, operator: &'static str, [a, b]: &[Expr<'a>; 2], span: Span) -> Operand {
        let is_swapped = matches!((operator, a.kind), ("==" | "!=", ExprKind::None));
        let (left, right) = if is_swapped { (b, a) } else { (a, b) };
        let left = self.expr(left);
        self.operate(operator, left, right, span)
    }

    /// Applies an operator whose left operand is already lowered.
    pub(super) fn operate(
        &mut self,
        operator: &'static str,
        left: Operand,
        right: &Expr<'a>,
        span: Span,
    ) -> Operand {
        match (operator, right.kind) {
            ("==", ExprKind::None) => self.builder.unary(&f::IS_ABSENT, operator, left),
            ("!=", ExprKind::None) => self.is_present(left),
            // Each item is compared on its own, so each is checked against an enum's names.
            ("in", ExprKind::List(items @ [_, ..]) | ExprKind::Tuple(items @ [_, ..])) => {
                self.apply(&f::EQUAL, operator, Some(left), items, span)
            }
            ("%", _) if matches!(left.expr, crate::compile::ir::Expr::Text(_)) => {
                let help = "use the filter: `'%s: %d'|format(name, count)`";
                self.builder.refuse(Problem::mismatch(span, "`%` does not format text", help))
            }
            _ => {
                let is_negative_power =
                    operator == "**" && matches!(right.kind, ExprKind::Int(..0));
                let left = if is_negative_power { self.as_float(left, operator) } else { left };
                let right = self.expr(right);
                self.combine(operator, left, right, span)
            }
        }
    }

    pub(super) fn is_present(&mut self, value: Operand) -> Operand {
        let is_absent = self.builder.unary(&f::IS_ABSENT, "defined", value);
        self.builder.unary(&f::NOT, "defined", is_absent)
    }

    pub(super) fn as_float(&mut self, mut number: Operand, name: &'a str) -> Operand {
        number.step = self.builder.expect(&number, NUMBER, name);
        self.builder.unary(&f::TO_FLOAT, name, number)
    }

    fn combine(
        &mut self,
        operator: &'static str,
        left: Operand,
        right: Operand,
        span: Span,
    ) -> Operand {
        let (function, operands): (&'static Function, _) = match operator {
            "not in" => {
                let is_in = self.combine("in", left, right, span);
                return self.builder.unary(&f::NOT, operator, is_in);
            }
            "in" => (&f::CONTAINS, [right, left]),
            "/" => (&f::DIVIDE, [self.as_float(left, operator), right]),
            "==" => (&f::EQUAL, [left, right]),
            "!=" => (&f::UNEQUAL, [left, right]),
            "<" => (&f::LESS, [left, right]),
            "<=" => (&f::AT_MOST, [left, right]),
            ">" => (&f::GREATER, [left, right]),
            ">=" => (&f::AT_LEAST, [left, right]),
            "+" => (&f::PLUS, [left, right]),
            "-" => (&f::MINUS, [left, right]),
            "*" => (&f::TIMES, [left, right]),
            "//" => (&f::FLOOR_DIVIDE, [left, right]),
            "%" => (&f::MODULO, [left, right]),
            "**" => (&f::POWER, [left, right]),
            _ => return self.builder.reject(span, "this operator is not supported", "use another"),
        };
        self.builder.call(function, operator, operands.into(), span)
    }

    /// `a < b < c` is `a < b and b < c`, with `b` evaluated once.
    fn comparisons(
        &mut self,
        first: &Expr<'a>,
        links: &[(&'static str, Expr<'a>)],
        span: Span,
    ) -> Operand {
        // Taken first: `in` evaluates its left operand last, which must not reuse them.
        let slots = Vec::from_iter(links.iter().map(|_| self.builder.scope.new_slot()));
        let mut before = None;
        chain(self, true, links.iter().zip(slots), span, |this, ((operator, right), slot)| {
            let left = match before {
                Some((kept, span)) => this.builder.read(kept, span),
                None => this.expr(first),
            };
            let mut right = this.expr(right);
            before = Some((right.store_in(slot), right.span));
            this.combine(operator, left, right, span)
        })
    }

    /// Lowers something knowing that `condition` is true, or false.
    pub(super) fn assuming<T>(
        &mut self,
        condition: &Operand,
        truth: bool,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let facts = self.builder.facts.mark();
        self.builder.assume(condition, truth);
        let lowered = lower(self);
        self.builder.facts.forget(facts);
        lowered
    }

    fn conditional(
        &mut self,
        condition: &Expr<'a>,
        then: &Expr<'a>,
        otherwise: Option<&Expr<'a>>,
        span: Span,
    ) -> Operand {
        let condition = self.expr(condition);
        let then = self.assuming(&condition, true, |this| this.expr(then));
        let otherwise = otherwise
            .map(|otherwise| self.assuming(&condition, false, |this| this.expr(otherwise)));
        self.builder.choose(condition, then, otherwise, span)
    }

    /// `value`, or the `fallback`, if there is one, where it is absent.
    pub(super) fn or_default(
        &mut self,
        mut value: Operand,
        fallback: Option<&Expr<'a>>,
    ) -> Operand {
        let Some(fallback) = fallback else { return value };
        let span = value.span;
        let kept = self.builder.store(&mut value);
        let is_present = self.is_present(value);
        let present = self.assuming(&is_present, true, |this| this.builder.read(kept, span));
        let fallback = self.expr(fallback);
        let either = self.builder.choose(is_present, present, Some(fallback), span);
        // A value that cannot be absent keeps its own type, whatever the fallback's is.
        Operand { step: self.builder.derive(Rule::IfAbsent, either.step, kept.step), ..either }
    }

    fn captured(&mut self, body: &[Stmt<'a>], span: Span) -> Operand {
        if !self.builder.progress.enter_block(span) {
            return self.builder.invalid(span);
        }
        let capture = self.builder.begin_capture();
        self.apart(|this| this.body(body));
        self.builder.progress.leave_block();
        self.builder.end_capture(capture, span)
    }
}

/// The length of the rows, if they are all short literals of one length.
fn common_width(rows: &[Expr<'_>]) -> Option<usize> {
    const MAX_WIDTH: usize = 12;
    let mut widths = rows.iter().map(|row| match row.kind {
        ExprKind::List(cells) | ExprKind::Tuple(cells) => cells.len(),
        _ => 0,
    });
    let first = widths.next().filter(|width| (2..=MAX_WIDTH).contains(width))?;
    widths.all(|width| width == first).then_some(first)
}
