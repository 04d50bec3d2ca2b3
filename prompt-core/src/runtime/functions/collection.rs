//! Measuring, indexing and slicing.

use std::fmt::Write;

use super::{Keeps, Proof, Returns, Signature, functions};
use crate::runtime::{JsonStyle, Scratch, Style, Value, to_json, write_value};
use crate::types::Rule;
use crate::types::class::{ABSENT, ANY, FENCED, INT, JSON, LIST, MAP, STRUCT, TEXT, TEXTUAL};

pub(super) const MEASURE: Signature =
    Signature::new(&[TEXTUAL | LIST | MAP | FENCED], Returns::Always(Rule::Int))
        .passing_absence()
        .keeping(Keeps::Nothing)
        .proving(Proof::Truth);

pub(super) const JOINING: Signature = Signature::text(&[LIST | JSON, TEXTUAL])
    .relating(Rule::Joinable)
    .keeping(Keeps::Items)
    .passing_absence();

pub(super) const SERIALIZING: Signature = Signature::text(&[ANY & !ABSENT])
    .relating(Rule::Serialize)
    .keeping(Keeps::Structure)
    .passing_absence();

/// The number of items or entries. JSON scalars have none.
#[inline]
pub(super) fn count(value: Value<'_>) -> usize {
    match value {
        Value::List(list) => list.count(),
        Value::Set(set) => set.count(),
        Value::Map(map) => map.count(),
        _ => 0,
    }
}

/// The item at a position from the start, or the value of a key.
#[inline]
pub(super) fn index<'a>(of: Value<'a>, key: Value<'a>, scratch: &'a Scratch) -> Value<'a> {
    match (of, key.or_name().whole()) {
        (Value::Map(map), Value::Text(key)) => Value::lookup(map, key, scratch),
        (_, Value::Int(at)) => match (of.list(scratch), usize::try_from(at)) {
            (Some(list), Ok(at)) => list.item(at, scratch),
            _ => Value::Absent,
        },
        _ => Value::Absent,
    }
}

pub(super) fn join<'a>(
    list: Value<'a>,
    separator: &str,
    style: Style,
    scratch: &'a Scratch,
) -> Value<'a> {
    Value::Text(scratch.build(|out| {
        list.each(scratch).enumerate().try_for_each(|(at, item)| {
            out.write_str(if at == 0 { "" } else { separator })?;
            write_value(out, item, style, scratch)
        })
    }))
}

functions! {
    /// The number of items, or of bytes in text.
    BYTE_LENGTH: MEASURE, |arguments, _| Value::from_count(match arguments.subject().or_name() {
        Value::Text(text) | Value::Untrusted(text) => text.len(),
        other => count(other),
    });

    /// An item by position, or a value by key.
    INDEX: Signature::new(&[LIST | MAP | STRUCT | JSON, INT | TEXTUAL], Returns::Item { from_end: false })
        .passing_absence(),
    |pair, scratch| index(pair.at(0), pair.at(1), scratch);

    /// The first item.
    FIRST: Signature::new(&[LIST | JSON], Returns::ItemAt(0)).passing_absence(),
    |arguments, scratch| index(arguments.subject(), Value::Int(0), scratch);

    /// The last item.
    LAST: Signature::new(&[LIST | JSON], Returns::ItemAt(-1)).passing_absence(),
    |arguments, scratch| {
        let list = arguments.subject();
        index(list, Value::Int(count(list) as i64 - 1), scratch)
    };

    /// The items or bytes from one position up to another. Positions are clamped, and one inside a
    /// character moves back to its start.
    SLICE: Signature::new(&[TEXT | LIST | JSON, INT], Returns::OfSubject(Rule::Sliced))
        .passing_absence(),
    |arguments, scratch| {
        let end = arguments.at(2).size().unwrap_or(usize::MAX);
        let start = arguments.at(1).size().unwrap_or(0).min(end);
        match (arguments.subject().or_name(), arguments.subject().list(scratch)) {
            (Value::Text(text), _) => {
                Value::Text(&text[text.floor_char_boundary(start)..text.floor_char_boundary(end)])
            }
            (_, Some(list)) => {
                scratch.list((start..end.min(list.count())).map(|at| list.item(at, scratch)))
            }
            _ => scratch.list([]),
        }
    };

    /// The items as one text, with a separator.
    JOIN: JOINING, |pair, scratch| join(pair.at(0), pair.at(1).text(scratch), Style::Go, scratch);

    /// The subject as JSON on one line.
    TO_JSON: SERIALIZING,
    |arguments, scratch| Value::Text(to_json(arguments.subject(), JsonStyle::Compact, scratch));

    /// The subject as JSON, indented by two spaces.
    TO_PRETTY_JSON: SERIALIZING,
    |arguments, scratch| Value::Text(to_json(arguments.subject(), JsonStyle::Indented(2), scratch));
}
