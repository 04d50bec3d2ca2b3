//! Listing what a folder, a pack, the environment or a custom source holds.

use std::borrow::Cow;
use std::collections::{BTreeSet, VecDeque};
use std::io::{self, Read};
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::{env, fmt, fs};

use prompt_core::base::diagnostic::quoted;
use prompt_core::base::source::most_encoded_bytes;

use super::{Layer, Notice, NoticeKind};
use crate::{Catalog, Limits};

pub const EXTENSIONS: [&str; 6] = ["tmpl", "md", "txt", "j2", "jinja", "jinja2"];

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

/// Bounds the search of subfolders, which may hold anything.
const MAX_SUBFOLDER_ENTRIES: usize = 10_000;

#[derive(Debug)]
pub(super) enum Source {
    #[cfg(feature = "embed")]
    Embedded(include_dir::Dir<'static>),
    Folder(PathBuf),
    /// The prefix, with its `_`.
    Environment(String),
    Custom(Custom),
}

/// Each prompt's name and body, or why they cannot be had.
type Bodies = Result<Vec<(String, Vec<u8>)>, String>;

pub(super) struct Custom {
    label: String,
    /// A reload changes nothing until it has read all sources, so a panic here leaves no half.
    read: AssertUnwindSafe<Box<dyn Fn() -> Bodies + Send + Sync>>,
}

impl Custom {
    pub fn new(label: String, read: impl Fn() -> Bodies + Send + Sync + 'static) -> Self {
        Self { label, read: AssertUnwindSafe(Box::new(read)) }
    }

    fn entries(&self) -> io::Result<Vec<Entry>> {
        let entry = |(name, body): (String, _)| Entry {
            location: format!("<{}>/{}", self.label, quoted(&name)),
            name: FileName::Template(name),
            is_in_subfolder: false,
            content: Content::Bytes(body),
        };
        Ok((self.read.0)().map_err(io::Error::other)?.into_iter().map(entry).collect())
    }
}

impl fmt::Debug for Custom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.label.fmt(f)
    }
}

/// A file or variable that may be an override.
pub struct Entry {
    pub location: String,
    pub(super) name: FileName,
    pub(super) is_in_subfolder: bool,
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
            Self::Custom(_) => Layer::Custom,
        }
    }

    pub fn folder(&self) -> Option<&Path> {
        if let Self::Folder(folder) = self { Some(folder) } else { None }
    }

    /// A folder that does not exist has no entries.
    pub fn entries(&self, catalog: &Catalog) -> io::Result<Vec<Entry>> {
        match self {
            #[cfg(feature = "embed")]
            Self::Embedded(pack) => Ok(packed(pack, false)),
            Self::Folder(folder) => match files(folder) {
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
                entries => entries,
            },
            Self::Environment(prefix) => Ok(variables(prefix, catalog)),
            Self::Custom(custom) => custom.entries(),
        }
    }

    /// What to say when [`entries`](Self::entries) fails.
    pub fn unreadable(&self, cause: &io::Error) -> Notice {
        let (location, message) = match self {
            Self::Custom(Custom { label, .. }) => (
                format!("<{label}>"),
                format!("cannot read this source: {cause}; mend it, and load it again"),
            ),
            _ => (
                self.folder().map(|folder| folder.display().to_string()).unwrap_or_default(),
                format!("cannot list the folder: {cause}; check its path and permissions"),
            ),
        };
        Notice::new(NoticeKind::Unreadable, self.layer(), &location, message)
    }
}

fn name_of(path: &Path) -> FileName {
    FileName::of(&path.file_name().unwrap_or_default().to_string_lossy())
}

/// Such as `.git`, and the `..data` that Kubernetes keeps a volume's real files in.
fn is_hidden(folder: &Path) -> bool {
    folder.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

#[cfg(feature = "embed")]
fn packed(pack: &include_dir::Dir<'static>, is_in_subfolder: bool) -> Vec<Entry> {
    let own = pack.files().map(|file| Entry {
        location: format!("<embedded>/{}", file.path().display()),
        name: name_of(file.path()),
        is_in_subfolder,
        content: Content::Bytes(file.contents().to_owned()),
    });
    let subfolders = pack.dirs().filter(|folder| !is_hidden(folder.path()));
    own.chain(subfolders.flat_map(|folder| packed(folder, true))).collect()
}

/// The files of a folder, and those of its subfolders as far as they can be listed.
///
/// # Errors
/// If the folder itself cannot be listed.
pub fn files(folder: &Path) -> io::Result<Vec<Entry>> {
    let own = fs::read_dir(folder)?.map(|file| Ok((file?.path(), false)));
    let mut paths = own.collect::<io::Result<VecDeque<_>>>()?;
    // A link may lead back to a folder that has been listed.
    let mut listed = BTreeSet::from_iter(folder.canonicalize());
    let (mut entries, mut room) = (Vec::new(), MAX_SUBFOLDER_ENTRIES);
    while let Some((path, is_in_subfolder)) = paths.pop_front() {
        let name = name_of(&path);
        // A folder named as a template is what a container's mount of a missing file leaves.
        if matches!(name, FileName::Template(_)) || !path.is_dir() {
            let location = path.display().to_string();
            entries.push(Entry { location, name, is_in_subfolder, content: Content::File(path) });
        } else if !is_hidden(&path) && path.canonicalize().is_ok_and(|real| listed.insert(real)) {
            for file in fs::read_dir(&path).into_iter().flatten().take(room).flatten() {
                paths.push_back((file.path(), true));
                room -= 1;
            }
        }
    }
    Ok(entries)
}

fn variables(prefix: &str, catalog: &Catalog) -> Vec<Entry> {
    // A shell cannot set a variable whose name has an `@`.
    let entry_name = |name: &str| match name.rsplit_once("__") {
        Some((prompt, variant)) if catalog.find(name).is_none() => format!("{prompt}@{variant}"),
        _ => name.to_owned(),
    };
    let entries = env::vars_os().filter_map(|(variable, value)| {
        let location = variable.to_string_lossy().into_owned();
        let (start, name) = location.split_at_checked(prefix.len())?;
        let name =
            start.eq_ignore_ascii_case(prefix).then(|| FileName::Template(entry_name(name)))?;
        let content = Content::Bytes(value.into_encoded_bytes());
        Some(Entry { location, name, is_in_subfolder: false, content })
    });
    entries.collect()
}

impl Entry {
    /// Empty unless it is in a folder on disk.
    pub fn path(&self) -> &Path {
        if let Content::File(path) = &self.content { path } else { Path::new("") }
    }

    pub(super) fn read(&self, limits: &Limits) -> io::Result<Cow<'_, [u8]>> {
        match &self.content {
            Content::Bytes(bytes) => Ok(Cow::Borrowed(bytes)),
            Content::File(path) => read_template_file(path, limits).map(Cow::Owned),
        }
    }
}

/// The bytes; of a huge file, only enough to see that it is past the limit.
///
/// # Errors
/// Also if it is a pipe or a device, which could wait for ever.
pub fn read_template_file(path: &Path, limits: &Limits) -> io::Result<Vec<u8>> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(most_encoded_bytes(limits) as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
