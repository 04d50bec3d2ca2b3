//! A manifest, and the packages that have its defaults.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use toml::de::DeTable;
use typed_prompt::__tooling::declaration;
use typed_prompt::Catalog;

use crate::repository::{CARGO, canonical, distance, root_of, walk};
use crate::source::Source;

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
