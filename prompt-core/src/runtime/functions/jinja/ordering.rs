//! Filters that order items by keys. Each takes the list, its keys, and whether case matters.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use crate::runtime::functions::{Arguments, Signature, functions};
use crate::runtime::{JsonStyle, Scratch, Value, compare_numbers, to_json};
use crate::types::class::{BOOL, LIST};

const BY_KEYS: Signature = Signature::supplied(&[LIST, LIST, BOOL]);

/// Has a total order, which values lack (NaN, unlike JSON), and compares without a budget.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key<'a> {
    Absent,
    Bool(bool),
    Number(Numeric<'a>),
    NotANumber,
    Text(&'a str),
    List(Vec<Key<'a>>),
    Json(&'a str),
}

struct Numeric<'a>(Value<'a>);

impl Ord for Numeric<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        compare_numbers(self.0, other.0).unwrap_or(Ordering::Equal)
    }
}

impl PartialOrd for Numeric<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Numeric<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Numeric<'_> {}

#[derive(Clone, Copy)]
struct Keying<'a> {
    fold_case: Option<fn(&str) -> String>,
    /// How often a sort may read each key.
    passes: usize,
    scratch: &'a Scratch,
}

impl<'a> Keying<'a> {
    /// Keys nested deeper than this are compared as JSON text.
    const MAX_DEPTH: usize = 4;

    fn key(self, value: Value<'a>, depth: usize) -> Key<'a> {
        let scratch = self.scratch;
        scratch.budget.charge(self.passes);
        let read =
            |text: &'a str| if scratch.budget.read(text.len() * self.passes) { text } else { "" };
        match value.plain() {
            Value::Absent => Key::Absent,
            Value::Bool(flag) => Key::Bool(flag),
            Value::Float(float) if float.is_nan() => Key::NotANumber,
            Value::Text(text) => {
                Key::Text(self.fold_case.map_or(read(text), |fold| scratch.copy(&fold(read(text)))))
            }
            Value::List(_) | Value::Set(_) if depth < Self::MAX_DEPTH => {
                Key::List(value.each(scratch).map(|item| self.key(item, depth + 1)).collect())
            }
            number if number.number().is_some() => Key::Number(Numeric(number)),
            _ => Key::Json(read(to_json(value, JsonStyle::Compact, scratch))),
        }
    }
}

struct Keyed<'a> {
    key: Key<'a>,
    original_key: Value<'a>,
    item: Value<'a>,
}

fn keyed<'a>(
    arguments: Arguments<'_, 'a>,
    fold_case: fn(&str) -> String,
    scratch: &'a Scratch,
) -> Vec<Keyed<'a>> {
    let passes =
        crate::runtime::functions::collection::count(arguments.subject()).max(2).ilog2() as usize;
    let keying =
        Keying { fold_case: (!arguments.at(2).is_true()).then_some(fold_case), passes, scratch };
    let pairs = arguments.at(1).each(scratch).zip(arguments.subject().each(scratch));
    pairs
        .map(|(original_key, item)| Keyed { key: keying.key(original_key, 0), original_key, item })
        .collect()
}

/// Stable, also when the fourth argument reverses it.
fn sorted<'a>(arguments: Arguments<'_, 'a>, scratch: &'a Scratch) -> Vec<Keyed<'a>> {
    let (mut all, reversed) =
        (keyed(arguments, str::to_ascii_lowercase, scratch), arguments.at(3).is_true());
    all.sort_by(|a, b| if reversed { b.key.cmp(&a.key) } else { a.key.cmp(&b.key) });
    all
}

functions! {
    /// Sorted.
    SORT: BY_KEYS, |arguments, scratch| scratch.list(sorted(arguments, scratch).iter().map(|keyed| keyed.item));

    /// The first of the least items.
    LEAST: BY_KEYS, |arguments, scratch| {
        let all = keyed(arguments, str::to_ascii_lowercase, scratch);
        all.iter().min_by_key(|keyed| &keyed.key).map_or(Value::Absent, |keyed| keyed.item)
    };

    /// The first of the greatest items.
    GREATEST: BY_KEYS, |arguments, scratch| {
        let all = keyed(arguments, str::to_ascii_lowercase, scratch);
        all.iter().rev().max_by_key(|keyed| &keyed.key).map_or(Value::Absent, |keyed| keyed.item)
    };

    /// The first item with each key, in their order.
    UNIQUE: BY_KEYS, |arguments, scratch| {
        let (all, mut seen) = (keyed(arguments, str::to_lowercase, scratch), BTreeSet::new());
        scratch.list(all.iter().filter(|keyed| seen.insert(&keyed.key)).map(|keyed| keyed.item))
    };

    /// Pairs of a key and its items, sorted by key.
    GROUP: BY_KEYS, |arguments, scratch| scratch.list(sorted(arguments, scratch).chunk_by(|a, b| a.key == b.key).map(|group| {
        scratch.list([group[0].original_key, scratch.list(group.iter().map(|keyed| keyed.item))])
    }));
}
