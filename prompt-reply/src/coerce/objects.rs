//! Reads structs and maps, and tells which variant an object is.

use super::state::{Coercer, Step, Target};
use crate::error::ReplyErrorKind;
use crate::fold::{fold, is_misspelling};
use crate::place::excerpt;
use crate::read::{Kind, Node};
use crate::repair::RepairKind;
use crate::schema::{ANY, ANY_OBJECT, Field, Id, Object, OtherKeys, Type};

struct Entry<'a> {
    key: Node<'a>,
    value: Node<'a>,
    field: Option<usize>,
    /// Its key has no quotes and follows text that has none, so it may be more of that text.
    may_be_text: bool,
}

impl<'a> Entry<'a> {
    /// Equal for entries that give the same key. Fields come first, in their declared order.
    fn rank(&self) -> Result<usize, &'a str> {
        self.field.ok_or_else(|| self.key.text())
    }
}

/// The `absent` field that the value of an unknown key holds, as in `{"arguments": {"path": …}}`.
fn misplaced_field<'f>(value: Node, absent: &[&'f Field]) -> Option<&'f str> {
    let mut entries = (value.kind() == Kind::Object).then(|| value.entries())?;
    let field = entries.find_map(|(key, _)| absent.iter().find(|field| field.name == key.text()));
    field.map(|field| &*field.name)
}

impl<'a> Coercer<'a> {
    pub(super) fn object(&mut self, node: Node<'a>, object: &'a Object) {
        let mut entries: Vec<Entry> = Vec::with_capacity(object.fields.len());
        for (key, value) in node.entries() {
            let follows_bare = entries.last().is_some_and(|last| last.value.kind() == Kind::Bare);
            let may_be_text = follows_bare && key.kind() == Kind::Bare;
            entries.push(Entry { key, value, field: object.find(key.text()), may_be_text });
        }
        entries.sort_by_key(Entry::rank);
        let is_given = |index| entries.binary_search_by_key(&Ok(index), Entry::rank).is_ok();
        let is_usual = |index: usize| entries.get(index).is_some_and(|e| e.field == Some(index));
        let absent = (0..object.fields.len()).filter(|&index| !is_usual(index) && !is_given(index));
        let absent = Vec::from_iter(absent.map(|index| &object.fields[index]));

        self.write("{");
        for same in entries.chunk_by(|a, b| a.rank() == b.rank()) {
            let key = same[0].key.text();
            if !self.spend(1 + key.len()) {
                return;
            }
            match same[0].field.map(|index| &object.fields[index]) {
                Some(field) => self.within(Step::Key(&field.name), |this| this.field(same, field)),
                None => self.within(Step::Key(key), |this| this.other_key(same, object, &absent)),
            }
        }
        self.write("}");
        for field in absent.iter().filter(|field| field.is_required) {
            let expected = self.types.describe(field.ty);
            let message = format!("`{}` is missing; add it, as {expected}", field.name);
            self.problem(node, ReplyErrorKind::Missing, message);
        }
    }

