//! Making lists and dicts, and taking parts of them.

use std::fmt::Write;

use crate::runtime::functions::collection::{count, index};
use crate::runtime::functions::text::leading_chars;
use crate::runtime::functions::{Keeps, Proof, Returns, Signature, functions};
use crate::runtime::{List, Object, Scratch, Value};
use crate::types::Rule;
use crate::types::class::{ABSENT, ANY, INT, JSON, LIST, MAP, STRUCT, TEXT, TEXTUAL};

const SEQUENCE: u32 = TEXT | LIST | JSON;
const SUBSCRIPTED: &[u32] = &[SEQUENCE | MAP | STRUCT, INT | TEXTUAL];

/// A `range(..)`, which takes no memory however long it is.
#[derive(Clone, Copy)]
struct Progression {
    start: i128,
    step: i128,
    count: usize,
}

impl Progression {
    fn new(start: i128, stop: i128, step: i128) -> Self {
        let distance = (stop - start) * step.signum();
        let count = if distance > 0 { (distance - 1) / step.abs() + 1 } else { 0 };
        Self { start, step, count: count.min(isize::MAX as i128) as usize }
    }

    /// The positions of `[start:stop:step]` among `length` items.
    fn of_slice([start, stop, step]: [Option<i64>; 3], length: usize) -> Self {
        let (length, step) = (length as i128, step.unwrap_or(1).into());
        let (low, high) = if step < 0 { (-1, length - 1) } else { (0, length) };
        let place = |at: i64| (i128::from(at) + if at < 0 { length } else { 0 }).clamp(low, high);
        let (first, end) = if step < 0 { (high, low) } else { (low, high) };
        Self::new(start.map_or(first, place), stop.map_or(end, place), step)
    }

    fn at(self, index: usize) -> i128 {
        self.start + self.step * index as i128
    }

    fn positions(self) -> impl Iterator<Item = usize> {
        (0..self.count).map(move |index| self.at(index) as usize)
    }
}

impl List for Progression {
    fn count(&self) -> usize {
        self.count
    }

    fn item<'a>(&'a self, index: usize, _: &'a Scratch) -> Value<'a> {
        if index < self.count { Value::from_i128(self.at(index)) } else { Value::Absent }
    }
}

fn characters(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.char_indices().map(|(at, c)| &text[at..at + c.len_utf8()])
}

fn slice<'a>(value: Value<'a>, bounds: [Option<i64>; 3], scratch: &'a Scratch) -> Value<'a> {
    let Value::Text(_) = value.or_name() else {
        let Some(list) = value.list(scratch) else { return scratch.list([]) };
        return scratch.list(
            Progression::of_slice(bounds, list.count())
                .positions()
                .map(|at| list.item(at, scratch)),
        );
    };
    let text = value.text(scratch);
    let length = text.chars().count();
    let picks = Progression::of_slice(bounds, length);
    if picks.step == 1 {
        let start = leading_chars(text, picks.start as usize).len();
        return Value::Text(leading_chars(&text[start..], picks.count));
    }
    scratch.budget.scan(text.len() + 2 * picks.count);
    let stride = usize::try_from(picks.step.unsigned_abs()).unwrap_or(usize::MAX).max(1);
    let mut forwards =
        characters(text).skip(picks.start as usize).step_by(stride).take(picks.count);
    Value::Text(scratch.build(|out| match picks.step {
        _ if picks.count == 0 => Ok(()),
        0.. => forwards.try_for_each(|c| out.write_str(c)),
        _ => {
            let backwards = characters(text).rev().skip(length - 1 - picks.start as usize);
            backwards.step_by(stride).take(picks.count).try_for_each(|c| out.write_str(c))
        }
    }))
}

fn keys_or_items<'a>(value: Value<'a>, scratch: &'a Scratch) -> Value<'a> {
    match value {
        Value::Map(map) => scratch.once(map, |map, scratch| {
            scratch.list(map.entries(scratch).iter().map(|entry| Value::Text(entry.0)))
        }),
        _ => value.list(scratch).map_or(Value::List(&NOTHING), Value::List),
    }
}

const NOTHING: Progression = Progression { start: 0, step: 1, count: 0 };

/// A run of items, filled up to `size` if there is a filler.
fn filled_run<'a>(
    list: &'a dyn List,
    positions: std::ops::Range<usize>,
    size: usize,
    filler: Value<'a>,
    scratch: &'a Scratch,
) -> Value<'a> {
    let missing = if filler.is_absent() { 0 } else { size - positions.len() };
    scratch.list(
        positions.map(|at| list.item(at, scratch)).chain(std::iter::repeat_n(filler, missing)),
    )
}

fn batch<'a>(list: Value<'a>, size: usize, filler: Value<'a>, scratch: &'a Scratch) -> Value<'a> {
    let (list, size) = (list.list(scratch).unwrap_or(&NOTHING), size.max(1));
    let positions = |start: usize| start..list.count().min(start.saturating_add(size));
    let starts = (0..list.count()).step_by(size);
    scratch.list(starts.map(|start| filled_run(list, positions(start), size, filler, scratch)))
}

