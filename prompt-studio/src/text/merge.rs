//! Carrying unsaved text over to a new default. The store merges only what is saved.

use diffy::{ConflictStyle, MergeOptions};
use serde::Serialize;

/// The time of a merge grows with the square of its lines.
const MAX_LINES: usize = 5000;

#[derive(Serialize)]
pub struct Merged {
    prompt: String,
    has_conflicts: bool,
}

pub fn three_way(original: &str, ours: &str, theirs: &str) -> Merged {
    // A marker needs a line of its own, so the last line break is merged apart from the lines.
    let ends = |text: &str| text.ends_with('\n');
    let keeps_break = if ends(ours) == ends(original) { ends(theirs) } else { ends(ours) };
    let texts = [original, ours, theirs]
        .map(|text| format!("{}\n", text.strip_suffix('\n').unwrap_or(text)));
    let [original, ours, theirs] = &texts;
    let merged = if texts.iter().all(|text| text.lines().count() <= MAX_LINES) {
        MergeOptions::new().set_conflict_style(ConflictStyle::Merge).merge(original, ours, theirs)
    } else {
        Err(format!("<<<<<<< ours\n{ours}=======\n{theirs}>>>>>>> theirs\n"))
    };
    let has_conflicts = merged.is_err();
    let (Ok(mut prompt) | Err(mut prompt)) = merged;
    if !keeps_break {
        prompt.pop();
    }
    Merged { prompt, has_conflicts }
}
