//! What Go's `printf` and Jinja's `format` share.

use crate::base::diagnostic::Problem;
use crate::base::source::Span;

/// Go's own bound on a written width or precision.
pub(super) const MAX_WIDTH: usize = 1_000_000;

/// Takes the characters that `rest` starts with and `is_wanted` accepts.
pub(super) fn take_while<'t>(rest: &mut &'t str, is_wanted: impl Fn(char) -> bool) -> &'t str {
    let taken;
    (taken, *rest) = rest.split_at(rest.find(|c| !is_wanted(c)).unwrap_or(rest.len()));
    taken
}

/// Takes `c`, if `rest` starts with it.
pub(super) fn take(rest: &mut &str, c: char) -> bool {
    rest.strip_prefix(c).map(|after| *rest = after).is_some()
}

/// Takes the letter that ends a verb; a space if the format ends first.
pub(super) fn take_letter(rest: &mut &str) -> char {
    rest.chars().next().filter(|&letter| take(rest, letter)).unwrap_or(' ')
}

/// `unit` is what the syntax calls a `%s`.
pub(super) fn wrong_count(span: Span, needed: usize, given: usize, unit: &str) -> Problem {
    let plural = if needed == 1 { "" } else { "s" };
    let message = format!("the format takes {needed} value{plural}, but is given {given}");
    let help = format!("give one value for each {unit}; write %% for a percent sign");
    Problem::mismatch(span, message, help)
}
