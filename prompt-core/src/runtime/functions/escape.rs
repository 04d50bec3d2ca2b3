//! Quoting text for where it is put.

use std::fmt::{self, Write};

use super::{Keeps, Signature, functions};
use crate::runtime::{Scratch, TextBuilder, Value};
use crate::types::class::{SCALAR, TEXTUAL};

pub(super) const ESCAPING: Signature = Signature::text(&[SCALAR]).passing_absence();

/// Writes each character of the value through `escape`.
pub(super) fn escaped<'a>(
    value: Value<'a>,
    scratch: &'a Scratch,
    escape: impl Fn(&mut TextBuilder<'a>, char) -> fmt::Result,
) -> Value<'a> {
    let text = value.text(scratch);
    Value::Text(scratch.build(|out| text.chars().try_for_each(|c| escape(out, c))))
}

pub(super) fn percent_encode(out: &mut impl Write, c: char) -> fmt::Result {
    c.encode_utf8(&mut [0; 4]).bytes().try_for_each(|byte| write!(out, "%{byte:02X}"))
}

/// Go's `unicode.IsPrint`. The standard library has the same table behind `escape_debug`, which
/// spares combining marks only after the first character.
pub(super) fn is_printable(c: char) -> bool {
    if c.is_ascii() {
        return !c.is_ascii_control();
    }
    let mut buffer = [b'a'; 5];
    let length = c.encode_utf8(&mut buffer[1..]).len();
    str::from_utf8(&buffer[..=length]).is_ok_and(|pair| pair.escape_debug().nth(1) == Some(c))
}

functions! {
    /// Go's `html`.
    HTML: ESCAPING, |arguments, scratch| escaped(arguments.subject(), scratch, |out, c| match c {
        '<' => out.write_str("&lt;"),
        '>' => out.write_str("&gt;"),
        '&' => out.write_str("&amp;"),
        '"' | '\'' => write!(out, "&#{};", c as u32),
        '\0' => out.write_char(char::REPLACEMENT_CHARACTER),
        _ => out.write_char(c),
    });

    /// With XML's five entities, for the text of an element or an attribute.
    XML: ESCAPING, |arguments, scratch| escaped(arguments.subject(), scratch, |out, c| match c {
        '<' => out.write_str("&lt;"),
        '>' => out.write_str("&gt;"),
        '&' => out.write_str("&amp;"),
        '"' => out.write_str("&quot;"),
        '\'' => out.write_str("&apos;"),
        _ => out.write_char(c),
    });

    /// Go's `js`.
    JS: ESCAPING, |arguments, scratch| escaped(arguments.subject(), scratch, |out, c| match c {
        '\\' | '\'' | '"' => write!(out, "\\{c}"),
        _ if "<>&=".contains(c) || (c != '\x7f' && !is_printable(c)) => {
            write!(out, "\\u{:04X}", c as u32)
        }
        _ => out.write_char(c),
    });

    /// Go's `urlquery`.
    URL_QUERY: ESCAPING, |arguments, scratch| escaped(arguments.subject(), scratch, |out, c| match c {
        ' ' => out.write_char('+'),
        _ if c.is_ascii_alphanumeric() || "-_.~".contains(c) => out.write_char(c),
        _ => percent_encode(out, c),
    });

    /// A Markdown code block, with more backticks than any run inside, and perhaps a language.
    FENCE: Signature::text(&[TEXTUAL]).keeping(Keeps::Subject).passing_absence(), |pair, scratch| {
        let text = pair.at(0).text(scratch);
        let ticks = text.split(|c| c != '`').map(|run| run.len() + 1).fold(3, usize::max);
        // A backtick or a line break in the language would end the block's first line early.
        let language = pair.at(1).text(scratch).split(['`', '\n', '\r']).next().unwrap_or("");
        let last_newline = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
        Value::Text(scratch.build(|out| {
            out.repeat("`", ticks)?;
            write!(out, "{language}\n{text}{last_newline}")?;
            out.repeat("`", ticks)
        }))
    };
}
