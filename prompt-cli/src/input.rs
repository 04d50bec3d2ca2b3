//! Reading files and standard input, never more of them than can be used.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

pub use typed_prompt::__tooling::MAX_TEMPLATE_FILE_BYTES;
use typed_prompt::__tooling::read_template_file;
use typed_prompt::{Catalog, Limits};

use crate::failure::{Failure, Result};

pub const DEFAULT_MANIFEST: &str = prompt_lsp::MANIFEST;
/// The library's limit for a manifest. That for a schema is lower, and it reports both.
pub const MAX_JSON_BYTES: usize = 64 << 20;

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What messages call the file.
pub fn label(path: &Path) -> String {
    if is_stdin(path) { "<stdin>".to_owned() } else { path.display().to_string() }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// At most one byte more than `most`, which is enough to see that there are too many.
fn read_at_most(source: impl Read, most: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(most as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Reads a template that no argument names: an entry of a folder, or a partial.
pub fn read_found_template(path: &Path) -> io::Result<Vec<u8>> {
    read_template_file(path, &Limits::new())
}

/// Reads what an argument names: a file, a pipe or standard input.
pub fn read(path: &Path, most: usize) -> Result<Vec<u8>> {
    static IS_STDIN_SPENT: AtomicBool = AtomicBool::new(false);
    let bytes = if !is_stdin(path) {
        File::open(path).and_then(|file| read_at_most(file, most))
    } else if IS_STDIN_SPENT.swap(true, Ordering::Relaxed) {
        return Err(Failure::usage(
            "`-` is given twice, and standard input can be read once",
            "pass one of them as a file",
        ));
    } else {
        read_at_most(io::stdin().lock(), most)
    };
    bytes.map_err(|cause| {
        Failure::usage(
            format!("cannot read {}: {cause}", label(path)),
            "check its path and permissions",
        )
    })
}

pub fn manifest(path: &Path) -> Result<Catalog> {
    if path == Path::new(DEFAULT_MANIFEST) && !path.exists() {
        return Err(Failure::usage(
            format!("there is no {DEFAULT_MANIFEST} in this folder"),
            "give the path of the manifest (`--manifest FILE`); the application writes it with \
             `catalog.assert_manifest(..)`",
        ));
    }
    Catalog::from_manifest(read(path, MAX_JSON_BYTES)?)
        .map_err(|error| Failure::in_file(&label(path), &error))
}
