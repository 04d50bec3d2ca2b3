//! Values as JSON text.

use std::fmt::{self, Write};

use super::builder::{LOWER_HEX, TextBuilder};
use super::float::write_json_float;
use super::scratch::Scratch;
use super::value::{JsonScalar, List, Record, Value};

/// The whitespace of JSON text.
#[derive(Clone, Copy)]
pub(crate) enum JsonStyle {
    /// `{"a":1,"b":2}`.
    Compact,
    /// `{"a": 1, "b": 2}`.
    #[cfg_attr(not(feature = "jinja"), expect(dead_code))]
    Spaced,
    /// One item a line, indented by this many spaces a level.
    Indented(usize),
}

#[derive(Clone, Copy)]
enum Container<'a> {
    List(&'a dyn List),
    Entries(&'a [(&'a str, Value<'a>)]),
    Record(&'a dyn Record),
}

impl<'a> Container<'a> {
    fn child(self, at: usize, scratch: &'a Scratch) -> Option<(Option<&'a str>, Value<'a>)> {
        match self {
            Self::List(list) => (at < list.count()).then(|| (None, list.item(at, scratch))),
            Self::Entries(entries) => entries.get(at).map(|&(key, value)| (Some(key), value)),
            Self::Record(record) => {
                record.names().get(at).map(|&name| (Some(name), record.field(at, scratch)))
            }
        }
    }

    fn brackets(self) -> (&'static str, &'static str) {
        if matches!(self, Self::List(_)) { ("[", "]") } else { ("{", "}") }
    }
}

pub(crate) fn to_json<'a>(value: Value<'a>, style: JsonStyle, scratch: &'a Scratch) -> &'a str {
    scratch.budget.charge(1);
    scratch.build(|out| write_json(out, value, style, scratch))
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
        JsonStyle::Compact | JsonStyle::Spaced => Ok(()),
    };
    let mut open = Vec::from_iter(begin(out, root, scratch)?.map(|container| (container, 0)));
    while let Some((container, at)) = open.pop() {
        scratch.budget.charge(1);
        let Some((key, child)) = container.child(at, scratch) else {
            if at > 0 {
                new_line(out, open.len())?;
            }
            out.write_str(container.brackets().1)?;
            continue;
        };
        open.push((container, at + 1));
        if at > 0 {
            out.write_str(if matches!(style, JsonStyle::Spaced) { ", " } else { "," })?;
        }
        new_line(out, open.len())?;
        if let Some(key) = key {
            write_string(out, key)?;
            out.write_str(if matches!(style, JsonStyle::Compact) { ":" } else { ": " })?;
        }
        open.extend(begin(out, child, scratch)?.map(|container| (container, 0)));
    }
    Ok(())
}

/// Writes a scalar whole, or opens a container and returns it.
fn begin<'a>(
    out: &mut TextBuilder<'a>,
    value: Value<'a>,
    scratch: &'a Scratch,
) -> Result<Option<Container<'a>>, fmt::Error> {
    let container = match value {
        Value::List(list) => Container::List(list),
        Value::Set(set) => Container::List(set.ordered(scratch)),
        Value::Map(map) => Container::Entries(map.entries(scratch)),
        Value::Record(record) => Container::Record(record),
        _ => return write_scalar(out, value).map(|()| None),
    };
    out.write_str(container.brackets().0).map(|()| Some(container))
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
