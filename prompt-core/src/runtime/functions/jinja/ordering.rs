//! Filters that order items by keys. Each takes the list, its keys, and whether case matters.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Range;

use crate::runtime::functions::case::write_lower;
use crate::runtime::functions::collection::{count, index};
use crate::runtime::functions::{Arguments, Signature, functions};
use crate::runtime::{Buffer, JsonStyle, Scratch, TextBuilder, Value, compare_numbers, to_json};
use crate::types::class::{BOOL, LIST};

const BY_KEYS: Signature = Signature::supplied(&[LIST, LIST, BOOL]);

/// Lists nested deeper than this in a key are compared as JSON text.
const MAX_DEPTH: usize = 4;

/// A part of a key. A key that is a list is its parts in a row, so it needs no memory of its own.
///
/// Parts have a total order, which values lack (NaN, unlike JSON), and compare without a budget.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part<'a> {
    /// First, so that a list comes before the longer ones that it starts.
    ListEnd,
    Absent,
    Bool(bool),
    Number(Numeric<'a>),
    NotANumber,
    Text(&'a str),
    ListStart,
    Json(&'a str),
}

#[derive(Clone, Copy)]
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

/// The key of one item.
struct Key<'a> {
    first: Part<'a>,
    /// Where the other parts are in [`Keying::parts`].
    rest: Range<usize>,
    position: usize,
}

type FoldCase = fn(&mut TextBuilder<'_>, &str) -> fmt::Result;

fn write_ascii_lower(out: &mut TextBuilder<'_>, text: &str) -> fmt::Result {
    out.write_mut(text).map(str::make_ascii_lowercase)
}

/// Makes and compares the keys of one call.
struct Keying<'a> {
    fold_case: Option<FoldCase>,
    /// How often each key may be compared.
    passes: usize,
    parts: Buffer<'a, Part<'a>>,
    scratch: &'a Scratch,
}

impl<'a> Keying<'a> {
    fn new(
        arguments: Arguments<'_, 'a>,
        fold_case: FoldCase,
        passes: usize,
        scratch: &'a Scratch,
    ) -> Self {
        let fold_case = (!arguments.at(2).is_true()).then_some(fold_case);
        Self { fold_case, passes, parts: Buffer::new(&scratch.budget), scratch }
    }

    fn key(&mut self, position: usize, value: Value<'a>) -> Key<'a> {
        let (start, first) = (self.parts.len(), self.first_part(value, 0));
        self.add_rest(&first, value, 0);
        Key { first, rest: start..self.parts.len(), position }
    }

    fn first_part(&self, value: Value<'a>, depth: usize) -> Part<'a> {
        let scratch = self.scratch;
        scratch.budget.charge(self.passes);
        let read =
            |text: &'a str| if scratch.budget.read(text.len() * self.passes) { text } else { "" };
        match (value.plain(), self.fold_case) {
            (Value::Absent, _) => Part::Absent,
            (Value::Bool(flag), _) => Part::Bool(flag),
            (Value::Float(float), _) if float.is_nan() => Part::NotANumber,
            (Value::Text(text), Some(fold)) => {
                Part::Text(scratch.build(|out| fold(out, read(text))))
            }
            (Value::Text(text), None) => Part::Text(read(text)),
            (Value::List(_) | Value::Set(_), _) if depth < MAX_DEPTH => Part::ListStart,
            (number, _) if number.number().is_some() => Part::Number(Numeric(number)),
            _ => Part::Json(read(to_json(value, JsonStyle::Sorted, scratch))),
        }
    }

    fn add_rest(&mut self, first: &Part<'a>, value: Value<'a>, depth: usize) {
        if matches!(first, Part::ListStart) {
            for item in value.each(self.scratch) {
                let part = self.first_part(item, depth + 1);
                self.parts.push(part);
                self.add_rest(&part, item, depth + 1);
            }
            self.parts.push(Part::ListEnd);
        }
    }

    fn compare(&self, a: &Key<'a>, b: &Key<'a>) -> Ordering {
        let rest = |key: &Key<'a>| &self.parts[key.rest.clone()];
        a.first.cmp(&b.first).then_with(|| rest(a).cmp(rest(b)))
    }
}

/// The keys in order. Equal ones keep theirs, also when the fourth argument reverses it.
fn sorted<'a>(
    arguments: Arguments<'_, 'a>,
    fold_case: FoldCase,
    scratch: &'a Scratch,
) -> (Keying<'a>, Buffer<'a, Key<'a>>) {
    let passes = count(arguments.subject()).max(2).ilog2() as usize;
    let mut keying = Keying::new(arguments, fold_case, passes, scratch);
    let keys = arguments.at(1).each(scratch).enumerate().map(|(at, value)| keying.key(at, value));
    let mut keys = Buffer::collect(keys, &scratch.budget);
    if !scratch.budget.charge(1) {
        return (keying, Buffer::new(&scratch.budget));
    }
    let is_reversed = arguments.at(3).is_true();
    keys.sort_unstable_by(|a, b| {
        let order = if is_reversed { keying.compare(b, a) } else { keying.compare(a, b) };
        order.then(a.position.cmp(&b.position))
    });
    (keying, keys)
}

fn item_of<'a>(list: Value<'a>, key: &Key<'a>, scratch: &'a Scratch) -> Value<'a> {
    index(list, Value::from_count(key.position), scratch)
}

