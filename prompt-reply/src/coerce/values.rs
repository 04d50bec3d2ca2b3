//! Chooses among a type's alternatives, and reads lists.

use super::state::{Coerced, Coercer, Step};
use crate::error::ReplyErrorKind;
use crate::fold::fold;
use crate::read::{Kind, Node};
use crate::repair::RepairKind;
use crate::schema::{ANY, ANY_OBJECT, Bounds, Id, Type};

/// Keys that say nothing about the value under them, so that no meaning is lost with them.
const NEUTRAL_KEYS: [&str; 7] =
    ["value", "answer", "result", "output", "response", "reply", "data"];

impl<'a> Coercer<'a> {
    pub(super) fn value(&mut self, node: Node<'a>, id: Id) {
        if !self.value_of_same_shape(node, id) && !self.reshape(node, id) {
            // serde would take an unrelated object for a struct of optional fields.
            self.serde_may_drop_keys |= node.kind() == Kind::Object
                && self.types.may_be(id, |ty| match ty {
                    Type::Object(object) => object.fields.iter().all(|field| !field.is_required),
                    _ => false,
                });
            self.mismatch(node, id);
        }
    }

    /// Reads a list as a list, an object as an object, and a scalar as a scalar. If the type has
    /// no such alternative, it does nothing and returns false.
    fn value_of_same_shape(&mut self, node: Node<'a>, id: Id) -> bool {
        if !self.spend(1 + node.text().len()) {
            return true;
        }
        let types = self.types;
        let has_shape = |leaf: &Id| match (&types[*leaf], node.kind()) {
            (ty, Kind::Object) => ty.is_object(),
            (ty, Kind::List) => ty.is_list(),
            (Type::Any, kind) => kind != Kind::Prose,
            (Type::Null, _) => node.kind() == Kind::Null || node.text() == "null",
            (ty, _) => !ty.is_list() && !ty.is_object(),
        };
        if node.text() == "null"
            && node.kind() == Kind::Null
            && types.may_be(id, |ty| matches!(ty, Type::Null))
        {
            self.write("null");
            return true;
        }
        if !matches!(types[id], Type::Union(_)) {
            let fits = has_shape(&id) && !self.is_unrelated(node, id);
            if fits {
                self.leaf(node, id);
            }
            return fits;
        }
        let mut leaves = types.leaves(id).iter().copied().filter(has_shape);
        let Some(first) = leaves.next() else { return false };
        let Some(second) = leaves.next() else {
            // For optional text, `false` more likely says that there is none.
            let may_mean_null =
                node.kind() == Kind::Bool && matches!(types[first], Type::Text { .. });
            if may_mean_null || self.is_unrelated(node, first) {
                return false;
            }
            self.leaf(node, first);
            return true;
        };
        let mut leaves = Vec::from_iter([first, second].into_iter().chain(leaves));
        if node.kind() == Kind::Object {
            self.keep_likeliest_objects(node, &mut leaves);
        }
        match leaves[..] {
            [] => return false,
            [only] => self.leaf(node, only),
            _ => self.best_alternative(node, id, &leaves),
        }
        true
    }

    /// Takes the first alternative that needs no repair, or else the one that needs the fewest.
    fn best_alternative(&mut self, node: Node<'a>, id: Id, leaves: &[Id]) {
        let mut attempts = Vec::new();
        for &leaf in leaves {
            if !self.spend(1 + node.text().len()) {
                return;
            }
            let attempt = self.attempt(|this| this.leaf(node, leaf));
            if attempt.problems.is_empty() && attempt.repairs.is_empty() {
                return self.keep(attempt);
            }
            attempts.push(attempt);
        }
        let cost = |attempt: &Coerced| (attempt.problems.len(), attempt.repairs.len());
        attempts.sort_by_key(cost);
        let best = attempts.remove(0);
        let is_rival = |other: &Coerced| cost(other) == cost(&best) && !other.has_same_value(&best);
        match best.problems.first() {
            None if attempts.iter().any(is_rival) => {
                self.unexpected(node, id, ReplyErrorKind::Ambiguous, ", which fits more than one");
            }
            Some(problem) if problem.kind == ReplyErrorKind::Mismatch && !node.is_container() => {
                self.mismatch(node, id);
            }
            _ => self.keep(best),
        }
    }

    fn leaf(&mut self, node: Node<'a>, id: Id) {
        let types = self.types;
        match (&types[id], node.kind()) {
            (Type::Object(object), _) => self.object(node, object),
            (Type::List { item, length }, _) => self.list(node, length, |_| *item),
            (Type::Tuple(items), _) if node.items().count() != items.len() => {
                let message = format!("expected exactly {} items", items.len());
                self.problem(node, ReplyErrorKind::Mismatch, message);
            }
            (Type::Tuple(items), _) => self.list(node, &Bounds::NONE, |index| items[index]),
            (_, Kind::List) => self.list(node, &Bounds::NONE, |_| ANY),
            (_, Kind::Object) => self.object(node, &ANY_OBJECT),
            _ => self.scalar(node, id),
        }
    }

