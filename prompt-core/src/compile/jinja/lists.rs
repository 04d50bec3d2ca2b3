//! Filters over lists. Those that name an attribute, a filter or a test become loops over the
//! items, so the names in them meet the same check as any other.

use super::lowering::{Guard, Lowering, Selection};
use crate::base::diagnostic::Problem;
use crate::base::source::Span;
use crate::compile::builder::{Binding, Operand, TermId};
use crate::runtime::functions::{self as f, Function};
use crate::syntax::jinja::ast::{Applied, Argument, Expr, ExprKind, Name};
use crate::types::Rule;
use crate::types::class::{ABSENT, JSON, LIST, MAP, NUMBER, SCALAR};

pub(super) const LIST_FILTERS: [&str; 19] = [
    "batch",
    "chain",
    "dictsort",
    "groupby",
    "items",
    "join",
    "list",
    "map",
    "max",
    "min",
    "reject",
    "rejectattr",
    "select",
    "selectattr",
    "slice",
    "sort",
    "sum",
    "unique",
    "zip",
];

/// More selections than this on one list still filter it, but prove nothing.
const MAX_GUARDS: usize = 8;

/// The tests that can prove an attribute present, or narrow an enum.
const PROVING_TESTS: [&str; 9] =
    ["defined", "undefined", "none", "eq", "equalto", "==", "ne", "!=", "in"];

impl<'a> Lowering<'a, '_, '_> {
    pub(super) fn list_filter(
        &mut self,
        mut subject: Operand,
        call: Applied<'a>,
        span: Span,
    ) -> Option<Operand> {
        let name = call.name.text;
        match name {
            "list" => return self.arguments(call, [], 0).map(|[]| self.as_list(subject, true)),
            "items" => return self.arguments(call, [], 0).map(|[]| self.entries(subject, name)),
            "dictsort" => return self.dictsort(subject, call),
            _ => subject.step = self.builder.expect(&subject, LIST | MAP | JSON | ABSENT, name),
        }
        if name == "join" || name == "sum" {
            return self
                .reduce(subject, name, span, |this, list| this.reduce_list(list, call, span));
        }
        let list = self.iterate(subject);
        match name {
            "map" => self.map(list, call),
            "select" | "reject" | "selectattr" | "rejectattr" => self.select(list, call),
            "batch" | "slice" | "chain" | "zip" => self.regroup(list, call, span),
            _ => self.order(list, call),
        }
    }

    /// What a loop over `value` runs over.
    pub(super) fn iterate(&mut self, value: Operand) -> Operand {
        self.as_list(value, false)
    }

    fn as_list(&mut self, value: Operand, splits_text: bool) -> Operand {
        let function = if splits_text { &f::TO_LIST } else { &f::ITERATE };
        let (source, span) = (value.term, value.span);
        let step = self.builder.check(Rule::AsList, value.step, splits_text.into(), span);
        let list = self.builder.call_as(step, function, "list", vec![value], span);
        let key_of = (!self.item_guards.contains_key(&source)).then_some(Guard::KeyOf(source));
        self.inherit_guards(source, &list, key_of);
        list
    }

    pub(super) fn inherit_guards(&mut self, from: TermId, list: &Operand, new: Option<Guard<'a>>) {
        let old = self.item_guards.get(&from).copied().unwrap_or(&[]);
        let all = Vec::from_iter(old.iter().copied().chain(new).take(1 + MAX_GUARDS));
        if !all.is_empty() {
            self.item_guards.insert(list.term, self.builder.arena.alloc_slice_copy(&all));
        }
    }

    pub(super) fn replay_guards(&mut self, list: TermId, item: Binding) {
        for guard in self.item_guards.get(&list).copied().unwrap_or(&[]) {
            match *guard {
                Guard::KeyOf(map) => self.builder.assume_key(map, item.term),
                Guard::Selected(selection) => {
                    let passes = self.selects(selection, item);
                    self.builder.assume(&passes, true);
                }
            }
        }
    }

    /// The list of `value(item)`.
    pub(super) fn each(
        &mut self,
        list: Operand,
        value: impl FnOnce(&mut Self, Binding) -> Operand,
    ) -> Operand {
        let outer = self.builder.open_block();
        let (item, _) = self.builder.loop_bindings(&list, None);
        self.replay_guards(list.term, item);
        let value = value(self, item);
        self.builder.collect(list, (outer, item), None, value)
    }

