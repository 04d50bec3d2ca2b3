//! The history of a user's sets. The files are the truth, and the repository follows them.
//!
//! It is opened as a bare one and given blobs directly, so no ignore rule, attribute or filter
//! applies. libgit2 runs no hooks.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, io};

use git2::{
    Commit, Config, ErrorClass, ErrorCode, FileMode, IndexEntry, IndexTime, ObjectType, Oid,
    Repository, RepositoryInitOptions, Signature,
};
use serde::Serialize;
use utoipa::ToSchema;

use super::{Area, Damage, failed, modified};
use crate::error::{Code, Error};
use crate::workbench::name::SetName;

/// Git holds a lock for moments. One that lasts this long was left by a process that died.
const STALE: Duration = Duration::from_secs(1);

const SETTINGS: &[u8] = b"[core]\n\tfsyncObjectFiles = true\n";

type Result<T> = std::result::Result<T, Broken>;

/// Why the history cannot be used. A cause from git names paths, so it goes to the log only.
pub enum Broken {
    Repository(Damage),
    /// The fault is the server's, such as a full disk, and the repository may well be sound.
    Server(Error),
}

impl Broken {
    fn repository(cause: impl Display) -> Self {
        tracing::error!(%cause, "the history of a user's prompt sets failed");
        let fault = "the history cannot be read or written; an operator finds the cause in the \
                     log, and should check who owns `.git` and run `git fsck` on it";
        Self::Repository(Damage::new(".git", fault))
    }
}

impl From<io::Error> for Broken {
    fn from(cause: io::Error) -> Self {
        Self::Server(failed(cause))
    }
}

impl From<git2::Error> for Broken {
    fn from(cause: git2::Error) -> Self {
        if !matches!(cause.class(), ErrorClass::Os | ErrorClass::NoMemory) {
            return check_account().map_or_else(Self::Server, |()| Self::repository(cause));
        }
        tracing::error!(%cause, "the history of a user's prompt sets failed");
        let message = "the history of your sets cannot be used just now; an operator must check \
                       the data directory's space and permissions, and finds the cause in the log";
        Self::Server(Error::new(Code::Unavailable, message))
    }
}

impl From<Broken> for Error {
    fn from(broken: Broken) -> Self {
        match broken {
            Broken::Repository(damage) => damage.into(),
            Broken::Server(error) => error,
        }
    }
}

/// libgit2 opens no repository without reading the account's settings. Only an unsafe call, which
/// changes the whole process, would stop that.
pub fn check_account() -> std::result::Result<(), Error> {
    Config::open_default().map(drop).map_err(|cause| {
        let message = "sets cannot be changed, because git cannot read the settings in the home \
                       folder of the server's account; an operator must mend them, or start the \
                       server with `HOME` set to a folder that it can read";
        tracing::error!(%cause, "{message}");
        Error::new(Code::Unavailable, message)
    })
}

/// A commit that changed a set.
#[derive(Serialize, ToSchema)]
pub struct Change {
    /// The commit's id.
    id: String,
    message: String,
    /// Unix seconds.
    at: i64,
    deleted: bool,
}

/// The blob of each set's file in a commit.
pub type Files = BTreeMap<String, Oid>;

pub fn id_of(bytes: &[u8]) -> Result<Oid> {
    Ok(Oid::hash_object(ObjectType::Blob, bytes)?)
}

pub struct History(Repository);

impl History {
    pub(super) fn open(area: &Area) -> Result<Self> {
        let path = area.folder.join(".git");
        match path.symlink_metadata() {
            Ok(found) if found.is_dir() => {}
            Ok(_) => return Err(Broken::repository(format!("{} is not a folder", path.display()))),
            Err(_) => create(area, &path)?,
        }
        let repository = Repository::open_bare(&path)?;
        // In place of the repository's, the account's and the system's. Git would warn of this
        // key in the first, though it is the only way to make libgit2 sync what it writes.
        let settings = path.join("typed-prompt.config");
        if super::read(&path, "typed-prompt.config", SETTINGS.len()).ok().as_deref()
            != Some(SETTINGS)
        {
            area.write(&settings, SETTINGS).map_err(Broken::Server)?;
        }
        repository.set_config(&Config::open(&settings)?)?;
        let history = Self(repository);
        history.break_stale_locks()?;
        Ok(history)
    }

