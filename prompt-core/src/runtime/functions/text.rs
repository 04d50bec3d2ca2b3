//! Functions from text to text.

use std::fmt::{self, Write};

use super::case::{write_lower, write_title, write_upper};
use super::{Keeps, Returns, Signature, functions};
use crate::runtime::{Budget, Scratch, Style, TextBuilder, Value, split, write_value};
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
    let mut rest = text.chars();
    count.checked_sub(1).and_then(|last| rest.nth(last));
    &text[..text.len() - rest.as_str().len()]
}

pub(super) fn trim<'t>(text: &'t str, budget: &Budget) -> &'t str {
    let trimmed = text.trim();
    budget.scan(text.len() - trimmed.len());
    trimmed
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
        let pieces = split(text, old, limit.saturating_add(1), out.budget);
        pieces.enumerate().try_for_each(|(at, piece)| {
            out.write_str(if at == 0 { "" } else { new })?;
            out.write_str(piece)
        })
    })
}

/// Puts before each line as many spaces as `width` gives for its number and its text.
pub(super) fn indent<'a>(
    text: &str,
    width: impl Fn(usize, &str) -> usize,
    scratch: &'a Scratch,
) -> Value<'a> {
    Value::Text(scratch.build(|out| {
        split(text, "\n", usize::MAX, out.budget).enumerate().try_for_each(|(at, line)| {
            if at > 0 {
                out.write_char('\n')?;
            }
            out.repeat(" ", width(at, line))?;
            out.write_str(line)
        })
    }))
}

/// What `write` makes of the value's text.
#[inline]
pub(super) fn rewritten<'a>(
    value: Value<'a>,
    write: impl FnOnce(&mut TextBuilder<'a>, &str) -> fmt::Result,
    scratch: &'a Scratch,
) -> Value<'a> {
    let text = value.text(scratch);
    Value::Text(scratch.build(|out| write(out, text)))
}

functions! {
    /// Upper case.
    UPPER: TRANSFORM, |arguments, scratch| rewritten(arguments.subject(), write_upper, scratch);

    /// Lower case.
    LOWER: TRANSFORM, |arguments, scratch| rewritten(arguments.subject(), write_lower, scratch);

    /// The first letter of each word in upper case, and the rest as it is.
    TITLE: TRANSFORM, |arguments, scratch| rewritten(arguments.subject(), write_title, scratch);

    /// Without whitespace at either end.
    TRIM: Signature::new(&[TEXTUAL | FENCED], Returns::OfSubject(Rule::Rewritten))
        .passing_absence(),
    |arguments, scratch| part_of(arguments.subject(), scratch, |text| trim(text, &scratch.budget));

    /// At most a number of characters.
    TRUNCATE: Signature::new(&[TEXTUAL | UNTRUSTED, INT], Returns::OfSubject(Rule::Rewritten))
        .passing_absence(),
    |pair, scratch| {
        let count = pair.at(1).size().unwrap_or(0);
        part_of(pair.at(0), scratch, |text| leading_chars(text, count))
    };

    /// With each match of one text replaced by another.
    REPLACE: TRANSFORM, |arguments, scratch| {
        let [text, old, new] = [0, 1, 2].map(|at| arguments.at(at).text(scratch));
        Value::Text(replace(text, old, new, usize::MAX, scratch))
    };

    /// The pieces between separators; the characters, if the separator is empty.
    SPLIT: Signature::new(&[TEXTUAL], Returns::Always(Rule::Texts)).passing_absence(),
    |pair, scratch| {
        let separator = pair.at(1).text(scratch);
        let pieces = split(pair.at(0).text(scratch), separator, usize::MAX, &scratch.budget);
        let is_kept = |piece: &&str| !(separator.is_empty() && piece.is_empty());
        scratch.list(pieces.filter(is_kept).map(Value::Text))
    };

    /// With a number of spaces before every line.
    INDENT: Signature::new(&[TEXTUAL | SEALED, INT], Returns::OfSubject(Rule::Rewritten))
        .passing_absence(),
    |pair, scratch| {
        let width = pair.at(1).size().unwrap_or(0);
        indent(pair.at(0).text(scratch), |_, _| width, scratch)
    };

    /// Go's `print`: a space goes between two neighbours of which neither is text.
    PRINT: PRINTING, |arguments, scratch| Value::Text(scratch.build(|out| {
        let mut after_text = true;
        arguments.0.iter().try_for_each(|&value| {
            let is_text = value.as_text().is_some();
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