/// The first item whose key is not `beaten` by another.
fn extreme<'a>(arguments: Arguments<'_, 'a>, beaten: Ordering, scratch: &'a Scratch) -> Value<'a> {
    let (mut keying, mut best) = (Keying::new(arguments, write_ascii_lower, 1, scratch), None);
    for (at, value) in arguments.at(1).each(scratch).enumerate() {
        let key = keying.key(at, value);
        if best.as_ref().is_none_or(|best| keying.compare(best, &key) == beaten) {
            best = Some(key);
        }
    }
    best.map_or(Value::Absent, |key| item_of(arguments.subject(), &key, scratch))
}

fn unique<'a>(arguments: Arguments<'_, 'a>, scratch: &'a Scratch) -> Value<'a> {
    let (keying, keys) = sorted(arguments, write_lower, scratch);
    let groups = keys.chunk_by(|a, b| keying.compare(a, b).is_eq());
    let mut firsts = Buffer::collect(groups.map(|group| &group[0]), &scratch.budget);
    firsts.sort_unstable_by_key(|key| key.position);
    scratch.list(firsts.iter().map(|key| item_of(arguments.subject(), key, scratch)))
}

fn group<'a>(arguments: Arguments<'_, 'a>, scratch: &'a Scratch) -> Value<'a> {
    let (keying, keys) = sorted(arguments, write_ascii_lower, scratch);
    scratch.list(keys.chunk_by(|a, b| keying.compare(a, b).is_eq()).map(|group| {
        let items = group.iter().map(|key| item_of(arguments.subject(), key, scratch));
        scratch.list([item_of(arguments.at(1), &group[0], scratch), scratch.list(items)])
    }))
}

functions! {
    /// Sorted.
    SORT: BY_KEYS, |arguments, scratch| {
        let (_, keys) = sorted(arguments, write_ascii_lower, scratch);
        scratch.list(keys.iter().map(|key| item_of(arguments.subject(), key, scratch)))
    };

    /// The first of the least items.
    LEAST: BY_KEYS, |arguments, scratch| extreme(arguments, Ordering::Greater, scratch);

    /// The first of the greatest items.
    GREATEST: BY_KEYS, |arguments, scratch| extreme(arguments, Ordering::Less, scratch);

    /// The first item with each key, in their order.
    UNIQUE: BY_KEYS, |arguments, scratch| unique(arguments, scratch);

    /// Pairs of a key and its items, sorted by key.
    GROUP: BY_KEYS, |arguments, scratch| group(arguments, scratch);
}
