//! Values as JSON text.

use std::fmt::{self, Write};

use super::builder::{LOWER_HEX, TextBuilder};
use super::float::write_json_float;
use super::scratch::Scratch;
use super::value::{JsonScalar, List, Record, Value, Variant};
use crate::types::shape::{Form, Tagging};

/// The whitespace of JSON text.
#[derive(Clone, Copy)]
pub(crate) enum JsonStyle {
    /// `{"a":1,"b":2}`.
    Compact,
    /// Compact, with the entries of each map sorted, so that equal values have equal text.
    Sorted,
    /// `{"a": 1, "b": 2}`.
    Spaced,
    /// One item a line, indented by this many spaces a level.
    Indented(usize),
}

#[derive(Clone, Copy)]
enum Container<'a> {
    List(&'a dyn List),
    Entries(&'a [(&'a str, Value<'a>)]),
    Record(&'a dyn Record),
    /// A variant that is not untagged.
    Variant(&'a dyn Variant),
}

/// What a container has at one position.
enum Child<'a> {
    /// An item, or an entry with its key.
    Value(Option<&'a str>, Value<'a>),
    /// An object whose entries count as the container's own.
    Merged(Container<'a>),
    Omitted,
}

impl<'a> Container<'a> {
    fn of(value: Value<'a>, scratch: &'a Scratch) -> Option<Self> {
        match value {
            Value::List(list) => Some(Self::List(list)),
            Value::Set(set) => Some(Self::List(set.ordered(scratch))),
            Value::Map(map) => Some(Self::Entries(map.entries(scratch))),
            Value::Record(record) => Some(Self::Record(record)),
            Value::Variant(variant) => Some(Self::Variant(variant)),
            _ => None,
        }
    }

    fn child(self, at: usize, scratch: &'a Scratch) -> Option<Child<'a>> {
        match self {
            Self::List(list) => {
                (at < list.count()).then(|| Child::Value(None, list.item(at, scratch)))
            }
            Self::Entries(entries) => {
                entries.get(at).map(|&(key, value)| Child::Value(Some(key), value))
            }
            Self::Record(record) => {
                let (name, placement) = (*record.names().get(at)?, record.placement(at));
                Some(match (placement.is_in_json, placement.is_flattened) {
                    (false, _) => Child::Omitted,
                    (true, false) => Child::Value(Some(name), record.field(at, scratch)),
                    (true, true) => {
                        merged(name, record.field(at, scratch), placement.is_unit_enum, scratch)
                    }
                })
            }
            Self::Variant(variant) => variant_child(variant, at, scratch),
        }
    }

    fn brackets(self) -> (&'static str, &'static str) {
        if matches!(self, Self::List(_)) { ("[", "]") } else { ("{", "}") }
    }
}

fn variant_child<'a>(
    variant: &'a dyn Variant,
    at: usize,
    scratch: &'a Scratch,
) -> Option<Child<'a>> {
    let has_data = variant.form() != Form::Unit;
    Some(match (variant.tagging(), at) {
        (Tagging::External, 0) => Child::Value(Some(variant.name()), variant.content(scratch)),
        (tagging, 0) => Child::Value(tagging.key(), Value::Text(variant.name())),
        (Tagging::Adjacent { content, .. }, 1) if has_data => {
            Child::Value(Some(content), variant.content(scratch))
        }
        (Tagging::Internal { .. }, 1) => {
            merged("value", variant.content(scratch), holds_unit_enum(variant), scratch)
        }
        _ => return None,
    })
}

fn holds_unit_enum(variant: &dyn Variant) -> bool {
    variant.form() == Form::Unnamed && variant.data().placement(0).is_unit_enum
}

/// What is inside all the untagged variants around a value, and the innermost of those.
fn inside_untagged<'a>(
    mut value: Value<'a>,
    scratch: &'a Scratch,
) -> (Value<'a>, Option<&'a dyn Variant>) {
    let mut innermost = None;
    while let Value::Variant(variant) = value
        && (variant.is_untagged() || variant.tagging() == Tagging::Untagged)
    {
        scratch.budget.charge(1);
        (value, innermost) = (variant.content(scratch), Some(variant));
    }
    (value, innermost)
}

/// A value as serde merges it into the object around it. serde refuses a value that is no object;
/// a render cannot fail, so such a value is kept under `key`.
fn merged<'a>(
    key: &'a str,
    value: Value<'a>,
    is_unit_enum: bool,
    scratch: &'a Scratch,
) -> Child<'a> {
    let (value, untagged) = inside_untagged(value, scratch);
    match (value, Container::of(value, scratch)) {
        _ if value.is_absent() => Child::Omitted,
        (Value::Text(name), _) if untagged.map_or(is_unit_enum, holds_unit_enum) => {
            Child::Value(Some(name), Value::Absent)
        }
        (_, None | Some(Container::List(_))) => Child::Value(Some(key), value),
        (_, Some(object)) => Child::Merged(object),
    }
}

pub(crate) fn to_json<'a>(value: Value<'a>, style: JsonStyle, scratch: &'a Scratch) -> &'a str {
    scratch.budget.charge(1);
    scratch.build(|out| write_json(out, value, style, scratch))
}