    fn break_stale_locks(&self) -> Result<()> {
        let head = self.0.find_reference("HEAD")?;
        let branch = head.symbolic_target()?.filter(|name| git2::Reference::is_valid_name(name));
        for name in ["HEAD", "index", "packed-refs"].into_iter().chain(branch) {
            let (lock, start) = (self.0.path().join(format!("{name}.lock")), Instant::now());
            while let Some(made) = modified(&lock) {
                if made.elapsed().unwrap_or_default().max(start.elapsed()) >= STALE {
                    // Its owner may remove it first.
                    fs::remove_file(&lock)
                        .or_else(|cause| modified(&lock).map_or(Ok(()), |_| Err(cause)))?;
                } else {
                    std::thread::sleep(Duration::from_millis(10));
                }
            }
        }
        Ok(())
    }

    fn head(&self) -> Result<Option<Commit<'_>>> {
        match self.0.head() {
            Err(cause) if cause.code() == ErrorCode::UnbornBranch => Ok(None),
            head => Ok(Some(head?.peel_to_commit()?)),
        }
    }

    /// What the last commit holds.
    pub fn files(&self) -> Result<Files> {
        files_of(self.head()?.as_ref(), is_a_set)
    }

    /// Commits one file's new content, or its removal.
    pub fn commit(&self, file: &str, content: Option<&[u8]>, message: &str) -> Result<()> {
        let parent = self.head()?;
        let base = parent.as_ref().map(Commit::tree).transpose()?;
        let mut builder = self.0.treebuilder(base.as_ref())?;
        match content {
            Some(bytes) => {
                drop(builder.insert(file, self.0.blob(bytes)?, FileMode::Blob.into())?)
            }
            None => builder.remove(file)?,
        }
        let tree = builder.write()?;
        if base.is_none_or(|base| base.id() != tree) {
            let author = Signature::now("typed-prompt", "sandbox@typed-prompt.invalid")?;
            let (tree, parents) = (self.0.find_tree(tree)?, Vec::from_iter(&parent));
            let message = format!("{message}\n");
            self.0.commit(Some("HEAD"), &author, &author, &message, &tree, &parents)?;
        }
        Ok(())
    }

    /// Only a person's own `git` reads the index. Were it behind, their next commit would undo saves.
    pub fn align_index(&self) -> Result<()> {
        let mut index = self.0.index().or_else(|_| -> Result<_> {
            fs::remove_file(self.0.path().join("index"))?;
            let mut index = self.0.index()?;
            self.head()?.map_or(Ok(()), |head| index.read_tree(&head.tree()?))?;
            index.write()?;
            Ok(index)
        })?;
        let staged = index.iter().filter_map(|entry| {
            Some((String::from_utf8(entry.path).ok().filter(|file| is_a_set(file))?, entry.id))
        });
        let (staged, wanted) = (Files::from_iter(staged), self.files()?);
        if staged == wanted {
            return Ok(());
        }
        for file in staged.keys().filter(|file| !wanted.contains_key(*file)) {
            index.remove_path(Path::new(file))?;
        }
        for (file, id) in wanted.into_iter().filter(|(file, id)| staged.get(file) != Some(id)) {
            index.add(&index_entry(file, id))?;
        }
        Ok(index.write()?)
    }

    /// The newest `most` changes to a set, from before the commit `before` or else from the last.
    pub fn changes(&self, name: &SetName, before: Option<Oid>, most: usize) -> Result<Vec<Change>> {
        let mut next = match before {
            Some(id) => parent(&self.0.find_commit(id)?)?,
            None => self.head()?,
        };
        let mut after = files_of(next.as_ref(), |file| name.owns(file))?;
        let mut changes = Vec::new();
        while let Some(commit) = next.filter(|_| changes.len() < most) {
            next = parent(&commit)?;
            let before = files_of(next.as_ref(), |file| name.owns(file))?;
            if before != after {
                let message = String::from_utf8_lossy(commit.summary_bytes().unwrap_or_default());
                changes.push(Change {
                    id: commit.id().to_string(),
                    message: message.into_owned(),
                    at: commit.time().seconds(),
                    deleted: after.is_empty(),
                });
            }
            after = before;
        }
        Ok(changes)
    }

    /// The sets that any of the last `commits` holds, the most recently seen first.
    pub fn recent_names(&self, commits: usize) -> Result<Vec<SetName>> {
        let (mut names, mut files, mut keys) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
        let mut next = self.head()?;
        for _ in 0..commits {
            let Some(commit) = next else { break };
            let new = files_of(Some(&commit), |file| !files.contains(file))?.into_keys();
            for file in new {
                names.extend(SetName::of_file(&file).filter(|name| keys.insert(name.key())));
                files.insert(file);
            }
            next = parent(&commit)?;
        }
        Ok(names)
    }

    /// The commit with this full id, if there is one.
    pub fn find(&self, id: &str) -> Option<Oid> {
        let id = Oid::from_str(id).ok().filter(|_| id.len() == 40)?;
        self.0.find_commit(id).is_ok().then_some(id)
    }

    /// A set's file as of a commit: its name, its content and the commit's time.
    pub fn version(&self, name: &SetName, id: Oid) -> Result<Option<(String, Vec<u8>, i64)>> {
        let commit = self.0.find_commit(id)?;
        let Some((file, blob)) = files_of(Some(&commit), |file| name.owns(file))?.pop_last() else {
            return Ok(None);
        };
        Ok(Some((file, self.0.find_blob(blob)?.content().to_vec(), commit.time().seconds())))
    }
}