    fn field(&mut self, same: &[Entry<'a>], field: &Field) {
        let Entry { key, value, .. } = same[0];
        if let Some(respelt) = same.iter().find(|entry| entry.key.text() != field.name) {
            self.repair(respelt.key, RepairKind::KeySpelling);
        }
        let takes_null = |ty: &Type| match ty {
            Type::Choice(constants) => {
                constants.iter().any(|c| c.value.is_null() || c.spelling == value.text())
            }
            ty => matches!(ty, Type::Null | Type::Any),
        };
        if same.len() == 1
            && value.kind() == Kind::Null
            && !field.is_required
            && !self.types.may_be(field.ty, takes_null)
        {
            return self.repair(key, RepairKind::NullAsAbsent);
        }
        self.separate();
        self.write(&field.quoted);
        self.write(":");
        self.agreed_value(same, field.ty);
    }

    fn other_key(&mut self, same: &[Entry<'a>], object: &Object, absent: &[&Field]) {
        let Entry { key, value, may_be_text, .. } = same[0];
        let id = match object.other_keys {
            OtherKeys::Kept { are_integers: true, .. } if key.text().parse::<i128>().is_err() => {
                let message = "this key must be a whole number".to_owned();
                return self.problem(key, ReplyErrorKind::Mismatch, message);
            }
            OtherKeys::Kept { value, .. } => value,
            OtherKeys::Refused => {
                let message = "there is no such key in the format; leave it out".to_owned();
                return self.problem(key, ReplyErrorKind::Mismatch, message);
            }
            OtherKeys::Ignored => {
                let folded = fold(key.text());
                let is_meant = |f: &&&Field| !f.is_required && is_misspelling(&f.folded, &folded);
                if let Some(meant) = absent.iter().find(is_meant) {
                    let message = format!("there is no such key; did you mean `{}`?", meant.name);
                    return self.problem(key, ReplyErrorKind::Ambiguous, message);
                } else if let Some(inner) = misplaced_field(value, absent) {
                    let message = format!("there is no such key; move `{inner}` out of it");
                    return self.problem(key, ReplyErrorKind::Ambiguous, message);
                } else if may_be_text {
                    let text = excerpt(key.text());
                    let message = format!("`{text}` may belong to the text before it; use quotes");
                    return self.problem(key, ReplyErrorKind::Ambiguous, message);
                }
                self.repair(key, RepairKind::UnknownKey);
                // A Rust type gets the key all the same, as it may be an alias.
                if self.target == Target::Json {
                    return;
                }
                ANY
            }
        };
        self.separate();
        self.write_string(key.text());
        self.write(":");
        self.agreed_value(same, id);
    }

    /// The value of a key, which must be the same each time that the key is given.
    fn agreed_value(&mut self, same: &[Entry<'a>], id: Id) {
        if let [only] = same {
            return self.value(only.value, id);
        }
        let first = self.attempt(|this| this.value(same[0].value, id));
        for again in &same[1..] {
            let other = self.attempt(|this| this.value(again.value, id));
            if !other.problems.is_empty() || !other.has_same_value(&first) {
                let message = "this key is given twice, with different values; give it once";
                return self.problem(again.key, ReplyErrorKind::Ambiguous, message.to_owned());
            }
            self.repair(again.key, RepairKind::Repeated);
        }
        self.keep(first);
    }

    /// Whether an object has keys, and the struct knows none of them. Even a struct whose fields
    /// are all optional is not what such an object means.
    pub(super) fn is_unrelated(&self, node: Node, id: Id) -> bool {
        let Type::Object(object) = &self.types[id] else { return false };
        object.map_value().is_none()
            && node.entries().next().is_some()
            && node.entries().all(|(key, _)| object.find(key.text()).is_none())
    }

    /// Keeps the alternatives whose tags agree with the object, and that know the most of its
    /// keys. A smaller variant must not win by ignoring the key that a larger one refuses.
    pub(super) fn keep_likeliest_objects(&mut self, node: Node<'a>, leaves: &mut Vec<Id>) {
        let scores = Vec::from_iter(leaves.iter().map(|&leaf| self.known_keys(node, leaf)));
        let best = scores.iter().copied().max().flatten();
        self.serde_may_drop_keys |= scores.iter().any(|score| score.is_some() && *score != best);
        let mut scores = scores.into_iter();
        leaves.retain(|_| scores.next().flatten().is_some_and(|score| Some(score) == best));
    }

    /// `None` if the object cannot be this alternative.
    fn known_keys(&self, node: Node<'a>, id: Id) -> Option<usize> {
        let object = if let Type::Object(object) = &self.types[id] { object } else { &ANY_OBJECT };
        let mut known = 0;
        for (key, value) in node.entries() {
            let field = object.find(key.text()).map(|index| &object.fields[index]);
            if let Some(tag) = field.and_then(|field| self.types.tag(field))
                && tag.spelling != value.text()
                && tag.folded != fold(value.text())
            {
                return None;
            }
            known += usize::from(field.is_some() || object.map_value().is_some());
        }
        (known > 0 || node.entries().next().is_none()).then_some(known)
    }
}