/// A container that is being written.
struct Open<'a> {
    container: Container<'a>,
    /// The position of its next child.
    next: usize,
    /// How many brackets are open, its own included.
    depth: usize,
    /// Whether it writes inside the brackets of the one before it, and has none of its own.
    is_merged: bool,
}

/// Keeps its own stack, because recursive data can be deeper than the thread's.
fn write_json<'a>(
    out: &mut TextBuilder<'a>,
    root: Value<'a>,
    style: JsonStyle,
    scratch: &'a Scratch,
) -> fmt::Result {
    let new_line = |out: &mut TextBuilder<'a>, depth: usize| match style {
        JsonStyle::Indented(width) => {
            out.write_str("\n").and_then(|()| out.repeat(" ", width.saturating_mul(depth)))
        }
        JsonStyle::Compact | JsonStyle::Sorted | JsonStyle::Spaced => Ok(()),
    };
    let is_compact = matches!(style, JsonStyle::Compact | JsonStyle::Sorted);
    let mut stack = Vec::from_iter(begin(out, root, 1, style, scratch)?);
    // Whether the last thing written is an opening bracket.
    let mut is_first = true;
    while let Some(open) = stack.last_mut() {
        let (child, depth) = (open.container.child(open.next, scratch), open.depth);
        open.next += 1;
        if !scratch.budget.charge(1) {
            return Err(fmt::Error);
        }
        match child {
            Some(Child::Omitted) => {}
            Some(Child::Merged(container)) => {
                stack.push(Open { container, next: 0, depth, is_merged: true });
            }
            Some(Child::Value(key, value)) => {
                if !is_first {
                    out.write_str(if matches!(style, JsonStyle::Spaced) { ", " } else { "," })?;
                }
                new_line(out, depth)?;
                if let Some(key) = key {
                    write_string(out, key)?;
                    out.write_str(if is_compact { ":" } else { ": " })?;
                }
                let opened = begin(out, value, depth + 1, style, scratch)?;
                is_first = opened.is_some();
                stack.extend(opened);
            }
            None => {
                if !open.is_merged {
                    if !std::mem::take(&mut is_first) {
                        new_line(out, depth - 1)?;
                    }
                    out.write_str(open.container.brackets().1)?;
                }
                stack.pop();
            }
        }
    }
    Ok(())
}

/// Writes a scalar whole, or opens a container and returns it.
fn begin<'a>(
    out: &mut TextBuilder<'a>,
    value: Value<'a>,
    depth: usize,
    style: JsonStyle,
    scratch: &'a Scratch,
) -> Result<Option<Open<'a>>, fmt::Error> {
    let value = match inside_untagged(value, scratch).0 {
        Value::Variant(unit) if unit.form() == Form::Unit && unit.tagging().key().is_none() => {
            Value::Text(unit.name())
        }
        value => value,
    };
    let Some(mut container) = Container::of(value, scratch) else {
        return write_scalar(out, value).map(|()| None);
    };
    if let (JsonStyle::Sorted, Container::Entries(entries)) = (style, container)
        && !entries.is_sorted_by_key(|entry| entry.0)
        && scratch.budget.sort(entries.len())
    {
        let sorted = scratch.collect(entries.iter().copied());
        sorted.sort_by_key(|entry| entry.0);
        container = Container::Entries(sorted);
    }
    out.write_str(container.brackets().0)?;
    Ok(Some(Open { container, next: 0, depth, is_merged: false }))
}

fn write_scalar(out: &mut TextBuilder<'_>, value: Value<'_>) -> fmt::Result {
    match value {
        Value::Bool(flag) | Value::Json(JsonScalar::Bool(flag)) => {
            out.write_str(if flag { "true" } else { "false" })
        }
        Value::Int(int) => out.write_str(itoa::Buffer::new().format(int)),
        Value::Float(float) | Value::Json(JsonScalar::Float(float)) if float.is_finite() => {
            write_json_float(out, float, out.budget)
        }
        // The check keeps untrusted text out of JSON, except within an outer fence.
        Value::Text(text) | Value::Untrusted(text) => write_string(out, text),
        _ => match value.magnitude() {
            Some((negative, magnitude)) => {
                out.budget.charge(1);
                out.write_str(if negative { "-" } else { "" })?;
                out.write_str(itoa::Buffer::new().format(magnitude))
            }
            None => out.write_str("null"),
        },
    }
}

/// Escapes only what JSON requires, so that a model reads the text as it is.
fn write_string(out: &mut TextBuilder<'_>, text: &str) -> fmt::Result {
    out.write_char('"')?;
    let is_special = |byte| matches!(byte, ..b' ' | b'"' | b'\\');
    out.escaped(text, is_special, |out, c| match c {
        '\n' => out.write_str("\\n"),
        '\r' => out.write_str("\\r"),
        '\t' => out.write_str("\\t"),
        '\x08' => out.write_str("\\b"),
        '\x0c' => out.write_str("\\f"),
        '"' => out.write_str("\\\""),
        '\\' => out.write_str("\\\\"),
        _ => out.hex("\\u", c.into(), 4, LOWER_HEX),
    })?;
    out.write_char('"')
}
