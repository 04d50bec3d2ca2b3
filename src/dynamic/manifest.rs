//! A catalog as a file.

use std::path::Path;
use std::{env, fs, io};

use prompt_core::dynamic::{read_manifest, write_manifest};

use crate::{Catalog, DataError};

const UPDATE: &str = "UPDATE_PROMPT_MANIFEST";

impl Catalog {
    /// The catalog as stable, sorted JSON: all that a tool needs to check and render its prompts.
    pub fn manifest(&self) -> String {
        write_manifest(self.iter().map(|prompt| &*prompt.0))
    }

    /// Reads what [`manifest`](Self::manifest) wrote, given as text or as the bytes of a file.
    ///
    /// # Errors
    /// If it is damaged, larger than 64 MiB, or of a newer format version.
    pub fn from_manifest(manifest: impl AsRef<[u8]>) -> Result<Self, DataError> {
        read_manifest(manifest.as_ref()).map(Self::of)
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

/// The start of a unified diff.
fn diff(old: &str, new: &str) -> String {
    const MAX_LINES: usize = 120;
    let patch = diffy::create_patch(old, new).to_string();
    // The first two lines name the files.
    let mut lines = Vec::from_iter(patch.lines().skip(2));
    if lines.len() > MAX_LINES {
        lines.splice(MAX_LINES.., ["…"]);
    }
    lines.join("\n")
}
