//! The files of the repository that holds a template.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

/// The name of a manifest's file.
pub const MANIFEST: &str = "prompts.lock.json";
pub(crate) const CARGO: &str = "Cargo.toml";
const MAX_DEPTH: usize = 8;
const MAX_ENTRIES: usize = 200_000;

/// Also for a file that is not saved yet.
pub(crate) fn canonical(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| in_canonical_folder(path))
}

pub(crate) fn in_canonical_folder(path: &Path) -> PathBuf {
    let joined = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    joined().unwrap_or_else(|| path.to_owned())
}

/// The repository that holds `file`, or else the outermost package or folder with a manifest.
pub(crate) fn root_of(file: &Path) -> Option<&Path> {
    let with = |names: &'static [&str]| {
        file.ancestors().filter(move |folder| names.iter().any(|name| folder.join(name).exists()))
    };
    with(&[".git"]).next().or_else(|| with(&[CARGO, MANIFEST]).last())
}

/// The files below `root`, without what is hidden or built.
pub(crate) fn walk(root: &Path) -> impl Iterator<Item = PathBuf> {
    let is_entered = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "target" || name == "node_modules")
    };
    let entries = WalkDir::new(root).max_depth(MAX_DEPTH).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(is_entered).take(MAX_ENTRIES).flatten();
    entries.map(DirEntry::into_path).filter(|path| path.is_file())
}

/// Sorts a path before those that share fewer folders with `file`.
pub(crate) fn distance(path: &Path, file: &Path) -> impl Ord + use<> {
    let shared = path.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    (Reverse(shared), path.components().count())
}
