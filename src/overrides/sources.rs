//! Listing what a folder, a pack or the environment holds.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::{env, fs};

use prompt_core::base::source::most_encoded_bytes;

use super::Layer;
use crate::Limits;

pub(crate) const EXTENSIONS: [&str; 6] = ["tmpl", "md", "txt", "j2", "jinja", "jinja2"];

/// What editors, patch tools and package managers leave beside a file.
const LEFTOVERS: [&str; 14] = [
    "bak",
    "backup",
    "old",
    "orig",
    "rej",
    "save",
    "swp",
    "swo",
    "swx",
    "tmp",
    "temp",
    "dpkg-old",
    "dpkg-dist",
    "rpmsave",
];

#[derive(Debug)]
pub(super) enum Source {
    #[cfg(feature = "embed")]
    Embedded(include_dir::Dir<'static>),
    Folder(PathBuf),
    /// The prefix, with its `_`.
    Environment(String),
}

/// A file or variable that may be an override.
pub(super) struct Entry {
    pub location: String,
    pub name: FileName,
    content: Content,
}

enum Content {
    Bytes(Vec<u8>),
    File(PathBuf),
}

/// What the name of a file says about it.
pub enum FileName {
    /// It is hidden, or an editor's backup.
    Ignored,
    /// It is a template for the prompt of this name.
    Template(String),
    /// It has no template's extension. This is its stem.
    Other(String),
}

impl FileName {
    /// Reads a name without its folder.
    pub fn of(file: &str) -> Self {
        let has_ending = |name: &str, endings: &[&str]| {
            name.rsplit_once('.').is_some_and(|(_, ending)| {
                endings.iter().any(|known| known.eq_ignore_ascii_case(ending))
            })
        };
        // Vim probes a folder with a file named by a number; JetBrains editors end theirs in `___`.
        let is_scratch = file.starts_with(['.', '#', '~'])
            || file.ends_with(['~', '#'])
            || file.ends_with("___")
            || file.parse::<u32>().is_ok();
        let is_clutter =
            ["thumbs.db", "desktop.ini"].iter().any(|known| known.eq_ignore_ascii_case(file));
        if is_scratch || is_clutter || has_ending(file, &LEFTOVERS) {
            return Self::Ignored;
        }
        // Notepad saves `plan.tmpl` as `plan.tmpl.txt`, and `plan.md.j2` is a common form.
        let mut stem = file;
        while let Some((before, _)) =
            stem.rsplit_once('.').filter(|_| has_ending(stem, &EXTENSIONS))
        {
            stem = before;
        }
        match stem.len() < file.len() {
            true => Self::Template(stem.to_owned()),
            false => Self::Other(file.split('.').next().unwrap_or(file).to_owned()),
        }
    }
}

impl Source {
    pub fn layer(&self) -> Layer {
        match self {
            #[cfg(feature = "embed")]
            Self::Embedded(_) => Layer::Embedded,
            Self::Folder(_) => Layer::Folder,
            Self::Environment(_) => Layer::Environment,
        }
    }

    pub fn folder(&self) -> Option<&Path> {
        if let Self::Folder(folder) = self { Some(folder) } else { None }
    }

    /// The entries, sorted. A folder that does not exist has none.
    pub fn entries(&self) -> io::Result<Vec<Entry>> {
        let mut entries = match self {
            #[cfg(feature = "embed")]
            Self::Embedded(pack) => Vec::from_iter(pack.files().map(|file| Entry {
                location: format!("<embedded>/{}", file.path().display()),
                name: FileName::of(&file.path().file_name().unwrap_or_default().to_string_lossy()),
                content: Content::Bytes(file.contents().to_owned()),
            })),
            Self::Folder(folder) => files(folder)?,
            Self::Environment(prefix) => variables(prefix),
        };
        entries.sort_by(|a, b| a.location.cmp(&b.location));
        Ok(entries)
    }
}

fn files(folder: &Path) -> io::Result<Vec<Entry>> {
    let listing = match fs::read_dir(folder) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        listing => listing?,
    };
    let mut entries = Vec::new();
    for file in listing {
        let file = file?;
        let (path, name) = (file.path(), FileName::of(&file.file_name().to_string_lossy()));
        // A subfolder is not read. One named as a template is what a container's mount of a missing
        // file leaves, and is reported.
        if !(matches!(name, FileName::Other(_)) && path.is_dir()) {
            entries.push(Entry {
                location: path.display().to_string(),
                name,
                content: Content::File(path),
            });
        }
    }
    Ok(entries)
}

fn variables(prefix: &str) -> Vec<Entry> {
    let entries = env::vars_os().filter_map(|(variable, value)| {
        let location = variable.to_string_lossy().into_owned();
        let (start, name) = location.split_at_checked(prefix.len())?;
        let name =
            start.eq_ignore_ascii_case(prefix).then(|| FileName::Template(name.to_owned()))?;
        Some(Entry { location, name, content: Content::Bytes(value.into_encoded_bytes()) })
    });
    entries.collect()
}

impl Entry {
    /// The bytes; of a huge file, only enough to see that it is past the limit.
    pub fn read(&self, limits: &Limits) -> io::Result<Cow<'_, [u8]>> {
        let path = match &self.content {
            Content::Bytes(bytes) => return Ok(Cow::Borrowed(bytes)),
            Content::File(path) => path,
        };
        // Opening a pipe or a device could wait for ever.
        if !fs::metadata(path)?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let mut bytes = Vec::new();
        fs::File::open(path)?
            .take(most_encoded_bytes(limits) as u64 + 1)
            .read_to_end(&mut bytes)?;
        Ok(Cow::Owned(bytes))
    }
}
