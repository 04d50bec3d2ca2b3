//! Reading templates and partials from the crate being built.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use prompt_core::base::limits::Limits;
use prompt_core::base::names::nearest;
use prompt_core::base::source::{decode, most_encoded_bytes};
use prompt_core::compile::{NoPartial, Partials};

#[derive(Clone)]
pub struct Files {
    /// The folder of the crate's Cargo.toml.
    root: PathBuf,
    /// The template's folder, from `root`.
    folder: PathBuf,
    /// Every file read, from `root`, so that an edit to it rebuilds the crate.
    pub read: Vec<PathBuf>,
}

impl Files {
    pub fn beside(template: Option<&Path>) -> Self {
        let root = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from).unwrap_or_default();
        let folder = template.and_then(Path::parent).map(Path::to_owned).unwrap_or_default();
        Self { root, folder, read: Vec::new() }
    }

    /// The normalized text of the file at `path` from the crate's root.
    pub fn read(&mut self, path: &Path, label: &str) -> Result<String, NoPartial> {
        let (full, limits) = (self.root.join(path), Limits::new());
        let bytes = read_at_most(&full, most_encoded_bytes(&limits) + 1).map_err(|cause| {
            let reason = match (cause.kind(), similar_file(&full)) {
                (io::ErrorKind::NotFound, Some(near)) => {
                    format!("there is no such file; did you mean `{near}`?")
                }
                (io::ErrorKind::NotFound, None) => "there is no such file".to_owned(),
                _ => cause.to_string(),
            };
            NoPartial::Missing { help: format!("tried {}: {reason}", full.display()) }
        })?;
        self.read.push(path.to_owned());
        decode(label, &bytes, &limits).map(String::from).map_err(NoPartial::Undecodable)
    }
}

impl Partials for Files {
    fn load(&mut self, name: &str) -> Result<String, NoPartial> {
        self.read(&self.folder.join(name), name)
    }

    fn folder(&self) -> String {
        self.folder.to_string_lossy().into_owned()
    }
}

fn read_at_most(path: &Path, most: usize) -> io::Result<Vec<u8>> {
    // Opening a pipe or a device could wait for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(most as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The path with its first missing part replaced by a similar name that exists.
fn similar_file(path: &Path) -> Option<String> {
    let missing = path.ancestors().take_while(|ancestor| !ancestor.exists()).last()?;
    let entries = fs::read_dir(missing.parent()?).ok()?.flatten();
    let mut names =
        Vec::from_iter(entries.filter_map(|entry| entry.file_name().into_string().ok()));
    names.sort();
    nearest(missing.file_name()?.to_str()?, names.iter().map(String::as_str)).map(str::to_owned)
}