    /// The items for which `passes` is true.
    pub(super) fn keep(
        &mut self,
        list: Operand,
        passes: impl FnOnce(&mut Self, Binding) -> Operand,
    ) -> Operand {
        let (outer, source) = (self.builder.open_block(), list.term);
        let (item, _) = self.builder.loop_bindings(&list, None);
        self.replay_guards(source, item);
        let passes = passes(self, item);
        self.builder.assume(&passes, true);
        let value = self.builder.read(item, list.span);
        let kept = self.builder.collect(list, (outer, item), Some(passes), value);
        self.inherit_guards(source, &kept, None);
        kept
    }

    /// `item`, or what a path such as `owner.name` or `steps.0` reads from it.
    fn path(&mut self, item: Binding, path: Option<Name<'a>>, span: Span) -> Operand {
        let mut value = self.builder.read(item, path.map_or(span, |path| path.span));
        let Some(path) = path else { return value };
        if !self.builder.progress.spend(path.text.len() / 8, path.span) {
            return self.builder.invalid(path.span);
        }
        let limit = self.builder.progress.limits.nesting;
        if path.text.split('.').count() > limit {
            return self.builder.refuse(Problem::too_deep(path.span, "attributes", limit));
        }
        for step in path.text.split('.') {
            let span = part_of(path, step).span;
            value = match step.parse::<u32>() {
                Ok(at) => {
                    let at = self.builder.integer(at.into(), span);
                    self.builder.call(&f::SUBSCRIPT, "attribute", vec![value, at], span)
                }
                Err(_) => self.builder.field(value, Name { text: step, span }, None),
            };
        }
        value
    }