    fn list(&mut self, node: Node<'a>, length: &Bounds, item_type: impl Fn(usize) -> Id) {
        self.write("[");
        let mut count = 0;
        for item in node.items() {
            self.separate();
            self.within(Step::Index(count), |this| this.value(item, item_type(count)));
            count += 1;
        }
        self.write("]");
        self.check_length(node, length, count, "items");
    }

    pub(super) fn check_length(&mut self, node: Node, length: &Bounds, count: usize, unit: &str) {
        if !length.contains(count as f64) {
            let message = format!("expected {} {unit}, found {count}", length.describe());
            self.problem(node, ReplyErrorKind::Invalid, message);
        }
    }

    /// Adds or removes one level round a value of the wrong shape, where that has one meaning.
    fn reshape(&mut self, node: Node<'a>, id: Id) -> bool {
        let inner = node.only_item().or_else(|| self.wrapped_answer(node, id));
        let mut is_read = false;
        if let Some(inner) = inner.filter(|inner| inner.kind() != Kind::Null) {
            let attempt = self.attempt(|this| is_read = this.value_of_same_shape(inner, id));
            if is_read {
                self.repair(node, RepairKind::Unwrapped);
                self.keep(attempt);
                return true;
            }
        }
        let types = self.types;
        let mut wrappers = types.leaves(id).iter().filter_map(|&leaf| self.wrapper(node, leaf));
        let (Some((key, inner)), None) = (wrappers.next(), wrappers.next()) else { return false };
        let step = key.map_or(Step::Index(0), Step::Key);
        let attempt = self.attempt(|this| {
            this.within(step, |this| is_read = this.value_of_same_shape(node, inner));
        });
        if !is_read || (!attempt.problems.is_empty() && !node.is_container()) {
            return false;
        }
        self.repair(node, RepairKind::Wrapped);
        self.write(if key.is_some() { "{" } else { "[" });
        if let Some(key) = key {
            self.write_string(key);
            self.write(":");
        }
        self.keep(attempt);
        self.write(if key.is_some() { "}" } else { "]" });
        true
    }

    /// The value in a whole answer like `{"result": …}`.
    fn wrapped_answer(&self, node: Node<'a>, id: Id) -> Option<Node<'a>> {
        let (key, value) = node.only_entry().filter(|_| self.path.is_empty())?;
        let (types, folded) = (self.types, fold(key.text()));
        let is_item = |ty: &Type| match ty {
            Type::List { item, .. } => types.may_be(*item, |item| match item {
                Type::Object(item) => item.find(key.text()).is_some() || item.map_value().is_some(),
                _ => false,
            }),
            _ => false,
        };
        // A name or a list speaks for itself. `true` under `unsafe` does not.
        let speaks_for_itself = value.kind() == Kind::List
            || (value.kind() != Kind::Bool && types.may_be(id, |ty| matches!(ty, Type::Choice(_))));
        let is_contrary = ["error", "reject", "exclu"].iter().any(|word| folded.starts_with(word))
            || key.text().split(['_', '-', ' ']).any(|word| ["not", "no", "non"].contains(&word));
        let is_neutral = NEUTRAL_KEYS.contains(&folded.as_str())
            || types.entries[id].name.as_deref().is_some_and(|name| fold(name) == folded);
        (!types.may_be(id, is_item) && (is_neutral || (speaks_for_itself && !is_contrary)))
            .then_some(value)
    }

    /// If the type can hold the node as its only value: under which key, if any, and as what type.
    fn wrapper(&self, node: Node, id: Id) -> Option<(Option<&'a str>, Id)> {
        let types = self.types;
        match &types[id] {
            Type::List { item, length } if length.contains(1.0) => {
                let text = node.text().trim();
                let is_one_item = match node.kind() {
                    Kind::Null => false,
                    Kind::Object => node.entries().next().is_some(),
                    // Any sentence would pass as text, such as a refusal.
                    Kind::Prose => !types.may_be(*item, Type::is_text),
                    // Text may be several items, or say that there are none.
                    _ => {
                        !(text.contains([',', ';', '\n'])
                            || text.starts_with('[')
                            || ["", "none", "null", "n/a"].contains(&&*text.to_lowercase()))
                    }
                };
                // `[1, 2]` could be `[[1, 2]]` as well as `[[1], [2]]`.
                let is_in_list = matches!(self.path.last(), Some(Step::Index(_)));
                (is_one_item && !is_in_list).then_some((None, *item))
            }
            Type::Object(object) if self.path.is_empty() => match &object.fields[..] {
                [field] if matches!(node.kind(), Kind::Number | Kind::Bool) => (!types
                    .may_be(field.ty, Type::is_text))
                .then_some((Some(&field.name), field.ty)),
                _ => None,
            },
            _ => None,
        }
    }
}
