//! Conflict markers left over from a merge, which the check would take for text.

use std::collections::HashSet;

use super::model::Diagnostic;

const OURS: &str = "<<<<<<< ours";
const SEPARATOR: &str = "=======";
const THEIRS: &str = ">>>>>>> theirs";
const MAX_REPORTED: usize = 100;

pub fn any_in(body: &str) -> bool {
    [OURS, SEPARATOR, THEIRS].iter().any(|marker| body.contains(marker))
}

/// A prompt may be about Git, or underline a heading with `=======`. So a marker is the prompt's
/// own if it follows the same line in one of the `sources`, which are the texts that were merged.
/// The outer two are also its own if a source has as many.
pub fn left_over(body: &str, sources: [&str; 2]) -> Vec<Diagnostic> {
    let known: HashSet<_> = sources.into_iter().flat_map(markers).map(|(_, lines)| lines).collect();
    let mut accounted_for = vec![OURS, THEIRS];
    accounted_for.retain(|&marker| {
        let count = |text| markers(text).filter(|(_, [_, line])| *line == marker).count();
        sources.into_iter().any(|source| count(source) >= count(body))
    });
    let is_own = |lines: &[&str; 2]| known.contains(lines) || accounted_for.contains(&lines[1]);
    let message = "this conflict marker is left over from the merge with the new default";
    let help = "keep the lines that you want, and delete the `<<<<<<<`, `=======` and `>>>>>>>` \
                lines; to underline a heading, use another number of `=`";
    let found = markers(body).filter(|(_, lines)| !is_own(lines)).take(MAX_REPORTED);
    found.map(|(line, [_, marker])| Diagnostic::syntax(line, marker.len(), message, help)).collect()
}

/// Each marker's line number, with the line before it and its own.
fn markers(text: &str) -> impl Iterator<Item = (usize, [&str; 2])> {
    let (mut previous, mut is_in_a_quoted_conflict) = ("", false);
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim_end);
    lines.zip(1..).filter_map(move |(line, number)| {
        let before = std::mem::replace(&mut previous, line);
        if line.starts_with("<<<<<<< ") {
            is_in_a_quoted_conflict = line != OURS;
        }
        let is_marker = match line {
            SEPARATOR => !std::mem::take(&mut is_in_a_quoted_conflict),
            _ => line == OURS || line == THEIRS,
        };
        is_marker.then_some((number, [before, line]))
    })
}
