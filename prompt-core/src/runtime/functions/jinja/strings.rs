//! Text filters.

use std::fmt::{self, Write};

use crate::runtime::functions::case::write_capitalized;
use crate::runtime::functions::collection::{JOINING, MEASURE, SERIALIZING, count, join};
use crate::runtime::functions::escape::{entity, escaped, is_markup, percent_encode};
use crate::runtime::functions::text::{TRANSFORM, indent, part_of, replace, rewritten, trim};
use crate::runtime::functions::{Keeps, Returns, Signature, functions};
use crate::runtime::{
    Budget, JsonStyle, Scratch, Style, TextBuilder, Value, find, go_on, split, to_json, write_value,
};
use crate::types::Rule;
use crate::types::class::{ABSENT, ANY, BOOL, FENCED, INT, MAP, OMITTED, SCALAR, SEALED, TEXTUAL};

const SPLITTING: Signature =
    Signature::new(&[TEXTUAL, TEXTUAL, INT], Returns::Always(Rule::Texts)).passing_absence();

fn text<'a>(value: Value<'a>, scratch: &'a Scratch) -> &'a str {
    value.text_in(Style::Jinja, scratch)
}

fn write_capitalized_words(out: &mut TextBuilder<'_>, text: &str) -> fmt::Result {
    go_on(out.budget.scan(text.len()))?;
    let ends_word = |c: char| c.is_whitespace() || matches!(c, '-' | '(' | '{' | '[' | '<');
    text.split_inclusive(ends_word).try_for_each(|word| {
        go_on(out.budget.charge(1))?;
        write_capitalized(out, word)
    })
}

/// At most `most` pieces between runs of whitespace.
fn words<'t>(mut rest: &'t str, mut most: usize, budget: &Budget) -> impl Iterator<Item = &'t str> {
    std::iter::from_fn(move || {
        let before = rest.len();
        rest = rest.trim_start();
        most = most.checked_sub(1)?;
        let end = if most > 0 { rest.find(char::is_whitespace) } else { None };
        let (word, skipped) = (&rest[..end.unwrap_or(rest.len())], before - rest.len());
        rest = &rest[word.len()..];
        budget.scan(skipped + if most > 0 { word.len() } else { 0 });
        (budget.charge(1) && !word.is_empty()).then_some(word)
    })
}

fn without_newline(text: &str) -> &str {
    let text = text.strip_suffix('\n').unwrap_or(text);
    text.strip_suffix('\r').unwrap_or(text)
}

fn write_url(out: &mut TextBuilder<'_>, text: &str) -> fmt::Result {
    let is_safe =
        |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'/' | b'.' | b'-' | b'_');
    out.escaped(text, |byte| !is_safe(byte), percent_encode)
}

fn escape<'a>(value: Value<'a>, scratch: &'a Scratch) -> Value<'a> {
    let is_special = |byte| byte == b'/' || is_markup(byte);
    escaped(value, scratch, is_special, |out, c| match c {
        '\'' => out.write_str("&#x27;"),
        '/' => out.write_str("&#x2f;"),
        _ => out.write_str(entity(c)),
    })
}

fn strip_characters<'t>(text: &'t str, unwanted: &str, budget: &Budget) -> &'t str {
    text.trim_matches(|c: char| {
        budget.charge(1)
            && budget.read(unwanted.len())
            && find(unwanted, c.encode_utf8(&mut [0; 4]), budget).is_some()
    })
}

