//! Sequences, tuples, sets and maps.

use std::borrow::{Borrow, Cow};
use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::hash::{BuildHasher, Hash};
use std::rc::Rc;
use std::sync::Arc;

use super::PromptData;
use crate::runtime::{JsonStyle, List, Map, Scratch, Set, Value, compare, to_json};
use crate::types::shape::Shape;

// A bare `[T]` cannot become a `dyn List`, so each pointer to a slice is a list of its own.
macro_rules! sequences {
    ($([$($generics:tt)*] $type:ty),+ $(,)?) => {$(
        impl<$($generics)*> List for $type where T: PromptData {
            #[inline]
            fn count(&self) -> usize {
                self.len()
            }

            #[inline]
            fn item<'a>(&'a self, index: usize, scratch: &'a Scratch) -> Value<'a> {
                match self.get(index) {
                    Some(item) => item.prompt_value(scratch),
                    None => Value::Absent,
                }
            }
        }

        impl<$($generics)*> PromptData for $type where T: PromptData {
            const SHAPE: Shape<'static> = Shape::List(&T::SHAPE);

            #[inline]
            fn prompt_value<'a>(&'a self, _: &'a Scratch) -> Value<'a> {
                Value::List(self)
            }
        }
    )+};
}

sequences! {
    [T] Vec<T>, [T] VecDeque<T>, [T, const N: usize] [T; N], [T] &[T], [T] &mut [T],
    [T] Box<[T]>, [T] Rc<[T]>, [T] Arc<[T]>, [T: Clone] Cow<'_, [T]>,
}

macro_rules! tuples {
    ($count:literal: $($index:tt $name:ident)+) => {
        impl<$($name: PromptData),+> List for ($($name,)+) {
            #[inline]
            fn count(&self) -> usize {
                $count
            }

            #[inline]
            fn item<'a>(&'a self, index: usize, scratch: &'a Scratch) -> Value<'a> {
                match index {
                    $($index => self.$index.prompt_value(scratch),)+
                    _ => Value::Absent,
                }
            }
        }

        impl<$($name: PromptData),+> PromptData for ($($name,)+) {
            const SHAPE: Shape<'static> = Shape::Tuple(&[$($name::SHAPE),+]);

            #[inline]
            fn prompt_value<'a>(&'a self, _: &'a Scratch) -> Value<'a> {
                Value::List(self)
            }
        }
    };
}

tuples!(1: 0 A);
tuples!(2: 0 A 1 B);
tuples!(3: 0 A 1 B 2 C);
tuples!(4: 0 A 1 B 2 C 3 D);
tuples!(5: 0 A 1 B 2 C 3 D 4 E);
tuples!(6: 0 A 1 B 2 C 3 D 4 E 5 F);
tuples!(7: 0 A 1 B 2 C 3 D 4 E 5 F 6 G);
tuples!(8: 0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H);
tuples!(9: 0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H 8 I);
tuples!(10: 0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H 8 I 9 J);
tuples!(11: 0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H 8 I 9 J 10 K);
tuples!(12: 0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H 8 I 9 J 10 K 11 L);

macro_rules! sets {
    ($([$($generics:tt)*] $type:ty, sorted: $sorted:literal;)+) => {$(
        impl<$($generics)*> Set for $type where T: PromptData {
            #[inline]
            fn count(&self) -> usize {
                self.len()
            }

            fn ordered<'a>(&'a self, scratch: &'a Scratch) -> &'a dyn List {
                let items = scratch.collect(self.iter().map(|item| item.prompt_value(scratch)));
                scratch.as_list(if $sorted { sorted(items, scratch) } else { items })
            }
        }

        impl<$($generics)*> PromptData for $type where T: PromptData {
            const SHAPE: Shape<'static> = Shape::List(&T::SHAPE);

            #[inline]
            fn prompt_value<'a>(&'a self, _: &'a Scratch) -> Value<'a> {
                Value::Set(self)
            }
        }
    )+};
}

sets! {
    [T] BTreeSet<T>, sorted: false;
    [T] LinkedList<T>, sorted: false;
    [T] BinaryHeap<T>, sorted: true;
    [T, S] HashSet<T, S>, sorted: true;
}

