//! Letter case. ASCII needs no tables, and is charged only for being read.

use std::fmt::{self, Write};

use crate::runtime::{Budget, TextBuilder, go_on};

/// Charges for going through `text` by characters, with a step for each outside ASCII, which is
/// looked up in Unicode's tables.
pub(super) fn charge_lookups(text: &str, budget: &Budget) -> bool {
    let lookups = text.bytes().filter(|&byte| byte >= 0xc0).count();
    budget.scan(text.len()) && budget.charge(lookups)
}

/// Writes what `convert` makes of `text`, from byte `skip` on.
fn write_converted(
    out: &mut TextBuilder<'_>,
    text: &str,
    convert: fn(&str) -> String,
    skip: usize,
) -> fmt::Result {
    // The result starts as large as the text. It doubles at most twice, since a character can
    // triple, and the second time only if most characters are outside ASCII.
    let extra_bytes = text.len() - text.chars().count();
    let working_memory = 3 * text.len() + 6 * extra_bytes;
    go_on(out.budget.charge(2) && charge_lookups(text, out.budget))?;
    go_on(out.budget.claim(working_memory))?;
    let converted = convert(text);
    out.budget.release(working_memory.saturating_sub(converted.capacity()));
    let written = out.write_str(converted.get(skip..).unwrap_or(""));
    out.budget.release(working_memory.min(converted.capacity()));
    written
}

pub(super) fn write_upper(out: &mut TextBuilder<'_>, text: &str) -> fmt::Result {
    match text.is_ascii() {
        true => out.write_mut(text).map(str::make_ascii_uppercase),
        false => write_converted(out, text, str::to_uppercase, 0),
    }
}

pub(super) fn write_lower(out: &mut TextBuilder<'_>, text: &str) -> fmt::Result {
    match text.is_ascii() {
        true => out.write_mut(text).map(str::make_ascii_lowercase),
        false => write_converted(out, text, str::to_lowercase, 0),
    }
}

/// The first character in upper case, and the rest in lower.
pub(super) fn write_capitalized(out: &mut TextBuilder<'_>, word: &str) -> fmt::Result {
    let Some(first) = word.chars().next() else { return Ok(()) };
    if word.is_ascii() {
        let (first, rest) = out.write_mut(word)?.split_at_mut(1);
        first.make_ascii_uppercase();
        rest.make_ascii_lowercase();
        return Ok(());
    }
    first.to_uppercase().try_for_each(|c| out.write_char(c))?;
    // Lowered whole, because a final sigma depends on what stands before it.
    write_converted(out, word, str::to_lowercase, first.to_lowercase().map(char::len_utf8).sum())
}

/// The first letter of each word in upper case, and the rest as it is.
pub(super) fn write_title(out: &mut TextBuilder<'_>, text: &str) -> fmt::Result {
    go_on(out.budget.scan(text.len()) && charge_lookups(text, out.budget))?;
    let mut in_word = false;
    text.chars().try_for_each(|c| {
        let starts_word = !in_word;
        in_word = c == '_' || c.is_alphanumeric() || (in_word && matches!(c, '\'' | '’'));
        match starts_word {
            true if c.is_ascii() => out.write_char(c.to_ascii_uppercase()),
            true => c.to_uppercase().try_for_each(|c| out.write_char(c)),
            false => out.write_char(c),
        }
    })
}