functions! {
    /// The subject as it prints.
    STRING: Signature::text(&[SCALAR]).keeping(Keeps::Subject).passing_absence(),
    |arguments, scratch| Value::Text(text(arguments.subject(), scratch));

    /// `~`.
    CONCATENATE: Signature::text(&[SCALAR | OMITTED]).keeping(Keeps::All),
    |arguments, scratch| Value::Text(scratch.build(|out| {
        arguments.0.iter().try_for_each(|&value| write_value(out, value, Style::Jinja, scratch))
    }));

    /// The number of items, or of characters in text.
    LENGTH: MEASURE, |arguments, scratch| Value::from_count(match arguments.subject().or_name() {
        Value::Text(text) | Value::Untrusted(text) => {
            Value::Text(text).text(scratch).chars().count()
        }
        other => count(other),
    });

    /// The first character in upper case, and the rest in lower.
    CAPITALIZE: TRANSFORM,
    |arguments, scratch| rewritten(arguments.subject(), write_capitalized, scratch);

    /// Each word capitalized.
    CAPITALIZE_WORDS: TRANSFORM,
    |arguments, scratch| rewritten(arguments.subject(), write_capitalized_words, scratch);

    /// Without whitespace at either end.
    STRIP: Signature::new(&[SCALAR | FENCED], Returns::OfSubject(Rule::Rewritten))
        .passing_absence(),
    |arguments, scratch| match arguments.subject() {
        untrusted @ Value::Untrusted(_) => {
            part_of(untrusted, scratch, |text| trim(text, &scratch.budget))
        }
        other => Value::Text(trim(text(other, scratch), &scratch.budget)),
    };

    /// Without the given characters at either end.
    STRIP_CHARACTERS: TRANSFORM, |pair, scratch| {
        let (text, unwanted) = (pair.at(0).text(scratch), pair.at(1).text(scratch));
        Value::Text(strip_characters(text, unwanted, &scratch.budget))
    };

    /// Without the given characters, or else whitespace, at the start if the flag is set and
    /// otherwise at the end.
    STRIP_ONE_END: Signature::text(&[TEXTUAL, TEXTUAL, BOOL]).passing_absence(), |arguments, scratch| {
        let text = arguments.subject().text(scratch);
        let middle = match arguments.at(1) {
            Value::Absent => trim(text, &scratch.budget),
            unwanted => strip_characters(text, unwanted.text(scratch), &scratch.budget),
        };
        let start = middle.as_ptr().addr().wrapping_sub(text.as_ptr().addr());
        Value::Text(match arguments.at(2).is_true() {
            _ if middle.is_empty() => "",
            true => &text[start..],
            false => &text[..start + middle.len()],
        })
    };

    /// With up to a number of matches of one text replaced by another.
    REPLACE_SOME: Signature::text(&[SCALAR, SCALAR, SCALAR, INT]).passing_absence(),
    |arguments, scratch| {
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
            Value::Absent => scratch.list(words(whole, most, &scratch.budget).map(Value::Text)),
            separator => {
                let pieces = split(whole, separator.text(scratch), most, &scratch.budget);
                scratch.list(pieces.map(Value::Text))
            }
        }
    };

    /// The lines.
    LINES: SPLITTING, |arguments, scratch| {
        let lines = arguments.subject().text(scratch).lines();
        scratch.list(lines.take_while(|_| scratch.budget.charge(1)).map(Value::Text))
    };

    /// With spaces before each line but the first and the blank ones, unless asked for.
    HANG: Signature::new(&[SCALAR | SEALED, INT, BOOL], Returns::OfSubject(Rule::Rewritten))
        .passing_absence(),
    |arguments, scratch| {
        let width = arguments.at(1).size().unwrap_or(4);
        let (first, blank) = (arguments.at(2).is_true(), arguments.at(3).is_true());
        let width = |at, line: &str| {
            let is_indented = (at > 0 || first) && (blank || !matches!(line, "" | "\r"));
            if is_indented { width } else { 0 }
        };
        indent(without_newline(text(arguments.subject(), scratch)), width, scratch)
    };

    /// The items as one text, with a separator.
    JOIN_ITEMS: JOINING,
    |pair, scratch| join(pair.at(0), pair.at(1).text(scratch), Style::Jinja, scratch);

    /// As JSON: on one line, or indented by a number of spaces (`true` is 2).
    TO_SPACED_JSON: Signature { takes: &[ANY & !ABSENT, INT | BOOL], ..SERIALIZING },
    |pair, scratch| {
        let style = match pair.at(1) {
            Value::Bool(true) => JsonStyle::Indented(2),
            width => width.size().map_or(JsonStyle::Spaced, JsonStyle::Indented),
        };
        Value::Text(to_json(pair.at(0), style, scratch))
    };

    /// With HTML's special characters as entities.
    ESCAPE: TRANSFORM, |arguments, scratch| escape(arguments.subject(), scratch);

    /// Percent-encoded; a map becomes a query string.
    URL_ENCODE: Signature::text(&[SCALAR | MAP]).relating(Rule::Serialize).passing_absence(),
    |arguments, scratch| Value::Text(scratch.build(|out| {
        let Value::Map(map) = arguments.subject() else {
            return write_url(out, text(arguments.subject(), scratch));
        };
        go_on(scratch.budget.charge(map.count()))?;
        let present = map.entries(scratch).iter().filter(|entry| !entry.1.is_absent());
        present.enumerate().try_for_each(|(at, &(key, value))| {
            out.write_str(if at == 0 { "" } else { "&" })?;
            write_url(out, key)?;
            out.write_str("=")?;
            write_url(out, text(value, scratch))
        })
    }));
}
