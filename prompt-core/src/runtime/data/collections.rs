//! Sequences, tuples, sets and maps.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::fmt::Write;
use std::hash::{BuildHasher, Hash};
use std::rc::Rc;
use std::sync::Arc;

use super::PromptData;
use super::keys::{MapKey, find_variant, listed_entries, sorted_entries};
use crate::runtime::{Buffer, JsonStyle, List, Map, Scratch, Set, Value, compare, to_json};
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
    ($($(#[$condition:meta])* [$($generics:tt)*] $type:ty, sorted: $sorted:literal;)+) => {$(
        $(#[$condition])*
        impl<$($generics)*> Set for $type where T: PromptData {
            #[inline]
            fn count(&self) -> usize {
                self.len()
            }

            fn ordered<'a>(&'a self, scratch: &'a Scratch) -> &'a dyn List {
                scratch.once(self, |set, scratch| {
                    let items = scratch.collect(set.iter().map(|item| item.prompt_value(scratch)));
                    if $sorted {
                        sort(items, scratch);
                    }
                    scratch.as_list(items)
                })
            }
        }

        $(#[$condition])*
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
    #[cfg(feature = "indexmap")]
    [T, S] indexmap::IndexSet<T, S>, sorted: false;
}

/// Numbers and text by value, variants by name first, and anything else by its JSON text.
/// The order must be total.
fn sort<'a>(items: &mut [Value<'a>], scratch: &'a Scratch) {
    let keyed = items.iter().map(|&item| match item {
        Value::Int(_) | Value::Wide { .. } => (None, item),
        Value::Text(text) | Value::Untrusted(text) => (Some(text), item),
        Value::Variant(variant) => {
            let json = to_json(item, JsonStyle::Compact, scratch);
            (Some(scratch.build(|out| write!(out, "{}\0{json}", variant.name()))), item)
        }
        _ => (Some(to_json(item, JsonStyle::Compact, scratch)), item),
    });
    let mut keyed = Buffer::collect(keyed, &scratch.budget);
    if scratch.budget.sort(keyed.len()) {
        keyed.sort_unstable_by(|left, right| match (left.0, right.0) {
            (None, None) => compare(left.1, right.1, scratch).unwrap_or(Ordering::Equal),
            (left, right) => left.cmp(&right),
        });
    }
    items.iter_mut().zip(keyed.iter()).for_each(|(item, keyed)| *item = keyed.1);
}

/// Each map comes with the bounds that its lookup needs, and the function that orders its entries.
macro_rules! maps {
    ($($(#[$condition:meta])* [$($generics:tt)*] $type:ty, $entries:ident, $keys:expr;)+) => {$(
        $(#[$condition])*
        impl<V: PromptData, $($generics)*> Map for $type {
            #[inline]
            fn count(&self) -> usize {
                self.len()
            }

            fn lookup<'a>(&'a self, key: &str, scratch: &'a Scratch) -> Option<Value<'a>> {
                let found = match K::SHAPE.is_unit_enum() {
                    true => find_variant(self.iter(), key, scratch),
                    false => K::with_lookup(key, |key| self.get(key)),
                };
                found.map(|value| value.prompt_value(scratch))
            }

            fn entries<'a>(&'a self, scratch: &'a Scratch) -> &'a [(&'a str, Value<'a>)] {
                scratch.once(self, |map, scratch| &$entries(map, scratch)[..])
            }
        }

        $(#[$condition])*
        impl<V: PromptData, $($generics)*> PromptData for $type {
            const SHAPE: Shape<'static> = Shape::Map(&V::SHAPE, $keys);

            #[inline]
            fn prompt_value<'a>(&'a self, _: &'a Scratch) -> Value<'a> {
                Value::Map(self)
            }
        }
    )+};
}

maps! {
    [K: MapKey<Lookup: Ord> + Ord] BTreeMap<K, V>, listed_entries, Some(&K::SHAPE);
    [K: MapKey<Lookup: Hash + Eq> + Hash + Eq, S: BuildHasher] HashMap<K, V, S>, sorted_entries,
        Some(&K::SHAPE);
    #[cfg(feature = "indexmap")]
    [K: MapKey<Lookup: Hash + Eq>, S: BuildHasher] indexmap::IndexMap<K, V, S>, listed_entries, None;
}
