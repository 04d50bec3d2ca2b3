//! Text filters.

use std::fmt::Write;

use crate::runtime::functions::collection::{JOINING, MEASURE, SERIALIZING, count, join};
use crate::runtime::functions::escape::{escaped, percent_encode};
use crate::runtime::functions::text::{TRANSFORM, part_of, replace};
use crate::runtime::functions::{Keeps, Returns, Signature, functions};
use crate::runtime::{JsonStyle, Scratch, Style, TextBuilder, Value, to_json, write_value};
use crate::types::Rule;
use crate::types::class::{ABSENT, ANY, BOOL, FENCED, INT, MAP, OMITTED, SCALAR, SEALED, TEXTUAL};

const SPLITTING: Signature =
    Signature::new(&[TEXTUAL, TEXTUAL, INT], Returns::Always(Rule::Texts)).passing_absence();

fn text<'a>(value: Value<'a>, scratch: &'a Scratch) -> &'a str {
    value.text_in(Style::Jinja, scratch)
}

/// The first character in upper case, and the rest in lower.
fn write_capitalized(out: &mut TextBuilder<'_>, word: &str) -> std::fmt::Result {
    let Some(first) = word.chars().next() else { return Ok(()) };
    // Lowered whole, because a final sigma depends on what stands before it.
    let lowered = word.to_lowercase();
    let first_bytes: usize = first.to_lowercase().map(char::len_utf8).sum();
    write!(out, "{}{}", first.to_uppercase(), lowered.get(first_bytes..).unwrap_or(""))
}

/// At most `most` pieces between runs of whitespace.
fn words(mut rest: &str, mut most: usize) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        most = most.checked_sub(1).filter(|_| !rest.is_empty())?;
        let word;
        (word, rest) = rest
            .split_at(rest.find(char::is_whitespace).filter(|_| most > 0).unwrap_or(rest.len()));
        Some(word)
    })
}

fn without_newline(text: &str) -> &str {
    let text = text.strip_suffix('\n').unwrap_or(text);
    text.strip_suffix('\r').unwrap_or(text)
}

fn write_url(out: &mut TextBuilder<'_>, text: &str) -> std::fmt::Result {
    let is_safe = |c: char| c.is_ascii_alphanumeric() || "/.-_".contains(c);
    text.chars()
        .try_for_each(|c| if is_safe(c) { out.write_char(c) } else { percent_encode(out, c) })
}

