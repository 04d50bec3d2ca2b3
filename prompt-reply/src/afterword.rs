//! Text after an answer that shows the answer not to be the whole or the last word.

use crate::error::ReplyErrorKind::{self, Ambiguous, Syntax};

/// Why `answer`, which was read as `json`, cannot be trusted, given the text `before` it and that
/// `after` it up to the next answer. `is_key` tells the type's keys.
pub fn objection(
    [before, answer, after]: [&str; 3],
    json: &[u8],
    is_key: impl Fn(&str) -> bool,
) -> Option<(ReplyErrorKind, &'static str)> {
    if string_may_go_on(before, answer, after) {
        let message = "the answer may go on after this bracket; write a quote in a string as \\\"";
        return Some((Syntax, message));
    }
    let message = "the text after the answer gives a key another value; give only the final answer";
    restates_a_key(after, json, is_key).then_some((Ambiguous, message))
}

/// In `{"code": "if c == "}" {`, the last string only seems to end, and the bracket is its text.
fn string_may_go_on(before: &str, answer: &str, after: &str) -> bool {
    let last = answer.trim_end_matches(['}', ']', ' ']).chars().next_back();
    let Some(quote) = last.filter(|&c| "\"'".contains(c) && !before.ends_with(c)) else {
        return false;
    };
    let line = after.lines().next().unwrap_or_default();
    // An odd `'` is more often an apostrophe.
    line.starts_with(quote) || quote == '"' && line.matches('"').count() % 2 == 1
}

/// As in `Correction: "safe": false`.
fn restates_a_key(after: &str, json: &[u8], is_key: impl Fn(&str) -> bool) -> bool {
    /// Each is searched for in the answer, so more count as a restatement unseen.
    const MAX_MENTIONS: usize = 32;
    let mentions = after.match_indices("\":").filter_map(|(at, _)| {
        let key = after[..at].rsplit('"').next().filter(|key| is_key(key))?;
        let value = after[at + 2..].trim_start().split([' ', ',', '`', '*', '\n']).next()?;
        Some(format!("\"{key}\":{}", value.trim_end_matches(['.', ')', '\r'])))
    });
    let is_new = |entry: String| memchr::memmem::find(json, entry.as_bytes()).is_none();
    mentions.enumerate().any(|(count, entry)| count == MAX_MENTIONS || is_new(entry))
}

/// Whether the text between two objects is more than the numbers, commas and fences of a list. Its
/// words may take the first one back.
pub fn has_words(between: &str) -> bool {
    between.split(|c: char| !c.is_alphabetic()).any(|word| !matches!(word, "" | "json" | "and"))
}
