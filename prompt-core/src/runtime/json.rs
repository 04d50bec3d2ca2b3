//! Values as JSON text.

use std::fmt::{self, Write};

use super::scratch::{Scratch, TextBuilder};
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

fn write_scalar(out: &mut impl Write, value: Value<'_>) -> fmt::Result {
    match value {
        Value::Bool(flag) | Value::Json(JsonScalar::Bool(flag)) => write!(out, "{flag}"),
        Value::Float(float) | Value::Json(JsonScalar::Float(float)) if float.is_finite() => {
            write_float(out, float)
        }
        // The check keeps untrusted text out of JSON, except within an outer fence.
        Value::Text(text) | Value::Untrusted(text) => write_string(out, text),
        _ => match value.magnitude() {
            Some((negative, magnitude)) => {
                write!(out, "{}{magnitude}", if negative { "-" } else { "" })
            }
            None => out.write_str("null"),
        },
    }
}

/// As serde_json and minijinja write it: `2.0`, `0.00001`, `1e+16`, `1.5e-7`.
fn write_float(out: &mut impl Write, float: f64) -> fmt::Result {
    match float.abs() {
        1e16.. => out.write_str(&format!("{float:e}").replace('e', "e+")),
        _ if float.fract() == 0.0 => write!(out, "{float}.0"),
        1e-5.. => write!(out, "{float}"),
        _ => write!(out, "{float:e}"),
    }
}

/// Escapes only what JSON requires, so that a model reads the text as it is.
fn write_string(out: &mut impl Write, text: &str) -> fmt::Result {
    out.write_str("\"")?;
    let mut written = 0;
    for (at, byte) in text.bytes().enumerate() {
        if byte >= b' ' && byte != b'"' && byte != b'\\' {
            continue;
        }
        out.write_str(&text[written..at])?;
        written = at + 1;
        match byte {
            b'\n' => out.write_str("\\n"),
            b'\r' => out.write_str("\\r"),
            b'\t' => out.write_str("\\t"),
            0x08 => out.write_str("\\b"),
            0x0C => out.write_str("\\f"),
            b'"' | b'\\' => write!(out, "\\{}", byte as char),
            _ => write!(out, "\\u{byte:04x}"),
        }?;
    }
    out.write_str(&text[written..])?;
    out.write_str("\"")
}
