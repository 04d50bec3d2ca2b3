//! Methods of text, lists, maps and options, as Python and Rust spell them. Each is another way to
//! write a filter, a test or an operator, and meets the same check. Any other method is a function
//! of the application.

use super::filters::filter_names;
use super::lowering::Lowering;
use crate::base::diagnostic::{Problem, quoted};
use crate::base::names::{did_you_mean, fold};
use crate::base::source::{Name, Span};
use crate::compile::builder::{Operand, chain};
use crate::compile::ir;
use crate::runtime::functions::{self as f, Function};
use crate::syntax::jinja::ast::{Applied, Expr, ExprKind};
use crate::types::Rule;
use crate::types::class::{ABSENT, ANY, Classes, FENCED, JSON, LIST, MAP, TEXTUAL};

#[derive(Clone, Copy)]
enum Method {
    Filter(&'static str),
    Test(&'static str),
    OfOne(&'static Function),
    /// `startswith` and `endswith`, which also take a tuple of choices.
    HasEnd(&'static Function),
    Strip {
        start: bool,
    },
    Contains,
    Get,
    Values,
    Join,
    /// It only borrows, copies or unwraps in Rust.
    Itself,
}

const TEXT: Classes = TEXTUAL | ABSENT;
const MAPPING: Classes = MAP | JSON | ABSENT;
const SIZED: Classes = TEXT | LIST | MAP | FENCED;

/// The names of each method, what it is called on, and what it does.
#[rustfmt::skip]
static METHODS: [(&[&str], Classes, Method); 32] = {
    use Method::{Contains, Filter, Get, HasEnd, Itself, Join, OfOne, Strip, Test, Values};
    [
        (&["upper", "to_uppercase"],          TEXT,          Filter("upper")),
        (&["lower", "to_lowercase"],          TEXT,          Filter("lower")),
        (&["title"],                          TEXT,          Filter("title")),
        (&["capitalize"],                     TEXT,          Filter("capitalize")),
        (&["strip", "trim"],                  TEXT | FENCED, Filter("trim")),
        (&["lstrip", "trim_start"],           TEXT,          Strip { start: true }),
        (&["rstrip", "trim_end"],             TEXT,          Strip { start: false }),
        (&["replace"],                        TEXT,          Filter("replace")),
        (&["split", "split_whitespace"],      TEXT,          Filter("split")),
        (&["splitlines", "lines"],            TEXT,          Filter("lines")),
        (&["chars"],                          TEXT,          Filter("list")),
        (&["startswith", "starts_with"],      TEXT,          HasEnd(&f::HAS_PREFIX)),
        (&["endswith", "ends_with"],          TEXT,          HasEnd(&f::HAS_SUFFIX)),
        (&["islower"],                        TEXT,          Test("lower")),
        (&["isupper"],                        TEXT,          Test("upper")),
        (&["join"],                           ANY,           Join),
        (&["len"],                            SIZED,         OfOne(&f::BYTE_LENGTH)),
        (&["count"],                          LIST | ABSENT, OfOne(&f::LENGTH)),
        (&["is_empty"],                       SIZED,         OfOne(&f::NOT)),
        (&["contains", "contains_key"],       ANY,           Contains),
        (&["first"],                          ANY,           Filter("first")),
        (&["last"],                           ANY,           Filter("last")),
        (&["rev"],                            ANY,           Filter("reverse")),
        (&["get"],                            ANY,           Get),
        (&["items"],                          MAPPING,       Filter("items")),
        (&["keys"],                           MAPPING,       Filter("list")),
        (&["values"],                         MAPPING,       Values),
        (&["is_some"],                        ANY,           Test("defined")),
        (&["is_none"],                        ANY,           Test("none")),
        (&["unwrap_or"],                      ANY,           Filter("default")),
        (&["to_string"],                      ANY,           Filter("string")),
        (&["unwrap", "iter", "as_str", "as_ref", "as_deref", "clone"], ANY, Itself),
    ]
};

impl<'a> Lowering<'a, '_, '_> {
    pub(super) fn method(&mut self, of: &Expr<'a>, call: Applied<'a>, span: Span) -> Operand {
        let (mut subject, name) = (self.expr(of), call.name.text);
        let Some(&(_, takes, method)) = METHODS.iter().find(|method| method.0.contains(&name))
        else {
            return self.other_method(subject, call, span);
        };
        subject.step = self.builder.expect(&subject, takes, name);
        self.try_method(method, subject, call, span).unwrap_or_else(|| self.builder.invalid(span))
    }

    fn other_method(&mut self, subject: Operand, call: Applied<'a>, span: Span) -> Operand {
        let Name { text: name, span: name_span } = call.name;
        let help = match instead_of(name) {
            Some(help) => help.to_owned(),
            None if self.builder.has_functions => {
                return self.apply_declared(Some(subject), call, || help_for(name), span);
            }
            None => help_for(name),
        };
        let message = format!("there is no method `{}`", quoted(name));
        self.builder.refuse(Problem::syntax(name_span, message, help))
    }

    fn try_method(
        &mut self,
        method: Method,
        mut subject: Operand,
        call: Applied<'a>,
        span: Span,
    ) -> Option<Operand> {
        let name = call.name.text;
        let as_call = |text| Applied { name: Name { text, ..call.name }, ..call };
        Some(match method {
            Method::Filter(filter) => self.filter(subject, as_call(filter), span),
            Method::Test(test) => self.test(subject, as_call(test), span),
            Method::Itself => self.arguments(call, [], 0).map(|[]| subject)?,
            Method::OfOne(function) => {
                self.arguments(call, [], 0)?;
                self.builder.unary(function, name, subject)
            }
            Method::HasEnd(function) => {
                let [wanted] = self.arguments(call, ["text"], 1)?;
                let choices = match wanted?.kind {
                    ExprKind::Tuple(choices @ [_, ..]) => choices,
                    _ => std::slice::from_ref(wanted?),
                };
                let (kept, subject_span) = (self.builder.store(&mut subject), subject.span);
                let mut first = Some(subject);
                chain(self, false, choices, span, |this, choice| {
                    let text =
                        first.take().unwrap_or_else(|| this.builder.read(kept, subject_span));
                    this.apply(function, name, Some(text), &[*choice], span)
                })
            }
            Method::Strip { start } => {
                let [characters] = self.arguments(call, ["chars"], 0)?;
                let characters = self.optional(characters, span);
                let operands = vec![subject, characters, self.builder.boolean(start, span)];
                self.builder.call(&f::STRIP_ONE_END, name, operands, span)
            }
            Method::Contains => {
                let [wanted] = self.arguments(call, ["value"], 1)?;
                self.apply(&f::CONTAINS, name, Some(subject), &[*wanted?], span)
            }
            Method::Get => {
                let [key, default] = self.arguments(call, ["key", "default"], 1)?;
                let value = self.subscript(subject, key?, span);
                self.or_default(value, default)
            }
            Method::Values => {
                self.arguments(call, [], 0)?;
                let entries = self.entries(subject, name);
                self.each(entries, |this, entry| this.part(entry, 1, span))
            }
            Method::Join => {
                let [other] = self.arguments(call, ["items"], 1)?;
                self.join_either(subject, other?, span)?
            }
        })
    }

    /// Python writes `separator.join(list)`, and Rust `list.join(separator)`. Unless one of the two
    /// is a literal, the types decide.
    fn join_either(&mut self, mut left: Operand, right: &Expr<'a>, span: Span) -> Option<Operand> {
        let (list, separator) = match (&left.expr, &right.kind) {
            (ir::Expr::Text(_), _) => (self.expr(right), left),
            (_, ExprKind::Text(_)) => (left, self.expr(right)),
            _ => {
                // This slot is taken first, or a loop in `right` would use it too.
                let kept_left = self.builder.store(&mut left);
                let mut right = self.expr(right);
                let kept = [kept_left, self.builder.store(&mut right)];
                let list = self.builder.derive(Rule::ListAmong, left.step, right.step);
                let separator = self.builder.derive(Rule::OtherAmong, left.step, right.step);
                let in_order = kept.map(|kept| self.builder.read(kept, span));
                // Both are evaluated into their slots first, as a list, which is true.
                let both = ir::Expr::List(vec![left.expr, right.expr]);
                let is_left = ir::Expr::All(vec![both, ir::Expr::IsResolved(list)]);
                let swapped = [kept[1], kept[0]].map(|kept| self.builder.read(kept, span));
                let chosen = self.builder.either(is_left, in_order, list);
                (chosen, self.builder.either(ir::Expr::IsResolved(list), swapped, separator))
            }
        };
        self.reduce(list, "join", span, |this, list| {
            Some(this.builder.call(&f::JOIN_ITEMS, "join", vec![list, separator], span))
        })
    }
}

/// What to write for a well-known method that no function could stand in for.
fn instead_of(name: &str) -> Option<&'static str> {
    Some(match name {
        "format" => "use the filter: `'%s: %d'|format(name, count)`",
        "append" | "extend" | "push" | "update" | "insert" | "pop" => {
            "values cannot change; collect in a namespace: `{% set ns.all = ns.all + [item] %}`"
        }
        "enumerate" => "in a loop, `loop.index0` is the position",
        _ => return None,
    })
}

fn help_for(name: &str) -> String {
    if let Some(filter) = filter_names().into_iter().find(|filter| fold(filter).eq(fold(name))) {
        return format!("use the filter: `value|{filter}`");
    }
    // `get_prompt` is somebody's own method, and no slip for `get`.
    let known = METHODS.iter().flat_map(|method| method.0.iter().copied());
    did_you_mean(name, known.filter(|known| known.len() + 2 >= name.len())).unwrap_or_else(|| {
        let name = quoted(name);
        format!(
            "in Rust, make it a field with `#[prompt(computed({name}))]`, and read it without \
             parentheses; or declare `{name}` under `#[typed_prompt::functions]`"
        )
    })
}