fn columns<'a>(
    list: Value<'a>,
    count: usize,
    filler: Value<'a>,
    scratch: &'a Scratch,
) -> Value<'a> {
    let (list, count) = (list.list(scratch).unwrap_or(&NOTHING), count.max(1));
    let (size, longer) = (list.count() / count, list.count() % count);
    let start = |column: usize| column * size + column.min(longer);
    scratch.list(
        (0..count).map(|at| filled_run(list, start(at)..start(at + 1), size + 1, filler, scratch)),
    )
}

/// The character at a position, from the end if it is negative.
fn character<'a>(text: &'a str, at: i64, scratch: &Scratch) -> Value<'a> {
    let distance = usize::try_from(if at < 0 { !at } else { at }).unwrap_or(usize::MAX);
    scratch.budget.scan(2 * distance.min(text.len()));
    let found = match at {
        ..0 => characters(text).nth_back(distance),
        0.. => characters(&text[leading_chars(text, distance).len()..]).next(),
    };
    found.map_or(Value::Absent, Value::Text)
}

functions! {
    /// `x[key]`. A negative position counts from the end.
    SUBSCRIPT: Signature::new(SUBSCRIPTED, Returns::Item { from_end: true })
        .passing_absence(),
    |pair, scratch| match (pair.at(0).or_name(), pair.at(1)) {
        (Value::Text(text), Value::Int(at)) => character(text, at, scratch),
        (list, Value::Int(at @ ..0)) => index(list, Value::Int(at + count(list) as i64), scratch),
        (of, key) => index(of, key, scratch),
    };

    /// `x[start:stop:step]`, by items or characters. A step of 0 gives nothing.
    SLICE_BY: Signature::new(&[SEQUENCE, INT], Returns::OfSubject(Rule::Sliced)).passing_absence(),
    |arguments, scratch| {
        slice(arguments.subject(), [1, 2, 3].map(|at| arguments.at(at).int()), scratch)
    };

    /// Backwards.
    REVERSE: Signature::new(&[SEQUENCE], Returns::OfSubject(Rule::Sliced)).passing_absence(),
    |arguments, scratch| slice(arguments.subject(), [None, None, Some(-1)], scratch);

    /// `range(stop)`, `range(start, stop, step)`. A step of 0 gives nothing.
    RANGE: Signature::supplied(&[INT]), |arguments, scratch| {
        let [first, second, step] = [0, 1, 2].map(|at| arguments.at(at).int().map(i128::from));
        let (start, stop) = if second.is_some() { (first, second) } else { (None, first) };
        let range = Progression::new(start.unwrap_or(0), stop.unwrap_or(0), step.unwrap_or(1));
        Value::List(scratch.keep(range))
    };

    /// What a loop runs over: a list's items, a map's keys, or nothing.
    ITERATE: Signature::supplied(&[ANY]).keeping(Keeps::List).proving(Proof::Truth),
    |arguments, scratch| match arguments.subject() {
        list @ Value::List(_) => list,
        other => keys_or_items(other, scratch),
    };

    /// As [`ITERATE`], and the characters of text.
    TO_LIST: Signature::supplied(&[ANY]),
    |arguments, scratch| match arguments.subject().or_name() {
        text @ Value::Text(_) => scratch.list(characters(text.text(scratch)).map(Value::Text)),
        other => keys_or_items(other, scratch),
    };

    /// A map's pairs of key and value.
    ENTRIES: Signature::supplied(&[MAP | JSON | ABSENT]), |arguments, scratch| {
        let Value::Map(map) = arguments.subject() else { return Value::List(&NOTHING) };
        scratch.once(map, |map, scratch| {
            let pair = |&(key, value)| scratch.list([Value::Text(key), value]);
            scratch.list(map.entries(scratch).iter().map(pair))
        })
    };

    /// A map of keys and values that alternate. The keys are distinct texts, in order.
    DICT: Signature::supplied(&[ANY]), |arguments, scratch| {
        let entry = |&[key, value]: &[Value<'a>; 2]| (key.as_text().unwrap_or(""), value);
        let entries = scratch.collect(arguments.0.as_chunks().0.iter().map(entry));
        Value::Map(scratch.keep(Object { entries, by_key: &[] }))
    };

    /// Lists one after another.
    CHAIN: Signature::supplied(&[LIST]),
    |lists, scratch| scratch.list(lists.0.iter().flat_map(|list| list.each(scratch)));

    /// Tuples of the lists' items, up to the end of the shortest.
    ZIP: Signature::supplied(&[LIST]), |lists, scratch| {
        let shortest = lists.0.iter().map(|&list| count(list)).min().unwrap_or(0);
        let row = |at| lists.0.iter().map(move |&list| index(list, Value::from_count(at), scratch));
        scratch.list((0..shortest).map(|at| scratch.list(row(at))))
    };

    /// Lists of a size (at least 1), the last perhaps filled up.
    BATCH: Signature::supplied(&[LIST, INT, ANY]), |arguments, scratch| {
        batch(arguments.subject(), arguments.at(1).size().unwrap_or(1), arguments.at(2), scratch)
    };

    /// A number of lists (at least 1) of nearly equal size, the shorter perhaps filled up.
    COLUMNS: Signature::supplied(&[LIST, INT, ANY]), |arguments, scratch| {
        columns(arguments.subject(), arguments.at(1).size().unwrap_or(1), arguments.at(2), scratch)
    };
}
