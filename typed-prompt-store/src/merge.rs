//! Carrying a user's edits over to a changed default.

use diffy::{ConflictStyle, MergeOptions};
use typed_prompt::{Catalog, DynamicPrompt};

use crate::row::Row;

/// A diff's time grows with the square of its lines, and a body may be hostile.
const MAX_LINES: usize = 5_000;

/// A proposed body from [`Row::merge`]. It is neither checked nor saved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Merge {
    body: String,
    has_conflicts: bool,
}

impl Merge {
    /// The merged text. A conflict has Git's markers: the user's lines follow `<<<<<<< ours`, and
    /// the present default's follow `=======`, up to `>>>>>>> theirs`.
    pub fn body(&self) -> &str {
        &self.body
    }

    /// Whether the text has conflicts to resolve. The check takes their markers for plain text.
    pub fn has_conflicts(&self) -> bool {
        self.has_conflicts
    }
}

impl Row {
    /// Merges the user's edits and the changes to the default since, line by line.
    ///
    /// `None` if there is nothing to merge: the default is the same, the row is an unedited copy,
    /// or the prompt is gone or has another syntax. An invalid row gets a merge too, which often
    /// mends it. If a text has over 5,000 lines, the whole is one conflict.
    ///
    /// It is also `None` for a row that was edited from a published text; see
    /// [`merge_with`](Self::merge_with).
    pub fn merge(&self, catalog: &Catalog) -> Option<Merge> {
        let prompt = catalog.get(self.prompt()).ok()?;
        (!self.content.is_edited_from_published()).then(|| self.merge_with(prompt, None))?
    }

    /// As [`merge`](Self::merge), with the text that the row's owner [inherits](crate::Store::inherited),
    /// or with the default if there is none.
    pub fn merge_with(&self, prompt: &DynamicPrompt, inherited: Option<&Self>) -> Option<Merge> {
        let theirs = inherited.map_or(prompt.default_body(), |row| row.__text(prompt));
        let (original, ours) = (self.original_default(), self.body());
        let is_behind = !self.is_copy() && original != theirs && ours != theirs;
        (is_behind && self.syntax() == prompt.syntax().as_str())
            .then(|| three_way(original, ours, theirs))
    }
}

/// The studio merges unsaved text with it too.
#[doc(hidden)]
pub fn three_way(original: &str, ours: &str, theirs: &str) -> Merge {
    // The last newline is merged apart: editors add and drop it, which is no edit to that line.
    let [original_ends, ours_ends, theirs_ends] =
        [original, ours, theirs].map(|t| t.ends_with('\n'));
    let ends_in_newline = if ours_ends == original_ends { theirs_ends } else { ours_ends };
    let texts =
        [original, ours, theirs].map(|t| format!("{}\n", t.strip_suffix('\n').unwrap_or(t)));
    let [original, ours, theirs] = &texts;
    let merged = if texts.iter().any(|text| text.lines().count() > MAX_LINES) {
        Err(format!("<<<<<<< ours\n{ours}=======\n{theirs}>>>>>>> theirs\n"))
    } else {
        MergeOptions::new().set_conflict_style(ConflictStyle::Merge).merge(original, ours, theirs)
    };
    let has_conflicts = merged.is_err();
    let (Ok(mut body) | Err(mut body)) = merged;
    if !ends_in_newline && body.ends_with('\n') {
        body.pop();
    }
    Merge { body, has_conflicts }
}
