//! Finding the manifests and the packages of a repository.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use toml::de::DeTable;
use typed_prompt::__tooling::declaration;
use typed_prompt::Catalog;
use walkdir::{DirEntry, WalkDir};

use crate::source::Source;

/// The name of a manifest's file.
pub const MANIFEST: &str = "prompts.lock.json";
const CARGO: &str = "Cargo.toml";
const MAX_DEPTH: usize = 8;
const MAX_ENTRIES: usize = 200_000;

/// Also for a file that is not saved yet.
pub(crate) fn canonical(path: &Path) -> PathBuf {
    let in_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.to_owned())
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

/// The defaults of `catalog` that are files of a package in the repository of its `manifest`.
pub fn sources(manifest: &Path, catalog: &Catalog) -> Vec<Source> {
    let manifest = canonical(manifest);
    let mut packages =
        Vec::from_iter(root_of(&manifest).into_iter().flat_map(walk).filter_map(package));
    packages.sort_by_key(|(_, folder)| distance(folder, &manifest));
    let sources = catalog.iter().filter_map(|prompt| {
        let (name, path) = declaration(prompt).file.as_ref()?;
        let (_, package) = packages.iter().find(|package| package.0 == *name)?;
        Some(Source { prompt: prompt.clone(), package: package.clone(), path: path.into() })
    });
    sources.collect()
}

/// The name and folder of the package that `file` declares.
fn package(file: PathBuf) -> Option<(String, PathBuf)> {
    let text = fs::read_to_string(Some(&file).filter(|file| file.ends_with(CARGO))?).ok()?;
    let table = DeTable::parse(&text).ok()?;
    let name = table.get_ref().get("package")?.get_ref().get("name")?.get_ref().as_str()?;
    Some((name.to_owned(), file.parent()?.to_owned()))
}

/// What tells that a file has changed; `None` if there is none.
pub(crate) fn stamp(file: &Path) -> Option<(SystemTime, u64)> {
    let metadata = file.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// One manifest, as it was when it was read.
pub(crate) struct Project {
    pub manifest: PathBuf,
    pub stamp: Option<(SystemTime, u64)>,
    pub catalog: Result<Catalog, String>,
    pub sources: Vec<Source>,
}

impl Project {
    pub fn read(manifest: PathBuf) -> Self {
        let (stamp, bytes) = (stamp(&manifest), fs::read(&manifest));
        let catalog = (bytes.map_err(|cause| cause.to_string()))
            .and_then(|bytes| Catalog::from_manifest(bytes).map_err(|error| error.to_string()));
        let sources = catalog.iter().flat_map(|catalog| sources(&manifest, catalog)).collect();
        Self { manifest, stamp, catalog, sources }
    }
}
