//! Functions from text to text.

use std::fmt::Write;

use super::{Keeps, Returns, Signature, functions};
use crate::base::names::continues_name;
use crate::runtime::{Scratch, Style, Value, write_value};
use crate::types::Rule;
use crate::types::class::{FENCED, INT, SCALAR, SEALED, TEXTUAL, UNTRUSTED};

const PRINTING: Signature = Signature::text(&[SCALAR]).keeping(Keeps::All);
pub(super) const TRANSFORM: Signature = Signature::text(&[TEXTUAL]).passing_absence();

/// Takes a part of text, which stays untrusted if it was.
#[inline]
pub(super) fn part_of<'a>(
    value: Value<'a>,
    scratch: &'a Scratch,
    part: impl Fn(&'a str) -> &'a str,
) -> Value<'a> {
    match value {
        Value::Untrusted(text) => Value::Untrusted(part(Value::Text(text).text(scratch))),
        _ => Value::Text(part(value.text(scratch))),
    }
}

/// The first `count` characters.
pub(super) fn leading_chars(text: &str, count: usize) -> &str {
    text.char_indices().nth(count).map_or(text, |(end, _)| &text[..end])
}

/// Replaces the first `limit` matches.
pub(super) fn replace<'a>(
    text: &'a str,
    old: &str,
    new: &str,
    limit: usize,
    scratch: &'a Scratch,
) -> &'a str {
    scratch.build(|out| {
        let mut written = 0;
        for (at, _) in text.match_indices(old).take(limit).take_while(|_| scratch.budget.charge(1))
        {
            out.write_str(&text[written..at])?;
            out.write_str(new)?;
            written = at + old.len();
        }
        out.write_str(&text[written..])
    })
}

functions! {
    /// Upper case.
    UPPER: TRANSFORM,
    |arguments, scratch| Value::Text(scratch.copy(&arguments.subject().text(scratch).to_uppercase()));

    /// Lower case.
    LOWER: TRANSFORM,
    |arguments, scratch| Value::Text(scratch.copy(&arguments.subject().text(scratch).to_lowercase()));

    /// The first letter of each word in upper case, and the rest as it is.
    TITLE: TRANSFORM, |arguments, scratch| Value::Text(scratch.build(|out| {
        let mut in_word = false;
        arguments.subject().text(scratch).chars().try_for_each(|c| {
            let starts_word = !in_word;
            in_word = continues_name(c) || (in_word && matches!(c, '\'' | '’'));
            if starts_word { write!(out, "{}", c.to_uppercase()) } else { out.write_char(c) }
        })
    }));

    /// Without whitespace at either end.
    TRIM: Signature::new(&[TEXTUAL | FENCED], Returns::OfSubject(Rule::Rewritten)).passing_absence(),
    |arguments, scratch| part_of(arguments.subject(), scratch, str::trim);

    /// At most a number of characters.
    TRUNCATE: Signature::new(&[TEXTUAL | UNTRUSTED, INT], Returns::OfSubject(Rule::Rewritten))
        .passing_absence(),
    |pair, scratch| part_of(pair.at(0), scratch, |text| leading_chars(text, pair.at(1).size().unwrap_or(0)));

    /// With each match of one text replaced by another.
    REPLACE: TRANSFORM, |arguments, scratch| {
        let [text, old, new] = [0, 1, 2].map(|at| arguments.at(at).text(scratch));
        Value::Text(replace(text, old, new, usize::MAX, scratch))
    };

    /// The pieces between separators; the characters, if the separator is empty.
    SPLIT: Signature::new(&[TEXTUAL], Returns::Always(Rule::Texts)).passing_absence(),
    |pair, scratch| {
        let separator = pair.at(1).text(scratch);
        let pieces = pair.at(0).text(scratch).split(separator);
        scratch.list(pieces.filter(|piece| !(separator.is_empty() && piece.is_empty())).map(Value::Text))
    };

    /// With a number of spaces before every line.
    INDENT: Signature::new(&[TEXTUAL | SEALED, INT], Returns::OfSubject(Rule::Rewritten))
        .passing_absence(),
    |pair, scratch| Value::Text(scratch.build(|out| {
        pair.at(0).text(scratch).split('\n').enumerate().try_for_each(|(at, line)| {
            out.write_str(if at == 0 { "" } else { "\n" })?;
            out.repeat(" ", pair.at(1).size().unwrap_or(0))?;
            out.write_str(line)
        })
    }));

    /// Go's `print`: a space goes between two neighbours of which neither is text.
    PRINT: PRINTING, |arguments, scratch| Value::Text(scratch.build(|out| {
        let mut after_text = true;
        arguments.0.iter().try_for_each(|&value| {
            let is_text = matches!(value, Value::Text(_));
            out.write_str(if is_text || after_text { "" } else { " " })?;
            after_text = is_text;
            write_value(out, value, Style::Go, scratch)
        })
    }));

    /// Go's `println`: spaces between all, and a newline.
    PRINT_LINE: PRINTING, |arguments, scratch| Value::Text(scratch.build(|out| {
        for (at, &value) in arguments.0.iter().enumerate() {
            out.write_str(if at == 0 { "" } else { " " })?;
            write_value(out, value, Style::Go, scratch)?;
        }
        out.write_str("\n")
    }));
}
