//! A catalog as a file.

use std::path::Path;
use std::{env, fs, io};

use prompt_core::dynamic::{Manifest, read_manifest, read_manifest_unchecked, write_manifest};
use serde_json::Value;

use crate::{Catalog, DataError};

const UPDATE: &str = "UPDATE_PROMPT_MANIFEST";

impl Catalog {
    /// The catalog as stable, sorted JSON: all that a tool needs to check and render its prompts.
    pub fn manifest(&self) -> String {
        write_manifest(self.iter().map(|prompt| &*prompt.0), self.limits())
    }

    /// Reads what [`manifest`](Self::manifest) wrote, given as text or as the bytes of a file.
    ///
    /// # Errors
    /// If it is damaged, larger than 64 MiB, or of a newer format version.
    pub fn from_manifest(manifest: impl AsRef<[u8]>) -> Result<Self, DataError> {
        let Manifest { prompts, limits, .. } = read_manifest(manifest.as_ref())?;
        Ok(Self::of(prompts).with_limits(limits))
    }

    /// For a test: fails with a diff unless the file at `path` describes this catalog, in any
    /// format. With `UPDATE_PROMPT_MANIFEST=1` in the environment, it writes a stale file instead.
    ///
    /// # Panics
    /// If the file is stale or missing, or cannot be written.
    #[track_caller]
    pub fn assert_manifest(&self, path: impl AsRef<Path>) {
        let (path, current) = (path.as_ref(), self.manifest());
        let updates = env::var_os(UPDATE).is_some_and(|value| !value.is_empty() && value != "0");
        let committed = match fs::read(path) {
            Ok(bytes) => Some(comparable(&bytes)),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
            Err(cause) => panic!("cannot read {}: {cause}", path.display()),
        };
        let (mut wanted, _) = comparable(current.as_bytes());
        // Format 1 holds no limits or paths, so it passes without them until an update adds them.
        if !updates && matches!(committed, Some((_, 1))) {
            wanted = as_in_format_1(&wanted);
        }
        let committed = committed.map(|(text, _)| text);
        if committed.as_ref() == Some(&wanted) {
            return;
        }
        if !updates {
            let state = committed.map_or("does not exist".to_owned(), |old| {
                format!("is stale:\n{}", diff(&old, &wanted))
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

/// A manifest as this release would write it, so that only what it says counts, and its own format.
/// One that cannot be read is compared as text, which Git may have checked out with CRLF.
fn comparable(manifest: &[u8]) -> (String, u64) {
    let Ok(Manifest { format, prompts, limits }) = read_manifest_unchecked(manifest) else {
        return (String::from_utf8_lossy(manifest).replace("\r\n", "\n"), 0);
    };
    (write_manifest(prompts.iter().map(|prompt| &**prompt), limits), format)
}

fn as_in_format_1(manifest: &str) -> String {
    let mut json: Value = serde_json::from_str(manifest).unwrap_or_default();
    json["limits"] = Value::Null;
    for prompt in json["prompts"].as_object_mut().into_iter().flat_map(|all| all.values_mut()) {
        prompt["file"] = Value::Null;
    }
    comparable(json.to_string().as_bytes()).0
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
