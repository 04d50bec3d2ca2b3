//! Conflict markers left over from an offered merge, which the check would take for text.

use typed_prompt::{Catalog, DynamicPrompt};
use typed_prompt_store::Row;

use super::model::Diagnostic;

/// `=======` is not among them: alone, it underlines a Markdown heading.
const MARKERS: [&str; 2] = ["<<<<<<< ours", ">>>>>>> theirs"];

fn lines_of<'t>(text: &'t str, marker: &'t str) -> impl Iterator<Item = usize> + 't {
    let lines = text.trim_start_matches('\u{feff}').lines().zip(1..);
    lines.filter(move |(line, _)| line.trim_end() == marker).map(|(_, number)| number)
}

pub fn any_in(body: &str) -> bool {
    MARKERS.iter().any(|marker| body.contains(marker))
}

/// A prompt may be about Git, so markers count only while the row's merge has conflicts, and only
/// if there are more of them than the merged texts had of their own.
pub fn left_over(
    body: &str,
    row: &Row,
    prompt: &DynamicPrompt,
    catalog: &Catalog,
) -> Vec<Diagnostic> {
    let Some(merge) = row.merge(catalog).filter(|merge| merge.has_conflicts()) else {
        return Vec::new();
    };
    let message = "this conflict marker is left over from the merge with the new default";
    let help =
        "keep the lines that you want, and delete the `<<<<<<<`, `=======` and `>>>>>>>` lines";
    let mut found = Vec::new();
    for marker in MARKERS {
        let count = |text| lines_of(text, marker).count();
        if count(body) > count(row.body()).max(count(prompt.default_body())) {
            let lines = lines_of(body, marker).take(count(merge.body()));
            found.extend(lines.map(|line| Diagnostic::syntax(line, marker.len(), message, help)));
        }
    }
    found.sort_by_key(|diagnostic| diagnostic.line);
    found
}