    /// `Some(None)` if no attribute is given; `None` after an error.
    fn attribute_path(&mut self, argument: Option<&Expr<'a>>) -> Option<Option<Name<'a>>> {
        match argument {
            None => Some(None),
            Some(&Expr { kind: ExprKind::Int(0..), span }) => {
                Some(Some(Name { text: self.builder.sources.text_of(span), span }))
            }
            Some(argument) => self.literal_name(argument, "the attribute").map(Some),
        }
    }

    fn map(&mut self, list: Operand, call: Applied<'a>) -> Option<Operand> {
        let span = call.name.span;
        if let [Argument { name: None, value }, arguments @ ..] = call.arguments {
            let name = self.literal_name(value, "the filter's name")?;
            // `map('map', 'map', ..)` nests without brackets.
            self.builder.progress.enter_expression(span).then_some(())?;
            let mapped = self.each(list, |this, item| {
                let item = this.builder.read(item, name.span);
                this.filter(item, Applied { name, arguments }, name.span)
            });
            self.builder.progress.leave_expression();
            return Some(mapped);
        }
        let [attribute, default] = self.arguments(call, ["attribute", "default"], 1)?;
        let path = self.attribute_path(attribute)?;
        Some(self.each(list, |this, item| {
            let value = this.path(item, path, span);
            this.or_default(value, default)
        }))
    }

    fn select(&mut self, list: Operand, call: Applied<'a>) -> Option<Operand> {
        let (name, mut rest) = (call.name.text, call.arguments);
        let mut path = None;
        if name.ends_with("attr") {
            let first = rest.split_off_first().map_or(&[][..], std::slice::from_ref);
            let [attribute] =
                self.arguments(Applied { arguments: first, ..call }, ["attribute"], 1)?;
            path = self.attribute_path(attribute)?;
        }
        let test = match rest.split_off_first() {
            Some(test) => Some(Applied {
                name: self.literal_name(&test.value, "the test's name")?,
                arguments: rest,
            }),
            None => None,
        };
        let selection = Selection { filter: call.name, path, test };
        let kept = self.keep(list, |this, item| this.selects(selection, item));
        // The test is lowered again wherever the list is used, where a name could mean another value.
        let can_prove = test.is_none_or(|test| {
            PROVING_TESTS.contains(&test.name.text)
                && rest.iter().all(|other| is_names(&other.value))
        });
        let guard = (path.is_some() && can_prove).then_some(Guard::Selected(selection));
        self.inherit_guards(kept.term, &kept, guard);
        Some(kept)
    }

    fn selects(
        &mut self,
        Selection { filter, path, test }: Selection<'a>,
        item: Binding,
    ) -> Operand {
        let mut passes = self.path(item, path, filter.span);
        if let Some(test) = test {
            let end = test.arguments.last().map_or(test.name.span, |last| last.value.span);
            let whole = passes.span.to(end);
            passes = self.test(passes, test, whole);
        }
        if filter.text.starts_with("select") {
            passes
        } else {
            self.builder.unary(&f::NOT, filter.text, passes)
        }
    }

    /// An absent list is empty to a loop, but its total or its joined text is absent too.
    pub(super) fn reduce(
        &mut self,
        mut subject: Operand,
        name: &'a str,
        span: Span,
        of_list: impl FnOnce(&mut Self, Operand) -> Option<Operand>,
    ) -> Option<Operand> {
        let (kept, subject_span) = (self.builder.store(&mut subject), subject.span);
        // JSON's `null` is present to the check, so its result must be too.
        let is_missing = self.builder.unary(&f::IS_MISSING, name, subject);
        let is_present = self.builder.unary(&f::NOT, name, is_missing);
        let list = self.builder.read(kept, subject_span);
        let list = self.iterate(list);
        let reduced = of_list(self, list)?;
        let step = self.builder.derive(Rule::AbsentLike, reduced.step, kept.step);
        let value = self.builder.choose(is_present, reduced, None, span);
        Some(self.builder.typed(value, step))
    }

    fn reduce_list(&mut self, mut list: Operand, call: Applied<'a>, span: Span) -> Option<Operand> {
        let name = call.name.text;
        let [other, attribute] = match name {
            "join" => self.arguments(call, ["d", "attribute"], 0)?,
            _ => self
                .arguments(call, ["attribute", "start"], 0)
                .map(|[attribute, start]| [start, attribute])?,
        };
        if let path @ Some(_) = self.attribute_path(attribute)? {
            list = self.each(list, |this, item| this.path(item, path, span));
        }
        if name == "join" {
            let separator = self.optional(other, span);
            return Some(self.builder.call(&f::JOIN_ITEMS, name, vec![list, separator], span));
        }
        let item = self.builder.check(Rule::Item, list.step, 0, list.span);
        let item = self.builder.opaque(crate::compile::ir::Expr::Absent, item, list.span);
        let item = self.builder.expect(&item, NUMBER, name);
        let start =
            other.map(|start| self.expr(start)).unwrap_or_else(|| self.builder.integer(0, span));
        // A list that cannot have items sums to its start.
        let item = self.builder.derive(Rule::OrElse, item, start.step);
        let step = self.builder.derive(Rule::Arithmetic, item, start.step);
        // So does an empty one, whose sum is then an integer even if its items would be floats.
        let step = self.builder.derive(Rule::Join, step, start.step);
        Some(self.builder.call_as(step, &f::SUM, name, vec![list, start], span))
    }

    fn regroup(&mut self, list: Operand, call: Applied<'a>, span: Span) -> Option<Operand> {
        let (name, mut operands) = (call.name.text, vec![list]);
        if name == "chain" || name == "zip" {
            let others = self.positional(call)?;
            operands.extend(others.into_iter().map(|other| self.iterate(other)));
        }
        let items = Vec::from_iter(
            operands.iter().map(|list| self.builder.check(Rule::Item, list.step, 0, list.span)),
        );
        let (function, item): (&'static Function, _) = match name {
            "zip" => (&f::ZIP, self.builder.tuple(Rule::Tuple, &items, &[], span)),
            "chain" => (&f::CHAIN, self.builder.any_of(&items)),
            _ => {
                let arguments = self.arguments(call, ["count", "fill_with"], 1)?;
                operands.extend(self.lower_arguments(&arguments, 1, span));
                let item = self.builder.derive(Rule::Join, items[0], operands[2].step);
                let run = self.builder.check(Rule::ListOf, item, 0, span);
                if name == "batch" {
                    (&f::BATCH, self.builder.derive(Rule::Filled, run, 0))
                } else {
                    (&f::COLUMNS, run)
                }
            }
        };
        let step = self.builder.check(Rule::ListOf, item, 0, span);
        Some(self.builder.call_as(step, function, name, operands, span))
    }

    pub(super) fn entries(&mut self, mut map: Operand, name: &'a str) -> Operand {
        let span = map.span;
        map.step = self.builder.expect(&map, MAP | JSON | ABSENT, name);
        let parts = [Rule::Key, Rule::Item].map(|rule| self.builder.check(rule, map.step, 0, span));
        let pair = self.builder.tuple(Rule::Tuple, &parts, &[], span);
        let step = self.builder.check(Rule::ListOf, pair, 0, span);
        self.builder.call_as(step, &f::ENTRIES, name, vec![map], span)
    }

    fn dictsort(&mut self, map: Operand, call: Applied<'a>) -> Option<Operand> {
        let [case_sensitive, by, reverse] =
            self.arguments(call, ["case_sensitive", "by", "reverse"], 0)?;
        let by =
            by.map_or(Some(Name { text: "key", ..call.name }), |by| self.literal_name(by, "`by`"))?;
        let Some(at) = ["key", "value"].iter().position(|known| *known == by.text) else {
            self.unknown("sort order", by, &["key", "value"]);
            return None;
        };
        let entries = self.entries(map, call.name.text);
        let key = |this: &mut Self, entry| this.part(entry, at, by.span);
        Some(self.by_keys(&f::SORT, entries, call.name, [case_sensitive, reverse], key))
    }

    fn order(&mut self, list: Operand, call: Applied<'a>) -> Option<Operand> {
        let (name, span) = (call.name.text, call.name.span);
        let (function, parameters, required): (_, &[_], _) = match name {
            "sort" => (&f::SORT, &["reverse", "case_sensitive", "attribute"], 0),
            "unique" => (&f::UNIQUE, &["case_sensitive", "attribute"], 0),
            "min" => (&f::LEAST, &["case_sensitive", "attribute"], 0),
            "max" => (&f::GREATEST, &["case_sensitive", "attribute"], 0),
            _ => (&f::GROUP, &["attribute", "default", "case_sensitive"], 1),
        };
        let arguments = self.bind_arguments(call, parameters, required)?;
        let [attribute, default, case_sensitive, reverse] =
            ["attribute", "default", "case_sensitive", "reverse"]
                .map(|name| arguments[parameters.iter().position(|known| *known == name)?]);
        let path = self.attribute_path(attribute)?;
        let key = |this: &mut Self, item| match path {
            Some(paths) if name == "sort" && paths.text.contains(',') => {
                let keys = paths
                    .text
                    .split(',')
                    .map(|path| this.path(item, Some(part_of(paths, path.trim())), span));
                let keys = Vec::from_iter(keys);
                this.builder.sequence(true, keys, paths.span)
            }
            _ => {
                let value = this.path(item, path, span);
                this.or_default(value, default)
            }
        };
        Some(self.by_keys(function, list, call.name, [case_sensitive, reverse], key))
    }

    /// Calls a function of a list, its keys and two flags.
    fn by_keys(
        &mut self,
        function: &'static Function,
        mut list: Operand,
        name: Name<'a>,
        flags: [Option<&Expr<'a>>; 2],
        key: impl FnOnce(&mut Self, Binding) -> Operand,
    ) -> Operand {
        let (kept, span, mut key_step) = (self.builder.store(&mut list), list.span, 0);
        let again = self.builder.read(kept, span);
        let keys = self.each(again, |this, item| {
            let key = key(this, item);
            key_step = this.builder.expect(&key, SCALAR | LIST, name.text);
            this.builder.check(Rule::Serialize, key_step, 0, key.span);
            key
        });
        let mut operands = vec![list, keys];
        operands.extend(flags.map(|flag| self.optional(flag, span)));
        let step = match name.text {
            "min" | "max" => self.builder.check(Rule::Position, kept.step, 0, name.span),
            "groupby" => {
                let members = self.builder.derive(Rule::Filled, kept.step, 0);
                let group = self.builder.tuple(Rule::Group, &[key_step, members], &[], name.span);
                self.builder.check(Rule::ListOf, group, 0, name.span)
            }
            _ => {
                let value = self.builder.call_as(kept.step, function, name.text, operands, span);
                self.inherit_guards(kept.term, &value, None);
                return value;
            }
        };
        self.builder.call_as(step, function, name.text, operands, span)
    }
}

/// A slice of a name's text, with its own span if the name was written without escapes.
fn part_of<'a>(whole: Name<'a>, text: &'a str) -> Name<'a> {
    let start = whole.span.start as usize + (text.as_ptr().addr() - whole.text.as_ptr().addr());
    let is_exact = whole.span.range().len() == whole.text.len();
    let exact = Span::new(whole.span.file, start, start + text.len());
    Name { text, span: if is_exact { exact } else { whole.span } }
}

/// Whether `value` is a text literal, or a list of them.
fn is_names(value: &Expr<'_>) -> bool {
    let is_text = |value: &Expr<'_>| matches!(value.kind, ExprKind::Text(_));
    match value.kind {
        ExprKind::List(items) | ExprKind::Tuple(items) => items.iter().all(is_text),
        _ => is_text(value),
    }
}