functions! {
    /// The subject as it prints.
    STRING: Signature::text(&[SCALAR]).keeping(Keeps::Subject).passing_absence(),
    |arguments, scratch| Value::Text(text(arguments.subject(), scratch));

    /// `~`.
    CONCATENATE: Signature::text(&[SCALAR | OMITTED]).keeping(Keeps::All), |arguments, scratch| Value::Text(scratch.build(|out| {
        arguments.0.iter().try_for_each(|&value| write_value(out, value, Style::Jinja, scratch))
    }));

    /// The number of items, or of characters in text.
    LENGTH: MEASURE, |arguments, scratch| Value::from_count(match arguments.subject() {
        Value::Text(text) | Value::Untrusted(text) => Value::Text(text).text(scratch).chars().count(),
        other => count(other),
    });

    /// The first character in upper case, and the rest in lower.
    CAPITALIZE: TRANSFORM,
    |arguments, scratch| Value::Text(scratch.build(|out| write_capitalized(out, arguments.subject().text(scratch))));

    /// Each word capitalized.
    CAPITALIZE_WORDS: TRANSFORM, |arguments, scratch| Value::Text(scratch.build(|out| {
        let mut words = arguments.subject().text(scratch).split_inclusive(|c: char| c.is_whitespace() || "-({[<".contains(c));
        words.try_for_each(|word| write_capitalized(out, word))
    }));

    /// Without whitespace at either end.
    STRIP: Signature::new(&[SCALAR | FENCED], Returns::OfSubject(Rule::Rewritten)).passing_absence(),
    |arguments, scratch| match arguments.subject() {
        untrusted @ Value::Untrusted(_) => part_of(untrusted, scratch, str::trim),
        other => Value::Text(text(other, scratch).trim()),
    };

    /// Without the given characters at either end.
    STRIP_CHARACTERS: TRANSFORM, |pair, scratch| {
        let unwanted = pair.at(1).text(scratch);
        Value::Text(pair.at(0).text(scratch).trim_matches(|c| scratch.budget.charge(1 + unwanted.len() / 32) && unwanted.contains(c)))
    };

    /// With up to a number of matches of one text replaced by another.
    REPLACE_SOME: Signature::text(&[SCALAR, SCALAR, SCALAR, INT]).passing_absence(), |arguments, scratch| {
        let [whole, old, new] = [0, 1, 2].map(|at| text(arguments.at(at), scratch));
        let limit = arguments.at(3).int().and_then(|limit| usize::try_from(limit).ok());
        Value::Text(replace(whole, old, new, limit.unwrap_or(usize::MAX), scratch))
    };

    /// The pieces between separators, or between runs of whitespace, after at most so many splits.
    SPLIT_SOME: SPLITTING, |arguments, scratch| {
        let whole = arguments.subject().text(scratch);
        let splits = arguments.at(2).int().and_then(|splits| usize::try_from(splits).ok());
        let most = splits.map_or(usize::MAX, |splits| splits.saturating_add(1));
        match arguments.at(1) {
            Value::Absent => scratch.list(words(whole, most).map(Value::Text)),
            separator => scratch.list(whole.splitn(most, separator.text(scratch)).map(Value::Text)),
        }
    };

    /// The lines.
    LINES: SPLITTING, |arguments, scratch| scratch.list(arguments.subject().text(scratch).lines().map(Value::Text));

    /// With spaces before each line but the first and the blank ones, unless asked for.
    HANG: Signature::new(&[SCALAR | SEALED, INT, BOOL], Returns::OfSubject(Rule::Rewritten)).passing_absence(),
    |arguments, scratch| Value::Text(scratch.build(|out| {
        let (width, first, blank) = (arguments.at(1).size().unwrap_or(4), arguments.at(2).is_true(), arguments.at(3).is_true());
        without_newline(text(arguments.subject(), scratch)).split('\n').enumerate().try_for_each(|(at, line)| {
            let is_indented = (at > 0 || first) && (blank || !matches!(line, "" | "\r"));
            out.write_str(if at == 0 { "" } else { "\n" })?;
            out.repeat(" ", if is_indented { width } else { 0 })?;
            out.write_str(line)
        })
    }));

    /// The items as one text, with a separator.
    JOIN_ITEMS: JOINING, |pair, scratch| join(pair.at(0), pair.at(1).text(scratch), Style::Jinja, scratch);

    /// As JSON: on one line, or indented by a number of spaces (`true` is 2).
    TO_SPACED_JSON: Signature { takes: &[ANY & !ABSENT, INT | BOOL], ..SERIALIZING }, |pair, scratch| {
        let width = if let Value::Bool(flag) = pair.at(1) { flag.then_some(2) } else { pair.at(1).size() };
        Value::Text(to_json(pair.at(0), width.map_or(JsonStyle::Spaced, JsonStyle::Indented), scratch))
    };

    /// With HTML's special characters as entities.
    ESCAPE: TRANSFORM, |arguments, scratch| escaped(arguments.subject(), scratch, |out, c| match c {
        '<' => out.write_str("&lt;"),
        '>' => out.write_str("&gt;"),
        '&' => out.write_str("&amp;"),
        '"' => out.write_str("&quot;"),
        '\'' | '/' => write!(out, "&#x{:x};", c as u32),
        _ => out.write_char(c),
    });

    /// Percent-encoded; a map becomes a query string.
    URL_ENCODE: Signature::text(&[SCALAR | MAP]).relating(Rule::Serialize).passing_absence(),
    |arguments, scratch| Value::Text(scratch.build(|out| {
        let Value::Map(map) = arguments.subject() else {
            return write_url(out, text(arguments.subject(), scratch));
        };
        let present = map.entries(scratch).iter().filter(|entry| !entry.1.is_absent());
        present.enumerate().try_for_each(|(at, &(key, value))| {
            out.write_str(if at == 0 { "" } else { "&" })?;
            write_url(out, key)?;
            out.write_str("=")?;
            write_url(out, text(value, scratch))
        })
    }));
}
