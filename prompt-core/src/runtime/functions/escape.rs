//! Quoting text for where it is put.

use std::fmt::{self, Write};

use super::{Keeps, Signature, functions};
use crate::runtime::{Budget, Scratch, TextBuilder, UPPER_HEX, Value};
use crate::types::class::{SCALAR, TEXTUAL};

pub(super) const ESCAPING: Signature = Signature::text(&[SCALAR]).passing_absence();

/// What a search of the table of printable characters costs. It is linear.
const STEPS_PER_PRINTABLE: usize = 7;

/// The value's text through [`TextBuilder::escaped`].
#[inline]
pub(super) fn escaped<'a>(
    value: Value<'a>,
    scratch: &'a Scratch,
    is_special: impl Fn(u8) -> bool,
    escape: impl Fn(&mut TextBuilder<'a>, char) -> fmt::Result,
) -> Value<'a> {
    let text = value.text(scratch);
    Value::Text(scratch.build(|out| out.escaped(text, is_special, escape)))
}

/// Whether HTML and XML give the byte a meaning.
#[inline]
pub(super) fn is_markup(byte: u8) -> bool {
    matches!(byte, b'<' | b'>' | b'&' | b'"' | b'\'')
}

/// XML's entity for a character of markup.
pub(super) fn entity(c: char) -> &'static str {
    match c {
        '<' => "&lt;",
        '>' => "&gt;",
        '&' => "&amp;",
        '"' => "&quot;",
        _ => "&apos;",
    }
}

pub(super) fn percent_encode(out: &mut TextBuilder<'_>, c: char) -> fmt::Result {
    c.encode_utf8(&mut [0; 4]).bytes().try_for_each(|byte| out.hex("%", byte.into(), 2, UPPER_HEX))
}

/// Go's `unicode.IsPrint`. The standard library has the same table behind `escape_debug`, which
/// spares combining marks only after the first character.
pub(super) fn is_printable(c: char, budget: &Budget) -> bool {
    if c.is_ascii() {
        return !c.is_ascii_control();
    }
    // Accented Latin letters, and the bulk of Chinese, Japanese and Korean, need no search.
    if matches!(c, 'À'..='ɏ' | '一'..='鿿' | '가'..='힣') {
        return true;
    }
    budget.charge(STEPS_PER_PRINTABLE);
    let mut buffer = [b'a'; 5];
    let length = c.encode_utf8(&mut buffer[1..]).len();
    str::from_utf8(&buffer[..=length]).is_ok_and(|pair| pair.escape_debug().nth(1) == Some(c))
}

fn html<'a>(value: Value<'a>, scratch: &'a Scratch) -> Value<'a> {
    let is_special = |byte| byte == 0 || is_markup(byte);
    escaped(value, scratch, is_special, |out, c| match c {
        '"' => out.write_str("&#34;"),
        '\'' => out.write_str("&#39;"),
        '\0' => out.write_char(char::REPLACEMENT_CHARACTER),
        _ => out.write_str(entity(c)),
    })
}

fn js<'a>(value: Value<'a>, scratch: &'a Scratch) -> Value<'a> {
    let is_special = |byte| matches!(byte, ..b' ' | b'\\' | b'=' | 0x80..) || is_markup(byte);
    escaped(value, scratch, is_special, |out, c| match c {
        '\\' | '\'' | '"' => out.write_char('\\').and_then(|()| out.write_char(c)),
        _ if !c.is_ascii() && is_printable(c, out.budget) => out.write_char(c),
        _ => out.hex("\\u", c.into(), (u32::from(c) | 0xffff).ilog2() / 4 + 1, UPPER_HEX),
    })
}

fn url_query<'a>(value: Value<'a>, scratch: &'a Scratch) -> Value<'a> {
    let is_special =
        |byte: u8| !byte.is_ascii_alphanumeric() && !matches!(byte, b'-' | b'_' | b'.' | b'~');
    escaped(value, scratch, is_special, |out, c| match c {
        ' ' => out.write_char('+'),
        _ => percent_encode(out, c),
    })
}

fn code_block<'a>(text: &str, language: &str, scratch: &'a Scratch) -> Value<'a> {
    let (mut ticks, mut run, mut end) = (3, 0, 0);
    for at in memchr::memchr_iter(b'`', text.as_bytes()).take_while(|_| scratch.budget.charge(1)) {
        (run, end) = (if at == end { run + 1 } else { 1 }, at + 1);
        ticks = usize::max(ticks, run + 1);
    }
    // A backtick or a line break in the language would end the block's first line early.
    let stop = memchr::memchr3(b'`', b'\n', b'\r', language.as_bytes());
    let language = &language[..stop.unwrap_or(language.len())];
    let last_newline = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    Value::Text(scratch.build(|out| {
        out.repeat("`", ticks)?;
        [language, "\n", text, last_newline]
            .into_iter()
            .try_for_each(|part| out.write_str(part))?;
        out.repeat("`", ticks)
    }))
}

functions! {
    /// Go's `html`.
    HTML: ESCAPING, |arguments, scratch| html(arguments.subject(), scratch);

    /// With XML's five entities, for the text of an element or an attribute.
    XML: ESCAPING, |arguments, scratch| {
        escaped(arguments.subject(), scratch, is_markup, |out, c| out.write_str(entity(c)))
    };

    /// Go's `js`.
    JS: ESCAPING, |arguments, scratch| js(arguments.subject(), scratch);

    /// Go's `urlquery`.
    URL_QUERY: ESCAPING, |arguments, scratch| url_query(arguments.subject(), scratch);

    /// A Markdown code block, with more backticks than any run inside, and perhaps a language.
    FENCE: Signature::text(&[TEXTUAL]).keeping(Keeps::Subject).passing_absence(),
    |pair, scratch| code_block(pair.at(0).text(scratch), pair.at(1).text(scratch), scratch);
}
