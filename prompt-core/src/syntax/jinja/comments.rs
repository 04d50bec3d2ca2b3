//! Comments that nobody meant: `{#` also stands in shell (`${#files[@]}`) and Markdown (`{#intro}`).

use std::ops::Range;

use crate::base::diagnostic::Problem;
use crate::base::names::continues_name;
use crate::base::source::Span;

pub(super) const NOT_A_COMMENT: &str = "in Jinja, `{#` opens a comment; to send it as text, \
    put it in `{% raw %}…{% endraw %}`";

/// Whether the text at `start` is a `{#` that reads as shell or as a Markdown anchor.
pub(super) fn is_accidental_comment(text: &str, start: usize) -> bool {
    let Some(inside) = text[start..].strip_prefix("{#") else { return false };
    let after_name = inside.trim_start_matches(|c| continues_name(c) || c == '-');
    let is_shell = text[..start].ends_with('$')
        && inside.starts_with(|c| continues_name(c) || "@*}".contains(c));
    is_shell || (inside.starts_with(continues_name) && after_name.starts_with('}'))
}

/// The warning for an accidental comment in `gap`, which lies between two tokens outside any tag.
pub(super) fn accidental_comment(text: &str, file: u32, gap: Range<usize>) -> Option<Problem> {
    let mut rest = text.get(gap.clone())?.trim_start();
    while let Some(length) = rest.strip_prefix("{#").and_then(|inside| inside.find("#}")) {
        let start = gap.end - rest.len();
        if is_accidental_comment(text, start) {
            let hidden = match rest[..length + 2].matches('\n').count() {
                0 => "the text up to `#}` is".to_owned(),
                breaks => format!("{} lines, up to `#}}`, are", breaks + 1),
            };
            let message = format!("this opens a comment, so {hidden} not sent");
            return Some(Problem::suspicious(
                Span::new(file, start, start + 2),
                message,
                NOT_A_COMMENT,
            ));
        }
        rest = rest[length + 4..].trim_start();
    }
    None
}