/// Numbers and text by value, anything else by its JSON text. The order must be total.
fn sorted<'a>(items: &[Value<'a>], scratch: &'a Scratch) -> &'a [Value<'a>] {
    let mut keyed = Vec::from_iter(items.iter().map(|&item| match item {
        Value::Int(_) | Value::Wide { .. } => (None, item),
        Value::Text(text) | Value::Untrusted(text) => (Some(text), item),
        _ => (Some(to_json(item, JsonStyle::Compact, scratch)), item),
    }));
    if scratch.budget.sort(keyed.len()) {
        keyed.sort_by(|left, right| match (left.0, right.0) {
            (None, None) => compare(left.1, right.1, scratch).unwrap_or(Ordering::Equal),
            (left, right) => left.cmp(&right),
        });
    }
    scratch.collect(keyed.into_iter().map(|(_, item)| item))
}

/// A map key that templates can write as text.
#[diagnostic::on_unimplemented(
    message = "templates cannot read a map whose keys are `{Self}`",
    label = "the keys are not text",
    note = "use `String` or `&str` keys, or a list of pairs, or mark the field `#[prompt(json)]`"
)]
pub trait TextKey: PromptData + Borrow<Self::Lookup> + Hash + Ord {
    /// The borrowed form of the key.
    type Lookup: Hash + Ord + ?Sized;

    /// Calls `find` with the key that `text` spells, if it spells one.
    fn with_lookup<R>(text: &str, find: impl FnOnce(&Self::Lookup) -> Option<R>) -> Option<R>;
}

macro_rules! string_keys {
    ($($type:ty),+) => {$(
        #[diagnostic::do_not_recommend]
        impl TextKey for $type {
            type Lookup = str;

            fn with_lookup<R>(text: &str, find: impl FnOnce(&str) -> Option<R>) -> Option<R> {
                find(text)
            }
        }
    )+};
}

string_keys!(String, &str, Box<str>, Rc<str>, Arc<str>, Cow<'_, str>);

#[diagnostic::do_not_recommend]
impl TextKey for char {
    type Lookup = Self;

    fn with_lookup<R>(text: &str, find: impl FnOnce(&Self) -> Option<R>) -> Option<R> {
        find(&text.parse().ok()?)
    }
}

pub(super) fn sorted_entries<'a, K: PromptData + 'a, V: PromptData + 'a>(
    entries: impl IntoIterator<Item = (&'a K, &'a V)>,
    scratch: &'a Scratch,
) -> &'a [(&'a str, Value<'a>)] {
    let entries = scratch.collect(entries.into_iter().map(|(key, value)| {
        (key.prompt_value(scratch).text(scratch), value.prompt_value(scratch))
    }));
    if !entries.is_sorted_by_key(|entry| entry.0) && scratch.budget.sort(entries.len()) {
        entries.sort_unstable_by_key(|entry| entry.0);
    }
    entries
}

macro_rules! maps {
    ($([$($generics:tt)*] $type:ty;)+) => {$(
        impl<K: TextKey, V: PromptData, $($generics)*> Map for $type {
            #[inline]
            fn count(&self) -> usize {
                self.len()
            }

            fn lookup<'a>(&'a self, key: &str, scratch: &'a Scratch) -> Option<Value<'a>> {
                let found = K::with_lookup(key, |key| self.get(key));
                found.map(|value| value.prompt_value(scratch))
            }

            fn entries<'a>(&'a self, scratch: &'a Scratch) -> &'a [(&'a str, Value<'a>)] {
                sorted_entries(self, scratch)
            }
        }

        impl<K: TextKey, V: PromptData, $($generics)*> PromptData for $type {
            const SHAPE: Shape<'static> = Shape::Map(&V::SHAPE);

            #[inline]
            fn prompt_value<'a>(&'a self, _: &'a Scratch) -> Value<'a> {
                Value::Map(self)
            }
        }
    )+};
}

maps! {
    [] BTreeMap<K, V>;
    [S: BuildHasher] HashMap<K, V, S>;
}