/// Made elsewhere and moved in, so that a kill leaves no half of a repository.
fn create(area: &Area, path: &Path) -> Result<()> {
    let scratch = area.scratch()?;
    let mut options = RepositoryInitOptions::new();
    Repository::init_opts(&scratch, options.external_template(false).initial_head("main"))?;
    let made = scratch.join(".git");
    let mut config = Config::open(&made.join("config"))?;
    config.set_bool("core.autocrlf", false)?;
    for file in ["config", "HEAD"] {
        fs::File::options().write(true).open(made.join(file))?.sync_all()?;
    }
    fs::rename(made, path)?;
    super::sync_parent(path)?;
    Ok(fs::remove_dir(scratch)?)
}

fn is_a_set(file: &str) -> bool {
    SetName::of_file(file).is_some()
}

fn parent<'r>(commit: &Commit<'r>) -> Result<Option<Commit<'r>>> {
    Ok((commit.parent_count() > 0).then(|| commit.parent(0)).transpose()?)
}

fn files_of(commit: Option<&Commit<'_>>, is_wanted: impl Fn(&str) -> bool) -> Result<Files> {
    let Some(commit) = commit else { return Ok(Files::new()) };
    let tree = commit.tree()?;
    let files = tree.iter().filter_map(|entry| {
        let file = entry.name().ok().filter(|file| is_wanted(file))?;
        (entry.kind() == Some(ObjectType::Blob)).then(|| (file.to_owned(), entry.id()))
    });
    Ok(files.collect())
}

/// Without a size or a time, git compares the file's content.
fn index_entry(file: String, id: Oid) -> IndexEntry {
    let never = IndexTime::new(0, 0);
    IndexEntry {
        ctime: never,
        mtime: never,
        dev: 0,
        ino: 0,
        mode: FileMode::Blob.into(),
        uid: 0,
        gid: 0,
        file_size: 0,
        id,
        flags: 0,
        flags_extended: 0,
        path: file.into_bytes(),
    }
}
