//! A catalog as a file.

use std::path::Path;
use std::{env, fs, io};

use prompt_core::dynamic::manifest;

use crate::{Catalog, DataError};

const UPDATE: &str = "UPDATE_PROMPT_MANIFEST";

impl Catalog {
    /// The catalog as stable, sorted JSON: all that a tool needs to check and render its prompts.
    pub fn manifest(&self) -> String {
        manifest::write(self.iter().map(|prompt| &*prompt.0))
    }

    /// Reads what [`manifest`](Self::manifest) wrote, given as text or as the bytes of a file.
    ///
    /// # Errors
    /// If it is damaged, larger than 64 MiB, or of a newer format version.
    pub fn from_manifest(manifest: impl AsRef<[u8]>) -> Result<Self, DataError> {
        manifest::read(manifest.as_ref()).map(Self::of)
    }

    /// For a test: fails with a diff unless the file at `path` is this catalog's manifest. With
    /// `UPDATE_PROMPT_MANIFEST=1` in the environment, it writes the file instead.
    ///
    /// # Panics
    /// If the file is stale or missing, or cannot be written.
    #[track_caller]
    pub fn assert_manifest(&self, path: impl AsRef<Path>) {
        let (path, current) = (path.as_ref(), self.manifest());
        let committed = match fs::read(path) {
            // Git may have checked it out with CRLF.
            Ok(bytes) => Some(
                String::from_utf8_lossy(&bytes)
                    .trim_start_matches('\u{feff}')
                    .replace("\r\n", "\n"),
            ),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
            Err(cause) => panic!("cannot read {}: {cause}", path.display()),
        };
        if committed.as_deref().map(str::trim_end) == Some(current.trim_end()) {
            return;
        }
        if env::var_os(UPDATE).is_none_or(|value| value.is_empty() || value == "0") {
            let state = committed.map_or("does not exist".to_owned(), |old| {
                format!("is stale:\n{}", diff(&old, &current))
            });
            panic!(
                "{} {state}\nhelp: run this test with {UPDATE}=1, and commit the file",
                path.display()
            );
        }
        if let Err(cause) = fs::write(path, current) {
            panic!("cannot write {}: {cause}", path.display());
        }
    }
}

/// The changed lines with their numbers. After a difference it takes the nearest place where a few
/// lines agree again, which suits the small edits that a manifest sees and needs no dependency.
fn diff(old: &str, new: &str) -> String {
    const AGREEING: usize = 3;
    const FURTHEST: usize = 400;
    const MOST_SHOWN: usize = 80;
    let (old, new) = (Vec::from_iter(old.lines()), Vec::from_iter(new.lines()));
    let (mut at_old, mut at_new, mut shown) = (0, 0, Vec::new());
    while (at_old < old.len() || at_new < new.len()) && shown.len() <= MOST_SHOWN {
        let (old, new) = (&old[at_old..], &new[at_new..]);
        if old.first() == new.first() {
            (at_old, at_new) = (at_old + 1, at_new + 1);
            continue;
        }
        let agree =
            |&(removed, added): &(usize, usize)| match (old.get(removed..), new.get(added..)) {
                (Some(old), Some(new)) => old.iter().take(AGREEING).eq(new.iter().take(AGREEING)),
                _ => false,
            };
        let mut skips = (1..FURTHEST)
            .flat_map(|total| (0..=total).map(move |removed| (removed, total - removed)));
        let (removed, added) = skips.find(agree).unwrap_or((old.len(), new.len()));
        shown.push(format!("@@ line {} @@", at_old + 1));
        shown.extend(old[..removed].iter().map(|line| format!("-{line}")));
        shown.extend(new[..added].iter().map(|line| format!("+{line}")));
        (at_old, at_new) = (at_old + removed, at_new + added);
    }
    if shown.len() > MOST_SHOWN {
        shown.splice(MOST_SHOWN.., ["…".to_owned()]);
    }
    shown.join("\n")
}
